/* Source files and includes: finding them, reading them as people save them, and placing errors. */
#include <unistd.h>

#include "harness/builder.h"

static gpcogl_builder_t *builder_of_file(const char *options, const char *path, const char *text)
{
	gpcogl_builder_t *b = builder_of(options, NULL);

	if (text)
		write_file(path, text);
	OK(gpcogl_builder_source_file(b, path));
	return b;
}

/* Each source appends a digit to the one before, and they are given in the wrong order of kinds. */
static void preludes_then_files_then_strings(void)
{
	gpcogl_builder_t *b = builder_of("", "const int f = e * 10 + 6;\n");

	write_file("z.glsl", "const int d = c * 10 + 4;\n");
	write_file("a.glsl", "const int e = d * 10 + 5;\n");
	OK(gpcogl_builder_source_file(b, "z.glsl"));
	OK(gpcogl_builder_prelude(b, "const int b = A * 10 + 2;\n"));
	OK(gpcogl_builder_source(b, WRITES("f * 10 + 7")));
	OK(gpcogl_builder_source_file(b, "a.glsl"));
	OK(gpcogl_builder_prelude(b, "const int c = b * 10 + 3;\n"));
	OK(gpcogl_builder_define(b, "A", "1"));
	CHECK(value_of(b) == 1234567);
	CHECK(matches(gpcogl_builder_get_source(b), "^#version 130\n#define A.*int b.*int c.*int d.*int e.*int f.*main"));
}

static void includes_look_beside_the_file_then_in_each_folder(void)
{
	write_file("own/n.glsl", "1\n");
	write_file("first/n.glsl", "2\n");
	write_file("second/n.glsl", "3\n");
	CHECK(value_of(builder_of_file("-Ifirst", "own/a.frag", WRITES("\n#include \"n.glsl\"\n"))) == 1);
	CHECK(value_of(builder_of_file("-Ifirst -Isecond", "own/b.frag", WRITES("\n#include <n.glsl>\n"))) == 2);
	CHECK(value_of(builder_of("-I absent -I second -I first", WRITES("\n#include \"n.glsl\"\n"))) == 3);

	write_file("first/outer.glsl", "#include \"n.glsl\"\n");
	CHECK(value_of(builder_of("-Isecond -Ifirst", WRITES("\n#include <outer.glsl>\n"))) == 2);
}

static void a_missing_file_is_named(void)
{
	gpcogl_builder_t *b = builder_of_file("-Ilib", "main.frag", "\n#include \"absent.glsl\"\n" WRITES("1"));

	FAILS(gpcogl_builder_source_file(b, "absent.frag"), GPCOGL_E_ARGUMENT, "absent.frag: No such file");
	FAILS(gpcogl_builder_source_file(b, "."), GPCOGL_E_ARGUMENT, "directory");
	BUILD_FAILS(b, GPCOGL_E_COMPILE, "^main.frag:2: cannot find .*absent.glsl.*lib");
	CHECK(value_of(builder_of("", "#if 0\n#include \"absent.glsl\"\n#endif\n" WRITES("4"))) == 4);
}

static void an_include_cycle_is_named(void)
{
	write_file("a.glsl", "#include \"b.glsl\"\n");
	write_file("b.glsl", "#include \"a.glsl\"\n");
	BUILD_FAILS(builder_of_file("", "main.frag", "#include \"a.glsl\"\n" WRITES("1")),
		GPCOGL_E_COMPILE, "^b.glsl:1: include cycle: a.glsl -> b.glsl -> a.glsl");
}

static void pragma_once_and_guards_allow_repeats(void)
{
	write_file("lib/once.glsl", "#pragma once\n#include \"guarded.glsl\"\nconst int a = 1;\n");
	write_file("lib/guarded.glsl", "#ifndef B\n#define B\n#include \"once.glsl\"\nconst int b = 2;\n#endif\n");
	CHECK(value_of(builder_of_file("-Ilib", "main.frag",
		"#include <once.glsl>\n"
		"#include \"lib/../lib/once.glsl\"\n"
		"#include <guarded.glsl>\n"
		WRITES("10 * a + b"))) == 12);
}

static void a_changed_include_is_read_again(void)
{
	gpcogl_builder_t *b = builder_of_file("", "main.frag", WRITES("\n#include \"outer.glsl\"\n"));

	OK(setenv("XDG_CACHE_HOME", enter_own_folder(), 1));
	OK(unsetenv("GPCOGL_CACHE"));
	write_file("outer.glsl", "#include \"inner.glsl\"\n");
	write_file("inner.glsl", "1");
	OK(remove("main.frag"));
	open_context();
	CHECK(value_of(b) == 1);
	write_file("inner.glsl", "2");
	CHECK(value_of(b) == 2);
	gpcogl_gli_destroy_context(ctx);
	OK(access("gpcogl", F_OK));

	write_file("inner.glsl", "3");
	open_context();
	CHECK(value_of(b) == 3);
	gpcogl_gli_destroy_context(ctx);
}

static void errors_are_placed_through_includes(void)
{
	write_file("lib/outer.glsl", "// outer\n#include \"inner.glsl\"\n");
	write_file("lib/inner.glsl", "/* two\nlines */\nint f() { return INNER; }\n");
	write_file("main.frag", "#include \"lib/outer.glsl\"\n" WRITES("AFTER"));
	BUILD_FAILS(builder_of_file("-DAFTER=1", "main.frag", NULL), GPCOGL_E_COMPILE,
		"^lib/inner.glsl:3: [^\n]*INNER[^\n]*\n +int f\\(\\) \\{ return INNER; \\}");
	BUILD_FAILS(builder_of_file("-DINNER=1", "main.frag", NULL), GPCOGL_E_COMPILE,
		"^main.frag:4: [^\n]*AFTER[^\n]*\n +void main");
}

static void errors_are_placed_in_each_source(void)
{
	static const char *const places[][2] = {
		{"A", "^prelude:1: .*int a = A"}, {"B", "^prelude2:2: .*int b = B"}, {"C", "^c.glsl:3: .*int c = C"},
		{"D", "^shader:1: .*int d = D"}, {"E", "^shader2:3: .*o = E"}
	};
	gpcogl_builder_t *b = builder_of_file("", "c.glsl", "#version 140\n\nint c = C;\n");
	int i;

	OK(gpcogl_builder_prelude(b, "int a = A;\n"));
	OK(gpcogl_builder_prelude(b, "\nint b = B;\n"));
	OK(gpcogl_builder_source(b, "int d = D;\n"));
	OK(gpcogl_builder_source(b, WRITES("E")));
	for (i = 0; i < COUNT(places); i++) {
		BUILD_FAILS(b, GPCOGL_E_COMPILE, places[i][1]);
		OK(gpcogl_builder_define(b, places[i][0], "8"));
	}
	CHECK(value_of(b) == 8);
}

/* The file holds `int f()` on its third line, which returns the macro N. */
static void check_reads_like_a_clean_file(const char *path)
{
	gpcogl_builder_t *b = builder_of_file("-DN=8", path, NULL);
	char includer[256];

	OK(gpcogl_builder_source(b, WRITES("f()")));
	CHECK(value_of(b) == 8);

	sprintf(includer, "#include \"%s\"\n%s", path, WRITES("f()"));
	CHECK(value_of(builder_of("-I. -DN=7", includer)) == 7);
	BUILD_FAILS(builder_of("-I.", includer), GPCOGL_E_COMPILE, ":3: [^\n]*\n +int f\\(\\) \\{ return N; \\}($|\n)");
	CHECK(strstr(gpcogl_error_message(), path));
}

#define FUNCTION "int f() { return N; }"

static void marks_line_ends_and_accents_change_nothing(void)
{
	static const char *const files[][2] = {
		{"bom.glsl", "\xEF\xBB\xBF#version 130\n\n" FUNCTION "\n"},
		{"crlf.glsl", "#define UNUSED \\\r\n1\r\n" FUNCTION "\r\n"},
		{"cr.glsl", "// old\r\r" FUNCTION "\r"},
		{"no_last_newline.glsl", "\n\n" FUNCTION},
		{"utf8.glsl", "// caf\xC3\xA9\n/* \xE6\x97\xA5\xE6\x9C\xAC */\n" FUNCTION "\n"},
		{"latin1.glsl", "// caf\xE9\n\n" FUNCTION "\n"},
		{"mes donn\xC3\xA9" "es/\xC3\xA9t\xC3\xA9 2.glsl", "\n\n" FUNCTION "\n"}
	};
	int i;

	for (i = 0; i < COUNT(files); i++) {
		write_file(files[i][0], files[i][1]);
		check_reads_like_a_clean_file(files[i][0]);
	}
}

static void utf16_is_read_in_either_byte_order(void)
{
	static const char text[] = "// caf\xE9\r\n\r\n" FUNCTION "\r\n";
	char wide[2 * sizeof text];
	int low, i;

	for (low = 0; low < 2; low++) {
		memset(wide, 0, sizeof wide);
		wide[low] = '\xFF';
		wide[!low] = '\xFE';
		for (i = 0; text[i]; i++)
			wide[2 + 2 * i + low] = text[i];
		write_bytes("wide.glsl", wide, sizeof wide);
		check_reads_like_a_clean_file("wide.glsl");
	}
}

static void a_file_name_cannot_break_out(void)
{
	static const char *const names[] = {"a\"\n#define N 666\n#line 1 \"b", "ends with \\", "*\r#error", "%s%n"};
	int i;

	for (i = 0; i < COUNT(names); i++) {
		gpcogl_builder_t *b = builder_of_file("-g", names[i], WRITES("N"));

		BUILD_FAILS(b, GPCOGL_E_COMPILE, "^[^\r\n]*:3: 'N'");
		OK(gpcogl_builder_define(b, "N", "5"));
		CHECK(value_of(b) == 5);
		CHECK(value_of(through_spirv(b)) == 5);
		CHECK(written_by(compile(gpcogl_builder_emit(b, GPCOGL_GLSL, NULL))) == 5);
	}
}

const test_t tests[] = {
	TEST(preludes_then_files_then_strings),
	TEST(includes_look_beside_the_file_then_in_each_folder),
	TEST(a_missing_file_is_named),
	TEST(an_include_cycle_is_named),
	TEST(pragma_once_and_guards_allow_repeats),
	BARE_TEST(a_changed_include_is_read_again),
	TEST(errors_are_placed_through_includes),
	TEST(errors_are_placed_in_each_source),
	TEST(marks_line_ends_and_accents_change_nothing),
	TEST(utf16_is_read_in_either_byte_order),
	TEST(a_file_name_cannot_break_out),
	END_OF_TESTS
};
