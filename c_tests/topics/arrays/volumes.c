/* Volumes as arrays: transfers, copies, reductions and scans, against the CPU's copy. */
#include "harness/volumes.h"

static const box3_t BOXES[] = {
	{WHOLE3}, {3, 2, 1, 9, 7, 3}, {0, 0, 2, 0, 0, 0}, {0, 0, D - 1, 0, 0, 1}, {5, 0, 0, 1, 0, 0}, {W - 1, H - 1, 3, 1, 1, 1}
};

static void a_new_volume_has_zeros_and_tells_its_size(void)
{
	gpcogl_array_id_t volume = blank_volume(GPCOGL_CT_3_FLOAT32, W, H, D);
	GLint sx, sy;

	OK(gpcogl_array_get_size(ctx, &sx, &sy, volume));
	CHECK(sx == W && sy == H && gpcogl_array_get_depth(ctx, volume) == D);
	EXPECT_VOLUME(volume, 0);
	CHECK(gpcogl_array_get_depth(ctx, blank_volume(GPCOGL_CT_1_FLOAT32, W, H, 1)) == 1);
	CHECK(gpcogl_array_get_depth(ctx, blank(GPCOGL_CT_1_FLOAT32, W, H)) == 0);
	FAILS(gpcogl_array_get_depth(ctx, gpcogl_no_array), GPCOGL_E_HANDLE, "array");
}

static void check_box(volume_t model, gpcogl_array_id_t array, box3_t box)
{
	volume_t part = cut3(model, BOX3(box)), got = volume_of(new_cells, part.rows.type, part.rows.sx, part.sy, part.sz);

	OK(gpcogl_array_get_box3(ctx, got.rows.data, array, BOX3(box)));
	CHECK(are_identical(got.rows, part.rows));
	part = volume_of(random_cells, part.rows.type, part.rows.sx, part.sy, part.sz);
	OK(gpcogl_array_put_box3(ctx, array, part.rows.data, BOX3(box)));
	paste3(model, box.x0, box.y0, box.z0, part);
	CHECK(holds(array, model));
}

static void every_type_goes_up_and_down_whole_and_in_boxes(void)
{
	int type, i;

	FOR_EACH_TYPE(type) {
		volume_t model = volume_of(random_cells, type, W, H, D);
		gpcogl_array_id_t array = upload_volume(model);

		for (i = 0; i < COUNT(BOXES); i++)
			check_box(model, array, BOXES[i]);
		OK(gpcogl_array_clear(ctx, array));
		EXPECT_VOLUME(array, 0);
	}
}

/* Their bands start and end in the middle of slices, or hold many. */
static void large_volumes_keep_every_bit(void)
{
	static const int sizes[][3] = {{LARGE_W, LARGE_H, 4}, {131, 67, 101}, {1201, 703, 2}};
	static const gpcogl_cell_type_t types[] = {GPCOGL_CT_1_FLOAT32, GPCOGL_CT_3_UNORM8, GPCOGL_CT_3_INT32};
	static const box3_t inside = {1, 2, 1, 0, 0, 0};
	int i;

	for (i = 0; i < 3 * COUNT(sizes); i++) {
		volume_t model = volume_of(random_bits, types[i % 3], sizes[i / 3][0], sizes[i / 3][1], sizes[i / 3][2]);
		gpcogl_array_id_t array = upload_volume(model);

		check_box(model, array, inside);
		OK(gpcogl_array_free(ctx, array));
	}
}

static void a_2d_box_covers_every_slice(void)
{
	volume_t model = volume_of(random_cells, GPCOGL_CT_2_INT32, W, H, D), part = cut3(model, 3, 2, 0, 9, 7, 0);
	volume_t got = volume_of(new_cells, GPCOGL_CT_2_INT32, 9, 7, D);
	gpcogl_array_id_t array = upload_volume(model);
	int32_t least[2];

	OK(gpcogl_array_get_box(ctx, got.rows.data, array, 3, 2, 9, 7));
	CHECK(are_identical(got.rows, part.rows));
	OK(gpcogl_array_reduce(ctx, least, array, GPCOGL_MIN, 3, 2, 9, 7));
	CHECK(memcmp(least, reduced(part.rows, GPCOGL_MIN).data, sizeof least) == 0);

	OK(gpcogl_array_put_box(ctx, array, part.rows.data, 20, 11, 9, 7));
	OK(gpcogl_wait(ctx, gpcogl_array_put_async(ctx, array, part.rows.data, 0, 14, 9, 7)));
	OK(gpcogl_array_copy_box(ctx, array, 15, 0, array, 3, 2, 9, 7));
	paste3(model, 20, 11, 0, part), paste3(model, 0, 14, 0, part), paste3(model, 15, 0, 0, part);
	CHECK(holds(array, model));
}

/* On a GPU's route, one kernel makes an upload and the download after it. Either may be of a 2D array. */
static void asynchronous_boxes_go_both_ways_at_once(void)
{
	volume_t busy = volume_of(random_bits, GPCOGL_CT_4_FLOAT32, 500, 500, 4);
	gpcogl_array_id_t other = upload_volume(busy);
	int i, j;

	for (i = 0; i < 6; i++) {
		int up_is_flat = i / 2 == 1, down_is_flat = i / 2 == 2;
		volume_t target = volume_of(random_bits, GPCOGL_CT_2_FLOAT32, 211, up_is_flat ? 700 : 103, up_is_flat ? 0 : 9);
		volume_t source = volume_of(random_bits, GPCOGL_CT_1_INT32, 305, down_is_flat ? 999 : 97, down_is_flat ? 0 : 14);
		box3_t up = {2, 1, 0, 0, 0, 0}, down = {1, 3, 0, 301, 0, 0};
		volume_t sent, expected, got;
		gpcogl_array_id_t dst = upload_volume(target), src = upload_volume(source);
		gpcogl_ticket_t tickets[3];

		up.z0 = up_is_flat ? 0 : 1, down.z0 = down_is_flat ? 0 : 2;
		sent = cut3(target, BOX3(up)), got = expected = cut3(source, BOX3(down));
		sent.rows = random_bits(sent.rows.type, sent.rows.sx, sent.rows.sy);
		got.rows = random_bits(got.rows.type, got.rows.sx, got.rows.sy);
		if (i % 2)
			sent.rows = in_host_memory(sent.rows), got.rows = in_host_memory(got.rows);
		tickets[0] = gpcogl_array_put_async(ctx, other, busy.rows.data, WHOLE);
		for (j = 0; j < 2; j++)
			tickets[1 + j] = j == i % 2 ? gpcogl_array_get_async_box3(ctx, got.rows.data, src, BOX3(down))
				: gpcogl_array_put_async_box3(ctx, dst, sent.rows.data, BOX3(up));
		for (j = 0; j < 3; j++)
			OK(gpcogl_wait(ctx, tickets[j]));
		paste3(target, up.x0, up.y0, up.z0, sent);
		CHECK(holds(dst, target) && are_identical(got.rows, expected.rows));
	}
}

static void check_copies(gpcogl_cell_type_t type, int sx, int sy)
{
	volume_t model = volume_of(random_cells, type, sx, sy, D), flat = volume_of(random_cells, type, sx + 2, sy, 0);
	volume_t deeper = volume_of(random_cells, type, sx + 1, sy + 1, D + 2);
	gpcogl_array_id_t array = upload_volume(model), slice = upload_volume(flat), large = upload_volume(deeper);

	OK(gpcogl_array_copy_box3(ctx, large, 2, 1, 3, array, 1, 0, 1, 0, 0, 0));
	paste3(deeper, 2, 1, 3, cut3(model, 1, 0, 1, 0, 0, 0));
	OK(gpcogl_array_copy_box3(ctx, array, 0, 1, 2, array, 1, 0, 1, 0, sy - 1, 3));
	paste3(model, 0, 1, 2, cut3(model, 1, 0, 1, 0, sy - 1, 3));
	OK(gpcogl_array_copy_box3(ctx, array, 0, 0, 1, slice, 2, 0, 0, 0, 0, 0));
	paste3(model, 0, 0, 1, cut3(flat, 2, 0, 0, 0, 0, 0));
	OK(gpcogl_array_copy_box3(ctx, slice, 1, 0, 0, array, 0, 0, D - 1, 0, 0, 1));
	paste3(flat, 1, 0, 0, cut3(model, 0, 0, D - 1, 0, 0, 1));
	CHECK(holds(large, deeper) && holds(array, model) && holds(slice, flat));
	OK(gpcogl_array_clear(ctx, array));
	EXPECT_VOLUME(array, 0);
}

static void copies_move_between_slices_volumes_and_2d_arrays(void)
{
	int type;

	FOR_EACH_TYPE(type)
		check_copies(type, W, H);
	check_copies(GPCOGL_CT_1_FLOAT32, LARGE_W, LARGE_H);
	check_copies(GPCOGL_CT_3_UINT8, LARGE_W, LARGE_H);
}

static void a_copy_converts_its_cells(void)
{
	volume_t model = volume_of(random_cells, GPCOGL_CT_3_UNORM8, W, H, D), part = cut3(model, 0, 0, 2, 0, 0, 2);
	gpcogl_array_id_t array = upload_volume(model), wide = blank_volume(GPCOGL_CT_3_UNORM16, W, H, 3);
	gpcogl_array_id_t flat = blank(GPCOGL_CT_1_UNORM16, W, H);

	OK(gpcogl_array_copy_box3(ctx, wide, 0, 0, 1, array, 0, 0, 2, 0, 0, 2));
	part.rows = converted(part.rows, GPCOGL_CT_3_UNORM16);
	EXPECT_VOLUME(wide, z == 0 ? 0 : voxel(&part, x, y, z - 1, c));
	OK(gpcogl_array_copy_box3(ctx, flat, 0, 0, 0, array, 0, 0, 3, 0, 0, 1));
	EXPECT_CELLS(flat, voxel(&part, x, y, 1, c));
}

static void check_reductions(volume_t model, gpcogl_array_id_t array, box3_t box, gpcogl_op_t op)
{
	cells_t part = cut3(model, BOX3(box)).rows, expected = reduced(part, op);
	cells_t got = new_cells(part.type, 1, 1);
	gpcogl_array_id_t totals = blank_volume(part.type, 3, 2, 4), flat = blank(part.type, 3, 2);

	OK(gpcogl_array_reduce_box3(ctx, got.data, array, op, BOX3(box)));
	CHECK(are_identical(got, expected));
	OK(gpcogl_array_reduce_to_box3(ctx, totals, 2, 1, 3, array, op, BOX3(box)));
	OK(gpcogl_array_reduce_to_box3(ctx, flat, 1, 1, 0, array, op, BOX3(box)));
	OK(gpcogl_array_reduce_to_box3(ctx, totals, 0, 1, 1, flat, op, 1, 1, 0, 1, 1, 1));
	EXPECT_VOLUME(totals, y == 1 && (x == 2 ? z == 3 : x == 0 && z == 1) ? value_at(&expected, 0, 0, c) : 0);
}

static void check_sum64(volume_t model, gpcogl_array_id_t array, box3_t box)
{
	cells_t part = cut3(model, BOX3(box)).rows;
	union { int64_t whole[4]; double real[4]; } totals;
	int i, c;

	OK(gpcogl_array_reduce_box3(ctx, &totals, array, GPCOGL_SUM64, BOX3(box)));
	for (c = 0; c < components(part.type); c++) {
		double sum = 0;

		for (i = 0; i < part.sx * part.sy; i++)
			sum += value_at(&part, i, 0, c);
		CHECK(sum == (is_integer(part.type) ? (double)totals.whole[c] : totals.real[c]));
	}
}

static const gpcogl_cell_type_t SUMMED[] = {GPCOGL_CT_1_FLOAT32, GPCOGL_CT_3_INT32, GPCOGL_CT_2_UINT8, GPCOGL_CT_1_FLOAT64};

static void reductions_take_any_box(void)
{
	int i, j;

	for (i = 0; i < COUNT(SUMMED) && (int)SUMMED[i] <= last_usable_type(); i++) {
		volume_t model = volume_of(random_cells, SUMMED[i], W, H, D);
		gpcogl_array_id_t array = upload_volume(model);

		for (j = 0; j < COUNT(BOXES); j++) {
			check_reductions(model, array, BOXES[j], (gpcogl_op_t)((i + j / 3) % 3));
			check_sum64(model, array, BOXES[j]);
		}
	}
}

static void a_volume_is_reduced_into_one_of_its_own_cells(void)
{
	volume_t model = volume_of(random_cells, GPCOGL_CT_1_INT32, W, H, D);
	gpcogl_array_id_t array = upload_volume(model);

	OK(gpcogl_array_reduce_to_box3(ctx, array, 4, 5, 3, array, GPCOGL_SUM, WHOLE3));
	paste(model.rows, 4, 3 * H + 5, reduced(model.rows, GPCOGL_SUM));
	CHECK(holds(array, model));
}

static void check_scan(volume_t model, gpcogl_op_t op)
{
	gpcogl_array_id_t array = upload_volume(model), dst = blank_volume(model.rows.type, model.rows.sx, model.sy, model.sz);

	OK(gpcogl_array_scan(ctx, dst, array, op));
	OK(gpcogl_array_scan(ctx, array, array, op));
	model.rows = scanned(model.rows, op);
	CHECK(holds(dst, model) && holds(array, model));
}

static void a_scan_runs_on_through_the_slices(void)
{
	int i;

	for (i = 0; i < COUNT(SUMMED) && (int)SUMMED[i] <= last_usable_type(); i++)
		check_scan(volume_of(random_cells, SUMMED[i], W, H, D), (gpcogl_op_t)(i % 3));
}

static void volumes_of_extreme_shapes_are_reduced_and_scanned(void)
{
	static const int sizes[][3] = {{1, 1, 1}, {1, 1, 0}, {3, 2, 0}, {LARGE_W, LARGE_H, 3}, {1, 1000, 2}};
	int i;

	for (i = 0; i < COUNT(sizes); i++) {
		int depth = sizes[i][2] ? sizes[i][2] : gpcogl_array_max_depth(ctx);
		volume_t model = volume_of(random_cells, GPCOGL_CT_1_UINT32, sizes[i][0], sizes[i][1], depth);

		check_reductions(model, upload_volume(model), BOXES[0], GPCOGL_SUM);
		check_sum64(model, upload_volume(model), BOXES[0]);
		check_scan(model, GPCOGL_SUM);
	}
}

static void sizes_past_the_limits_are_refused(void)
{
	int side = ctx->array_max_size, depth = gpcogl_array_max_depth(ctx);

#define NOT_MADE(sx, sy, sz, code, pattern) \
	REFUSED(is_no_array(gpcogl_array_create_3d(ctx, GPCOGL_CT_1_UINT8, sx, sy, sz)), code, pattern)
	CHECK(depth >= 256);
	NOT_MADE(4, 3, 0, GPCOGL_E_ARGUMENT, "4 x 3 x 0 has no cells");
	NOT_MADE(0, 3, 2, GPCOGL_E_ARGUMENT, "0 x 3 x 2 has no cells");
	NOT_MADE(4, 3, -1, GPCOGL_E_ARGUMENT, "sz is negative");
	NOT_MADE(4, 3, depth + 1, GPCOGL_E_LIMIT, "more slices than this device's [0-9]+");
	NOT_MADE(side + 1, 1, 2, GPCOGL_E_LIMIT, "array_max_size");
	NOT_MADE(4096, 4096, 128, GPCOGL_E_LIMIT, "more than 2147483647 cells");
	NOT_MADE(INT_MAX, INT_MAX, INT_MAX, GPCOGL_E_LIMIT, "array_max_size");
	REFUSED(is_no_array(gpcogl_array_init_3d(ctx, GPCOGL_CT_1_UINT8, NULL, 2, 2, 2)), GPCOGL_E_ARGUMENT, "inp is NULL");
}

static void boxes_outside_and_unlike_arrays_are_refused(void)
{
	gpcogl_array_id_t volume = blank_volume(GPCOGL_CT_1_FLOAT32, 4, 3, 2), flat = blank(GPCOGL_CT_1_FLOAT32, 4, 3);
	float cells[24];

	FAILS(gpcogl_array_get_box3(ctx, cells, volume, 0, 0, 1, 4, 3, 2), GPCOGL_E_ARGUMENT, "4 x 3 x 2 at 0, 0, 1 is outside.* 4 x 3 x 2");
	FAILS(gpcogl_array_get_box3(ctx, cells, volume, 0, 0, 2, 0, 0, 0), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_get_box3(ctx, cells, volume, 0, 0, -1, 0, 0, 0), GPCOGL_E_ARGUMENT, "z0 is negative");
	FAILS(gpcogl_array_get_box3(ctx, cells, volume, 0, 0, 1, 0, 0, INT_MAX), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_get_box3(ctx, cells, flat, 0, 0, 0, 0, 0, 2), GPCOGL_E_ARGUMENT, "outside the array of 4 x 3 cells");
	FAILS(gpcogl_array_copy_box(ctx, flat, 0, 0, volume, WHOLE), GPCOGL_E_ARGUMENT, "4 x 3 x 2 at 0, 0, 0 is outside");
	FAILS(gpcogl_array_copy_box(ctx, volume, 0, 0, flat, WHOLE), GPCOGL_E_ARGUMENT, "1 of the destination's 2 slices");
	FAILS(gpcogl_array_copy_box3(ctx, volume, 0, 0, 2, flat, WHOLE3), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_copy_box3(ctx, flat, 0, 0, 1, flat, WHOLE3), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_reduce_to(ctx, volume, 0, 0, flat, GPCOGL_SUM, WHOLE), GPCOGL_E_ARGUMENT, "3D form");
	FAILS(gpcogl_array_reduce_to_box3(ctx, volume, 0, 0, 2, flat, GPCOGL_SUM, WHOLE3), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_scan(ctx, flat, blank_volume(GPCOGL_CT_1_FLOAT32, 4, 3, 1), GPCOGL_SUM), GPCOGL_E_ARGUMENT, "4 x 3 x 1");
}

const test_t tests[] = {
	TEST(a_new_volume_has_zeros_and_tells_its_size),
	TEST(every_type_goes_up_and_down_whole_and_in_boxes),
	TEST(large_volumes_keep_every_bit),
	TEST(a_2d_box_covers_every_slice),
	TEST(asynchronous_boxes_go_both_ways_at_once),
	TEST(copies_move_between_slices_volumes_and_2d_arrays),
	TEST(a_copy_converts_its_cells),
	TEST(reductions_take_any_box),
	TEST(a_volume_is_reduced_into_one_of_its_own_cells),
	TEST(a_scan_runs_on_through_the_slices),
	TEST(volumes_of_extreme_shapes_are_reduced_and_scanned),
	TEST(sizes_past_the_limits_are_refused),
	TEST(boxes_outside_and_unlike_arrays_are_refused),
	END_OF_TESTS
};
