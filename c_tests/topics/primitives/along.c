/* Reduce and scan along an axis, exclusive scans, and where the extremes are. The answer is the CPU's scan of each line. */
#include <math.h>

#include "harness/volumes.h"

static const int AXES[] = {GPCOGL_AXIS_X, GPCOGL_AXIS_Y, GPCOGL_AXIS_Z};

static int length_of(volume_t volume, int axis)
{
	return axis == GPCOGL_AXIS_X ? volume.rows.sx : axis == GPCOGL_AXIS_Y ? volume.sy
		: axis == GPCOGL_AXIS_Z ? slice_count(volume.sz) : volume.rows.sx * volume.rows.sy;
}

/* The cells from one of a line to the next. */
static long stride_of(volume_t volume, int axis)
{
	return axis == GPCOGL_AXIS_Y ? volume.rows.sx : axis == GPCOGL_AXIS_Z ? volume.rows.sx * volume.sy : 1;
}

/* Lines are counted as the cells of a reduction are. */
static void *on_line(volume_t volume, int axis, long line, int position)
{
	long stride = stride_of(volume, axis), index = (line / stride * length_of(volume, axis) + position) * stride + line % stride;

	return cell_at(volume.rows, index % volume.rows.sx, index / volume.rows.sx);
}

static volume_t reduced_shape(volume_t source, int axis)
{
	return cut3(source, 0, 0, 0, axis == GPCOGL_AXIS_X, axis == GPCOGL_AXIS_Y, axis == GPCOGL_AXIS_Z);
}

static void check_along(volume_t source, gpcogl_op_t op, int axis)
{
	gpcogl_cell_type_t type = source.rows.type;
	int length = length_of(source, axis), i, c;
	long lines = (long)source.rows.sx * source.rows.sy / length, line;
	volume_t inclusive = cut3(source, WHOLE3), exclusive = cut3(source, WHOLE3), totals = reduced_shape(source, axis), got;
	cells_t own = new_cells(type, length, 1);
	size_t bytes = size_in_bytes(own) / length;
	gpcogl_array_id_t src = upload_volume(source), dst = blank_volume(type, source.rows.sx, source.sy, source.sz);

	for (line = 0; line < lines; line++) {
		cells_t running;

		for (i = 0; i < length; i++)
			memcpy(cell_at(own, i, 0), on_line(source, axis, line, i), bytes);
		running = scanned(own, op);
		for (i = 0; i < length; i++) {
			memcpy(on_line(inclusive, axis, line, i), cell_at(running, i, 0), bytes);
			memcpy(on_line(exclusive, axis, line, i), cell_at(running, i ? i - 1 : 0, 0), bytes);
		}
		for (c = 0; c < components(type); c++)
			store_number(type, (char *)on_line(exclusive, axis, line, 0) + c * component_bytes(type),
				op == GPCOGL_SUM ? 0 : op == GPCOGL_MIN ? HUGE_VAL : -HUGE_VAL);
		memcpy((char *)totals.rows.data + line * bytes, cell_at(running, length - 1, 0), bytes);
		free(running.data);
	}

	OK(gpcogl_array_scan_along(ctx, dst, src, op, axis, GPCOGL_INCLUSIVE));
	EXPECT_VOLUME(dst, voxel(&inclusive, x, y, z, c));
	if (axis != GPCOGL_ALL_AXES) {
		got = reduced_shape(source, axis);
		dst = upload_volume(got);
		OK(gpcogl_array_reduce_along_to(ctx, dst, src, op, axis));
		OK(gpcogl_array_reduce_along(ctx, got.rows.data, src, op, axis));
		EXPECT_VOLUME(dst, voxel(&totals, x, y, z, c));
		EXPECT_VOLUME(dst, voxel(&got, x, y, z, c));
	}
	OK(gpcogl_array_scan_along(ctx, src, src, op, axis, GPCOGL_EXCLUSIVE));
	EXPECT_VOLUME(src, voxel(&exclusive, x, y, z, c));
}

/* llvmpipe compiles slowly, so there every third type gets one operation and one axis. */
static void every_cell_type_goes_along_every_axis(void)
{
	int type, turn = 0, i;

	FOR_EACH_TYPE(type)
		if (!is_software() || type % 3 == 0 || type == LAST_TYPE)
			for (i = 0; i < (is_software() ? 1 : 2); i++, turn++)
				check_along(volume_of(random_cells, type, 43, 19, 11), (turn + turn / 3) % 3, AXES[turn % 3]);
}

static void any_size_works_up_to_the_longest_line(void)
{
	int sizes[][3] = {{1, 1, 0}, {2, 3, 1}, {W, H, 0}, {523, 307, 0}, {0, 2, 0}, {3, 0, 0}, {2, 3, 251}}, i, axis;

	sizes[4][0] = sizes[5][1] = ctx->array_max_size;
	for (i = 0; i < COUNT(sizes); i++)
		for (axis = 0; axis < (sizes[i][2] ? 3 : 2); axis++)
			check_along(volume_of(random_cells, GPCOGL_CT_1_UINT32, sizes[i][0], sizes[i][1], sizes[i][2]), GPCOGL_SUM, AXES[axis]);
}

static volume_t with_specials(gpcogl_cell_type_t type)
{
	volume_t volume = volume_of(random_cells, type, W, H, 0);

	store_number(type, cell_at(volume.rows, 3, 2), nan(""));
	store_number(type, cell_at(volume.rows, 9, 5), HUGE_VAL);
	store_number(type, cell_at(volume.rows, 20, 5), -HUGE_VAL);
	return volume;
}

static void a_nan_spreads_only_along_its_line(void)
{
	int op;

	for (op = GPCOGL_SUM; op <= GPCOGL_MAX; op++)
		check_along(with_specials(op == GPCOGL_MAX ? GPCOGL_CT_1_FLOAT64 : GPCOGL_CT_1_FLOAT32), op, AXES[op % 2]);
}

static void an_exclusive_scan_of_all_cells_works_on_any_device(void)
{
	static const gpcogl_cell_type_t types[] = {GPCOGL_CT_2_INT32, GPCOGL_CT_1_FLOAT32, GPCOGL_CT_3_UNORM8};
	volume_t one = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, 1, 1, 0);
	gpcogl_array_id_t array = upload_volume(one);
	int op;

	for (op = GPCOGL_SUM; op <= GPCOGL_MAX; op++)
		check_along(volume_of(random_cells, types[op], 523, 67, 0), op, GPCOGL_ALL_AXES);
	check_along(volume_of(random_cells, GPCOGL_CT_1_FLOAT32, W, H, D), GPCOGL_MAX, GPCOGL_ALL_AXES);
	/* It starts from 0, and not from -0. */
	*(float *)one.rows.data = 0;
	OK(gpcogl_array_scan_along(ctx, array, array, GPCOGL_SUM, GPCOGL_ALL_AXES, GPCOGL_EXCLUSIVE));
	CHECK(holds(array, one));
}

static void sums_of_64_bits_go_along_an_axis(void)
{
	static const gpcogl_cell_type_t types[] = {GPCOGL_CT_3_INT32, GPCOGL_CT_1_UINT8, GPCOGL_CT_2_FLOAT32, GPCOGL_CT_1_FLOAT64};
	int turn, i, c;

	for (turn = 0; turn < COUNT(types); turn++) {
		gpcogl_cell_type_t type = types[turn];
		volume_t source = volume_of(random_cells, type, W, H, D);
		int axis = AXES[turn % 3], length = length_of(source, axis), count = components(type), line;
		union { int64_t whole; double real; } totals[W * H * 4];

		OK(gpcogl_array_reduce_along(ctx, totals, upload_volume(source), GPCOGL_SUM64, axis));
		for (line = 0; line < W * H * D / length; line++)
			for (c = 0; c < count; c++) {
				double sum = 0;

				for (i = 0; i < length; i++)
					sum += number_in(type, (char *)on_line(source, axis, line, i) + c * component_bytes(type));
				CHECK(sum == (is_integer(type) ? totals[line * count + c].whole : totals[line * count + c].real));
			}
	}
}

static void check_extremes(volume_t volume, box3_t box)
{
	gpcogl_array_id_t array = upload_volume(volume);
	int sign, x, y, z;

	for (sign = -1; sign <= 1; sign += 2) {
		GLint got[3], first[3] = {-1, -1, -1};
		double best = 0;

		for (z = 0; z < slice_count(volume.sz); z++)
			for (y = 0; y < volume.sy; y++)
				for (x = 0; x < volume.rows.sx; x++) {
					double value = sign * voxel(&volume, x, y, z, 0);

					if (in_box3(x, y, z, box) && (first[0] < 0 || (best == best && !(value <= best))))
						best = value, first[0] = x, first[1] = y, first[2] = z;
				}
		OK((sign < 0 ? gpcogl_array_argmin : gpcogl_array_argmax)(ctx, got, array, BOX3(box)));
		CHECK(!memcmp(got, first, sizeof got));
	}
}

static void the_first_of_the_extreme_cells_is_found(void)
{
	static const box3_t all = {WHOLE3}, flat = {5, 3, 0, 20, 9, 1}, deep = {5, 3, 1, 20, 9, 3};
	/* Both zeros are equal, and a subnormal is not one of them. */
	static const uint32_t zeros[] = {0, 0x80000000, 0x80000000, 0}, tiny[] = {0, 1, 0x80000001, 2, 0x80000002};
	volume_t words = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, W, H, 0);
	int type;

	FOR_EACH_TYPE(type)
		if (components(type) == 1 && (!is_software() || type % 8 == 0))
			check_extremes(volume_of(random_cells, type, 301, 223, 0), all);
	check_extremes(volume_of(random_cells, GPCOGL_CT_1_INT32, 1, 1, 0), all);
	check_extremes(volume_of(random_cells, GPCOGL_CT_1_INT32, W, H, D), deep);
	check_extremes(with_specials(GPCOGL_CT_1_FLOAT32), all);
	check_extremes(with_specials(GPCOGL_CT_1_FLOAT32), flat);
	words.rows = filled_with(GPCOGL_CT_1_FLOAT32, W, H, zeros, COUNT(zeros));
	check_extremes(words, all);
	if (has_opengl(4, 0)) {
		check_extremes(with_specials(GPCOGL_CT_1_FLOAT64), all);
		words.rows = filled_with(GPCOGL_CT_1_FLOAT32, W, H, tiny, COUNT(tiny));
		check_extremes(words, all);
	}
}

static void bad_input_is_refused_and_changes_nothing(void)
{
	gpcogl_array_id_t src = patterned(GPCOGL_CT_2_INT32, W, H), column = patterned(GPCOGL_CT_2_INT32, 1, H);
	GLint room[2 * W];

	FAILS(gpcogl_array_argmin(ctx, room, src, WHOLE3), GPCOGL_E_ARGUMENT, "one component.*ivec2");
	FAILS(gpcogl_array_argmax(ctx, NULL, src, WHOLE3), GPCOGL_E_ARGUMENT, "xyz is NULL");
	FAILS(gpcogl_array_argmax(ctx, room, src, W, 0, 0, 0, 0, 0), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_scan_along(ctx, src, src, GPCOGL_SUM, 0, (gpcogl_scan_t)2), GPCOGL_E_ARGUMENT, "not a kind of scan");
	if (!has_opengl(4, 3)) {
		FAILS(gpcogl_array_scan_along(ctx, src, src, GPCOGL_SUM, GPCOGL_AXIS_X, 0), GPCOGL_E_UNSUPPORTED, "OpenGL 4.3");
		FAILS(gpcogl_array_reduce_along(ctx, room, src, GPCOGL_SUM, GPCOGL_AXIS_X), GPCOGL_E_UNSUPPORTED, "OpenGL 4.3");
		FAILS(gpcogl_array_reduce_along_to(ctx, column, src, GPCOGL_SUM, GPCOGL_AXIS_X), GPCOGL_E_UNSUPPORTED, "OpenGL 4.3");
		return;
	}
	FAILS(gpcogl_array_reduce_along(ctx, room, src, GPCOGL_SUM, GPCOGL_AXIS_Z), GPCOGL_E_ARGUMENT, "no z axis");
	FAILS(gpcogl_array_reduce_along(ctx, room, src, GPCOGL_SUM, GPCOGL_ALL_AXES), GPCOGL_E_ARGUMENT, "one axis");
	FAILS(gpcogl_array_reduce_along(ctx, NULL, src, GPCOGL_SUM, GPCOGL_AXIS_X), GPCOGL_E_ARGUMENT, "cells is NULL");
	FAILS(gpcogl_array_reduce_along_to(ctx, column, src, GPCOGL_SUM, GPCOGL_AXIS_Y), GPCOGL_E_ARGUMENT, "1 x 21.*37 x 1");
	FAILS(gpcogl_array_reduce_along_to(ctx, column, src, GPCOGL_SUM64, GPCOGL_AXIS_X), GPCOGL_E_ARGUMENT, "64 bits");
	FAILS(gpcogl_array_reduce_along_to(ctx, column, column, GPCOGL_SUM, GPCOGL_AXIS_X), GPCOGL_E_ARGUMENT, "in place");
	FAILS(gpcogl_array_scan_along(ctx, column, src, GPCOGL_SUM, GPCOGL_AXIS_Y, 0), GPCOGL_E_ARGUMENT, "size");
	FAILS(gpcogl_array_scan_along(ctx, src, src, GPCOGL_SUM, GPCOGL_AXIS_X | GPCOGL_AXIS_Y, 0), GPCOGL_E_ARGUMENT, "one axis");
	EXPECT_CELLS(src, pattern(x, y, c));
	EXPECT_CELLS(column, pattern(x, y, c));
}

const test_t tests[] = {
	BUFFER_TEST(every_cell_type_goes_along_every_axis),
	BUFFER_TEST(any_size_works_up_to_the_longest_line),
	BUFFER_TEST(a_nan_spreads_only_along_its_line),
	TEST(an_exclusive_scan_of_all_cells_works_on_any_device),
	BUFFER_TEST(sums_of_64_bits_go_along_an_axis),
	TEST(the_first_of_the_extreme_cells_is_found),
	TEST(bad_input_is_refused_and_changes_nothing),
	END_OF_TESTS
};
