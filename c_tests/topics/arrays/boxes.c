/* Coordinates, and the boxes of computes, downloads and uploads. */
#include "harness/harness.h"

static const box_t GOOD_BOXES[] = {
	{0, 0, 0, 0}, {0, 3, 0, 2}, {5, 0, 3, 0}, {7, 4, 0, 0}, {0, 0, W, H},
	{0, 0, 1, 1}, {W - 1, H - 1, 1, 1}, {W - 1, H - 1, 0, 0}, {3, 2, 33, 17}, {15, 15, 2, 2}
};

static const box_t BAD_BOXES[] = {
	{-1, 0, 1, 1}, {0, -1, 1, 1}, {0, 0, -1, 1}, {0, 0, 1, -1}, {2, 2, -1, -1},
	{0, 0, W + 1, 1}, {0, 0, 1, H + 1}, {1, 0, W, 1}, {0, 1, 1, H},
	{W, 0, 1, 1}, {0, H, 1, 1}, {W, 0, 0, 0}, {0, H, 0, 0},
	{INT_MAX, 0, INT_MAX, 1}, {1, 1, INT_MAX, INT_MAX}, {INT_MIN, INT_MIN, 0, 0}, {0, 0, 65536, 65536}
};

static const char COORDINATES[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_OUT_2_FLOAT32(o)
	"void main() { o = gl_FragCoord.xy; }\n";

static double centre(int x, int y, int c)
{
	return (c == 0 ? x : y) + 0.5;
}

static box_t spelled_out(box_t box)
{
	box.w = box.w ? box.w : W - box.x0;
	box.h = box.h ? box.h : H - box.y0;
	return box;
}

static int covers(box_t box, int x, int y)
{
	return in_box(x, y, BOX(spelled_out(box)));
}

static void frag_coord_is_the_centre_of_the_cell(void)
{
	gpcogl_prog_id_t program = compile(COORDINATES);
	int sizes[][2] = {{1, 1}, {W, H}, {64, 64}, {257, 3}, {3, 257}, {0, 1}, {1, 0}}, i;

	sizes[5][0] = sizes[6][1] = ctx->array_max_size;
	for (i = 0; i < COUNT(sizes); i++) {
		gpcogl_array_id_t dst = blank(GPCOGL_CT_2_FLOAT32, sizes[i][0], sizes[i][1]);

		OK(gpcogl_vcompute(ctx, program, dst, NULL));
		EXPECT_CELLS(dst, centre(x, y, c));
	}
}

static void a_compute_writes_only_its_box_in_whole_array_coordinates(void)
{
	gpcogl_prog_id_t program = compile(COORDINATES);
	const box_t *b;

	for (b = GOOD_BOXES; b < GOOD_BOXES + COUNT(GOOD_BOXES); b++) {
		gpcogl_array_id_t by_varargs = patterned(GPCOGL_CT_2_FLOAT32, W, H);
		gpcogl_array_id_t by_lists = patterned(GPCOGL_CT_2_FLOAT32, W, H);

		OK(gpcogl_vcompute_box(ctx, program, by_varargs, BOX(*b), NULL));
		OK(gpcogl_acompute_box(ctx, program, by_lists, BOX(*b), NULL, NULL, NULL, NULL, NULL));
		EXPECT_CELLS(by_varargs, covers(*b, x, y) ? centre(x, y, c) : pattern(x, y, c));
		EXPECT_CELLS(by_lists, covers(*b, x, y) ? centre(x, y, c) : pattern(x, y, c));
	}
}

static void a_box_does_not_outlive_its_call(void)
{
	gpcogl_prog_id_t program = compile(COORDINATES);
	gpcogl_array_id_t dst = patterned(GPCOGL_CT_2_FLOAT32, W, H);

	OK(gpcogl_vcompute_box(ctx, program, dst, 3, 4, 5, 6, NULL));
	OK(gpcogl_array_clear(ctx, dst));
	EXPECT_CELLS(dst, 0);
	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, centre(x, y, c));
}

static void the_host_data_of_a_box_is_w_by_h(void)
{
	enum { GUARD = 0x5A5A5A5A };
	gpcogl_array_id_t source = patterned(GPCOGL_CT_3_INT32, W, H);
	const box_t *b;

	for (b = GOOD_BOXES; b < GOOD_BOXES + COUNT(GOOD_BOXES); b++) {
		gpcogl_array_id_t dst = blank(GPCOGL_CT_3_INT32, W, H);
		int w = spelled_out(*b).w, words = w * spelled_out(*b).h * 3, i;
		int32_t host[W * H * 3 + 1];

		memset(host, GUARD & 0xFF, sizeof host);
		OK(gpcogl_array_get_box(ctx, host, source, BOX(*b)));
		for (i = 0; i < COUNT(host); i++)
			CHECK(host[i] == (i < words ? pattern(b->x0 + i / 3 % w, b->y0 + i / 3 / w, i % 3) : GUARD));

		OK(gpcogl_array_put_box(ctx, dst, host, BOX(*b)));
		EXPECT_CELLS(dst, covers(*b, x, y) ? pattern(x, y, c) : 0);
	}
}

static void a_box_that_leaves_the_array_is_refused(void)
{
	static const float zeros[W * H * 2];
	static float host[W * H * 2];
	gpcogl_prog_id_t program = compile(COORDINATES);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_2_FLOAT32, W, H);
	const box_t *b;

	for (b = BAD_BOXES; b < BAD_BOXES + COUNT(BAD_BOXES); b++) {
		FAILS(gpcogl_vcompute_box(ctx, program, array, BOX(*b), NULL), GPCOGL_E_ARGUMENT, "box");
		FAILS(gpcogl_acompute_box(ctx, program, array, BOX(*b), NULL, NULL, NULL, NULL, NULL), GPCOGL_E_ARGUMENT, "box");
		FAILS(gpcogl_array_get_box(ctx, host, array, BOX(*b)), GPCOGL_E_ARGUMENT, "box");
		FAILS(gpcogl_array_put_box(ctx, array, zeros, BOX(*b)), GPCOGL_E_ARGUMENT, "box");
	}
	OK(memcmp(host, zeros, sizeof host));
	EXPECT_CELLS(array, pattern(x, y, c));
}

const test_t tests[] = {
	TEST(frag_coord_is_the_centre_of_the_cell),
	TEST(a_compute_writes_only_its_box_in_whole_array_coordinates),
	TEST(a_box_does_not_outlive_its_call),
	TEST(the_host_data_of_a_box_is_w_by_h),
	TEST(a_box_that_leaves_the_array_is_refused),
	END_OF_TESTS
};
