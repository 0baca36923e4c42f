/* Putting a shader together: order, clones, what a builder shows, and several contexts. */
#include "harness/builder.h"

#define SAME_TEXT(got, expected) CHECK(strcmp(got, expected) == 0)

static void defines_take_values_and_parameters(void)
{
	gpcogl_builder_t *b = builder_of("", WRITES("TWICE(SEVEN) + PRESENT EMPTY"));

	OK(gpcogl_builder_define(b, "SEVEN", "3 + 4"));
	OK(gpcogl_builder_define(b, "TWICE(n)", "(2 * (n))"));
	OK(gpcogl_builder_define(b, "PRESENT", NULL));
	OK(gpcogl_builder_define(b, "EMPTY", ""));
	CHECK(value_of(b) == 15);
	OK(gpcogl_builder_options(b, "-DSEVEN=10"));
	CHECK(value_of(b) == 21);
	OK(gpcogl_builder_define(b, "SEVEN", "20"));
	CHECK(value_of(b) == 41);
}

static void a_define_cannot_break_out(void)
{
	static const char *const values[] = {"1\n#define N 2", "1\r#undef N", "1 /*", "1 \\"};
	static const char *const names[] = {"", "A B", "N\n#define M", "1N", "N/*", "F(a", "F(a)b", "F(a,)"};
	gpcogl_builder_t *b = builder_of("", WRITES("N + M"));
	int i;

	for (i = 0; i < COUNT(values); i++)
		FAILS(gpcogl_builder_define(b, "N", values[i]), GPCOGL_E_ARGUMENT, "one line");
	for (i = 0; i < COUNT(names); i++)
		FAILS(gpcogl_builder_define(b, names[i], "1"), GPCOGL_E_ARGUMENT, "not a macro's name");
	FAILS(gpcogl_builder_options(b, "'-DN=1\n#error'"), GPCOGL_E_ARGUMENT, "N=1");
	FAILS(gpcogl_builder_options(b, "--entry 'f() {} void g'"), GPCOGL_E_ARGUMENT, "not a name");
	FAILS(gpcogl_builder_options(b, "--extension 'a : warn\n#error=warn'"), GPCOGL_E_ARGUMENT, "a : warn");

	/* A comment that ends with its line is harmless. */
	OK(gpcogl_builder_define(b, "N", "1 // one"));
	OK(gpcogl_builder_define(b, "M", "/* two */ 2"));
	CHECK(value_of(b) == 3);
}

static void one_source_cannot_swallow_the_next(void)
{
	gpcogl_builder_t *b = builder_of("", "// ends with a backslash \\");

	OK(gpcogl_builder_source(b, "const int n = 5; // has no line end"));
	OK(gpcogl_builder_source(b, WRITES("n")));
	CHECK(value_of(b) == 5);
	CHECK(written_by(compile(gpcogl_builder_get_source(b))) == 5);

	b = builder_of("", WRITES("1"));
	OK(gpcogl_builder_prelude(b, "/* never closed"));
	BUILD_FAILS(b, GPCOGL_E_COMPILE, "^prelude:1: .*comment");
}

static void version_and_extensions_are_lifted(void)
{
	gpcogl_builder_t *b = builder_of("-DN=2", "#version 330\nout int o;\n");

	OK(gpcogl_builder_prelude(b, "const int bits = bitCount(7);\n"));
	OK(gpcogl_builder_source(b,
		"#version 140\n"
		"#extension GL_ARB_gpu_shader5 : enable\n"
		"void main() { o = __VERSION__ + N * bits; }\n"));
	SAME_TEXT(gpcogl_builder_get_source(b),
		"#version 330\n"
		"#extension GL_ARB_gpu_shader5 : enable\n"
		"#define N 2\n"
		"const int bits = bitCount(7);\n"
		"out int o;\n"
		"void main() { o = __VERSION__ + N * bits; }\n");
	CHECK(value_of(b) == 336);
}

static void shown_options_parse_to_the_same(void)
{
	gpcogl_builder_t *b = builder_of("-O0 -I 'my folder' --target-env spv1.0", NULL), *again;

	SAME_TEXT(gpcogl_builder_get_options(builder_of("", NULL)), "");
	OK(gpcogl_builder_define(b, "SUM", "1 + 2"));
	OK(gpcogl_builder_options(b, "-O2 -g -g --target-env=spv1.3 -D FLAG"));
	SAME_TEXT(gpcogl_builder_get_options(b), "'-DSUM=1 + 2' -DFLAG=1 '-Imy folder' -O2 --target-env spv1.3 -g");
	again = builder_of(gpcogl_builder_get_options(b), WRITES("10 * SUM + FLAG"));
	SAME_TEXT(gpcogl_builder_get_options(again), gpcogl_builder_get_options(b));
	CHECK(value_of(again) == 13);
}

static void a_clone_goes_its_own_way(void)
{
	gpcogl_builder_t *b = builder_of("-DA=1 -DB=2", WRITES("10 * A + B")), *copy = gpcogl_builder_clone(b);

	SAME_TEXT(gpcogl_builder_get_source(copy), gpcogl_builder_get_source(b));
	OK(gpcogl_builder_define(b, "A", "3"));
	OK(gpcogl_builder_define(copy, "B", "4"));
	CHECK(value_of(b) == 32);
	gpcogl_builder_free(b);
	CHECK(value_of(copy) == 14);
	CHECK(value_of(gpcogl_builder_clone(through_spirv(copy))) == 14);
}

static void one_builder_serves_several_contexts(void)
{
	gpcogl_builder_t *b = builder_of("-DN=6", WRITES("N * 7"));
	gpcogl_t *first = gpcogl_new(NULL), *second = gpcogl_new(NULL);
	gpcogl_prog_id_t in_first = gpcogl_builder_build(b, first), in_second = gpcogl_builder_build(b, second);

	gpcogl_builder_free(b);
	FAILS(gpcogl_prog_free(second, in_first), GPCOGL_E_HANDLE, "program");
	ctx = first;
	CHECK(written_by(in_first) == 42);
	gpcogl_delete(first);
	ctx = second;
	CHECK(written_by(in_second) == 42);
	gpcogl_delete(second);
}

static void emitted_results_belong_to_the_builder(void)
{
	gpcogl_builder_t *b = builder_of("", WRITES("1"));
	size_t bytes;
	const char *glsl = gpcogl_builder_emit(b, GPCOGL_GLSL, &bytes);

	CHECK(glsl && strlen(glsl) == bytes);
	CHECK(gpcogl_builder_emit(b, GPCOGL_SPIRV_TEXT, NULL));
	CHECK(gpcogl_builder_emit(b, GPCOGL_GLSL, NULL) == glsl);
	CHECK(matches(glsl, "^#version 450\n.*o = 1;"));
}

static void a_binary_and_source_exclude_each_other(void)
{
	gpcogl_builder_t *text = builder_of("", WRITES("9")), *binary = through_spirv(text);
	size_t bytes;
	const void *spirv = gpcogl_builder_emit(text, GPCOGL_SPIRV, &bytes);

	FAILS(gpcogl_builder_binary(text, spirv, bytes), GPCOGL_E_ARGUMENT, "has source");
	FAILS(gpcogl_builder_binary(binary, spirv, bytes), GPCOGL_E_ARGUMENT, "has a binary");
	FAILS(gpcogl_builder_source(binary, "int n;"), GPCOGL_E_ARGUMENT, "has a binary");
	FAILS(gpcogl_builder_prelude(binary, "int n;"), GPCOGL_E_ARGUMENT, "has a binary");
	FAILS(gpcogl_builder_source_file(binary, "any.glsl"), GPCOGL_E_ARGUMENT, "has a binary");
	REFUSED(!gpcogl_builder_get_source(binary), GPCOGL_E_ARGUMENT, "has a binary");
	CHECK(value_of(text) == 9 && value_of(binary) == 9);
}

static void bad_arguments_are_refused(void)
{
	gpcogl_builder_t *b = builder_of("", NULL);

	BUILD_FAILS(b, GPCOGL_E_ARGUMENT, "no source");
	BUILD_FAILS(NULL, GPCOGL_E_ARGUMENT, "NULL");
	REFUSED(!gpcogl_builder_clone(NULL), GPCOGL_E_ARGUMENT, "NULL");
	REFUSED(!gpcogl_builder_get_options(NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_builder_define(b, NULL, "1"), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_builder_options(b, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_builder_prelude(b, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_builder_source(b, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_builder_source_file(b, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_builder_binary(b, NULL, 20), GPCOGL_E_ARGUMENT, "NULL");
	OK(gpcogl_builder_source(b, WRITES("1")));
	EMIT_FAILS(b, (gpcogl_format_t)4, GPCOGL_E_ARGUMENT, "format");
	REFUSED(!gpcogl_builder_build(b, NULL), GPCOGL_E_ARGUMENT, "NULL");
	CHECK(value_of(b) == 1);
	gpcogl_builder_free(NULL);
	gpcogl_builder_free(b);
	BUILD_FAILS(b, GPCOGL_E_HANDLE, "freed");
}

const test_t tests[] = {
	TEST(defines_take_values_and_parameters),
	TEST(a_define_cannot_break_out),
	TEST(one_source_cannot_swallow_the_next),
	TEST(version_and_extensions_are_lifted),
	TEST(shown_options_parse_to_the_same),
	TEST(a_clone_goes_its_own_way),
	BARE_TEST(one_builder_serves_several_contexts),
	BARE_TEST(emitted_results_belong_to_the_builder),
	TEST(a_binary_and_source_exclude_each_other),
	TEST(bad_arguments_are_refused),
	END_OF_TESTS
};
