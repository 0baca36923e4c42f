/* main() for every topic: `TOPIC [PATTERN]` runs the tests whose names match, and prints a line
   for each. This process never calls the library, so each child meets it fresh.
   LEFT_OUT_TESTS is a pattern of tests not to run, and TEST_SECONDS is the time that each may take. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"

enum { USUAL_SECONDS = 120, STDERR_SHOWN = 20000 };

gpcogl_t *ctx;
static const test_t *current;
static FILE *test_stdout, *test_stderr;

void open_context(void)
{
	static gpcogl_t storage;

	/* Callers need not zero the struct. */
	memset(&storage, 0xA5, sizeof storage);
	OK(gpcogl_gli_make_context(&storage, NULL));
	ctx = &storage;
}

int has_opengl(int major, int minor)
{
	return ctx->glver_major * 10 + ctx->glver_minor >= major * 10 + minor;
}

int has_compute_path(void)
{
	return has_opengl(4, 3) && !getenv("GPCOGL_PATH");
}

int is_software(void)
{
	gpcogl_device_t last;

	OK(gpcogl_device_info(gpcogl_device_count() - 1, &last));
	return !last.is_gpu && strcmp(last.name, (const char *)ctx->renderer_vendor) == 0;
}

void show_progress(void)
{
	const char *seconds = getenv("TEST_SECONDS");

	alarm(seconds ? atoi(seconds) : USUAL_SECONDS);
}

int passes_in_child(void (*body)(void))
{
	int status;
	pid_t child;

	fflush(NULL);
	child = fork();
	CHECK(child >= 0);
	if (child == 0) {
		dup2(fileno(test_stdout), STDOUT_FILENO);
		dup2(fileno(test_stderr), STDERR_FILENO);
		show_progress();
		body();
		exit(0);
	}
	CHECK(waitpid(child, &status, 0) == child);
	if (WIFSIGNALED(status))
		dprintf(fileno(test_stderr), "%s\n",
			WTERMSIG(status) == SIGALRM ? "Timed out" : strsignal(WTERMSIG(status)));
	return status == 0;
}

static void buffers_are_refused(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(130)
		GPCOGL_BUFFER(block, 0) "{ uint word; };\n"
		"void main() { word = 1u; }\n";

	REFUSED(gpcogl_buffer_init(ctx, 0, NULL, 4) == 0, GPCOGL_E_UNSUPPORTED, "4\\.3");
	REFUSED(gpcogl_compile(ctx, shader) == 0, GPCOGL_E_UNSUPPORTED, "4\\.3");
}

static void counters_are_refused(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(130)
		GPCOGL_ACTR(counter, 0)
		"void main() { atomicCounterIncrement(counter); }\n";

	REFUSED(gpcogl_actr_init(ctx, 0, 0) == 0, GPCOGL_E_UNSUPPORTED, "4\\.2");
	REFUSED(gpcogl_compile(ctx, shader) == 0, GPCOGL_E_UNSUPPORTED, "4\\.2");
}

static void run_current(void)
{
	if (current->needs == NEEDS_NOTHING) {
		current->run();
		return;
	}
	open_context();
	if (current->needs == NEEDS_BUFFERS && !has_opengl(4, 3))
		buffers_are_refused();
	else if (current->needs == NEEDS_COUNTERS && !has_opengl(4, 2))
		counters_are_refused();
	else
		current->run();
	gpcogl_gli_destroy_context(ctx);
}

static long size_of(FILE *file)
{
	return lseek(fileno(file), 0, SEEK_END);
}

static void print_end_of(FILE *file)
{
	char line[512];
	long size = size_of(file);

	fseek(file, size > STDERR_SHOWN ? size - STDERR_SHOWN : 0, SEEK_SET);
	while (fgets(line, sizeof line, file))
		printf("    %.*s\n", (int)strcspn(line, "\n"), line);
}

static int current_passes(const char *topic)
{
	int passed;

	test_stdout = tmpfile();
	test_stderr = tmpfile();
	CHECK(test_stdout && test_stderr);
	make_own_folder();
	passed = passes_in_child(run_current);
	remove_own_folder();
	if (size_of(test_stdout) > 0) {
		dprintf(fileno(test_stderr), "%ld bytes went to stdout\n", size_of(test_stdout));
		passed = 0;
	}
	printf("%s %s/%s\n", passed ? "ok" : "FAIL", topic, current->name);
	if (!passed)
		print_end_of(test_stderr);
	fclose(test_stdout);
	fclose(test_stderr);
	return passed;
}

int main(int argc, char **argv)
{
	const char *left_out = getenv("LEFT_OUT_TESTS");
	int failed = 0;

	for (current = tests; current->name; current++) {
		if (argc > 1 && !matches(current->name, argv[1]))
			continue;
		if (left_out && *left_out && matches(current->name, left_out))
			printf("left out: %s/%s\n", basename(argv[0]), current->name);
		else
			failed |= !current_passes(basename(argv[0]));
	}
	return failed;
}
