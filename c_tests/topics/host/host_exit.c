/* Exit and fork while another thread is inside the library. The moment differs from run to run. */
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "harness/harness.h"

static gpcogl_prog_id_t program;
static gpcogl_array_id_t array;
static sem_t is_busy;

/* A step of work. It returns whether its calls succeeded. */
static int (*step)(void);

/* No cache has seen the text, so our compiler and the driver's both run. */
static int compile_and_run(void)
{
	static int serial;
	char shader[256];
	gpcogl_prog_id_t fresh;

	sprintf(shader, "#version 130\nout float o;\nvoid main() { o = sin(gl_FragCoord.x * %d.0) + %d.0; }\n",
		(int)getpid(), serial++);
	fresh = gpcogl_compile(ctx, shader);
	return fresh && gpcogl_vcompute(ctx, fresh, array, NULL) == 0 && gpcogl_prog_free(ctx, fresh) == 0;
}

static int compute_and_download(void)
{
	float cell;

	if (add(program, array, array, 0) != 0 || gpcogl_array_get_box(ctx, &cell, array, 5, 6, 1, 1) != 0)
		return 0;
	CHECK(cell == pattern(5, 6, 0));
	return 1;
}

static int make_and_delete_a_context(void)
{
	gpcogl_t *made = gpcogl_new(NULL);

	gpcogl_delete(made);
	return made != NULL;
}

/* Only the exit may stop the work. */
static void *keep_busy(void *unused)
{
	OK(sem_post(&is_busy));
	while (step())
		continue;
	CHECK(gpcogl_error() == GPCOGL_E_DEVICE);
	for (;;)
		pause();
	return unused;
}

static void let_the_work_get_under_way(void)
{
	OK(sem_wait(&is_busy));
	usleep((unsigned)getpid() * 7919 % 30000);
}

static void *exit_soon(void *unused)
{
	(void)unused;
	let_the_work_get_under_way();
	exit(0);
}

static void start(int (*work)(void), void *(*on_new_thread)(void *))
{
	pthread_t thread;

	open_context();
	program = compile(ADD_SHADER);
	array = patterned(GPCOGL_CT_1_FLOAT32, 300, 300);
	step = work;
	OK(sem_init(&is_busy, 0, 0));
	OK(pthread_create(&thread, NULL, on_new_thread, NULL));
}

static void main_exits_while_a_thread_compiles(void)
{
	start(compile_and_run, keep_busy);
	exit_soon(NULL);
}

static void main_exits_while_a_thread_computes(void)
{
	start(compute_and_download, keep_busy);
	exit_soon(NULL);
}

static void main_exits_while_a_thread_makes_contexts(void)
{
	start(make_and_delete_a_context, keep_busy);
	exit_soon(NULL);
}

static void a_thread_exits_while_main_compiles(void)
{
	start(compile_and_run, exit_soon);
	keep_busy(NULL);
}

static void a_thread_exits_while_main_computes(void)
{
	start(compute_and_download, exit_soon);
	keep_busy(NULL);
}

/* A driver may leave a destructor on each thread that used it. This gives the GL thread a slow one. */
static pthread_key_t slow_key;
static int ends_slowly;
static sem_t has_ended;

static void end_slowly(void *unused)
{
	char name[16];

	(void)unused;
	if (prctl(PR_GET_NAME, name) == 0 && strcmp(name, "gpcogl-gl") == 0) {
		OK(sem_post(&is_busy));
		usleep(300000);
		OK(sem_post(&has_ended));
	}
}

typedef struct {
	void *(*body)(void *);
	void *argument;
} thread_start_t;

static void *start_thread(void *boxed)
{
	thread_start_t given = *(thread_start_t *)boxed;

	free(boxed);
	if (ends_slowly)
		OK(pthread_setspecific(slow_key, &slow_key));
	return given.body(given.argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument)
{
	int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
	thread_start_t *boxed = malloc(sizeof *boxed);

	*(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
	boxed->body = body;
	boxed->argument = argument;
	return create(thread, attributes, start_thread, boxed);
}

static void expect_the_gl_thread_gone(void)
{
	CHECK(sem_trywait(&has_ended) == 0);
}

static void *destroy_the_context(void *unused)
{
	gpcogl_gli_destroy_context(ctx);
	return unused;
}

static void exit_waits_for_the_end_of_a_context_that_another_thread_destroys(void)
{
	OK(sem_init(&has_ended, 0, 0));
	OK(atexit(expect_the_gl_thread_gone));
	OK(pthread_key_create(&slow_key, end_slowly));
	ends_slowly = 1;
	start(NULL, destroy_the_context);
	OK(sem_wait(&is_busy));
	exit(0);
}

static pthread_t user;
static sem_t may_end;

static void *use_the_context_and_wait(void *unused)
{
	void *memory = gpcogl_host_alloc(ctx, 1 << 20);

	user = pthread_self();
	CHECK(memory && compute_and_download());
	OK(sem_post(&is_busy));
	OK(sem_wait(&may_end));
	gpcogl_host_free(ctx, memory);
	return unused;
}

static void end_the_user(void)
{
	OK(sem_post(&may_end));
	OK(pthread_join(user, NULL));
}

/* The end of a thread waits for its contexts, and must not ask the driver for that now. */
static void a_thread_may_end_after_the_driver_has(void)
{
	OK(sem_init(&may_end, 0, 0));
	OK(atexit(end_the_user));
	start(NULL, use_the_context_and_wait);
	OK(sem_wait(&is_busy));
	exit(0);
}

/* The locks that the other thread held at the fork stay locked here for ever. */
static void be_refused_at_once(void)
{
	CHECK(!step() && gpcogl_error() == GPCOGL_E_DEVICE);
	CHECK(!make_and_delete_a_context() && matches(gpcogl_error_message(), "fork"));
}

static void fork_during(int (*work)(void))
{
	int i;

	start(work, keep_busy);
	let_the_work_get_under_way();
	for (i = 0; i < 3; i++)
		CHECK(passes_in_child(be_refused_at_once));
	EXPECT_CELLS(patterned(GPCOGL_CT_1_INT32, W, H), pattern(x, y, c));
}

static void main_forks_while_a_thread_compiles(void)
{
	fork_during(compile_and_run);
}

static void main_forks_while_a_thread_computes(void)
{
	fork_during(compute_and_download);
}

const test_t tests[] = {
	BARE_TEST(main_exits_while_a_thread_compiles),
	BARE_TEST(main_exits_while_a_thread_computes),
	BARE_TEST(main_exits_while_a_thread_makes_contexts),
	BARE_TEST(a_thread_exits_while_main_compiles),
	BARE_TEST(a_thread_exits_while_main_computes),
	BARE_TEST(exit_waits_for_the_end_of_a_context_that_another_thread_destroys),
	BARE_TEST(a_thread_may_end_after_the_driver_has),
	BARE_TEST(main_forks_while_a_thread_compiles),
	BARE_TEST(main_forks_while_a_thread_computes),
	END_OF_TESTS
};
