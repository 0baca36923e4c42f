/* A caller never gets far ahead of the device. The tests compare two times with each other, so any machine will do. */
#include "harness/own_gl.h"

enum { CHEAP_CALLS = 100, DEAR_CALLS = 12, THREADS = 4 };

static const double DEAR_SECONDS = 0.1;

#define SPIN_FOR(version, declarations, turns) \
	"#version " #version "\n" \
	"uniform sampler2DRect a;\n" \
	"uniform float turns;\n" \
	declarations \
	"out float o;\n" \
	"void main() {\n" \
	"	float x = gl_FragCoord.x;\n" \
	"	for (float i = 0.0; i < " turns "; i++) x = sin(sin(sin(x + i)));\n" \
	"	o = texture(a, gl_FragCoord.xy).x + 1.0 + floor(abs(x) / 1e6);\n" \
	"}\n"

static const char SPIN[] = SPIN_FOR(140, "", "turns");

static gpcogl_array_id_t array;
static float dear_turns;
static int side;

static void spin(gpcogl_prog_id_t program, float turns, int box)
{
	OK(gpcogl_vcompute_box(ctx, program, array, 0, 0, box, box, "a", array, GPCOGL_C_1F, "turns", &turns, NULL));
}

static double seconds_of_spin(gpcogl_prog_id_t program)
{
	double start = seconds_now();

	spin(program, dear_turns, 0);
	gpcogl_finish(ctx);
	return seconds_now() - start;
}

/* Sets the size and the turns that make a call dear on this device. */
static void calibrate(void)
{
	gpcogl_prog_id_t program = compile(SPIN);

	side = 64;
	dear_turns = 16;
	for (;;) {
		array = blank(GPCOGL_CT_1_FLOAT32, side, side);
		if (seconds_of_spin(program) > DEAR_SECONDS && seconds_of_spin(program) > DEAR_SECONDS)
			break;
		OK(gpcogl_array_free(ctx, array));
		if (dear_turns < 30000)
			dear_turns *= 2;
		else
			side += side / 2;
	}
	OK(gpcogl_array_clear(ctx, array));
}

/* The dear calls began at `start`, and have just returned. */
static void expect_them_to_have_waited(double start)
{
	double returned = seconds_now();
	float last;

	OK(gpcogl_array_get_box(ctx, &last, array, side - 1, side - 1, 1, 1));
	/* The calls should take most of the time. With no bound, they would take none of it. */
	CHECK(returned - start > 0.2 * (seconds_now() - start) && last == DEAR_CALLS);
}

static void expect_dear_calls_to_be_held_back(gpcogl_prog_id_t program)
{
	double start = seconds_now();
	int i;

	for (i = 0; i < DEAR_CALLS; i++)
		spin(program, dear_turns, 0);
	expect_them_to_have_waited(start);
}

static void the_first_calls_of_a_program_are_held_back(void)
{
	calibrate();
	expect_dear_calls_to_be_held_back(compile(SPIN));
}

static void make_cheap_calls(gpcogl_prog_id_t program, float turns, int box)
{
	int i;

	for (i = 0; i < CHEAP_CALLS; i++)
		spin(program, turns, box);
	gpcogl_finish(ctx);
	OK(gpcogl_array_clear(ctx, array));
}

static void check_after_cheap_calls(int in_a_small_box)
{
	gpcogl_prog_id_t program = compile(SPIN);

	calibrate();
	make_cheap_calls(program, in_a_small_box ? dear_turns : 1, in_a_small_box ? 2 : 0);
	expect_dear_calls_to_be_held_back(program);
	EXPECT_CELLS(array, DEAR_CALLS);
}

static void a_longer_loop_is_held_back(void)
{
	check_after_cheap_calls(0);
}

static void a_larger_box_is_held_back(void)
{
	check_after_cheap_calls(1);
}

static void a_replay_is_held_back(void)
{
	gpcogl_prog_id_t program = compile(SPIN);
	gpcogl_recording_t recording;
	double start;

	calibrate();
	make_cheap_calls(program, 1, 0);
	OK(gpcogl_record(ctx));
	spin(program, dear_turns, 0);
	recording = gpcogl_record_end(ctx);
	start = seconds_now();
	OK(gpcogl_replay(ctx, recording, DEAR_CALLS));
	expect_them_to_have_waited(start);
}

static void a_loop_that_a_buffer_lengthens_is_held_back(void)
{
	gpcogl_prog_id_t program = compile(SPIN_FOR(430, GPCOGL_BUFFER(B, 0) "{ float share; };\n", "turns * share"));
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, 0, NULL, sizeof(float));
	float share = 1.0f / 32;

	calibrate();
	OK(gpcogl_buffer_put(ctx, buffer, &share, 0, sizeof share));
	make_cheap_calls(program, dear_turns, 0);
	share = 1;
	OK(gpcogl_buffer_put(ctx, buffer, &share, 0, sizeof share));
	expect_dear_calls_to_be_held_back(program);
}

static void a_loop_that_a_small_change_of_a_constant_lengthens_is_held_back(void)
{
	gpcogl_prog_id_t program = compile(SPIN_FOR(140, "", "(fract(turns) > 0.0 ? turns : turns / 32.0)"));

	calibrate();
	make_cheap_calls(program, dear_turns, 0);
	dear_turns += 0.5f;
	expect_dear_calls_to_be_held_back(program);
}

static void an_adopted_context_is_held_back(void)
{
	adopt_a_new_context(CORE);
	the_first_calls_of_a_program_are_held_back();
}

static gpcogl_prog_id_t shared_program;

static void spin_three_times(int number)
{
	int i;

	(void)number;
	for (i = 0; i < 3; i++)
		spin(shared_program, dear_turns, 0);
}

static void threads_that_are_held_back_lose_no_call(void)
{
	shared_program = compile(SPIN);
	calibrate();
	on_threads(THREADS, spin_three_times);
	EXPECT_CELLS(array, 3 * THREADS);
}

const test_t tests[] = {
	TEST(the_first_calls_of_a_program_are_held_back),
	TEST(a_longer_loop_is_held_back),
	TEST(a_larger_box_is_held_back),
	TEST(a_replay_is_held_back),
	BUFFER_TEST(a_loop_that_a_buffer_lengthens_is_held_back),
	TEST(a_loop_that_a_small_change_of_a_constant_lengthens_is_held_back),
	BARE_TEST(an_adopted_context_is_held_back),
	TEST(threads_that_are_held_back_lose_no_call),
	END_OF_TESTS
};
