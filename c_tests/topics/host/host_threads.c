/* Many threads on whole jobs, objects that move between threads, and contexts that end under their users. */
#include "harness/harness.h"

enum { THREADS = 8, ROUNDS = 20, CELLS = 64 };

static gpcogl_prog_id_t program;
static gpcogl_array_id_t array;

/* Works in `ctx` if there is one, and else in a context of its own. */
static void do_a_whole_job(int number)
{
	gpcogl_t *own = ctx ? ctx : gpcogl_new(NULL);
	float addend = (float)number, cells[CELLS];
	gpcogl_prog_id_t adder;
	int round, i;

	meet_the_other_threads();
	adder = gpcogl_compile(own, ADD_SHADER);
	for (round = 1; round <= ROUNDS; round++) {
		gpcogl_array_id_t a = gpcogl_array_create(own, GPCOGL_CT_1_FLOAT32, 8, 8);

		for (i = 0; i < round; i++)
			OK(gpcogl_vcompute(own, adder, a, "source", a, GPCOGL_C_1F, "addend", &addend, NULL));
		OK(gpcogl_wait(own, gpcogl_array_get_async(own, cells, a, WHOLE)));
		for (i = 0; i < CELLS; i++)
			CHECK(cells[i] == round * addend);
		OK(gpcogl_array_free(own, a));
	}
	OK(gpcogl_prog_free(own, adder));
	if (!ctx)
		gpcogl_delete(own);
}

static void eight_threads_share_one_context(void)
{
	on_threads(THREADS, do_a_whole_job);
}

static void eight_threads_have_eight_contexts(void)
{
	on_threads(THREADS, do_a_whole_job);
}

static void create(int number)
{
	(void)number;
	open_context();
	program = compile(ADD_SHADER);
	array = patterned(GPCOGL_CT_2_FLOAT32, W, H);
}

static void compute(int number)
{
	(void)number;
	OK(add(program, array, array, 3));
}

static void check_and_free(int number)
{
	(void)number;
	EXPECT_CELLS(array, pattern(x, y, c) + 3);
	OK(gpcogl_array_free(ctx, array));
	OK(gpcogl_prog_free(ctx, program));
	gpcogl_gli_destroy_context(ctx);
	CHECK(gpcogl_error() == GPCOGL_OK);
}

static void three_threads_create_compute_and_free(void)
{
	on_threads(1, create);
	on_threads(1, compute);
	on_threads(1, check_and_free);
}

static void a_second_destroy_is_an_error_also_through_a_copy_of_the_struct(void)
{
	gpcogl_t copy;

	create(0);
	copy = *ctx;
	gpcogl_gli_destroy_context(ctx);
	COMPLAINS(gpcogl_gli_destroy_context(ctx), GPCOGL_E_HANDLE, "context");
	open_context();
	FAILS(gpcogl_array_clear(&copy, array), GPCOGL_E_HANDLE, "context");
	COMPLAINS(gpcogl_gli_destroy_context(&copy), GPCOGL_E_HANDLE, "context");
	EXPECT_CELLS(patterned(GPCOGL_CT_1_INT32, W, H), pattern(x, y, c));
}

static void a_deleted_context_is_an_error(void)
{
	gpcogl_t *deleted = gpcogl_new(NULL);

	CHECK(deleted);
	gpcogl_delete(deleted);
	REFUSED(is_no_array(gpcogl_array_create(deleted, GPCOGL_CT_1_INT32, 1, 1)), GPCOGL_E_HANDLE, "context");
	COMPLAINS(gpcogl_delete(deleted), GPCOGL_E_HANDLE, "context");
}

/* Threads 1 and 2 race to destroy the context, while the others work until it is gone. */
static void work_or_destroy(int number)
{
	float cell[2];
	int round = 0;

	while (add(program, array, array, 0) == 0 && gpcogl_array_get_box(ctx, cell, array, 1, 1, 1, 1) == 0) {
		CHECK(cell[0] == pattern(1, 1, 0));
		if (number <= 2 && ++round == ROUNDS)
			gpcogl_gli_destroy_context(ctx);
	}
	CHECK(gpcogl_error() == GPCOGL_E_HANDLE);
}

static void a_context_may_be_destroyed_while_others_use_it(void)
{
	create(0);
	on_threads(THREADS, work_or_destroy);
}

const test_t tests[] = {
	TEST(eight_threads_share_one_context),
	BARE_TEST(eight_threads_have_eight_contexts),
	BARE_TEST(three_threads_create_compute_and_free),
	BARE_TEST(a_second_destroy_is_an_error_also_through_a_copy_of_the_struct),
	BARE_TEST(a_deleted_context_is_an_error),
	BARE_TEST(a_context_may_be_destroyed_while_others_use_it),
	END_OF_TESTS
};
