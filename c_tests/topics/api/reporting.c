/* What the library says about itself: errors, the log, its version, and how a program runs. */
#include "harness/harness.h"

typedef struct {
	int errors;
	char last[1024];
} log_t;

static void record(void *user, int level, const char *message)
{
	log_t *log = user;

	CHECK(level == GPCOGL_LOG_ERROR);
	log->errors++;
	snprintf(log->last, sizeof log->last, "%s", message);
}

static void the_error_is_that_of_the_last_failed_call(void)
{
	CHECK(gpcogl_error() == GPCOGL_OK && gpcogl_error_message() != NULL);
	REFUSED(gpcogl_compile(ctx, NULL) == 0, GPCOGL_E_ARGUMENT, "NULL");
	EXPECT_CELLS(blank(GPCOGL_CT_1_INT32, W, H), 0);
	CHECK(gpcogl_error() == GPCOGL_E_ARGUMENT && matches(gpcogl_error_message(), "NULL"));
	FAILS(gpcogl_prog_free(ctx, 0), GPCOGL_E_HANDLE, "program");
}

static void a_log_function_replaces_stderr_and_null_silences_it(void)
{
	static log_t log;

	gpcogl_set_log(record, &log);
	CHECK(gpcogl_compile(NULL, ADD_SHADER) == 0);
	CHECK(log.errors == 1 && strcmp(log.last, gpcogl_error_message()) == 0);

	gpcogl_set_log(NULL, NULL);
	CHECK(gpcogl_compile(NULL, ADD_SHADER) == 0);
	CHECK(log.errors == 1 && gpcogl_error() == GPCOGL_E_ARGUMENT);
	CHECK(!strstr(new_stderr(), log.last));
}

static void ask_the_library(void *user, int level, const char *message)
{
	CHECK(gpcogl_array_is_valid(ctx, gpcogl_no_array) == 0);
	record(user, level, message);
}

static void a_log_function_may_call_the_library(void)
{
	static log_t log;

	gpcogl_set_log(ask_the_library, &log);
	CHECK(gpcogl_prog_free(ctx, 0) == -1);
	CHECK(log.errors == 1);
}

static void the_version_is_three_numbers(void)
{
	CHECK(matches(gpcogl_version(), "^[0-9]+\\.[0-9]+\\.[0-9]+"));
}

static int explanation_matches(gpcogl_prog_id_t program, const char *pattern)
{
	fputs(explanation_of(program), stderr);
	return explains(program, pattern);
}

static void a_plain_shader_takes_the_compute_path_where_there_is_one(void)
{
	const char *path = has_compute_path() ? "^path: compute\n.*local_size_x" : "^path: fragment\n";
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);

	CHECK(explanation_matches(program, path));
	OK(add(program, blank(GPCOGL_CT_1_FLOAT32, W, H), array, 1));
	CHECK(explanation_matches(program, path));
	CHECK(explanation_matches(program,
		"^path: [a-z]+\nwhy: [^\n]+\nvariant: [^\n]+\ntuning: (settled|open|off)\nnot fused: [^\n]+\n\n"
		"#version .*void main"));
}

static void derivatives_take_the_fragment_path(void)
{
	CHECK(explanation_matches(compile("void main() { gl_FragColor = dFdx(gl_FragCoord); }"), "^path: fragment\n"));
}

static void the_environment_is_read_when_a_context_is_made(void)
{
	OK(setenv("GPCOGL_PATH", "fragment", 1));
	OK(setenv("GPCOGL_TUNE", "0", 1));
	open_context();
	OK(unsetenv("GPCOGL_PATH"));
	OK(unsetenv("GPCOGL_TUNE"));
	CHECK(explanation_matches(compile(ADD_SHADER), "^path: fragment\n.*\ntuning: off\n"));
}

const test_t tests[] = {
	TEST(the_error_is_that_of_the_last_failed_call),
	BARE_TEST(a_log_function_replaces_stderr_and_null_silences_it),
	TEST(a_log_function_may_call_the_library),
	BARE_TEST(the_version_is_three_numbers),
	TEST(a_plain_shader_takes_the_compute_path_where_there_is_one),
	TEST(derivatives_take_the_fragment_path),
	BARE_TEST(the_environment_is_read_when_a_context_is_made),
	END_OF_TESTS
};
