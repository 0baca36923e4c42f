/* A shader means what it means to a driver at its own version. */
#include "harness/builder.h"

/* `one` is 1, but the compiler cannot know. */
#define DESKTOP(version, globals, body) \
	"#version " #version "\n" globals "\nuniform int one = 1; out int o; void main() { " body "; }\n"
#define ES(globals, body) \
	"#version 300 es\nprecision highp float; precision highp int;\n" globals "\nout int o; void main() { " body "; }\n"

typedef struct {
	int value;
	const char *shader;
} case_t;

static void expect_each(const case_t *cases, int count)
{
	int i, got;

	for (i = 0; i < count; i++)
		if ((got = written_by(compile(cases[i].shader))) != cases[i].value)
			fail(__FILE__, __LINE__, "got %d, not %d, from\n%s", got, cases[i].value, cases[i].shader);
}

static void constants_have_32_bits(void)
{
	static const case_t cases[] = {
		{29, DESKTOP(130, "const float T = 0.29, dt = 0.01;", "o = int(T / dt)")},
		{29, DESKTOP(130, "", "const vec2 v = vec2(0.29, 0.01); float a[int(v.x / v.y)]; o = a.length()")},
		{1, DESKTOP(130, "", "o = 0; switch (7 * one) { case int(0.7 / 0.1): o = 1; }")},
		{7, DESKTOP(130, "uniform int n = int(0.7 / 0.1);", "o = n")},
		{0, DESKTOP(130, "const float big = 16777217;", "o = int(big - 16777216.0)")},
		{0, DESKTOP(130, "struct S { float x[1]; }; const S s = S(float[](16777217));", "o = int(s.x[0]) & 1")},
		{1, DESKTOP(130, "", "o = int(isinf(1.0e40))")},
		{1, ES("", "o = int(!isinf(3.4e38) && 0.1 + 0.2 == 0.3)")},
		{INT_MIN, DESKTOP(130, "const int lowest = -2147483647 - 1;", "o = lowest / -1 + lowest % -1")},
		{-11, DESKTOP(130, "", "o = 10 * (-7 % 3) + -7 * one % 3")},
		{16, DESKTOP(130, "#define N 2", "o = 0xE+N")}
	};

	expect_each(cases, COUNT(cases));
}

static void built_ins_of_constants_are_constants(void)
{
	static const case_t cases[] = {
		{8, DESKTOP(430, "const int N = findMSB(256);", "float w[N]; o = w.length()")},
		{3, ES("const mat2 M = transpose(mat2(1, 2, 3, 4));", "float w[int(M[0].y)]; o = w.length()")},
		{-15, ES("const mat2 M = inverse(mat2(1, 2, 3, 4));", "o = -int(10.0 * M[1][0])")},
		{24, ES("const float D = determinant(mat3(2, 0, 0, 5, 3, 0, 6, 7, 4));", "o = int(D)")},
		{0x3c00c100, ES("const uint H = packHalf2x16(vec2(-2.5, 1));", "o = int(H)")},
		{-1, DESKTOP(430, "const int B = bitfieldExtract(0x70, 4, 3);", "o = B")}
	};

	expect_each(cases, COUNT(cases));
}

/* Each gives a vec4. The device works it out from uniforms, and the compiler from constants with the same values. */
static void constants_agree_with_the_device(void)
{
	static const char *const expressions[] = {
		"radians(a) + degrees(b) + sin(a) + cos(b) * tan(t)", "asin(t) + acos(t) * atan(a) + atan(a, b)",
		"sinh(t) + cosh(b) * tanh(a) + asinh(a) + acosh(t + 1) * atanh(t)",
		"pow(t, b) + exp(a) + log(t) * exp2(b) + log2(t) + sqrt(t) * inversesqrt(t + 1)",
		"abs(a) * sign(b) + floor(a) * ceil(b) + trunc(a) * round(a) + roundEven(b) + fract(a)",
		"mod(a, b) + min(a, b) * max(a, 1) + clamp(a, -1, t.x)", "mix(a, b, t) + mix(a, b, lessThan(a, b))",
		"step(a, b) + smoothstep(0.2, 0.8, t) + fma(a, b, t) + ldexp(a, i % 4)",
		"vec4(length(a), distance(a, b), dot(a, b), determinant(m))", "normalize(a) + vec4(cross(a.xyz, b.xyz), 0)",
		"faceforward(a, b, t) + reflect(a, b) + refract(normalize(a), normalize(b), 0.7)",
		"m * a + b * m + (m * transpose(m))[1]", "inverse(m)[2] + matrixCompMult(m, m)[3] + mat4(mat3(m))[3]",
		"(outerProduct(a, b.xyz) * mat2x3(b, a.xy))[1] + (a * mat2x4(a, b)).xyxy",
		"bitCount(i) + 40 * findLSB(i) + 1600 * findMSB(i)", "bitfieldReverse(u) >> 20",
		"bitfieldExtract(i, 1, 3) + (bitfieldInsert(i, i.wzyx, 2, 5) & 255)", "i / 3 + i % 5 + (i >> 2 ^ ~i << 1) % 9",
		"(u * u + u / 7u | floatBitsToUint(a)) % 1000u",
		"uvec4(packUnorm2x16(t.yz), packSnorm2x16(t.wy - 0.6), packUnorm4x8(t), packSnorm4x8(t - 0.6)) % 997u",
		"unpackUnorm4x8(u.w) + unpackSnorm4x8(u.y) + vec4(unpackUnorm2x16(u.w), unpackSnorm2x16(u.w))",
		"unpackHalf2x16(packHalf2x16(a.zw)), unpackHalf2x16(u.w)",
		"any(equal(i, i.xxxx)), all(not(isnan(a))), a == b || i.x >= 2, a.x < b.x ? i.y : t.z"
	};
	static const char *const qualifiers[] = {"const", "uniform"};
	char shader[1000];
	cells_t got[2];
	int i, j, c;

	for (i = 0; i < COUNT(expressions); i++) {
		for (j = 0; j < 2; j++) {
			sprintf(shader, "#version 430\n#define Q %s\n"
				"Q vec4 a = vec4(2.5, -1.5, 0.3, -3.7), b = vec4(0.7, 2, -1.25, -0.5), t = vec4(0.1, 0.35, 0.55, 0.9);\n"
				"Q ivec4 i = ivec4(0, -77, 12, 4099); Q uvec4 u = uvec4(1, 0xfffffff3u, 4660, 0xc2013c7fu);\n"
				"Q mat4 m = mat4(2, 1, 0, 3, -1, 4, 2, 0, 5, 0, 1, 1, 0, 2, -3, 1);\n"
				"out vec4 o; void main() { o = vec4(%s); }", qualifiers[j], expressions[i]);
			got[j] = download(result_of(shader, GPCOGL_CT_4_FLOAT32, NULL));
		}
		for (c = 0; c < 4; c++) {
			double constant = value_at(&got[0], 0, 0, c), run = value_at(&got[1], 0, 0, c);

			if (!(constant - run < 0.002 && run - constant < 0.002))
				fail(__FILE__, __LINE__, "%s: component %d is %g, not %g", expressions[i], c, constant, run);
		}
		free(got[0].data);
		free(got[1].data);
	}
}

static void names_and_conversions_follow_the_version(void)
{
	static const case_t cases[] = {
		{3, DESKTOP(130, "float ldexp(float x, float e) { return x; }", "o = int(ldexp(3.0, one))")},
		{5, ES("float fma(float a, float b, float c) { return a + b + c - 1.0; }", "o = int(fma(1.0, 2.0, 3.0))")},
		{6, ES("struct frexp { int x; }; const int bitCount = 6;", "o = frexp(bitCount).x")},
		{4, DESKTOP(450, "int min3(int a, int b, int c) { return 4; }", "o = min3(one, 2, 3)")},
		{-1, DESKTOP(130, "", "o = int(min(-one, 5u))")},
		{2, DESKTOP(130, "int f(uint x) { return 1; } int f(float x) { return 2; }", "o = f(one)")},
		{3, DESKTOP(130, "", "o = int(mix(one, 3, true) / 2 * 2)")},
		{1, DESKTOP(330, "#extension GL_EXT_shader_integer_mix : require", "o = int(mix(0, 16777217 * one, true)) & 1")},
		{3, "#version 120\n#extension GL_EXT_gpu_shader4 : require\n"
			"varying out int o; void main() { o = int(max(3, 2) / 2 * 3); }"},
		{3, DESKTOP(330, "", "o = mix(one, 3, true)")},
		/* What means nothing at 1.30 may use newer GLSL, and the rest keeps its meaning. */
		{-1, DESKTOP(130, "uint u = 4;", "o = int(min(-one, u)) * bitCount(8)")}
	};

	expect_each(cases, COUNT(cases));
}

#define HOLDS(condition) "#if " condition "\n#define HELD 1\n#else\n#define HELD 0\n#endif"

static void macros_are_those_of_a_driver(void)
{
	static const case_t cases[] = {
		{1, DESKTOP(130, HOLDS("defined(__VERSION__) && defined __LINE__ && defined(__FILE__)"), "o = HELD")},
		{0, DESKTOP(130, HOLDS("defined(GL_SPIRV) || defined(GL_ES) || defined(GL_core_profile)"), "o = HELD")},
		{1, DESKTOP(150 compatibility, HOLDS("GL_compatibility_profile"), "o = HELD")},
		{0, DESKTOP(450, HOLDS("defined(GL_NV_gpu_shader5) || defined(GL_KHR_shader_subgroup_basic)"), "o = HELD")},
		{1, ES(HOLDS("GL_ES && __VERSION__ == 300 && !defined(GL_ARB_texture_rectangle)"), "o = HELD")},
		{1, DESKTOP(130, "#define N 0x4u\n" HOLDS("N > 3u"), "o = HELD * int(-N >> 31)")},
		{740, DESKTOP(330, "#line 40 7", "o = 100 * __FILE__ + __LINE__")},
		{1, DESKTOP(130, "#if 0\nit's 09 0x 1e 1.0hf \xC3\xA9\na 24\" screen\n#version 999\n#endif", "o = 1")}
	};

	expect_each(cases, COUNT(cases));
}

static void statements_that_drivers_take_run(void)
{
	static const case_t cases[] = {
		{1, DESKTOP(130, "", "o = 1; switch (one) { case 0: o = 2; break; default: {} }")},
		{2, DESKTOP(150, "#extension GL_ARB_gpu_shader_fp64 : enable\nconst dmat2 M = dmat2(2);", "o = int(M[1].y)")},
		{1, DESKTOP(130, "invariant in vec4 unused;", "o = 1")},
		{1, DESKTOP(400, "", "precise mat2 m = mat2(41 * one); m /= 41 * one; o = int(m[1][1])")},
		{1, DESKTOP(400, "", "precise mat3x2 m = mat3x2(41 * one) / (41.0 * one); o = int(m[0][0])")}
	};

	expect_each(cases, COUNT(cases));
	EXPECT_CELLS(result_of("#version 300 es\nout highp vec4 o;\n"
		"void main() { for (int i = 0; i < 4; i++) o[i] = float(i); }", GPCOGL_CT_4_FLOAT32, NULL), c);
}

static void limits_are_lengths_like_any_other(void)
{
	static const case_t cases[] = {
		{7, DESKTOP(130, "", "int a[gl_MaxTextureImageUnits], b[gl_MaxTextureImageUnits]; a[one] = 7; b = a; o = b[1]")},
		{1, DESKTOP(430, "", "int a[gl_MaxComputeWorkGroupSize.z]; a[one] = 1; int b[] = a; o = b[1]")}
	};

	expect_each(cases, COUNT(cases));
}

static void constants_keep_their_bits_at_the_edges(void)
{
	static const case_t cases[] = {
		{0x7f800001, DESKTOP(330, "", "o = floatBitsToInt(intBitsToFloat(0x7f800001))")},
		{0x7f800123, DESKTOP(330, "const float T[] = float[](intBitsToFloat(0x7fc00001), intBitsToFloat(0x7f800123));",
			"o = floatBitsToInt(T[one])")},
		{0x7fc00001, DESKTOP(330, "const float T[] = float[](intBitsToFloat(0x7f800001), intBitsToFloat(0x7fc00001));",
			"o = floatBitsToInt(T[one])")},
		{0x7f800123, DESKTOP(330, "const mat2 M = mat2(1, 2, 3, intBitsToFloat(0x7f800123));", "o = floatBitsToInt(M[one][one])")},
		{0x7f800125, DESKTOP(330, "struct P { int i; vec2 v; }; const P T[] = P[](P(1, vec2(0)), P(2, vec2(intBitsToFloat(0x7f800123))));",
			"P p = T[one]; o = floatBitsToInt(p.v.y) + p.i")},
		{INT_MAX, DESKTOP(130, "", "o = int(2147483647.0)")},
		{INT_MIN, DESKTOP(130, "", "o = int(-1e30)")},
		{INT_MAX, DESKTOP(130, "", "o = int(uint(4294967295.0) >> 1)")}
	};

	expect_each(cases, COUNT(cases));
}

#define WITH_INT64(globals, body) DESKTOP(430, "#extension GL_ARB_gpu_shader_int64 : require\n" globals, body)

static void constants_of_64_bits_are_exact(void)
{
	static const case_t cases[] = {
		{0, WITH_INT64("const int64_t B = 1l << 40;", "o = int(float(B + 1) - float(B))")},
		{3, WITH_INT64("const uint64_t ALL = ~0ul;", "o = int(ALL / 0x5555555555555555ul) * int(ALL == ALL && ALL > 0)")},
		{-5, WITH_INT64("const i64vec2 V = i64vec2(-5, 1e15lf);", "o = int(V.x * (V.y + 1) % 1000)")},
		{7, WITH_INT64("", "int a[int(2l)], b[2]; a[one] = 7; b = a; o = b[1]")}
	};

	expect_each(cases, COUNT(cases));
}

#define OLDEST(globals, body) \
	"#version 110\n#extension GL_EXT_gpu_shader4 : require\n" globals "\nvarying out int o; void main() { " body "; }\n"

static void declarations_that_drivers_take_run(void)
{
	static const case_t cases[] = {
		{5, DESKTOP(130, "struct S { int length; int a[2]; };", "S s; s.length = 3 * one; o = s.length + s.a.length()")},
		{3, DESKTOP(430, "", "o = int[][](int[](1, 2), int[](3, 4))[one][0]")},
		{6, OLDEST("struct A { struct B { struct { int z; } c; } b; B d; };", "A a; B b; b.c.z = 6; a.d = b; o = a.d.c.z")},
		{2, OLDEST("", "struct A { struct B { int z; } b; } a = A(B(2)); o = a.b.z")},
		{4, OLDEST("int twice(int mat2x3) { return 2 * mat2x3; }", "int mat4x2 = 2; o = twice(mat4x2)")},
		{3, OLDEST("", "mat4x2 m = mat4x2(3.0); o = int(m[1][1])")}
	};

	expect_each(cases, COUNT(cases));
}

#define FILL(statement) "for (int i = 0; i < 80; i++) " statement "; "

static void large_values_compare_whole(void)
{
	static const case_t cases[] = {
		{1, DESKTOP(130, "ivec4 a[80], b[80];", FILL("a[i] = b[i] = ivec4(i)") "o = int(a == b)")},
		{1, DESKTOP(130, "ivec4 a[80];", "ivec4 b[80]; " FILL("a[i] = b[i] = ivec4(i)") "b[79].w += one; o = int(a != b)")},
		{10, DESKTOP(130, "struct S { ivec4 v[80]; }; uniform S s[2]; ivec4 a[80];", FILL("a[i] = ivec4(i / 79)")
			"o = 10 * int(s[one].v == s[0u].v) + int(s[one].v == a)")},
		{10, DESKTOP(130, "struct S { ivec4 v[80]; int length; };", "S a; " FILL("a.v[i] = ivec4(i)")
			"a.length = 0; S b = a; o = 10 * int((a) == b); b.length = one; o += int(a == b)")}
	};

	expect_each(cases, COUNT(cases));
}

static void literals_without_a_suffix_are_floats(void)
{
	const char *glsl = emitted("", "#version 400\nuniform double d; out float o;\n"
		"void main() { o = float(d * 0.1); }", GPCOGL_GLSL);

	CHECK(strstr(glsl, "0.10000000149"));
}

static void shared_and_packed_are_std140(void)
{
	CHECK(strstr(emitted("", DESKTOP(430, "layout(shared) buffer B { int x[2]; };", "o = x[1]"), GPCOGL_SPIRV_TEXT),
		"ArrayStride 16"));
	CHECK(written_by(compile(DESKTOP(140, "layout(packed) uniform B { int unused; };", "o = 3"))) == 3);
}

static void coordinate_layouts_survive_emission(void)
{
	const char *shader =
		DESKTOP(330, "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;", "o = int(gl_FragCoord.y)");
	const char *glsl = gpcogl_builder_emit(through_spirv(builder_of("", shader)), GPCOGL_GLSL, NULL);

	CHECK(glsl && strstr(glsl, "layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;"));
	glsl = gpcogl_builder_emit(through_spirv(builder_of("--target-env vulkan1.0", WRITES("1"))), GPCOGL_GLSL, NULL);
	CHECK(glsl && !strstr(glsl, "origin_upper_left"));
}

static void float_atomics_have_several_spellings(void)
{
	const char *text = emitted("", DESKTOP(430, "#extension GL_NV_shader_atomic_float : require\n"
		"layout(std430) buffer B { float x; };", "atomicAdd(x, 1); atomicMax(x, 2.0)"), GPCOGL_SPIRV_TEXT);

	CHECK(strstr(text, "OpAtomicFAddEXT") && strstr(text, "OpAtomicFMaxEXT"));
}

static void counter_operations_take_the_names_of_their_extension(void)
{
	CHECK(strstr(emitted("", DESKTOP(420, "#extension GL_ARB_shader_atomic_counter_ops : require\n"
		"layout(binding = 0) uniform atomic_uint c;", "atomicCounterOrARB(c, 4u)"), GPCOGL_SPIRV_TEXT), "OpAtomicOr"));
}

const test_t tests[] = {
	TEST(constants_have_32_bits),
	TEST(built_ins_of_constants_are_constants),
	BUFFER_TEST(constants_agree_with_the_device),
	TEST(names_and_conversions_follow_the_version),
	TEST(macros_are_those_of_a_driver),
	TEST(statements_that_drivers_take_run),
	TEST(limits_are_lengths_like_any_other),
	TEST(constants_keep_their_bits_at_the_edges),
	BUFFER_TEST(constants_of_64_bits_are_exact),
	TEST(declarations_that_drivers_take_run),
	TEST(large_values_compare_whole),
	TEST(literals_without_a_suffix_are_floats),
	TEST(shared_and_packed_are_std140),
	TEST(coordinate_layouts_survive_emission),
	TEST(float_atomics_have_several_spellings),
	TEST(counter_operations_take_the_names_of_their_extension),
	END_OF_TESTS
};
