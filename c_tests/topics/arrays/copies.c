/* Copying a box between arrays, and within one. */
#include "harness/harness.h"

static void check_copy(cells_t into, int dx, int dy, cells_t from, int x0, int y0, int w, int h)
{
	gpcogl_array_id_t src = upload(from), dst = into.data == from.data ? src : upload(into);

	OK(gpcogl_array_copy_box(ctx, dst, dx, dy, src, x0, y0, w, h));
	paste(into, dx, dy, converted(cut(from, x0, y0, w, h), into.type));
	EXPECT_SAME(dst, into);
	EXPECT_SAME(src, from);
}

static void every_cell_type_is_copied_and_the_rest_is_kept(void)
{
	int type;

	FOR_EACH_TYPE(type) {
		cells_t into = random_cells(type, W, H), from = random_cells(type, 19, 30);

		check_copy(into, 11, 2, from, 3, 5, 13, 17);
		check_copy(into, W - 15, H - 10, from, 4, 20, 0, 0);
		check_copy(into, W - 1, 0, random_cells(type, 1, 1), WHOLE);
		check_copy(into, 0, 0, random_cells(type, W, H), WHOLE);
	}
}

/* Random bits have floats that no integer holds. Between floats and doubles, a device may flush the subnormal ones. */
static void every_format_is_converted_to_every_other(void)
{
	int from, into, turn = 0;

	FOR_EACH_TYPE(from)
		FOR_EACH_TYPE(into)
			if (components(from) == 1 && components(into) == 1 && from != into) {
				int is_plain = from != GPCOGL_CT_1_FLOAT32 && into != GPCOGL_CT_1_FLOAT32;
				int widths = from == GPCOGL_CT_1_FLOAT64 || into == GPCOGL_CT_1_FLOAT64 ? 2 : 4;
				cells_t cells = (widths == 4 || is_plain ? random_bits : random_cells)(from + turn / 4 % widths, 19, 30);

				check_copy(random_cells(into + turn++ % widths, W, H), 11, 2, cells, 3, 5, 13, 17);
			}
	check_copy(random_cells(GPCOGL_CT_4_FLOAT32, W, H), 0, 0, random_cells(GPCOGL_CT_3_FLOAT32, W, H), WHOLE);
	check_copy(random_cells(GPCOGL_CT_1_UINT8, W, H), 0, 0, random_cells(GPCOGL_CT_2_FLOAT32, W, H), WHOLE);
}

/* It is large enough for the kernel that a GPU clears and copies with. */
static void large_arrays_of_narrow_types_and_doubles_are_cleared_and_copied(void)
{
	int type;

	for (type = GPCOGL_CT_1_UNORM8; type <= LAST_TYPE; type++) {
		cells_t from = random_bits(type, 521, 263), into = new_cells(type, 523, 263);
		gpcogl_array_id_t dst = blank(type, into.sx, into.sy);

		OK(gpcogl_array_copy_box(ctx, dst, 1, 0, upload(from), WHOLE));
		memset(into.data, 0, size_in_bytes(into));
		paste(into, 1, 0, from);
		CHECK(are_identical(download(dst), into));
	}
}

static void an_overlapping_copy_reads_the_cells_as_they_were(void)
{
	cells_t cells = random_cells(GPCOGL_CT_3_INT32, 301, 203);
	int dx, dy;

	for (dy = 0; dy <= 2; dy++)
		for (dx = 0; dx <= 2; dx++)
			check_copy(cells, dx, dy, cells, 1, 1, 299, 201);
	check_copy(cells, 150, 0, cells, 0, 0, 150, 0);
	check_copy(cells, 149, 99, cells, 0, 0, 150, 100);
	check_copy(cells, 0, 0, cells, WHOLE);
}

static void the_longest_row_and_column_shift_by_one(void)
{
	int longest = ctx->array_max_size;
	cells_t row = random_cells(GPCOGL_CT_1_FLOAT32, longest, 1), column = random_cells(GPCOGL_CT_2_UINT32, 1, longest);

	check_copy(row, 1, 0, row, 0, 0, longest - 1, 1);
	check_copy(column, 0, 0, column, 0, 1, 0, 0);
}

static void floats_keep_their_bits(void)
{
	uint32_t bits[] = {0x80000000, 0x00000001, 0x7FC01234, 0xFF800000, 0x7F7FFFFF}, got[5];
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, 5, 1);

	OK(gpcogl_array_copy_box(ctx, dst, 0, 0, gpcogl_array_init(ctx, GPCOGL_CT_1_FLOAT32, bits, 5, 1), WHOLE));
	OK(gpcogl_array_get(ctx, got, dst));
	OK(memcmp(got, bits, sizeof bits));
}

/* It is large enough for the kernel that a GPU copies with. Random words hold subnormals and NaNs of every kind. */
static void a_large_copy_keeps_every_bit_and_its_turn(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	int n;

	for (n = 0; n < 4; n++) {
		cells_t from = random_bits(GPCOGL_CT_1_FLOAT32 + n, 521, 263);
		gpcogl_array_id_t src = upload(from), dst = blank(from.type, from.sx, from.sy);

		OK(gpcogl_array_copy_box(ctx, dst, 0, 0, src, WHOLE));
		CHECK(are_identical(download(dst), from));
		OK(add(program, src, patterned(from.type, from.sx, from.sy), 1));
		OK(gpcogl_array_copy_box(ctx, dst, 0, 0, src, WHOLE));
		OK(add(program, src, dst, 1));
		EXPECT_CELLS(src, pattern(x, y, c) + 2);
	}
}

static void a_copy_takes_its_turn_between_computes(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t a = patterned(GPCOGL_CT_1_FLOAT32, W, H), b = blank(GPCOGL_CT_1_FLOAT32, W, H);
	int i;

	for (i = 0; i < 20; i++) {
		OK(add(program, b, a, 1));
		OK(gpcogl_array_copy_box(ctx, a, 0, 0, b, 0, 0, 9, 0));
	}
	EXPECT_CELLS(a, pattern(x, y, c) + (x < 9 ? 20 : 0));
}

static void misuse_is_refused_and_changes_nothing(void)
{
	gpcogl_array_id_t dst = patterned(GPCOGL_CT_1_FLOAT32, W, H), src = blank(GPCOGL_CT_1_FLOAT32, W, H);

	FAILS(gpcogl_array_copy_box(ctx, dst, 1, 0, src, WHOLE), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_copy_box(ctx, dst, INT_MAX, 0, src, 0, 0, 2, 2), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_copy_box(ctx, dst, 0, 0, src, 0, H - 1, 2, 2), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_array_copy_box(ctx, dst, 0, -1, src, 0, 0, 2, 2), GPCOGL_E_ARGUMENT, "negative");
	FAILS(gpcogl_array_copy_box(ctx, dst, 0, 0, gpcogl_no_array, WHOLE), GPCOGL_E_HANDLE, "array");
	EXPECT_CELLS(dst, pattern(x, y, c));
}

const test_t tests[] = {
	TEST(every_cell_type_is_copied_and_the_rest_is_kept),
	TEST(every_format_is_converted_to_every_other),
	TEST(large_arrays_of_narrow_types_and_doubles_are_cleared_and_copied),
	TEST(an_overlapping_copy_reads_the_cells_as_they_were),
	TEST(the_longest_row_and_column_shift_by_one),
	TEST(floats_keep_their_bits),
	TEST(a_large_copy_keeps_every_bit_and_its_turn),
	TEST(a_copy_takes_its_turn_between_computes),
	TEST(misuse_is_refused_and_changes_nothing),
	END_OF_TESTS
};
