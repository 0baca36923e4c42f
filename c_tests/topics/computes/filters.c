/* Linear filtering, against the four cells blended on the CPU. */
#include <math.h>

#include "harness/builder.h"

/* Each cell reads at `start` plus `step` times its own column and row, counted in the cells of the source. */
#define WARP(prefix, read) \
	"#version 400\n" \
	"uniform " prefix "sampler2DRect a;\n" \
	"uniform " prefix "sampler2D b;\n" \
	"uniform vec2 start, step;\n" \
	"out " prefix "vec4 o;\n" \
	"void main() { vec2 p = start + step * floor(gl_FragCoord.xy); o = " read "; }\n"

static const char WARP_FLOATS[] = WARP("", "texture(a, p)");

/* No weight is a multiple of 1/256, and all are exact. */
static const float START[] = {-11.0f - 3.0f / 4096, -6.0f + 5.0f / 4096}, STEP[] = {0.8125f, 0.71875f};

static double blended(const cells_t *cells, gpcogl_edge_t edge, int x, int y, int c)
{
	double u = START[0] + (double)STEP[0] * x - 0.5, v = START[1] + (double)STEP[1] * y - 0.5, sum = 0;
	int i;

	for (i = 0; i < 4; i++) {
		double column = floor(u) + i % 2, row = floor(v) + i / 2;

		sum += (1 - fabs(u - column)) * (1 - fabs(v - row)) * value_by(edge, cells, (int)column, (int)row, c);
	}
	return sum;
}

static gpcogl_array_id_t linear(cells_t cells, gpcogl_edge_t edge)
{
	gpcogl_array_id_t array = upload(cells);

	OK(gpcogl_array_set_edge(ctx, array, edge));
	OK(gpcogl_array_set_filter(ctx, array, GPCOGL_FILTER_LINEAR));
	return array;
}

static gpcogl_array_id_t warped(gpcogl_prog_id_t program, gpcogl_array_id_t array, const float *start, const float *step)
{
	gpcogl_cell_type_t type = gpcogl_array_get_type(ctx, array);
	gpcogl_array_id_t dst = blank(base_type(type) == FLOAT64 ? type : components(type) - 1u, W, H);

	OK(gpcogl_vcompute(ctx, program, dst, "a", array, "b", array, GPCOGL_C_2F, "start", start, GPCOGL_C_2F, "step", step, NULL));
	return dst;
}

/* The error allowed is a few roundings of the largest cell. Weights of 8 bits would be a thousand times as far off. */
static void check_warp(gpcogl_prog_id_t program, cells_t cells, gpcogl_edge_t edge)
{
	cells_t got = download(warped(program, linear(cells, edge), START, STEP));
	double allowed = (is_unorm(cells.type) ? 1 : 1000) * (base_type(cells.type) == FLOAT64 ? 1e-15 : 5e-7);
	int i, c;

	for (i = 0; i < W * H; i++)
		for (c = 0; c < components(cells.type); c++) {
			double expected = blended(&cells, edge == GPCOGL_EDGE_DEFAULT ? GPCOGL_EDGE_CLAMP : edge, i % W, i / W, c);

			if (!(fabs(value_at(&got, i, 0, c) - expected) <= allowed))
				check_cell(__FILE__, __LINE__, &got, i % W, i / W, c, expected);
		}
}

static void every_edge_mode_applies_to_each_of_the_four_cells(void)
{
	gpcogl_prog_id_t program = compile(WARP_FLOATS);
	gpcogl_edge_t edge;

	for (edge = GPCOGL_EDGE_DEFAULT; edge <= GPCOGL_EDGE_REFLECT101; edge++) {
		check_warp(program, random_cells(GPCOGL_CT_1_FLOAT32 + edge % 4, 7, 4), edge);
		check_warp(program, random_cells(GPCOGL_CT_1_FLOAT32 + edge % 4, 1, 2), edge);
	}
}

static void narrow_floats_and_doubles_are_blended_too(void)
{
	check_warp(compile(WARP_FLOATS), random_cells(GPCOGL_CT_3_UNORM8, 7, 4), GPCOGL_EDGE_REFLECT101);
	check_warp(compile(WARP_FLOATS), random_cells(GPCOGL_CT_1_UNORM16, 7, 4), GPCOGL_EDGE_ZERO);
	check_warp(compile(WARP_FLOATS), random_cells(GPCOGL_CT_2_FLOAT16, 7, 4), GPCOGL_EDGE_DEFAULT);
	if (has_opengl(4, 0)) {
		check_warp(compile(WARP("d", "texture(a, p)")), random_cells(GPCOGL_CT_1_FLOAT64, 7, 4), GPCOGL_EDGE_ZERO);
		check_warp(compile(WARP("d", "texture(a, p)")), random_cells(GPCOGL_CT_2_FLOAT64, 7, 4), GPCOGL_EDGE_WRAP);
	}
}

static void every_sampling_function_blends_also_when_checked(void)
{
	static const char *const shaders[] = {
		WARP("", "texture(b, p / vec2(8, 4))"), WARP("", "textureLodOffset(b, (p - 2.0) / vec2(8, 4), 0.0, ivec2(2))"),
		WARP("", "textureProj(a, vec3(2.0 * p, 2))"), WARP("", "textureGrad(a, p, vec2(9), vec2(9))")
	};
	int i;

	for (i = 0; i < COUNT(shaders); i++)
		check_warp(compile_checked(shaders[i]), random_cells(GPCOGL_CT_1_FLOAT32, 8, 4), GPCOGL_EDGE_DEFAULT);
}

static void a_cells_centre_gives_that_cell_whatever_lies_beside_it(void)
{
	static const float centre[] = {0.5f, 0.5f}, one[] = {1, 1};
	cells_t cells = random_cells(GPCOGL_CT_1_FLOAT32, W, H);

	*(float *)cell_at(cells, 5, 5) = NAN;
	*(float *)cell_at(cells, 9, 3) = INFINITY;
	EXPECT_SAME(warped(compile(WARP_FLOATS), linear(cells, GPCOGL_EDGE_ZERO), centre, one), cells);
}

static void infinite_and_huge_cells_blend_as_their_weighted_sum(void)
{
	static const float halfway[] = {1, 0.5f}, one[] = {1, 1};
	const float row[] = {INFINITY, INFINITY, 1, INFINITY, 3e38f, -3e38f};
	const float blends[] = {INFINITY, INFINITY, INFINITY, INFINITY, 0, -3e38f};
	cells_t cells = random_cells(GPCOGL_CT_1_FLOAT32, W, H), expected = random_cells(GPCOGL_CT_1_FLOAT32, W, H);
	int x, y;

	for (y = 0; y < H; y++)
		for (x = 0; x < W; x++) {
			*(float *)cell_at(cells, x, y) = row[x < 5 ? x : 5];
			*(float *)cell_at(expected, x, y) = blends[x < 5 ? x : 5];
		}
	EXPECT_SAME(warped(compile(WARP_FLOATS), linear(cells, GPCOGL_EDGE_CLAMP), halfway, one), expected);
}

static void fetches_and_the_nearest_filter_give_whole_cells(void)
{
	static const float aside[] = {0.75f, 0.125f}, one[] = {1, 1};
	cells_t cells = random_cells(GPCOGL_CT_2_FLOAT32, W, H);
	gpcogl_array_id_t array = linear(cells, GPCOGL_EDGE_DEFAULT);

	EXPECT_SAME(warped(compile(WARP("", "texelFetch(a, ivec2(p))")), array, aside, one), cells);
	OK(gpcogl_array_set_filter(ctx, array, GPCOGL_FILTER_NEAREST));
	EXPECT_SAME(warped(compile(WARP_FLOATS), array, aside, one), cells);
}

static void integers_and_unknown_filters_are_refused(void)
{
	gpcogl_array_id_t bytes = blank(GPCOGL_CT_1_UINT8, W, H);

	FAILS(gpcogl_array_set_filter(ctx, bytes, GPCOGL_FILTER_LINEAR), GPCOGL_E_ARGUMENT, "uint8.*cannot be blended");
	OK(gpcogl_array_set_filter(ctx, bytes, GPCOGL_FILTER_NEAREST));
	FAILS(gpcogl_array_set_filter(ctx, bytes, 2), GPCOGL_E_ARGUMENT, "2 is not a filter");
	FAILS(gpcogl_array_set_filter(ctx, gpcogl_no_array, GPCOGL_FILTER_NEAREST), GPCOGL_E_HANDLE, "array");
}

const test_t tests[] = {
	TEST(every_edge_mode_applies_to_each_of_the_four_cells),
	TEST(narrow_floats_and_doubles_are_blended_too),
	TEST(every_sampling_function_blends_also_when_checked),
	TEST(a_cells_centre_gives_that_cell_whatever_lies_beside_it),
	TEST(infinite_and_huge_cells_blend_as_their_weighted_sum),
	TEST(fetches_and_the_nearest_filter_give_whole_cells),
	TEST(integers_and_unknown_filters_are_refused),
	END_OF_TESTS
};
