/* Shaders that are refused, and where the message points. */
#include "harness/harness.h"

#define FAULTY_LINE "void main() { float f = mistake; }"

static void expect_mistake_at(int line, const char *shader)
{
	char pattern[64];

	sprintf(pattern, "shader:%d: [^\n]*mistake[^\n]*\n", line);
	REFUSED(gpcogl_compile(ctx, shader) == 0, GPCOGL_E_COMPILE, pattern);
	CHECK(strstr(gpcogl_error_message(), FAULTY_LINE));
}

/* GLSL 330 changed what #line means, so versions on both sides are tried. */
static void macros_make_errors_give_the_line_of_the_c_file(void)
{
	expect_mistake_at(__LINE__ + 2,
		GPCOGL_SHADER_PROG(130)
		FAULTY_LINE "\n");
	expect_mistake_at(__LINE__ + 3,
		GPCOGL_SHADER_PROG(330)
		"\n"
		FAULTY_LINE "\n");
	expect_mistake_at(__LINE__ + 4,
		GPCOGL_SHADER_PROG(130)
		/* Each macro catches up with lines that the shader cannot see, like this one. */
		GPCOGL_IN_1_FLOAT32(a)
		FAULTY_LINE "\n");
	expect_mistake_at(__LINE__ + 4,
		GPCOGL_SHADER_PROG(130)

		GPCOGL_CONST_2_INT32(k)
		FAULTY_LINE "\n");
	expect_mistake_at(__LINE__ + 4,
		GPCOGL_SHADER_PROG(430)

		GPCOGL_OUT_3_UINT32(o)
		FAULTY_LINE "\n");
}

static void buffer_and_counter_macros_give_the_line_too(void)
{
	expect_mistake_at(__LINE__ + 4,
		GPCOGL_SHADER_PROG(130)

		GPCOGL_ACTR(counter, 1)
		FAULTY_LINE "\n");
	expect_mistake_at(__LINE__ + 5,
		GPCOGL_SHADER_PROG(130)

		GPCOGL_BUFFER(block, 1)
		"{ int member; };\n"
		FAULTY_LINE "\n");
}

static void plain_text_is_counted_from_its_first_line(void)
{
	expect_mistake_at(1, FAULTY_LINE);
	expect_mistake_at(2, "#version 130\n" FAULTY_LINE);
	expect_mistake_at(3, "#version 450\n\n" FAULTY_LINE);
	expect_mistake_at(3, "\xEF\xBB\xBF#version 130\r\n\r\n" FAULTY_LINE "\r\n");
	expect_mistake_at(5, "/* one\n   two */\n#version 130\n// \xE9\n" FAULTY_LINE "\n");
}

static void broken_shaders_are_refused_with_the_cause(void)
{
	static const struct {
		const char *shader, *cause;
	} cases[] = {
		{"", "main|entry point"},
		{"#version 130\nvoid other() {}\n", "main|entry point"},
		{"#version 130\nvoid main() { int i = ; }\n", "shader:2: .*syntax"},
		{"#version 130\nvoid main() { int i = vec2(1); }\n", "shader:2: .*convert"},
		{"#version 130\nvoid main() {} /* open", "comment"},
		{"#version 130\n#error on purpose\nvoid main() {}\n", "shader:2: .*on purpose"},
		{"#version 130\n#extension GL_made_up : require\nvoid main() {}\n", "GL_made_up"},
		{"#version 999\nvoid main() {}\n", "999|version"},
		{"#version 130\nvoid absent();\nvoid main() { absent(); }\n", "absent"},
		{"#version 130\nvoid again() { again(); }\nvoid main() { again(); }\n", "recursion"},
		{"#version 130\nvoid main() { \x80\xFF }\n", "shader:2:"}
	};
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	int i;

	for (i = 0; i < COUNT(cases); i++)
		REFUSED(gpcogl_compile(ctx, cases[i].shader) == 0, GPCOGL_E_COMPILE, cases[i].cause);
	OK(add(program, array, array, 1));
	OK(add(compile(ADD_SHADER), array, array, 2));
	EXPECT_CELLS(array, pattern(x, y, c) + 3);
}

#define WITH_INPUTS(body) "#version 330\nuniform sampler2D a; uniform sampler2DRect r;\nvoid main() { " body "; }\n"

static void usual_slips_get_types_and_a_hint(void)
{
	static const struct {
		const char *shader, *advice;
	} cases[] = {
		{WITH_INPUTS("texelFetch(r, ivec2(0)) + texelFetch(r, gl_FragCoord.xy)"), "sampler2DRect, vec2.: .*integer"},
		{WITH_INPUTS("texelFetch(r, ivec2(0), 0)"), "sampler2DRect, ivec2, int.: .*no level"},
		{WITH_INPUTS("textureSize(a)"), "needs a level"},
		{WITH_INPUTS("texture(a, gl_FragCoord)"), "two components"},
		{WITH_INPUTS("dot(vec2(1), vec3(1))"), "dot.vec2, vec3.*There is dot.vec2, vec2"},
		{WITH_INPUTS("lerp(0.0, 1.0, 0.5)"), "GLSL has mix"},
		{WITH_INPUTS("(float)1"), "shader:3: GLSL has no casts"},
		{WITH_INPUTS("float f = \xE2\x88\x92 1.0"), "shader:3: .*not ASCII.*dash"},
		{WITH_INPUTS("float\xA0 f"), "shader:3: .*not ASCII.*invisible space"},
		{WITH_INPUTS("gl_Color"), "no vertex stage"},
		{WITH_INPUTS("gl_Position = vec4(0)"), "vertex shader, but only fragment"},
		{"#version 300 es\nvoid main() { pow(2.0, 2); }", "pow.float, int.: GLSL ES"},
		{"#version 430\nlayout(local_size_x = 8) in;\nvoid main() {}", "compute shader, but only fragment"},
		{GPCOGL_SHADER_PROG(130) FAULTY_LINE, "counted from the macro at line"}
	};
	int i;

	for (i = 0; i < COUNT(cases); i++)
		REFUSED(gpcogl_compile(ctx, cases[i].shader) == 0, GPCOGL_E_COMPILE, cases[i].advice);
}

static void what_no_call_could_bind_is_unsupported(void)
{
	REFUSED(gpcogl_compile(ctx,
		"#version 430\n"
		"layout(r32f) uniform image2D picture;\n"
		"void main() { imageStore(picture, ivec2(0), vec4(1)); }\n") == 0, GPCOGL_E_UNSUPPORTED, "picture");
	REFUSED(gpcogl_compile(ctx,
		"#version 130\n"
		"in vec4 tint;\n"
		"void main() { gl_FragColor = tint; }\n") == 0, GPCOGL_E_UNSUPPORTED, "tint");
	EXPECT_CELLS(result_of(
		"#version 130\n"
		"in vec4 unused;\n"
		"void main() { gl_FragColor = vec4(2); }\n", GPCOGL_CT_4_FLOAT32, NULL), 2);
}

/* Left alone, these overflow the compiler's stack or fill the memory. */
static void runaway_shaders_are_refused(void)
{
	enum { DEPTH = 200000, DOUBLINGS = 40 };
	char *shader = allocate(2 * DEPTH + 100), *end;
	int i;

	cap_memory(2);
	end = shader + sprintf(shader, "#version 130\nvoid main() ");
	memset(end, '{', DEPTH);
	memset(end + DEPTH, '}', DEPTH);
	end[2 * DEPTH] = '\0';
	REFUSED(gpcogl_compile(ctx, shader) == 0, GPCOGL_E_LIMIT, "nest|deep");

	end = shader + sprintf(shader, "#version 130\n#define M0 gl_FragCoord\n");
	for (i = 1; i <= DOUBLINGS; i++)
		end += sprintf(end, "#define M%d M%d + M%d\n", i, i - 1, i - 1);
	sprintf(end, "void main() { gl_FragColor = M%d; }\n", DOUBLINGS);
	REFUSED(gpcogl_compile(ctx, shader) == 0, GPCOGL_E_LIMIT, "macro|large|long");
	free(shader);
}

const test_t tests[] = {
	TEST(macros_make_errors_give_the_line_of_the_c_file),
	TEST(buffer_and_counter_macros_give_the_line_too),
	TEST(plain_text_is_counted_from_its_first_line),
	TEST(broken_shaders_are_refused_with_the_cause),
	TEST(usual_slips_get_types_and_a_hint),
	TEST(what_no_call_could_bind_is_unsupported),
	TEST(runaway_shaders_are_refused),
	END_OF_TESTS
};
