/* Random sequences of calls, valid and not, against a model on the CPU. SOAK_SEED picks another sequence. */
#include "model/world.h"
#include "harness/soak.h"

enum { MOVES_PER_CONTEXT = 20000 };

int complaints;
static unsigned possible_errors;
static long moves, refusals;
static int timer_runs;

int rarely(void)
{
	return below(23) == 0;
}

int require(int holds, gpcogl_error_t code)
{
	if (!holds)
		possible_errors |= 1u << code;
	return holds;
}

int judge(const char *file, int line, int failed)
{
	if (complaints != failed || (failed ? !(possible_errors >> gpcogl_error() & 1) : possible_errors != 0))
		fail(file, line, "move %ld: the model allows the errors %#x, but the call logged %d and %s: %s", moves,
			possible_errors, complaints, failed ? "failed" : "succeeded", failed ? gpcogl_error_message() : "");
	refusals += failed;
	possible_errors = 0;
	complaints = 0;
	return !failed;
}

static void count_complaint(void *user, int level, const char *message)
{
	(void)user, (void)level, (void)message;
	complaints++;
}

static void move_queue(void)
{
	double seconds = -1;

	switch (below(4)) {
	case 0:
		gpcogl_flush(ctx);
		SUCCEEDS(COMPLAINED);
		break;
	case 1:
		gpcogl_finish(ctx);
		SUCCEEDS(COMPLAINED);
		break;
	case 2:
		timer_runs = SUCCEEDS(gpcogl_timer_start(ctx) != 0);
		break;
	default:
		require(timer_runs, GPCOGL_E_ARGUMENT);
		if (SUCCEEDS(gpcogl_timer_stop(ctx, &seconds) != 0))
			CHECK(seconds >= 0);
		timer_runs = 0;
	}
}

/* The model keeps the old context's ids, which must all be stale now. */
static void start_afresh(void)
{
	gpcogl_gli_destroy_context(ctx);
	open_context();
	forget_arrays();
	forget_programs();
	forget_bindings();
	timer_runs = 0;
}

static void random_calls_agree_with_the_model(void)
{
	static void (*const choices[])(void) = {
		move_array, move_array, move_cells, move_cells, move_cells, move_ticket, move_copy, move_program,
		move_compute, move_compute, move_compute, move_reduction, move_buffer, move_counter, move_tally, move_queue
	};
	long count = setting("SOAK_CALLS", 1000);

	seed_chance((uint32_t)setting("SOAK_SEED", 1));
	gpcogl_set_log(count_complaint, NULL);
	for (moves = 0; moves < count; moves++) {
		if (moves % MOVES_PER_CONTEXT == 0)
			start_afresh();
		choices[below(COUNT(choices))]();
		if (moves % 100 == 99) {
			check_arrays();
			show_progress();
		}
	}
	/* Either extreme would test next to nothing. */
	CHECK(refusals > count / 20 && refusals < count / 3 * 2);
	fprintf(figures(), "model: %ld moves, %ld of them refused\n", count, refusals);
}

const test_t tests[] = {
	TEST(random_calls_agree_with_the_model),
	END_OF_TESTS
};
