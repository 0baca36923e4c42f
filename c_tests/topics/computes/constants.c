/* Constants that were never set, and what a name takes in a call. */
#include "harness/harness.h"

static const float ONE[] = {1, 1, 1, 1};
static gpcogl_prog_id_t program;
static gpcogl_array_id_t dst;

static void compile_sum(const char *declarations, const char *sum)
{
	char shader[1024];

	sprintf(shader, "#version 140\n%s\nout float o;\nvoid main() { o = 7.0 + %s; }\n", declarations, sum);
	program = compile(shader);
	dst = blank(GPCOGL_CT_1_FLOAT32, 1, 1);
}

static int set(const char *tag, const char *name)
{
	return gpcogl_vcompute(ctx, program, dst, tag, name, ONE, NULL);
}

static void a_constant_that_was_never_set_is_zero(void)
{
	compile_sum("uniform float dt;", "dt");
	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, 7);
}

static void a_checked_program_reports_it(void)
{
	OK(setenv("GPCOGL_CHECKED", "1", 1));
	open_context();
	compile_sum("uniform float dt, dx, unused, given = 2.0;", "dt + dx + given");
	FAILS(gpcogl_vcompute(ctx, program, dst, NULL), GPCOGL_E_BINDING, "never set: float d[tx], float d[tx]\n?$");
	FAILS(set(GPCOGL_C_1F, "dt"), GPCOGL_E_BINDING, "never set: float dx\n?$");
	FAILS(set(GPCOGL_C_1F, "dx"), GPCOGL_E_BINDING, "never set: float dt\n?$");
	OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_1F, "dt", ONE, GPCOGL_C_1F, "dx", ONE, NULL));
	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, 11);
}

/* In each case `needed` is all that must be set, and `other` does not stand in for it. */
static void only_what_the_shader_uses_is_required(void)
{
#define STRUCT "struct S { float a; float b; };"
	static const struct {
		const char *declarations, *sum, *needed, *other;
	} cases[] = {
		{"uniform float w[9], x;", "w[int(gl_FragCoord.x)] + w[5]", "w[0]", "x"},
		{"uniform float a, b; float never_called() { return b; }", "a", "a", "b"},
		{"uniform B { float a; float b; };", "b", "b", "a"},
		{STRUCT "uniform S s;", "s.b", "s.b", "s.a"},
		{STRUCT "uniform S s; float f(S t) { return t.b; }", "f(s)", "s.b", "s.a"},
		{STRUCT "uniform S s[4]; float f(int i) { S t = s[i]; return t.b; }", "f(int(gl_FragCoord.x))", "s[0].b", "s[0].a"},
		{STRUCT "uniform S s[4];", "s[int(gl_FragCoord.x)].a + s[3].a", "s[0].a", "s[0].b"}
	};
	int i;

	for (i = 0; i < COUNT(cases); i++) {
		compile_sum(cases[i].declarations, cases[i].sum);
		OK(gpcogl_prog_require_constants(ctx, program));
		FAILS(set(GPCOGL_C_1F, cases[i].other), GPCOGL_E_BINDING, "never set");
		OK(set(GPCOGL_C_1F, cases[i].needed));
		EXPECT_CELLS(dst, 8);
	}
}

static void each_name_has_its_type(void)
{
	static const char *const types[][2] = {
		{"a", "array"}, {"m", "mat2x3[4]"}, {"m[3]", "mat2x3"}, {"m[3][1]", "vec3"}, {"s.n", "ivec2"}
	};
	int i;

	compile_sum("uniform sampler2D a; uniform mat2x3 m[4]; uniform struct S { ivec2 n; } s;", "0.0");
	for (i = 0; i < COUNT(types); i++)
		OK(strcmp(gpcogl_prog_argument_type(ctx, program, types[i][0]), types[i][1]));
	REFUSED(!gpcogl_prog_argument_type(ctx, program, "m[4]"), GPCOGL_E_BINDING, "not declare");
	REFUSED(!gpcogl_prog_argument_type(ctx, program, "s"), GPCOGL_E_BINDING, "parts, such as 's.n'");
	REFUSED(!gpcogl_prog_argument_type(ctx, program, "o"), GPCOGL_E_BINDING, "first output");
	REFUSED(!gpcogl_prog_argument_type(ctx, program, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_prog_require_constants(ctx, 0), GPCOGL_E_HANDLE, "program");
}

static void a_buffer_or_counter_passed_by_name_is_told_its_binding(void)
{
	static const char *const names[] = {"Bins", "histogram", "bins"};
	int i;

	dst = blank(GPCOGL_CT_1_FLOAT32, 1, 1);
	program = compile(
		"#version 430\n"
		"layout(std430, binding = 3) buffer Bins { uint total; uint bins[]; } histogram;\n"
		"layout(binding = 5) uniform atomic_uint found;\n"
		"void main() { histogram.bins[0] = atomicCounterIncrement(found); }\n");
	for (i = 0; i < COUNT(names); i++)
		FAILS(gpcogl_vcompute(ctx, program, dst, names[i], dst, NULL), GPCOGL_E_BINDING, "buffer on binding 3");
	FAILS(set(GPCOGL_C_1U, "found"), GPCOGL_E_BINDING, "counter on binding 5");
}

static const char WHOLE_CONSTANTS[] =
	"#version 130\n"
	"uniform vec3 w[300];\n"
	"uniform mat3x2 m[2];\n"
	"uniform bvec2 flags;\n"
	"out vec4 o;\n"
	"void main() {\n"
	"	int x = int(gl_FragCoord.x);\n"
	"	o = vec4(w[x / 3][x % 3], m[x / 6 % 2][x / 2 % 3][x % 2], flags);\n"
	"}\n";

static void a_whole_constant_or_a_part_is_set_with_no_tag(void)
{
	static const uint32_t flags[] = {0, 256};
	gpcogl_prog_id_t program = compile(WHOLE_CONSTANTS);
	gpcogl_array_id_t before = blank(GPCOGL_CT_4_FLOAT32, 900, 1), after = blank(GPCOGL_CT_4_FLOAT32, 900, 1);
	float counting[900];
	int i;

	for (i = 0; i < COUNT(counting); i++)
		counting[i] = (float)i;
	OK(gpcogl_prog_require_constants(ctx, program));
	OK(gpcogl_prog_set(ctx, program, "w", counting, sizeof counting));
	OK(gpcogl_prog_set(ctx, program, "m", counting, 48));
	FAILS(gpcogl_vcompute(ctx, program, before, NULL), GPCOGL_E_BINDING, "never set: bvec2 flags$");
	OK(gpcogl_prog_set(ctx, program, "flags", flags, sizeof flags));
	OK(gpcogl_vcompute(ctx, program, before, NULL));
	OK(gpcogl_prog_set(ctx, program, "w[299]", counting, 12));
	OK(gpcogl_prog_set(ctx, program, "m[1]", counting, 24));
	OK(gpcogl_prog_set(ctx, program, "m[0][2]", counting, 8));
	OK(gpcogl_vcompute(ctx, program, after, NULL));
	EXPECT_CELLS(before, c == 0 ? x : c == 1 ? x % 12 : c == 3);
	EXPECT_CELLS(after, c == 0 ? x % 897 : c == 1 ? (x % 12 < 6 ? x % 12 % 4 : x % 6) : c == 3);
}

static void setting_a_constant_is_checked_and_can_be_recorded(void)
{
	static const float values[] = {5, 7};
	gpcogl_prog_id_t program = compile(ADD_SHADER), whole = compile(WHOLE_CONSTANTS);
	gpcogl_array_id_t a = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	gpcogl_recording_t recording;

	FAILS(gpcogl_prog_set(ctx, whole, "w", values, sizeof values), GPCOGL_E_BINDING, "3600 bytes, not 8.*vec3 w.300");
	FAILS(gpcogl_prog_set(ctx, whole, "m[2]", values, 24), GPCOGL_E_BINDING, "does not declare");
	FAILS(gpcogl_prog_set(ctx, program, "source", values, 4), GPCOGL_E_BINDING, "sampler");
	FAILS(gpcogl_prog_set(ctx, program, "addend", NULL, 4), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_prog_set(ctx, program, NULL, values, 4), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_prog_set(ctx, 0, "addend", values, 4), GPCOGL_E_HANDLE, "program");

	OK(gpcogl_prog_require_constants(ctx, program));
	OK(gpcogl_record(ctx));
	OK(gpcogl_prog_set(ctx, program, "addend", values, 4));
	OK(gpcogl_vcompute(ctx, program, a, "source", a, NULL));
	OK(gpcogl_prog_set(ctx, program, "addend", values + 1, 4));
	recording = gpcogl_record_end(ctx);
	OK(gpcogl_replay(ctx, recording, 3));
	OK(gpcogl_vcompute(ctx, program, a, "source", a, NULL));
	EXPECT_CELLS(a, pattern(x, y, c) + 3 * 5 + 7);
}

const test_t tests[] = {
	TEST(a_constant_that_was_never_set_is_zero),
	BARE_TEST(a_checked_program_reports_it),
	TEST(only_what_the_shader_uses_is_required),
	TEST(each_name_has_its_type),
	BUFFER_TEST(a_buffer_or_counter_passed_by_name_is_told_its_binding),
	TEST(a_whole_constant_or_a_part_is_set_with_no_tag),
	TEST(setting_a_constant_is_checked_and_can_be_recorded),
	END_OF_TESTS
};
