/* Reduce, to the host and to a cell, and scan. A reduction's answer is the last cell of the CPU's scan. */
#include <math.h>

#include "harness/harness.h"

static void check_reduce(gpcogl_array_id_t array, cells_t model, gpcogl_op_t op, int x0, int y0, int w, int h)
{
	cells_t box = cut(model, x0, y0, w, h), total = reduced(box, op);
	cells_t around = random_cells(model.type, 3, 2), host = cut(around, WHOLE);
	gpcogl_array_id_t dst = upload(around);

	/* Both forms write one cell among others, which must stay. */
	OK(gpcogl_array_reduce_to(ctx, dst, 1, 1, array, op, x0, y0, w, h));
	OK(gpcogl_array_reduce(ctx, cell_at(host, 1, 1), array, op, x0, y0, w, h));
	paste(around, 1, 1, total);
	EXPECT_SAME(dst, around);
	EXPECT_SAME(upload(host), around);
	free(box.data);
}

static void check_operation(cells_t model, gpcogl_op_t op)
{
	gpcogl_array_id_t array = upload(model), dst = blank(model.type, model.sx, model.sy);
	cells_t running = scanned(model, op);

	OK(gpcogl_array_scan(ctx, dst, array, op));
	EXPECT_SAME(dst, running);
	check_reduce(array, model, op, WHOLE);
	OK(gpcogl_array_scan(ctx, array, array, op));
	EXPECT_SAME(array, running);
	OK(gpcogl_array_free(ctx, array));
	OK(gpcogl_array_free(ctx, dst));
	free(running.data);
}

/* The integers use all their bits, so sums wrap and the sign matters. llvmpipe compiles slowly, so there each type
   gets one operation. That still pairs every operation with every base type and every number of components.
   Posing as an older device, it gets one type of each base. */
static void every_cell_type_takes_every_operation(void)
{
	int step = is_software() && !has_opengl(4, 3) ? 5 : 1, type, op;

	FOR_EACH_TYPE(type)
		for (op = GPCOGL_SUM; op <= GPCOGL_MAX; op++)
			if (type % step == 0 && (!is_software() || op == type % 3))
				check_operation(random_cells(type, 131, 67), op);
}

/* Random cells would bring it to 1 at once. */
static void a_sum_of_unorms_counts_every_step_up_to_1(void)
{
	cells_t cells = new_cells(GPCOGL_CT_1_UNORM16, 301, 223);
	int i;

	for (i = 0; i < cells.sx * cells.sy; i++)
		((uint16_t *)cells.data)[i] = i % 3;
	check_operation(cells, GPCOGL_SUM);
}

static void any_size_works_up_to_the_longest_row_and_column(void)
{
	static const int sizes[][2] = {
		{1, 1}, {2, 1}, {1, 2}, {3, 3}, {W, H}, {64, 64}, {255, 1}, {1, 257},
		{1023, 2}, {4097, 3}, {5, 4099}, {701, 523}
	};
	int longest = ctx->array_max_size, i;

	for (i = 0; i < COUNT(sizes); i++)
		check_operation(random_cells(GPCOGL_CT_2_UINT32, sizes[i][0], sizes[i][1]), GPCOGL_SUM);
	check_operation(random_cells(GPCOGL_CT_2_UINT32, longest, 1), GPCOGL_SUM);
	check_operation(random_cells(GPCOGL_CT_2_UINT32, 1, longest), GPCOGL_SUM);
	check_operation(random_cells(GPCOGL_CT_3_FLOAT32, longest, 3), GPCOGL_MAX);
	check_operation(random_cells(GPCOGL_CT_3_FLOAT32, 3, longest), GPCOGL_MAX);
}

static void a_box_counts_only_its_own_cells(void)
{
	static const box_t boxes[] = {
		{0, 0, 1, 1}, {300, 76, 1, 1}, {7, 0, 1, 0}, {0, 9, 0, 1}, {5, 3, 0, 0}, {1, 1, 299, 75}, {33, 17, 129, 31}
	};
	cells_t model = random_cells(GPCOGL_CT_2_INT32, 301, 77);
	gpcogl_array_id_t array = upload(model);
	int i, op;

	/* What lies beyond the box is nothing, whatever a shader would read there. */
	OK(gpcogl_array_set_edge(ctx, array, GPCOGL_EDGE_WRAP));
	for (i = 0; i < COUNT(boxes); i++)
		for (op = GPCOGL_SUM; op <= GPCOGL_MAX; op++)
			check_reduce(array, model, op, BOX(boxes[i]));
}

static void a_reduction_may_land_in_its_own_source_and_feed_the_next_call(void)
{
	cells_t model = random_cells(GPCOGL_CT_1_FLOAT32, W, H);
	gpcogl_array_id_t array = upload(model);
	int i;

	for (i = 0; i < 5; i++) {
		OK(gpcogl_array_reduce_to(ctx, array, i, 2, array, GPCOGL_SUM, WHOLE));
		paste(model, i, 2, reduced(model, GPCOGL_SUM));
	}
	OK(add(compile(ADD_SHADER), array, array, 1));
	EXPECT_CELLS(array, value_at(&model, x, y, c) + 1);
}

/* Padding with anything but the operation's identity would win here. */
static void the_extremes_of_each_type_survive(void)
{
	static const struct {
		gpcogl_cell_type_t type;
		gpcogl_op_t op;
		uint32_t bits;
	} fills[] = {
		{GPCOGL_CT_2_FLOAT32, GPCOGL_MIN, 0x7F800000}, {GPCOGL_CT_3_FLOAT32, GPCOGL_MAX, 0xFF800000},
		{GPCOGL_CT_1_INT32, GPCOGL_MIN, 0x7FFFFFFF}, {GPCOGL_CT_2_INT32, GPCOGL_MAX, 0x80000000},
		{GPCOGL_CT_3_UINT32, GPCOGL_MIN, 0xFFFFFFFF}, {GPCOGL_CT_1_UINT32, GPCOGL_MAX, 0}
	};
	int i;

	for (i = 0; i < COUNT(fills); i++)
		check_operation(filled_with(fills[i].type, W, H, &fills[i].bits, 1), fills[i].op);
}

static void nan_and_infinity_spread_forwards_in_their_own_component(void)
{
	static const int places[][2] = {{0, 0}, {1, 0}, {64, 31}, {129, 66}, {130, 66}};
	int i, op;

	for (i = 0; i < COUNT(places); i++) {
		cells_t model = random_cells(GPCOGL_CT_4_FLOAT32, 131, 67);
		float *cell = cell_at(model, places[i][0], places[i][1]);

		cell[0] = NAN;
		cell[1] = INFINITY;
		cell[2] = -INFINITY;
		/* Opposite infinities make a sum NaN, but not a minimum or a maximum. */
		((float *)cell_at(model, 70, 40))[2] = INFINITY;
		for (op = GPCOGL_SUM; op <= GPCOGL_MAX; op++)
			check_operation(model, op);
	}
}

/* Added one by one in floats, these would drift far past the tolerance. */
static void long_float_sums_are_accurate_and_repeat_bit_for_bit(void)
{
	enum { SX = 1021, SY = 509 };
	cells_t model = random_cells(GPCOGL_CT_1_FLOAT32, SX, SY), first;
	gpcogl_array_id_t array, dst = blank(model.type, SX, SY);
	float *values = model.data, total, again;
	double exact = 0;
	int i;

	for (i = 0; i < SX * SY; i++)
		values[i] = 0.1f + values[i] * 1e-7f;
	array = upload(model);
	OK(gpcogl_array_reduce(ctx, &total, array, GPCOGL_SUM, WHOLE));
	OK(gpcogl_array_scan(ctx, dst, array, GPCOGL_SUM));
	first = download(dst);
	for (i = 0; i < SX * SY; i++) {
		exact += values[i];
		CHECK(fabs(((float *)first.data)[i] - exact) < 3e-6 * exact);
	}
	CHECK(fabs(total - exact) < 3e-6 * exact);

	for (i = 0; i < 3; i++) {
		OK(gpcogl_array_reduce_to(ctx, dst, 0, 0, array, GPCOGL_SUM, WHOLE));
		CHECK(gpcogl_array_get_box(ctx, &again, dst, 0, 0, 1, 1) == 0 && again == total);
		CHECK(gpcogl_array_reduce(ctx, &again, array, GPCOGL_SUM, WHOLE) == 0 && again == total);
		OK(gpcogl_array_scan(ctx, i < 2 ? dst : array, array, GPCOGL_SUM));
		EXPECT_SAME(i < 2 ? dst : array, first);
	}
}

/* Work groups meet in one buffer, which grows, and which the next reduction uses with no wait in between. */
static void queued_reductions_of_many_sizes_keep_apart(void)
{
	enum { SX = 3000, SY = 2900, SUMS = 12 };
	cells_t model = random_cells(GPCOGL_CT_1_UINT32, SX, SY), expected = random_cells(model.type, SUMS, 1);
	gpcogl_array_id_t array = upload(model), sums = upload(expected);
	int heights[SUMS], i, x, y;

	for (i = 0; i < SUMS; i++) {
		heights[i] = i % 3 ? SY - i : 1 + 90 * i;
		OK(gpcogl_array_reduce_to(ctx, sums, i, 0, array, GPCOGL_SUM, i, 0, 0, heights[i]));
	}
	for (i = 0; i < SUMS; i++) {
		uint32_t *sum = memset(cell_at(expected, i, 0), 0, sizeof *sum);

		for (y = 0; y < heights[i]; y++)
			for (x = i; x < SX; x++)
				*sum += ((uint32_t *)model.data)[y * SX + x];
	}
	EXPECT_SAME(sums, expected);
}

static void check_sum64(cells_t model, int x0, int y0, int w, int h)
{
	gpcogl_array_id_t array = upload(model);
	cells_t box = cut(model, x0, y0, w, h);
	union { int64_t integers[5]; double floats[5]; } got, again;
	int n = components(model.type), c, x, y;

	memset(&got, 0x5A, sizeof got);
	again = got;
	OK(gpcogl_array_reduce(ctx, &got, array, GPCOGL_SUM64, x0, y0, w, h));
	CHECK(got.integers[n] == again.integers[n]);
	OK(gpcogl_array_reduce(ctx, &again, array, GPCOGL_SUM64, x0, y0, w, h));
	OK(memcmp(&got, &again, sizeof got));
	for (c = 0; c < n; c++) {
		int64_t integer = 0;
		double sum = 0;

		for (y = 0; y < box.sy; y++)
			for (x = 0; x < box.sx; x++)
				if (!is_integer(model.type))
					sum += value_at(&box, x, y, c);
				else
					integer += (int64_t)value_at(&box, x, y, c);
		if (is_unorm(model.type))
			CHECK(fabs(got.floats[c] - sum) < 1e-7);
		else if (!is_integer(model.type))
			CHECK(got.floats[c] == sum || (isnan(sum) && isnan(got.floats[c])));
		else
			CHECK(got.integers[c] == integer);
	}
	OK(gpcogl_array_free(ctx, array));
	free(box.data);
}

static void a_64_bit_sum_is_exact_for_every_cell_type_and_size(void)
{
	static const uint32_t extremes[] = {0x80000000, 0xFFFFFFFF};
	int type;

	FOR_EACH_TYPE(type)
		check_sum64(random_cells(type, 301, 177), 3, 5, 0, 170);
	check_sum64(random_cells(GPCOGL_CT_1_INT32, 1, 1), WHOLE);
	check_sum64(random_cells(GPCOGL_CT_1_INT32, ctx->array_max_size, 2), WHOLE);
	check_sum64(filled_with(GPCOGL_CT_2_INT32, 2100, 2050, extremes, COUNT(extremes)), WHOLE);
	check_sum64(filled_with(GPCOGL_CT_2_UINT32, 2100, 2050, extremes, COUNT(extremes)), WHOLE);
}

/* The largest float, two subnormals, and one whose sums need more than 24 bits. */
static void a_64_bit_sum_of_floats_has_the_range_of_doubles(void)
{
	static const uint32_t cell[] = {0x7F7FFFFF, 0x00000003, 0x807FFFFF, 0x3F800001};
	cells_t model = filled_with(GPCOGL_CT_4_FLOAT32, 301, 177, cell, COUNT(cell));
	float *first = cell_at(model, 7, 9), *second = cell_at(model, 300, 176);

	check_sum64(model, WHOLE);
	first[0] = NAN;
	first[1] = first[2] = INFINITY;
	second[2] = second[3] = -INFINITY;
	check_sum64(model, WHOLE);
}

static void the_least_and_greatest_tell_subnormals_apart(void)
{
	static const uint32_t cell[] = {0x00000005, 0x80000005}, other[] = {0x00000004, 0x80000004};
	cells_t model = filled_with(GPCOGL_CT_2_FLOAT32, 131, 67, cell, COUNT(cell));

	memcpy(cell_at(model, 100, 30), other, sizeof other);
	check_operation(model, GPCOGL_MIN);
	check_operation(model, GPCOGL_MAX);
}

static void misuse_is_refused_and_changes_nothing(void)
{
	gpcogl_array_id_t dst = patterned(GPCOGL_CT_1_FLOAT32, W, H), src = blank(GPCOGL_CT_1_FLOAT32, H, W);
	gpcogl_array_id_t integers = blank(GPCOGL_CT_1_INT32, W, H), pairs = blank(GPCOGL_CT_2_FLOAT32, W, H);
	float cell = -7;

	FAILS(gpcogl_array_reduce(ctx, NULL, src, GPCOGL_SUM, WHOLE), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_array_reduce(ctx, &cell, src, 3, WHOLE), GPCOGL_E_ARGUMENT, "operation");
	FAILS(gpcogl_array_reduce(ctx, &cell, src, GPCOGL_SUM, 1, 0, H, 1), GPCOGL_E_ARGUMENT, "box");
	FAILS(gpcogl_array_reduce(ctx, &cell, gpcogl_no_array, GPCOGL_SUM, WHOLE), GPCOGL_E_HANDLE, "array");
	FAILS(gpcogl_array_reduce_to(ctx, dst, W, 0, src, GPCOGL_SUM, WHOLE), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_reduce_to(ctx, dst, 0, -1, src, GPCOGL_SUM, WHOLE), GPCOGL_E_ARGUMENT, "negative");
	FAILS(gpcogl_array_reduce_to(ctx, dst, 0, 0, src, GPCOGL_SUM, 0, W, 0, 0), GPCOGL_E_ARGUMENT, "box");
	FAILS(gpcogl_array_reduce_to(ctx, dst, 0, 0, integers, GPCOGL_SUM, WHOLE), GPCOGL_E_ARGUMENT, "cell type");
	FAILS(gpcogl_array_scan(ctx, dst, pairs, GPCOGL_SUM), GPCOGL_E_ARGUMENT, "cell type");
	FAILS(gpcogl_array_scan(ctx, dst, src, GPCOGL_SUM), GPCOGL_E_ARGUMENT, "size");
	FAILS(gpcogl_array_scan(ctx, dst, dst, -1), GPCOGL_E_ARGUMENT, "operation");
	FAILS(gpcogl_array_scan(ctx, dst, dst, GPCOGL_SUM64), GPCOGL_E_ARGUMENT, "64 bits");
	FAILS(gpcogl_array_reduce_to(ctx, dst, 0, 0, src, GPCOGL_SUM64, WHOLE), GPCOGL_E_ARGUMENT, "64 bits");
	CHECK(cell == -7);
	EXPECT_CELLS(dst, pattern(x, y, c));
}

const test_t tests[] = {
	TEST(every_cell_type_takes_every_operation),
	TEST(a_sum_of_unorms_counts_every_step_up_to_1),
	TEST(any_size_works_up_to_the_longest_row_and_column),
	TEST(a_box_counts_only_its_own_cells),
	TEST(a_reduction_may_land_in_its_own_source_and_feed_the_next_call),
	TEST(the_extremes_of_each_type_survive),
	TEST(nan_and_infinity_spread_forwards_in_their_own_component),
	TEST(long_float_sums_are_accurate_and_repeat_bit_for_bit),
	TEST(queued_reductions_of_many_sizes_keep_apart),
	TEST(a_64_bit_sum_is_exact_for_every_cell_type_and_size),
	TEST(a_64_bit_sum_of_floats_has_the_range_of_doubles),
	TEST(the_least_and_greatest_tell_subnormals_apart),
	TEST(misuse_is_refused_and_changes_nothing),
	END_OF_TESTS
};
