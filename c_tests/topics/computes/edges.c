/* What a shader reads outside an array whose edge mode was set. */
#include "harness/harness.h"

static const gpcogl_edge_t EDGES[] = {
	GPCOGL_EDGE_CLAMP, GPCOGL_EDGE_ZERO, GPCOGL_EDGE_WRAP, GPCOGL_EDGE_MIRROR, GPCOGL_EDGE_REFLECT101
};

/* Every component of `reads` is to be the cell at `cell`, which is this one moved by `shift`. */
#define READING(version, sampler, reads) \
	"#version " #version "\n" \
	"uniform " sampler " a;\n" \
	"uniform ivec2 shift;\n" \
	"out vec4 o;\n" \
	"void main() {\n" \
	"	ivec2 cell = ivec2(gl_FragCoord.xy) + shift;\n" \
	"	vec2 p = gl_FragCoord.xy + vec2(shift);\n" \
	reads \
	"}\n"

static const char RECTANGLE_READS[] = READING(140, "sampler2DRect",
	"o = vec4(texture(a, p).x, textureOffset(a, p - vec2(3, -2), ivec2(3, -2)).x,\n"
	"	texelFetch(a, cell).x, texelFetchOffset(a, cell + ivec2(7, -5), ivec2(-7, 5)).x);\n");

static gpcogl_array_id_t shifted(gpcogl_prog_id_t program, gpcogl_array_id_t array, int dx, int dy)
{
	gpcogl_array_id_t dst = blank(GPCOGL_CT_4_FLOAT32, W, H);
	int32_t shift[2];

	shift[0] = dx;
	shift[1] = dy;
	OK(gpcogl_vcompute(ctx, program, dst, "a", array, GPCOGL_C_2I, "shift", shift, NULL));
	return dst;
}

/* One program and one array go through every mode, and nothing is downloaded until all have run. */
static void check_reads(gpcogl_prog_id_t program, int sx, int sy, int dx, int dy)
{
	cells_t model = random_cells(GPCOGL_CT_1_FLOAT32, sx, sy);
	gpcogl_array_id_t array = upload(model), results[COUNT(EDGES)];
	int i;

	for (i = 0; i < COUNT(EDGES); i++) {
		OK(gpcogl_array_set_edge(ctx, array, EDGES[i]));
		results[i] = shifted(program, array, dx, dy);
	}
	for (i = 0; i < COUNT(EDGES); i++)
		EXPECT_CELLS(results[i], value_by(EDGES[i], &model, x + dx, y + dy, 0));
}

static void texture_and_texel_fetch_agree_near_and_far_at_any_size(void)
{
	gpcogl_prog_id_t program = compile(RECTANGLE_READS);
	int longest = ctx->array_max_size;

	check_reads(program, 1, 1, -9, -9);
	check_reads(program, 7, 4, -15, -9);
	check_reads(program, W, H, 1, -1);
	check_reads(program, 7, 5, 4000003, -4000003);
	check_reads(program, longest, 1, longest - 9, -9);
	check_reads(program, 1, longest, -9, -2 * longest - 9);
}

static void texel_fetch_reaches_the_ends_of_int(void)
{
	gpcogl_prog_id_t program = compile(READING(140, "sampler2DRect", "o = texelFetch(a, cell).xxxx;\n"));

	check_reads(program, 7, 5, INT_MAX - W + 1, INT_MIN);
	check_reads(program, 8, 3, INT_MIN, INT_MAX - H + 1);
}

static void plain_sampler_2d_follows_the_mode(void)
{
	gpcogl_prog_id_t program = compile(READING(130, "sampler2D",
		"vec2 size = vec2(textureSize(a, 0));\n"
		"o = vec4(texture(a, p / size).x, textureLodOffset(a, (p - 2.0) / size, 0.0, ivec2(2)).x,\n"
		"	texelFetch(a, cell, 0).x, textureProj(a, vec3(2.0 * p / size, 2.0)).x);\n"));

	check_reads(program, 7, 4, -15, -9);
	check_reads(program, W, H, 1000, -1);
}

static void gather_folds_each_of_its_four_cells(void)
{
	check_reads(compile(READING(400, "sampler2DRect",
		"o = vec4(textureGather(a, p + vec2(0.5, -0.5)).x, textureGather(a, p - 0.5).y,\n"
		"	textureGather(a, p + vec2(-0.5, 0.5)).z, textureGatherOffset(a, p - 2.5, ivec2(3)).w);\n")), 7, 4, -15, -9);
}

static void the_mode_stays_with_its_array_until_it_is_set_again(void)
{
	gpcogl_prog_id_t program = compile(RECTANGLE_READS);
	cells_t model = random_cells(GPCOGL_CT_1_FLOAT32, W, H);
	gpcogl_array_id_t wrapped = blank(model.type, W, H), plain = upload(model);

	OK(gpcogl_array_set_edge(ctx, wrapped, GPCOGL_EDGE_WRAP));
	OK(gpcogl_array_put(ctx, wrapped, model.data));
	OK(add(compile(ADD_SHADER), wrapped, wrapped, 0));
	FAILS(gpcogl_array_set_edge(ctx, wrapped, 6), GPCOGL_E_ARGUMENT, "edge");
	FAILS(gpcogl_array_set_edge(ctx, gpcogl_no_array, GPCOGL_EDGE_ZERO), GPCOGL_E_HANDLE, "array");
	EXPECT_CELLS(shifted(program, wrapped, 5, -3), value_by(GPCOGL_EDGE_WRAP, &model, x + 5, y - 3, 0));
	EXPECT_CELLS(shifted(program, plain, 5, -3),
		value_by(c < 2 ? GPCOGL_EDGE_CLAMP : GPCOGL_EDGE_ZERO, &model, x + 5, y - 3, 0));
	OK(gpcogl_array_set_edge(ctx, wrapped, GPCOGL_EDGE_DEFAULT));
	CHECK(are_identical(download(shifted(program, wrapped, 5, -3)), download(shifted(program, plain, 5, -3))));
}

static void each_input_has_its_own_mode_and_its_missing_components(void)
{
	cells_t pairs = random_cells(GPCOGL_CT_2_INT32, 5, 3), triples = random_cells(GPCOGL_CT_3_INT32, 9, 4);
	gpcogl_array_id_t a = upload(pairs), b = upload(triples), dst = blank(GPCOGL_CT_4_INT32, W, H);

	OK(gpcogl_array_set_edge(ctx, a, GPCOGL_EDGE_MIRROR));
	OK(gpcogl_array_set_edge(ctx, b, GPCOGL_EDGE_ZERO));
	OK(gpcogl_vcompute(ctx, compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_2_INT32(a)
		GPCOGL_IN_3_INT32(b)
		GPCOGL_OUT_4_INT32(o)
		"void main() { o = ivec4(texture(a, gl_FragCoord.xy).xy, texture(b, gl_FragCoord.xy).zw); }\n"),
		dst, "b", b, "a", a, NULL));
	EXPECT_CELLS(dst, c < 2 ? value_by(GPCOGL_EDGE_MIRROR, &pairs, x, y, c)
		: c == 2 ? value_by(GPCOGL_EDGE_ZERO, &triples, x, y, c) : 1);
}

static uint32_t stencil_at(const cells_t *cells, gpcogl_edge_t edge, int x, int y)
{
	uint32_t sum = 0;
	int i;

	for (i = 0; i < 9; i++)
		sum = 3 * sum + (uint32_t)value_by(edge, cells, x + i % 3 - 1, y + i / 3 - 1, 0);
	return sum;
}

/* Every call adds to the total, so one wrong cell from any variant that the tuner picks stays in it. */
static void a_stencil_stays_right_while_it_is_tuned(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_UINT32(a)
		GPCOGL_IN_1_UINT32(total)
		GPCOGL_OUT_1_UINT32(o)
		"void main() {\n"
		"	uint sum = 0u;\n"
		"	for (int y = -1; y <= 1; y++)\n"
		"		for (int x = -1; x <= 1; x++)\n"
		"			sum = 3u * sum + texture(a, gl_FragCoord.xy + vec2(x, y)).x;\n"
		"	o = texture(total, gl_FragCoord.xy).x + sum;\n"
		"}\n");
	int is_slow = is_software(), i, j;
	cells_t model = random_cells(GPCOGL_CT_1_UINT32, is_slow ? 301 : 2051, is_slow ? 203 : 1027);
	gpcogl_array_id_t array = upload(model);

	for (i = 0; i < COUNT(EDGES); i++) {
		gpcogl_array_id_t totals[2];
		double deadline = seconds_now() + (is_slow ? 0.3 : 4);
		uint32_t calls = 0;

		for (j = 0; j < 2; j++)
			totals[j] = blank(model.type, model.sx, model.sy);
		OK(gpcogl_array_set_edge(ctx, array, EDGES[i]));
		do {
			for (j = 0; j < (is_slow ? 4 : 200); j++, calls++)
				OK(gpcogl_vcompute(ctx, program, totals[1 - calls % 2], "a", array, "total", totals[calls % 2], NULL));
		} while (explains(program, "tuning: open") && seconds_now() < deadline);
		EXPECT_CELLS(totals[calls % 2], calls * stencil_at(&model, EDGES[i], x, y));
	}
}

const test_t tests[] = {
	TEST(texture_and_texel_fetch_agree_near_and_far_at_any_size),
	TEST(texel_fetch_reaches_the_ends_of_int),
	TEST(plain_sampler_2d_follows_the_mode),
	TEST(gather_folds_each_of_its_four_cells),
	TEST(the_mode_stays_with_its_array_until_it_is_set_again),
	TEST(each_input_has_its_own_mode_and_its_missing_components),
	TEST(a_stencil_stays_right_while_it_is_tuned),
	END_OF_TESTS
};
