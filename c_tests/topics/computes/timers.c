/* The device's timer. How long work takes is for the benchmark to judge. */
#include <math.h>

#include "harness/harness.h"

static void timed_work_takes_some_time_and_gives_the_same_cells(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, 300, 200);
	int i;

	for (i = 0; i < 3; i++) {
		double seconds = -1;

		OK(gpcogl_timer_start(ctx));
		OK(add(program, array, array, 1));
		OK(gpcogl_timer_stop(ctx, &seconds));
		CHECK(seconds > 0 && isfinite(seconds));
	}
	EXPECT_CELLS(array, pattern(x, y, c) + 3);
}

static void a_timer_may_be_restarted_but_stops_only_once(void)
{
	double seconds = -1;

	FAILS(gpcogl_timer_stop(ctx, &seconds), GPCOGL_E_ARGUMENT, "not started");
	CHECK(seconds == -1);
	OK(gpcogl_timer_start(ctx));
	OK(gpcogl_timer_start(ctx));
	FAILS(gpcogl_timer_stop(ctx, NULL), GPCOGL_E_ARGUMENT, "NULL");
	OK(gpcogl_timer_stop(ctx, &seconds));
	CHECK(seconds >= 0);
	FAILS(gpcogl_timer_stop(ctx, &seconds), GPCOGL_E_ARGUMENT, "not started");
}

static void each_context_has_its_own_timer_and_may_end_while_it_runs(void)
{
	gpcogl_t *other = gpcogl_new(NULL);
	double seconds;

	OK(gpcogl_timer_start(other));
	FAILS(gpcogl_timer_stop(ctx, &seconds), GPCOGL_E_ARGUMENT, "not started");
	gpcogl_delete(other);
}

const test_t tests[] = {
	TEST(timed_work_takes_some_time_and_gives_the_same_cells),
	TEST(a_timer_may_be_restarted_but_stops_only_once),
	TEST(each_context_has_its_own_timer_and_may_end_while_it_runs),
	END_OF_TESTS
};
