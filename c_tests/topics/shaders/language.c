/* The GLSL that is accepted, and the forms that its text may take. */
#include "harness/harness.h"

#define OLD_BODY "void main() { gl_FragColor = vec4(gl_FragCoord.x + 100.0 * gl_FragCoord.y); }"
#define BODY "out highp float o; void main() { o = gl_FragCoord.x + 100.0 * gl_FragCoord.y; }"

static void expect_each_runs(const char *const *shaders, int count)
{
	int i;

	for (i = 0; i < count; i++)
		EXPECT_CELLS(result_of(shaders[i], GPCOGL_CT_1_FLOAT32, NULL), x + 100 * y + 50.5);
}

static void every_version_runs(void)
{
	static const char *const shaders[] = {
		OLD_BODY,
		"#version 110\n" OLD_BODY, "#version 120\n" OLD_BODY, "#version 150 compatibility\n" OLD_BODY,
		"#version 130\n" BODY, "#version 140\n" BODY, "#version 150\n" BODY, "#version 330 core\n" BODY,
		"#version 400\n" BODY, "#version 420\n" BODY, "#version 430\n" BODY, "#version 460\n" BODY,
		"#version 300 es\n" BODY, "#version 310 es\n" BODY, "#version 320 es\n" BODY,
		GPCOGL_SHADER_PROG(140) BODY, GPCOGL_SHADER_PROG(330) BODY, GPCOGL_SHADER_PROG(450) BODY
	};

	expect_each_runs(shaders, COUNT(shaders));
}

static void text_from_any_editor_compiles(void)
{
	static const char *const shaders[] = {
		"\xEF\xBB\xBF#version 130\n" BODY "\n",
		"\xEF\xBB\xBF" OLD_BODY "\n",
		"#version 130\r\n#define UNUSED 1\r\n// remark\r\n" BODY "\r\n",
		"#version 130\n// Latin-1: na\xEFve \xB5m\n/* \xFF */" BODY "\n",
		"#version 130\n// UTF-8: na\xC3\xAFve \xE2\x88\x91\n/* \xF0\x9F\x99\x82 */" BODY "\n",
		"// first\n\n/* #version 110\n   second */\n#version 130\n" BODY "\n",
		" \t# version  130 // remark\n" BODY "\n",
		"#version 130\n" BODY,
		"#version 130\n" BODY " // no last newline"
	};

	expect_each_runs(shaders, COUNT(shaders));
}

static void a_stray_semicolon_after_a_macro_is_fine(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(130) ";\n"
		GPCOGL_IN_1_FLOAT32(a) ";\n"
		GPCOGL_CONST_1_FLOAT32(k) ";\n"
		GPCOGL_OUT_1_FLOAT32(o) ";\n"
		"void main() { o = texture(a, gl_FragCoord.xy).x + k; }\n";

	EXPECT_CELLS(result_of(shader, GPCOGL_CT_1_FLOAT32, "a"), pattern(x, y, c));
}

#define LATER_KEYWORDS_AS_NAMES \
	"out int o; void main() { int sample = 1, shared = 2, precise = 4; o = sample + shared + precise; }\n"

static void keywords_and_macros_follow_the_declared_version(void)
{
	EXPECT_CELLS(result_of(GPCOGL_SHADER_PROG(130) LATER_KEYWORDS_AS_NAMES, GPCOGL_CT_1_INT32, NULL), 7);
	EXPECT_CELLS(result_of("#version 130\n" LATER_KEYWORDS_AS_NAMES, GPCOGL_CT_1_INT32, NULL), 7);
	REFUSED(gpcogl_compile(ctx, "#version 430\n" LATER_KEYWORDS_AS_NAMES) == 0, GPCOGL_E_COMPILE, "shader:2:");
	EXPECT_CELLS(result_of("#version 140\nout int o; void main() { o = __VERSION__; }", GPCOGL_CT_1_INT32, NULL),
		140);
}

static void glsl_es_reads_inputs(void)
{
	const char *shader =
		"#version 300 es\n"
		"precision highp float;\n"
		"uniform highp sampler2D a;\n"
		"layout(location = 0) out vec2 o;\n"
		"void main() { o = texelFetch(a, ivec2(gl_FragCoord.xy), 0).xx * vec2(1, 2); }\n";

	EXPECT_CELLS(result_of(shader, GPCOGL_CT_2_FLOAT32, "a"), pattern(x, y, 0) * (c + 1));
}

static int collatz_steps(int n)
{
	return n == 1 ? 0 : 1 + collatz_steps(n % 2 ? 3 * n + 1 : n / 2);
}

static void functions_structs_globals_and_divergent_loops_work(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(130)
		GPCOGL_OUT_1_INT32(o)
		"struct Walk { int n; };\n"
		"int steps = 0;\n"
		"void advance(inout Walk walk) {\n"
		"	steps++;\n"
		"	switch (walk.n & 1) {\n"
		"	case 0: walk.n >>= 1; break;\n"
		"	default: walk.n = 3 * walk.n + 1;\n"
		"	}\n"
		"}\n"
		"void main() {\n"
		"	Walk walk = Walk(1 + int(gl_FragCoord.x) + 40 * int(gl_FragCoord.y));\n"
		"	while (walk.n != 1) advance(walk);\n"
		"	o = steps;\n"
		"}\n";

	EXPECT_CELLS(result_of(shader, GPCOGL_CT_1_INT32, NULL), collatz_steps(1 + x + 40 * y));
}

static void derivatives_work(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(130)
		GPCOGL_OUT_2_FLOAT32(o)
		"void main() { float f = dot(gl_FragCoord.xy, vec2(3, 6)); o = vec2(dFdx(f), dFdy(f)); }\n";

	EXPECT_CELLS(result_of(shader, GPCOGL_CT_2_FLOAT32, NULL), 3 * (c + 1));
}

/* Floats next to 2^24 are 2 apart, so adding it and taking it away rounds an odd number. */
static double rounded_through_2_to_the_24(int n)
{
	volatile float sum = (float)n + 16777216.0f;

	return sum - 16777216.0f;
}

static void precise_arithmetic_is_not_reordered(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(400)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_OUT_1_FLOAT32(o)
		"void main() {\n"
		"	precise float rounded = (texture(a, gl_FragCoord.xy).x + 16777216.0) - 16777216.0;\n"
		"	o = rounded;\n"
		"}\n";

	if (unless_too_new(gpcogl_compile(ctx, shader), "precise"))
		EXPECT_CELLS(result_of(shader, GPCOGL_CT_1_FLOAT32, "a"), rounded_through_2_to_the_24(pattern(x, y, c)));
}

/* The square takes up to 48 bits, and its lowest 16 are the result. */
static void double_keeps_its_precision(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(400)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_OUT_1_UINT32(o)
		"void main() {\n"
		"	double n = double(texture(a, gl_FragCoord.xy).x + 8388608.0), high = n * n * (1.0lf / 65536.0lf);\n"
		"	o = uint((high - floor(high)) * 65536.0lf);\n"
		"}\n";

	if (unless_too_new(gpcogl_compile(ctx, shader), "double|fp64"))
		EXPECT_CELLS(result_of(shader, GPCOGL_CT_1_UINT32, "a"), pattern(x, y, c) * pattern(x, y, c) % 65536);
}

const test_t tests[] = {
	TEST(every_version_runs),
	TEST(text_from_any_editor_compiles),
	TEST(a_stray_semicolon_after_a_macro_is_fine),
	TEST(keywords_and_macros_follow_the_declared_version),
	TEST(glsl_es_reads_inputs),
	TEST(functions_structs_globals_and_divergent_loops_work),
	TEST(derivatives_work),
	TEST(precise_arithmetic_is_not_reordered),
	TEST(double_keeps_its_precision),
	END_OF_TESTS
};
