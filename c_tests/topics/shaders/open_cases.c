/* What GLSL leaves open or lets a driver choose, and gpcogl settles. */
#include "harness/builder.h"

#define HEAD "#version 330\nuniform sampler2DRect a;\n" DEFINE_X_AND_Y

static const uint32_t QUIET_NAN = 0x7FC00000, INFINITY_BITS = 0x7F800000;

static float from_bits(uint32_t bits)
{
	float value;

	memcpy(&value, &bits, sizeof value);
	return value;
}

static int divisor_of_row(int y)
{
	return y < 10 ? y - 10 : y - 9;
}

static void quotients_and_remainders_are_those_of_c(void)
{
	gpcogl_array_id_t result = result_of(HEAD
		"out ivec4 o;\n"
		"void main() {\n"
		"	int n = X - 18, d = Y < 10 ? Y - 10 : Y - 9;\n"
		"	o = ivec4(n / d, n % d, ivec2(n) % ivec2(4, -3));\n"
		"}\n", GPCOGL_CT_4_INT32, NULL);

	EXPECT_CELLS(result, c == 0 ? (x - 18) / divisor_of_row(y) : (x - 18) % (c == 1 ? divisor_of_row(y) : c == 2 ? 4 : -3));
}

static void the_lowest_integer_over_minus_one_wraps(void)
{
	gpcogl_array_id_t result = result_of(HEAD
		"uniform int lowest = -2147483647 - 1, minus_one = -1;\n"
		"out ivec4 o;\n"
		"void main() {\n"
		"	int known = -2147483647 - 1, chosen = X >= 0 ? -1 : 2;\n"
		"	o = ivec4(lowest / minus_one, known / -1, lowest % minus_one, known % chosen);\n"
		"}\n", GPCOGL_CT_4_INT32, NULL);

	EXPECT_CELLS(result, c < 2 ? INT_MIN : 0);
}

/* A new array, in storage that held 777 in every cell. */
static gpcogl_array_id_t over_freed_cells(const char *shader)
{
	gpcogl_array_id_t old = result_of(HEAD "out float o; void main() { o = 777.0; }", GPCOGL_CT_1_FLOAT32, NULL);

	EXPECT_CELLS(old, 777);
	OK(gpcogl_array_free(ctx, old));
	return result_of(shader, GPCOGL_CT_1_FLOAT32, NULL);
}

static void a_division_by_zero_is_stored(void)
{
	static const char *const shaders[] = {
		HEAD "out float o; void main() { o = gl_FragCoord.x / 0.0; }",
		HEAD "out float o; void main() { float one = 1.0; o = gl_FragCoord.x / (one - 1.0); }",
		HEAD "out float o; void main() { o = (gl_FragCoord.xyx / vec3(gl_FragCoord.y, 2.0, 0.0)).z; }",
		HEAD "out float o; const float k = 0.0; void main() { o = gl_FragCoord.x / (k * gl_FragCoord.y); }",
		HEAD "out float o; void main() { o = gl_FragCoord.x / (0.0 / gl_FragCoord.y); }",
		HEAD "out float o; void main() { o = gl_FragCoord.x / mix(0.0, 0.0, gl_FragCoord.y); }",
		HEAD "out float o; void main() { for (int i = 3; i >= 0; i--) o = gl_FragCoord.x / float(i); }"
	};
	int i;

	for (i = 0; i < COUNT(shaders); i++)
		EXPECT_CELLS(over_freed_cells(shaders[i]), from_bits(INFINITY_BITS));
}

static void a_variable_that_was_never_set_is_zero(void)
{
	static const char *const shaders[] = {
		HEAD "out float o; void main() { float w; o = w; }",
		HEAD "out float o; void main() { float w[4]; o = w[X & 3]; }",
		HEAD "out float o; float w[300]; void main() { w[299] = 1.0; o = w[X]; }",
		HEAD "out float o; void f(out vec4 v) { v[X & 1] = 5.0; } void main() { vec4 v; f(v); o = v.z; }"
	};
	int i;

	for (i = 0; i < COUNT(shaders); i++)
		EXPECT_CELLS(over_freed_cells(shaders[i]), 0);
}

static void a_stray_index_in_an_unrolled_loop_is_clamped(void)
{
	static const char *const shaders[] = {
		HEAD "uniform float w[3] = float[](1, 2, 4); uniform int n = 3; out float o;\n"
		"void main() { o = 4.0; for (int i = 0; i <= 3; i++) if (i < n) o += w[i]; }",
		HEAD "uniform float w[3] = float[](1, 2, 4); out float o; void main() { for (int i = 0; i < 4; i++) o += w[i]; }",
		HEAD "uniform vec3 v = vec3(2, 3, 4); out float o; void main() { for (int i = 0; i < 4; i++) o += v[i - 1]; }",
		HEAD "out float o; void main() { vec3 v = vec3(1, 2, 4); for (int i = 0; i < 4; i++) o += v[i]; }",
		HEAD "out float o; void main() { float w[2]; for (int i = 0; i < 3; i++) w[i] = 9 + i; o = w[X | 1]; }"
	};
	int i;

	for (i = 0; i < COUNT(shaders); i++)
		EXPECT_CELLS(result_of(shaders[i], GPCOGL_CT_1_FLOAT32, NULL), 11);
}

static void whole_multiples_divide_exactly(void)
{
	gpcogl_array_id_t result = blank(GPCOGL_CT_4_FLOAT32, W, H);
	gpcogl_prog_id_t program = gpcogl_compile(ctx,
		"#version 400\n"
		"out vec4 o;\n"
		"void main() {\n"
		"	vec2 n = floor(gl_FragCoord.xy) + vec2(30, 1);\n"
		"	float product = float(int(n.x) * int(n.y));\n"
		"	precise vec2 quotients = vec2(product / n.x, 41.0 * n.y / 41.0);\n"
		"	o = vec4(quotients, mod(product, n.x), mod(41.0 * n.y, 41.0));\n"
		"}\n");

	if (!unless_too_new(program, "precise"))
		return;
	OK(gpcogl_vcompute(ctx, program, result, NULL));
	EXPECT_CELLS(result, c < 2 ? y + 1 : 0);
}

static void small_whole_powers_take_a_negative_base(void)
{
	gpcogl_array_id_t result = result_of(HEAD
		"out vec2 o;\n"
		"float power(float base, float exponent) { return pow(base, exponent); }\n"
		"void main() { float n = float(X - 18); o = vec2(pow(n, 2.0), power(n, 3.0)); }\n", GPCOGL_CT_2_FLOAT32, NULL);

	EXPECT_CELLS(result, (x - 18) * (x - 18) * (c == 0 ? 1 : x - 18));
}

/* NVIDIA's own has only half precision. */
static void unpacked_bytes_have_full_precision(void)
{
	gpcogl_array_id_t result = result_of("#version 400\n"
		"out ivec4 o;\n"
		"void main() {\n"
		"	uint bytes = (uint(gl_FragCoord.x) * 7u + uint(gl_FragCoord.y) & 255u) * 0x01010101u;\n"
		"	o = ivec4(round((unpackUnorm4x8(bytes) + unpackSnorm4x8(bytes)) * 255.0 * 127.0));\n"
		"}\n", GPCOGL_CT_4_INT32, NULL);

	EXPECT_CELLS(result, 127 * ((7 * x + y) & 255) + 255 * clamp(((7 * x + y + 128) & 255) - 128, -127, 127));
}

/* The shader's SPIR-V, with its one instruction of the kind `from` changed to the kind `to`. */
static gpcogl_prog_id_t with_opcode(const char *shader, uint32_t from, uint32_t to)
{
	size_t bytes, at = 5;
	uint32_t *words = words_of(builder_of("", shader), &bytes);
	gpcogl_builder_t *b;

	for (; (words[at] & 0xFFFF) != from; at += words[at] >> 16)
		CHECK(at + (words[at] >> 16) < bytes / 4);
	words[at] += to - from;
	b = builder_of_binary(words, bytes);
	free(words);
	return gpcogl_builder_build(b, ctx);
}

static void spirv_compares_a_nan_as_it_says(void)
{
	enum { FIRST_COMPARISON = 180, ORDERED_LESS = 184 };
	/* Equal, not equal, less, greater, at most and at least, for 0, 1 and 2 against 1. Each is ordered, and then not. */
	static const int truth[6][3] = {{0, 1, 0}, {1, 0, 1}, {1, 0, 0}, {0, 0, 1}, {1, 1, 0}, {0, 1, 1}};
	float cells[] = {0, 1, 2, 0};
	gpcogl_array_id_t a, result = blank(GPCOGL_CT_1_INT32, 4, 1);
	int i;

	cells[3] = from_bits(QUIET_NAN);
	a = gpcogl_array_init(ctx, GPCOGL_CT_1_FLOAT32, cells, 4, 1);
	for (i = 0; i < 12; i++) {
		OK(gpcogl_vcompute(ctx, with_opcode(HEAD "out int o; void main() { o = int(texture(a, gl_FragCoord.xy).x < 1.0); }",
			ORDERED_LESS, FIRST_COMPARISON + i), result, "a", a, NULL));
		EXPECT_CELLS(result, x == 3 ? i % 2 : truth[i / 2][x]);
	}
}

static void spirv_has_both_remainders(void)
{
	enum { REMAINDER = 138, MODULO = 139 };
	gpcogl_array_id_t result = blank(GPCOGL_CT_1_INT32, W, H);

	OK(gpcogl_vcompute(ctx, with_opcode(HEAD "out int o; void main() { o = (X - 18) % (Y < 10 ? Y - 10 : Y - 9); }",
		REMAINDER, MODULO), result, NULL));
	EXPECT_CELLS(result, ((x - 18) % divisor_of_row(y) + divisor_of_row(y)) % divisor_of_row(y));
}

static void an_instruction_that_cannot_run_is_refused_and_not_dropped(void)
{
	REFUSED(!gpcogl_compile(ctx,
		"#version 450\n"
		"#extension GL_ARB_fragment_shader_interlock : require\n"
		"out float o;\n"
		"void main() { beginInvocationInterlockARB(); o = 1.0; endInvocationInterlockARB(); }\n"),
		GPCOGL_E_UNSUPPORTED, "interlock");
}

static void an_upper_left_origin_counts_rows_from_the_other_end(void)
{
	gpcogl_prog_id_t program = compile(
		"#version 330\n"
		"layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;\n"
		"uniform sampler2DRect a;\n"
		"out vec2 o;\n"
		"void main() { o = vec2(gl_FragCoord.y, texelFetch(a, ivec2(gl_FragCoord.xy)).x); }\n");
	gpcogl_array_id_t a = patterned(GPCOGL_CT_2_FLOAT32, W, H);

	OK(gpcogl_vcompute_box(ctx, program, a, 3, 5, 20, 9, "a", a, NULL));
	EXPECT_CELLS(a, !in_box(x, y, 3, 5, 20, 9) ? pattern(x, y, c) : c == 0 ? H - 1 - y : pattern(x, H - 1 - y, 0));
}

/* The place in a period of the whole number `whole` times 2 to the power `exponent`. */
static int place_of(long whole, int exponent, int period)
{
	long place = (whole % period + period) % period;

	while (exponent-- > 0)
		place = 2 * place % period;
	return (int)place;
}

static long significand(int x, int y)
{
	return (x % 2 ? -1 : 1) * (0x800000L + 7919L * (x + 50 * y));
}

static int exponent(int x, int y)
{
	return (x + 5 * y) % 105;
}

static void wrap_and_mirror_find_the_cell_of_any_float(void)
{
	gpcogl_prog_id_t program = compile(HEAD
		"uniform sampler2DRect at; out float o;\n"
		"void main() { o = texture(a, vec2(texture(at, gl_FragCoord.xy).x, 0.5)).x; }\n");
	gpcogl_array_id_t result = blank(GPCOGL_CT_1_FLOAT32, W, H), row, at;
	float coordinates[H][W];
	int sizes[] = {1, 3, 1000, 0}, i, j;

	for (i = 0; i < W * H; i++)
		for (coordinates[i / W][i % W] = (float)significand(i % W, i / W), j = exponent(i % W, i / W); j > 0; j--)
			coordinates[i / W][i % W] *= 2;
	at = gpcogl_array_init(ctx, GPCOGL_CT_1_FLOAT32, coordinates, W, H);
	sizes[3] = ctx->array_max_size - 1;
	for (i = 0; i < COUNT(sizes); i++) {
		int size = sizes[i];

		row = patterned(GPCOGL_CT_1_FLOAT32, size, 1);
		OK(gpcogl_array_set_edge(ctx, row, GPCOGL_EDGE_WRAP));
		OK(gpcogl_vcompute(ctx, program, result, "a", row, "at", at, NULL));
		EXPECT_CELLS(result, pattern(place_of(significand(x, y), exponent(x, y), size), 0, 0));
		OK(gpcogl_array_set_edge(ctx, row, GPCOGL_EDGE_MIRROR));
		OK(gpcogl_vcompute(ctx, program, result, "a", row, "at", at, NULL));
		EXPECT_CELLS(result, (j = place_of(significand(x, y), exponent(x, y), 2 * size),
			pattern(j < size ? j : 2 * size - 1 - j, 0, 0)));
	}
}

const test_t tests[] = {
	TEST(quotients_and_remainders_are_those_of_c),
	TEST(the_lowest_integer_over_minus_one_wraps),
	TEST(a_division_by_zero_is_stored),
	TEST(a_variable_that_was_never_set_is_zero),
	TEST(a_stray_index_in_an_unrolled_loop_is_clamped),
	TEST(whole_multiples_divide_exactly),
	TEST(small_whole_powers_take_a_negative_base),
	TEST(unpacked_bytes_have_full_precision),
	TEST(spirv_compares_a_nan_as_it_says),
	TEST(spirv_has_both_remainders),
	TEST(an_instruction_that_cannot_run_is_refused_and_not_dropped),
	TEST(an_upper_left_origin_counts_rows_from_the_other_end),
	TEST(wrap_and_mirror_find_the_cell_of_any_float),
	END_OF_TESTS
};
