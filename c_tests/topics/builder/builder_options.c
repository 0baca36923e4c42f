/* The effect of each compiler option. builder_files.c has -I. */
#include "harness/builder.h"

#define SPIRV_TEXT(options, source) emitted(options, source, GPCOGL_SPIRV_TEXT)
#define GLSL(options, source) emitted(options, source, GPCOGL_GLSL)

/* Gives 3 * a + 1. */
static const char NAMED[] =
	"#version 330\n"
	"struct Line { float slope_member; float base_member; };\n"
	"uniform sampler2DRect a;\n"
	"uniform float gain;\n"
	"out float o;\n"
	"float helper_function(Line line_parameter, float at) {\n"
	"	mediump float local_value = line_parameter.slope_member * at;\n"
	"	return local_value - -line_parameter.base_member;\n"
	"}\n"
	"void main() { o = helper_function(Line(gain, 1.0), texture(a, gl_FragCoord.xy).x); }\n";

static void check_runs_as_named(gpcogl_prog_id_t program)
{
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, W, H);
	float gain = 3;

	OK(gpcogl_vcompute(ctx, program, dst,
		"a", patterned(GPCOGL_CT_1_FLOAT32, W, H), GPCOGL_C_1F, "gain", &gain, NULL));
	EXPECT_CELLS(dst, 3 * pattern(x, y, c) + 1);
}

static void options_are_split_as_by_a_shell(void)
{
	const char *options = "-DA -D B=2\n-D 'C=3 + 4' -DD=\"5 * 6\" -DE=7\\ -\\ 8";

	CHECK(value_of(builder_of(options, WRITES("A + B + C + D + E"))) == 39);
}

static void bad_options_are_named_and_change_nothing(void)
{
	static const char *const refusals[][2] = {
		{"-DN=2 --fast", "unknown option '--fast'"},
		{"-DN=2 stray", "stray"},
		{"--help", "unknown option"},
		{"-O3", "3"},
		{"--entry", "--entry"},
		{"--extension GL_ARB_gpu_shader5=on", "require, enable, warn or disable"},
		{"--target-env vulkan9", "unknown target.*vulkan9.*vulkan1\\.2"},
		{"-D 'N=2", "quote"}
	};
	gpcogl_builder_t *b = builder_of("-DN=1", WRITES("N"));
	int i;

	for (i = 0; i < COUNT(refusals); i++)
		FAILS(gpcogl_builder_options(b, refusals[i][0]), GPCOGL_E_ARGUMENT, refusals[i][1]);
	CHECK(value_of(b) == 1);
}

static void level_1_is_the_default_and_inlines(void)
{
	CHECK(strstr(SPIRV_TEXT("-O0", NAMED), "OpFunctionCall"));
	CHECK(!strstr(SPIRV_TEXT("-O1", NAMED), "OpFunctionCall"));
	OK(strcmp(SPIRV_TEXT("", NAMED), SPIRV_TEXT("-O1", NAMED)));
	check_runs_as_named(build(builder_of("-O0", NAMED)));
	check_runs_as_named(build(builder_of("-O2", NAMED)));
}

static void only_level_2_rewrites_float_arithmetic(void)
{
	const char *rounding = "#version 130\nout float o;\nvoid main() { o = (gl_FragCoord.x + 1e7) - 1e7; }\n";

	CHECK(matches(SPIRV_TEXT("-O0", rounding), "OpFAdd.*OpFSub"));
	CHECK(matches(SPIRV_TEXT("-O1", rounding), "OpFAdd.*OpFSub"));
	CHECK(!strstr(SPIRV_TEXT("-O2", rounding), "OpFSub"));
}

static void g_keeps_names_of_sources_and_lines(void)
{
	CHECK(matches(SPIRV_TEXT("-g", NAMED), "OpString \"shader\".*OpLine %[0-9]+ 10 "));
	CHECK(!matches(SPIRV_TEXT("", NAMED), "OpString|OpLine"));
	check_runs_as_named(build(builder_of("-g", NAMED)));
	check_runs_as_named(build(through_spirv(builder_of("-g", NAMED))));
}

static void entry_runs_in_place_of_main(void)
{
	const char *both = WRITES("1") "void other() { o = 2; }\nvoid more() { main(); o += 10; }\n";
	gpcogl_builder_t *binary = through_spirv(builder_of("--entry other", both));

	CHECK(value_of(builder_of("", both)) == 1);
	CHECK(value_of(builder_of("--entry main", both)) == 1);
	CHECK(value_of(builder_of("--entry other", both)) == 2);
	CHECK(value_of(builder_of("--entry more", both)) == 11);
	CHECK(value_of(builder_of("--entry only", "#version 130\nout int o;\nvoid only() { o = 3; }\n")) == 3);
	BUILD_FAILS(builder_of("--entry absent", both), GPCOGL_E_COMPILE, "no function absent");

	OK(gpcogl_builder_options(binary, "--entry other"));
	CHECK(value_of(binary) == 2);
	OK(gpcogl_builder_options(binary, "--entry more"));
	BUILD_FAILS(binary, GPCOGL_E_COMPILE, "no entry point 'more'");
}

#define INT64(behaviour) " --extension GL_ARB_gpu_shader_int64=" behaviour

static void the_last_extension_option_wins(void)
{
	const char *needs_it = "#version 450\nuniform int n;\nout int o;\nvoid main() { o = int(int64_t(n) >> 33); }\n";
	const char *glsl = GLSL("--extension GL_ARB_gpu_shader5=require --extension GL_ARB_gpu_shader5=warn", NAMED);
	gpcogl_builder_t *b = builder_of("", needs_it);

	EMIT_FAILS(b, GPCOGL_SPIRV, GPCOGL_E_COMPILE, "^shader:4: ");
	CHECK(strstr(SPIRV_TEXT(INT64("disable") INT64("enable"), needs_it), "OpCapability Int64"));
	OK(gpcogl_builder_prelude(b, "#extension GL_ARB_gpu_shader_int64 : enable\n"));
	OK(gpcogl_builder_options(b, INT64("enable") INT64("disable")));
	EMIT_FAILS(b, GPCOGL_SPIRV, GPCOGL_E_COMPILE, "^shader:4: ");

	CHECK(strstr(glsl, "#extension GL_ARB_gpu_shader5 : warn\n"));
	CHECK(!strstr(glsl, "GL_ARB_gpu_shader5 : require"));
}

static void an_unknown_extension_fails_only_if_required(void)
{
	CHECK(value_of(builder_of("--extension GL_XYZ_absent=enable", WRITES("1"))) == 1);
	BUILD_FAILS(builder_of("--extension GL_XYZ_absent=require", WRITES("1")), GPCOGL_E_COMPILE, "GL_XYZ_absent");
}

static void no_preprocess_allows_four_directives(void)
{
	CHECK(value_of(builder_of("--no-preprocess",
		"#extension GL_ARB_texture_rectangle : enable\n#pragma optimize(on)\n#line 7\n" WRITES("2"))) == 2);
	BUILD_FAILS(builder_of("--no-preprocess", "\n#define N 1\n" WRITES("N")),
		GPCOGL_E_COMPILE, "^shader:2: #define .*--no-preprocess");
	BUILD_FAILS(builder_of("--no-preprocess", "#if 1\n#endif\n" WRITES("1")), GPCOGL_E_COMPILE, "#if ");
	BUILD_FAILS(builder_of("--no-preprocess", "#include <a>\n" WRITES("1")), GPCOGL_E_COMPILE, "#include ");
	BUILD_FAILS(builder_of("--no-preprocess -DN", WRITES("N")), GPCOGL_E_ARGUMENT, "define.*--no-preprocess");
}

static const char RELAXED[] =
	"#version 310 es\n"
	"uniform mediump float half_gain;\n"
	"out lowp float o;\n"
	"void main() { o = half_gain * half_gain; }\n";

static void high_precision_drops_relaxed_precision(void)
{
	CHECK(strstr(SPIRV_TEXT("", RELAXED), "RelaxedPrecision"));
	CHECK(!strstr(SPIRV_TEXT("--high-precision", RELAXED), "RelaxedPrecision"));
	CHECK(strstr(GLSL("--precision-qualifiers --high-precision", RELAXED), "highp float half_gain"));
}

static void precision_qualifiers_pick_a_dialect_that_has_them(void)
{
	const char *es = GLSL("--precision-qualifiers", RELAXED);
	const char *vulkan = GLSL("--precision-qualifiers --target-env vulkan1.0", RELAXED);

	CHECK(!matches(GLSL("", RELAXED), "mediump|lowp|highp"));
	CHECK(matches(es, "^#version 310 es\n.*precision mediump float;.*uniform float half_gain"));
	CHECK(matches(vulkan, "^#version 450\n.*set = 0.*mediump float half_gain"));
}

/* The hundreds tell which of yes() and no() ran, and the units are the expression's value. */
#define TRACED(expression) \
	"#version 130\n" \
	"out int o;\n" \
	"int ran = 0;\n" \
	"bool yes() { ran += 100; return true; }\n" \
	"bool no() { ran += 1000; return false; }\n" \
	"void main() { bool t = gl_FragCoord.x > 0.0; int v = int(" expression "); o = ran + v; }\n"

static void no_short_circuit_evaluates_both_sides(void)
{
	static const struct { const char *source; int usual, both; } cases[] = {
		{TRACED("!t && yes()"), 0, 100},
		{TRACED("t && no()"), 1000, 1000},
		{TRACED("t || no()"), 1, 1001},
		{TRACED("!t || yes()"), 101, 101},
		{TRACED("t ? yes() : no()"), 101, 1101},
		{TRACED("!t ? yes() : no()"), 1000, 1100},
		{TRACED("t || (no() && (t ? yes() : no()))"), 1, 2101},
		{TRACED("0); if (t) v = int(yes()); else v = int(no()"), 101, 101}
	};
	int i;

	for (i = 0; i < COUNT(cases); i++) {
		CHECK(value_of(builder_of("", cases[i].source)) == cases[i].usual);
		CHECK(value_of(builder_of("--no-short-circuit", cases[i].source)) == cases[i].both);
		CHECK(value_of(through_spirv(builder_of("--no-short-circuit -g -O0", cases[i].source))) == cases[i].both);
	}
}

static void minify_names_keeps_binding_by_name(void)
{
	const char *glsl = GLSL("-O0 --minify-names", NAMED);

	CHECK(matches(GLSL("-O0", NAMED), "slope_member.*helper_function.*line_parameter.*local_value"));
	CHECK(!matches(glsl, "_member|_function|_parameter|_value"));
	CHECK(matches(SPIRV_TEXT("-O0", NAMED), "OpName.*OpMemberName"));
	CHECK(!matches(SPIRV_TEXT("-O0 --minify-names", NAMED), "OpName|OpMemberName"));
	check_runs_as_named(build(builder_of("--minify-names", NAMED)));
	check_runs_as_named(compile(glsl));
}

static void minify_code_leaves_no_spare_white_space(void)
{
	const char *glsl = GLSL("-O0 --minify-code", NAMED);

	CHECK(matches(glsl, "^#version 450\n[^\n\t]*\n$"));
	CHECK(!matches(glsl, "[^a-z0-9_] | [^a-z0-9_]"));
	check_runs_as_named(compile(glsl));
}

const test_t tests[] = {
	TEST(options_are_split_as_by_a_shell),
	TEST(bad_options_are_named_and_change_nothing),
	TEST(level_1_is_the_default_and_inlines),
	BARE_TEST(only_level_2_rewrites_float_arithmetic),
	TEST(g_keeps_names_of_sources_and_lines),
	TEST(entry_runs_in_place_of_main),
	BARE_TEST(the_last_extension_option_wins),
	TEST(an_unknown_extension_fails_only_if_required),
	TEST(no_preprocess_allows_four_directives),
	BARE_TEST(high_precision_drops_relaxed_precision),
	BARE_TEST(precision_qualifiers_pick_a_dialect_that_has_them),
	TEST(no_short_circuit_evaluates_both_sides),
	TEST(minify_names_keeps_binding_by_name),
	TEST(minify_code_leaves_no_spare_white_space),
	END_OF_TESTS
};
