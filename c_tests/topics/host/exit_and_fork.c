/* The end of a process, and forked children. Returning from a test calls exit(0), so a crash or a
   hang on the way out fails it. */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/harness.h"

enum { CALLS = 50, ATTEMPTS = 3 };

static gpcogl_prog_id_t program;
static gpcogl_array_id_t array;

/* No cache has seen this text, so the driver is still compiling when the function returns. */
static void queue_work(void)
{
	char shader[1024];
	int i;

	sprintf(shader,
		"#version 140\n"
		"uniform sampler2DRect source;\n"
		"uniform float addend;\n"
		"out float o;\n"
		"void main() { o = min(texture(source, gl_FragCoord.xy).x + addend, 1e6 + %d.0); }\n", (int)getpid());
	open_context();
	program = compile(shader);
	array = patterned(GPCOGL_CT_1_FLOAT32, 100, 100);
	for (i = 0; i < CALLS; i++)
		OK(add(program, array, array, 1));
}

static void expect_work_done(void)
{
	EXPECT_CELLS(array, pattern(x, y, c) + CALLS);
}

static void do_work(void)
{
	queue_work();
	expect_work_done();
}

static void calls_fail_because_of(const char *cause)
{
	float cell = -7;

	FAILS(add(program, array, array, 1), GPCOGL_E_DEVICE, cause);
	FAILS(gpcogl_array_get_box(ctx, &cell, array, 0, 0, 1, 1), GPCOGL_E_DEVICE, cause);
	REFUSED(gpcogl_compile(ctx, ADD_SHADER) == 0, GPCOGL_E_DEVICE, cause);
	REFUSED(gpcogl_new(NULL) == NULL, GPCOGL_E_DEVICE, cause);
	COMPLAINS(gpcogl_finish(ctx), GPCOGL_E_DEVICE, cause);
	CHECK(cell == -7);
	gpcogl_gli_destroy_context(ctx);
	gpcogl_gli_uninit();
}

static void a_program_may_exit_with_work_queued(void)
{
	int i;

	for (i = 0; i < ATTEMPTS; i++)
		CHECK(passes_in_child(queue_work));
}

static void *call_exit(void *unused)
{
	(void)unused;
	exit(0);
}

static void a_thread_that_never_called_the_library_may_exit(void)
{
	pthread_t thread;

	queue_work();
	OK(pthread_create(&thread, NULL, call_exit, NULL));
	pthread_join(thread, NULL);
	CHECK(!"the process ended");
}

static void calls_fail_because_of_exit(void)
{
	calls_fail_because_of("exit");
}

static void calls_fail_in_an_exit_handler_registered_before_the_first_context(void)
{
	OK(atexit(calls_fail_because_of_exit));
	queue_work();
}

static void calls_work_in_an_exit_handler_registered_after_it(void)
{
	queue_work();
	expect_work_done();
	OK(atexit(expect_work_done));
}

static void calls_fail_because_of_fork(void)
{
	calls_fail_because_of("fork");
}

static void calls_fail_in_a_forked_child_and_the_parent_goes_on(void)
{
	int i;

	queue_work();
	for (i = 0; i < ATTEMPTS; i++)
		CHECK(passes_in_child(calls_fail_because_of_fork));
	expect_work_done();
	gpcogl_gli_destroy_context(ctx);
	CHECK(passes_in_child(calls_fail_because_of_fork));
}

/* Both ways through the driver: directly, and through pinned memory. */
static void expect_transfers_and_computes_to_work(void)
{
	int side;

	for (side = 16; side <= 2048; side *= 128) {
		gpcogl_array_id_t fresh = patterned(GPCOGL_CT_1_FLOAT32, side, side);

		OK(add(program, fresh, fresh, 2));
		EXPECT_CELLS(fresh, pattern(x, y, c) + 2);
		gpcogl_array_free(ctx, fresh);
	}
}

static void the_exit_of_a_forked_child_leaves_the_parent_working(void)
{
	int i;

	queue_work();
	for (i = 0; i < ATTEMPTS; i++) {
		CHECK(passes_in_child(calls_fail_because_of_fork));
		expect_transfers_and_computes_to_work();
	}
	expect_work_done();
	gpcogl_gli_destroy_context(ctx);
	do_work();
}

static FILE *farewells;

static void say(const char *word)
{
	if (farewells)
		fputs(word, farewells);
}

static void say_early(void)
{
	say("early ");
}

static void say_late(void)
{
	say("late ");
}

static void say_own(void)
{
	say("own ");
}

__attribute__((destructor)) static void say_destructor(void)
{
	say("destructor ");
}

static void a_forked_child_exits_with_its_status_handlers_and_output(void)
{
	FILE *file = tmpfile();
	char said[64];
	int status;

	OK(atexit(say_early));
	do_work();
	OK(atexit(say_late));
	if (fork() == 0) {
		farewells = file;
		OK(atexit(say_own));
		exit(42);
	}
	CHECK(wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 42);
	rewind(file);
	CHECK(fgets(said, sizeof said, file) && matches(said, "^own late (early destructor|destructor early) $"));
	expect_transfers_and_computes_to_work();
}

static void a_child_forked_before_the_first_context_works(void)
{
	OK(gpcogl_gli_init(0, NULL));
	CHECK(passes_in_child(do_work));
}

const test_t tests[] = {
	BARE_TEST(a_program_may_exit_with_work_queued),
	BARE_TEST(a_thread_that_never_called_the_library_may_exit),
	BARE_TEST(calls_fail_in_an_exit_handler_registered_before_the_first_context),
	BARE_TEST(calls_work_in_an_exit_handler_registered_after_it),
	BARE_TEST(calls_fail_in_a_forked_child_and_the_parent_goes_on),
	BARE_TEST(the_exit_of_a_forked_child_leaves_the_parent_working),
	BARE_TEST(a_forked_child_exits_with_its_status_handlers_and_output),
	BARE_TEST(a_child_forked_before_the_first_context_works),
	END_OF_TESTS
};
