/* Calls from several threads at once. */
#include "harness/harness.h"

enum { THREADS = 4, ROUNDS = 100 };

static gpcogl_prog_id_t shared_program;
static gpcogl_array_id_t shared_array;

static void use_own_arrays(int number)
{
	int round;

	for (round = 0; round < ROUNDS; round++) {
		gpcogl_array_id_t array = patterned(GPCOGL_CT_3_FLOAT32, W, number);

		OK(add(shared_program, array, array, (float)(1000 * number + round)));
		EXPECT_CELLS(array, pattern(x, y, c) + 1000 * number + round);
		OK(gpcogl_array_free(ctx, array));
	}
}

static void a_call_runs_with_its_own_constants_on_a_shared_program(void)
{
	shared_program = compile(ADD_SHADER);
	on_threads(THREADS, use_own_arrays);
}

static void add_to_shared_array(int number)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	int round;

	for (round = 0; round < ROUNDS; round++)
		OK(add(program, shared_array, shared_array, (float)number));
}

static void no_update_of_a_shared_array_is_lost(void)
{
	shared_array = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	on_threads(THREADS, add_to_shared_array);
	EXPECT_CELLS(shared_array, pattern(x, y, c) + ROUNDS * THREADS * (THREADS + 1) / 2);
}

static void use_own_context(int number)
{
	gpcogl_t *own = gpcogl_new(NULL);
	float cell = (float)number;
	gpcogl_array_id_t array = gpcogl_array_init(own, GPCOGL_CT_1_FLOAT32, &cell, 1, 1);

	OK(gpcogl_vcompute(own, gpcogl_compile(own, ADD_SHADER), array,
		"source", array, GPCOGL_C_1F, "addend", &cell, NULL));
	OK(gpcogl_array_get(own, &cell, array));
	CHECK(cell == 2 * number);
	gpcogl_delete(own);
}

static void threads_race_to_make_the_first_context(void)
{
	on_threads(THREADS, use_own_context);
}

static void open_and_queue_work(int number)
{
	open_context();
	shared_array = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	add_to_shared_array(number);
}

static void a_context_outlives_the_thread_that_made_it(void)
{
	on_threads(1, open_and_queue_work);
	add_to_shared_array(2);
	EXPECT_CELLS(shared_array, pattern(x, y, c) + 3 * ROUNDS);
	gpcogl_gli_destroy_context(ctx);
}

static void fail_in_own_way(int number)
{
	char name[32];

	CHECK(gpcogl_error() == GPCOGL_OK);
	sprintf(name, "thread_%d", number);
	CHECK(gpcogl_vcompute(ctx, shared_program, shared_array, name, shared_array, NULL) == -1);
	meet_the_other_threads();
	CHECK(gpcogl_error() == GPCOGL_E_BINDING && strstr(gpcogl_error_message(), name));
}

static void each_thread_has_its_own_error(void)
{
	shared_program = compile(ADD_SHADER);
	shared_array = blank(GPCOGL_CT_1_FLOAT32, W, H);
	FAILS(gpcogl_prog_free(ctx, 0), GPCOGL_E_HANDLE, "program");
	on_threads(THREADS, fail_in_own_way);
	CHECK(gpcogl_error() == GPCOGL_E_HANDLE);
}

const test_t tests[] = {
	TEST(a_call_runs_with_its_own_constants_on_a_shared_program),
	TEST(no_update_of_a_shared_array_is_lost),
	BARE_TEST(threads_race_to_make_the_first_context),
	BARE_TEST(a_context_outlives_the_thread_that_made_it),
	TEST(each_thread_has_its_own_error),
	END_OF_TESTS
};
