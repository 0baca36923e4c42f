/* Doubles as cells, samplers, outputs and constants. No answer here survives a trip through float. */
#include <math.h>

#include "harness/builder.h"

static cells_t thirds(gpcogl_cell_type_t type, int sx, int sy)
{
	cells_t cells = random_cells(type, sx, sy);
	int i;

	for (i = 0; i < sx * sy * components(type); i++)
		((double *)cells.data)[i] /= 3;
	return cells;
}

/* Below OpenGL 4.0, a device need not have doubles. Then the shader must be refused, and the test is over. */
static gpcogl_prog_id_t with_doubles(const char *options, const char *shader)
{
	gpcogl_prog_id_t program = gpcogl_builder_build(builder_of(options, shader), ctx);

	if (!unless_too_new(program, DOUBLES_FEATURE))
		exit(0);
	return program;
}

static const char SCALED[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_2_FLOAT64(a)
	GPCOGL_CONST_1_FLOAT64(scale)
	GPCOGL_OUT_2_FLOAT64(o)
	"void main() { o = scale * texture(a, gl_FragCoord.xy + vec2(1, 0)).xy; }\n";

static void check_scaled(gpcogl_prog_id_t program)
{
	const double scale = 0.1;
	gpcogl_cell_type_t type;

	for (type = GPCOGL_CT_1_FLOAT64; type <= GPCOGL_CT_2_FLOAT64; type++) {
		cells_t cells = thirds(type, W, H);
		gpcogl_array_id_t a = upload(cells);

		OK(gpcogl_vcompute_box(ctx, program, a, 3, 1, 0, 17, "a", a, GPCOGL_C_1D, "scale", &scale, NULL));
		EXPECT_CELLS(a, in_box(x, y, 3, 1, W, 17) ? scale * value_at(&cells, clamp(x + 1, 0, W - 1), y, c)
			: value_at(&cells, x, y, c));
	}
}

static void doubles_are_read_scaled_and_stored_in_place(void)
{
	check_scaled(with_doubles("", SCALED));
	check_scaled(with_doubles("-O2", SCALED));
	check_scaled(with_doubles("--checked", SCALED));
	check_scaled(build(through_spirv(builder_of("", SCALED))));
}

static void a_copied_double_keeps_every_bit(void)
{
	cells_t cells = random_bits(GPCOGL_CT_2_FLOAT64, 131, 67);
	gpcogl_array_id_t dst = blank(cells.type, cells.sx, cells.sy);
	uint64_t special[] = {1, (uint64_t)1 << 63, (uint64_t)0x7FF80000 << 32 | 0x1234};

	memcpy(cells.data, special, sizeof special);
	OK(gpcogl_vcompute(ctx, with_doubles("", "#version 400\nuniform dsampler2D a;\nout dvec4 o;\n"
		"void main() { o = texelFetch(a, ivec2(gl_FragCoord.xy), 0); }\n"), dst, "a", upload(cells), NULL));
	CHECK(are_identical(download(dst), cells));
}

static void a_computed_nan_has_the_same_bits_whatever_went_in(void)
{
	cells_t cells = random_bits(GPCOGL_CT_2_FLOAT64, W, H), got;
	gpcogl_array_id_t dst = blank(cells.type, W, H);
	int i;

	for (i = 0; i < 2 * W * H; i++)
		((uint64_t *)cells.data)[i] |= (uint64_t)0x7FF80000 << 32;
	OK(gpcogl_vcompute(ctx, with_doubles("", "#version 400\nuniform dsampler2DRect a;\nout dvec2 o;\n"
		"void main() { dvec4 cell = texture(a, gl_FragCoord.xy); o = dvec2(cell.x + cell.y, cell.x * cell.y); }\n"),
		dst, "a", upload(cells), NULL));
	got = download(dst);
	CHECK(isnan(value_at(&got, 0, 0, 0)));
	for (i = 0; i < 2 * W * H; i++)
		CHECK(((uint64_t *)got.data)[i] == *(uint64_t *)got.data);
}

static void missing_components_and_cells_outside_read_as_0_0_1(void)
{
	gpcogl_prog_id_t program = with_doubles("", "#version 400\nuniform dsampler2DRect a;\nout dvec2 o, rest;\n"
		"void main() { dvec4 cell = texelFetch(a, ivec2(gl_FragCoord.xy) - 2); o = cell.xy, rest = cell.zw; }\n");
	gpcogl_array_id_t dst = blank(GPCOGL_CT_2_FLOAT64, W, H), rest = blank(GPCOGL_CT_2_FLOAT64, W, H);
	int n;

	for (n = 1; n <= 2; n++) {
		cells_t cells = thirds(GPCOGL_CT_1_FLOAT64 + n - 1, W, H);

		OK(gpcogl_vcompute(ctx, program, dst, "a", upload(cells), "rest", rest, NULL));
		EXPECT_CELLS(dst, c < n && x >= 2 && y >= 2 ? value_at(&cells, x - 2, y - 2, c) : 0);
		EXPECT_CELLS(rest, c);
	}
}

static void a_sampler_of_doubles_stands_wherever_another_can(void)
{
	cells_t cells = thirds(GPCOGL_CT_1_FLOAT64, W, H);
	gpcogl_array_id_t a = upload(cells), dst = blank(cells.type, W, H);

	OK(gpcogl_array_set_edge(ctx, a, GPCOGL_EDGE_WRAP));
	OK(gpcogl_vcompute(ctx, with_doubles("",
		"#version 430\n"
		"layout(binding = 3) uniform dsampler2D flats[2];\n"
		"uniform struct { float unused; dsampler2DRect field; } s;\n"
		"uniform usampler2DRect words;\n"
		"layout(location = 0) out double o;\n"
		"double at(usampler2DRect a, vec2 p) { return packDouble2x32(texture(a, p).xy); }\n"
		"double at(dsampler2DRect a, vec2 p) { return texture2DRect(a, p).x; }\n"
		"void main() {\n"
		"	ivec2 cell = ivec2(gl_FragCoord.xy) + 3;\n"
		"	vec2 p = gl_FragCoord.xy + 3.0, size = vec2(textureSize(flats[1], 0));\n"
		"	double reads[7] = double[](at(s.field, p), textureOffset(s.field, p - 1.0, ivec2(1)).x,\n"
		"		texelFetchOffset(s.field, cell + 1, ivec2(-1)).x, texture(flats[0], p / size).x,\n"
		"		textureLod(flats[1], p / size, 0.0).x, textureOffset(flats[0], (p - 2.0) / size, ivec2(2)).x,\n"
		"		texelFetchOffset(flats[1], cell - 1, 0, ivec2(1)).x);\n"
		"	o = reads[cell.x % 7] + at(words, p);\n"
		"}\n"), dst, "flats[0]", a, "flats[1]", a, "s.field", a, "words", blank(GPCOGL_CT_2_UINT32, 1, 1), NULL));
	EXPECT_CELLS(dst, value_at(&cells, (x + 3) % W, (y + 3) % H, 0));
}

static void arrays_of_doubles_keep_every_digit_under_any_index(void)
{
	static const double table[] = {0.1, 0.2, 0.3, 0.7};
	gpcogl_array_id_t dst = blank(GPCOGL_CT_2_FLOAT64, W, H);
	gpcogl_prog_id_t program = with_doubles("",
		"#version 400\n"
		"const double table[4] = double[](0.1lf, 0.2lf, 0.3lf, 0.7lf);\n"
		"struct Item { float weight; dvec2 pair; dmat2 m; };\n"
		"double global[2] = double[](0.9lf, 0.0lf);\n"
		"out dvec2 o;\n"
		"void main() {\n"
		"	int x = int(gl_FragCoord.x), y = int(gl_FragCoord.y);\n"
		"	Item items[40], first[2];\n"
		"	for (int i = 0; i < 40; i++) items[i] = Item(2.0, dvec2(table[i % 4], 0), dmat2(table[y % 4]));\n"
		"	first[y / 99] = items[x];\n"
		"	global[1 + y / 99] = first[y / 99].m[x % 2][x % 2];\n"
		"	o = dvec2(first[y / 99].pair[y / 99] * items[x].weight, global[x % 2]);\n"
		"}\n");

	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, c == 0 ? 2 * table[x % 4] : x % 2 ? table[y % 4] : 0.9);
	/* Only NVIDIA's driver would show it in the cells. */
	CHECK(!explains(program, "(double|dvec2|dmat2) _[0-9]+ = _[0-9]+\\[_"));
}

static void outputs_of_doubles_mix_with_others_by_location(void)
{
	gpcogl_array_id_t first = blank(GPCOGL_CT_1_FLOAT64, W, H), last = blank(GPCOGL_CT_2_FLOAT64, W, H);
	gpcogl_array_id_t between = blank(GPCOGL_CT_1_FLOAT32, W, H);

	OK(gpcogl_vcompute(ctx, with_doubles("",
		"#version 440\n"
		"layout(location = 1 + 2) precise out dvec2 pairs[2];\n"
		"layout(location = 2) out float between;\n"
		"layout(location = 1) out double first;\n"
		"void set(out double it) { it = 0.1lf; }\n"
		"void main() {\n"
		"	if (gl_FragCoord.x < 1.0) discard;\n"
		"	set(first), between = 2.0, pairs[0] = dvec2(0), pairs[1].x = 0.2lf, pairs[1][1] = 0.3lf;\n"
		"}\n"), first, "between", between, "pairs[1]", last, NULL));
	EXPECT_CELLS(first, x ? 0.1 : 0);
	EXPECT_CELLS(between, x ? 2 : 0);
	EXPECT_CELLS(last, !x ? 0 : c ? 0.3 : 0.2);
}

/* The float before each double keeps it from lying on a boundary of its own size. */
static void constants_take_tags_initialisers_and_whole_values(void)
{
	static const double values[] = {0.1, 0.2, 0.3, 0.4, 0.5, 0.6}, expected[] = {0.1, 0.2, 0.3, 0.4, 0.7, 0.6, 0.2, 0.9, 1};
	gpcogl_prog_id_t program = with_doubles("",
		GPCOGL_SHADER_PROG(400)
		GPCOGL_CONST_1_FLOAT32(odd)
		GPCOGL_CONST_1_FLOAT64(d1) GPCOGL_CONST_2_FLOAT64(d2) GPCOGL_CONST_3_FLOAT64(d3) GPCOGL_CONST_4_FLOAT64(d4)
		GPCOGL_OUT_1_FLOAT64(o)
		"uniform double list[3] = double[](0.7lf, 0.8lf, 0.9lf);\n"
		"uniform dmat3x2 m;\n"
		"uniform bool flag;\n"
		"void main() {\n"
		"	o = double[](d1, d2.y, d3.z, d4.w, list[0], m[2].y + odd, m[1].y * list[1] * 10.0, list[2], double(flag))\n"
		"		[int(gl_FragCoord.x)];\n"
		"}\n");
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT64, COUNT(expected), 1);

	OK(gpcogl_prog_set(ctx, program, "m", values, sizeof values));
	OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_1D, "d1", values, GPCOGL_C_2D, "d2", values, GPCOGL_C_3D, "d3", values,
		GPCOGL_C_4D, "d4", values, GPCOGL_C_1D, "list[1]", values, GPCOGL_C_2D, "m[1]", values, GPCOGL_C_1D, "flag", values + 4,
		NULL));
	EXPECT_CELLS(dst, x == 6 ? 0.2 * 0.1 * 10 : expected[x]);
	FAILS(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_1F, "d1", values, NULL), GPCOGL_E_BINDING, "float.*double d1");
	FAILS(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_1D, "odd", values, NULL), GPCOGL_E_BINDING, "double.*float odd");
}

static void other_arrays_are_refused_and_reflection_names_the_types(void)
{
	gpcogl_prog_id_t program = with_doubles("", SCALED);
	gpcogl_array_id_t words = blank(GPCOGL_CT_2_UINT32, W, H), doubles = blank(GPCOGL_CT_1_FLOAT64, W, H);
	gpcogl_resource_t it;
	int i, found = 0;

	FAILS(gpcogl_vcompute(ctx, program, doubles, "a", words, NULL), GPCOGL_E_BINDING, "uvec2.*sampler of double");
	FAILS(gpcogl_vcompute(ctx, program, words, "a", doubles, NULL), GPCOGL_E_BINDING, "dvec2 o.*uvec2");
	FAILS(add(compile(ADD_SHADER), doubles, doubles, 0), GPCOGL_E_BINDING, "array of double");
	for (i = 0; i < gpcogl_prog_resource_count(ctx, program); i++) {
		OK(gpcogl_prog_resource(ctx, program, i, &it));
		found += !strcmp(it.name, "a") && !strcmp(it.kind, "sampled_image") && !strcmp(it.type, "dsampler2DRect");
		found += !strcmp(it.name, "o") && !strcmp(it.kind, "stage_output") && !strcmp(it.type, "dvec2");
	}
	CHECK(found == 2);
	REFUSED(!gpcogl_compile(ctx, "#version 400\nuniform dsampler2D a;\nout double o;\nvoid main() { o = texture(a, 1).x; }"),
		GPCOGL_E_COMPILE, ":4:.*texture");
}

static void the_least_and_greatest_see_subnormals_zeros_and_nans(void)
{
	double cells[][2] = {{0.0, 1}, {-0.0, NAN}, {5e-324, -1}, {0.0, 1e300}}, got[2];
	gpcogl_array_id_t array = gpcogl_array_init(ctx, GPCOGL_CT_2_FLOAT64, cells, COUNT(cells), 1);

	with_doubles("", SCALED);
	OK(gpcogl_array_reduce(ctx, got, array, GPCOGL_MIN, WHOLE));
	CHECK(got[0] == 0 && signbit(got[0]) && isnan(got[1]));
	OK(gpcogl_array_reduce(ctx, got, array, GPCOGL_MAX, WHOLE));
	CHECK(got[0] == 5e-324 && isnan(got[1]));
	OK(gpcogl_array_reduce(ctx, got, array, GPCOGL_MAX, 0, 0, 2, 1));
	CHECK(got[0] == 0 && !signbit(got[0]));
}

const test_t tests[] = {
	TEST(doubles_are_read_scaled_and_stored_in_place),
	TEST(a_copied_double_keeps_every_bit),
	TEST(a_computed_nan_has_the_same_bits_whatever_went_in),
	TEST(missing_components_and_cells_outside_read_as_0_0_1),
	TEST(a_sampler_of_doubles_stands_wherever_another_can),
	TEST(arrays_of_doubles_keep_every_digit_under_any_index),
	TEST(outputs_of_doubles_mix_with_others_by_location),
	TEST(constants_take_tags_initialisers_and_whole_values),
	TEST(other_arrays_are_refused_and_reflection_names_the_types),
	TEST(the_least_and_greatest_see_subnormals_zeros_and_nans),
	END_OF_TESTS
};
