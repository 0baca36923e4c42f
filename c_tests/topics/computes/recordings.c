/* A replay is as if the recorded calls were made that often. */
#include "harness/builder.h"
#include "harness/chance.h"
#include "harness/own_gl.h"

enum { THREADS = 4 };

static gpcogl_array_id_t zeros(void)
{
	return blank(GPCOGL_CT_1_FLOAT32, W, H);
}

static gpcogl_recording_t ended(void)
{
	gpcogl_recording_t recording = gpcogl_record_end(ctx);

	CHECK(recording != 0);
	return recording;
}

static void arrays_take_turns(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t u = patterned(GPCOGL_CT_1_FLOAT32, W, H), v = zeros();
	gpcogl_recording_t step;

	OK(gpcogl_record(ctx));
	OK(add(program, v, u, 1));
	OK(add(program, u, v, 10));
	step = ended();
	OK(gpcogl_replay(ctx, step, 0));
	FAILS(gpcogl_replay(ctx, step, -1), GPCOGL_E_ARGUMENT, "times is negative");
	EXPECT_CELLS(v, 0);
	OK(gpcogl_replay(ctx, step, 1));
	OK(add(program, u, u, 10));
	OK(gpcogl_replay(ctx, step, 700));
	EXPECT_CELLS(u, pattern(x, y, c) + 701 * 11 + 10);
	OK(gpcogl_recording_free(ctx, step));
	FAILS(gpcogl_replay(ctx, step, 1), GPCOGL_E_HANDLE, "recording was freed");
	FAILS(gpcogl_recording_free(ctx, step), GPCOGL_E_HANDLE, "recording was freed");
}

static void an_adopted_context_replays(void)
{
	adopt_a_new_context(CORE);
	arrays_take_turns();
}

/* ---- Random calls, against the same calls made one by one ---- */

static const char MIX[] =
	"#version 140\n"
	"uniform usampler2DRect a;\n"
	"uniform uint k = 3u;\n"
	"out uint o;\n"
	"void main() { o = texelFetch(a, ivec2(gl_FragCoord.xy) + ivec2(2, -1)).x * 5u + k; }\n";

enum { ARRAYS = 3, SIDE = 5 };

typedef struct {
	gpcogl_prog_id_t programs[2];
	gpcogl_array_id_t arrays[ARRAYS];
} world_t;

static void make_random_calls(const world_t *world, uint32_t seed, int count)
{
	seed_chance(seed);
	while (count--) {
		gpcogl_prog_id_t program = ANY_OF(world->programs);
		gpcogl_array_id_t dst = ANY_OF(world->arrays), src = ANY_OF(world->arrays);
		int at = below(SIDE);
		uint32_t k = below(1000000);

		switch (below(12)) {
		case 0: OK(gpcogl_array_clear(ctx, dst)); break;
		case 1: OK(gpcogl_array_copy_box(ctx, dst, at, 0, src, 0, 1, 1, 3)); break;
		case 2: OK(gpcogl_array_scan(ctx, dst, src, GPCOGL_SUM)); break;
		case 3: OK(gpcogl_array_reduce_to(ctx, dst, at, 1, src, GPCOGL_SUM, WHOLE)); break;
		case 4: case 5: OK(gpcogl_array_set_edge(ctx, dst, (gpcogl_edge_t)(at % 2 ? at : 0))); break;
		case 6: (at % 2 ? gpcogl_flush : gpcogl_finish)(ctx); break;
		case 7: case 8: OK(gpcogl_vcompute(ctx, program, dst, "a", src, GPCOGL_C_1U, "k", &k, NULL)); break;
		default: OK(gpcogl_vcompute_box(ctx, program, dst, at / 3, 0, 0, 0, "a", src, NULL));
		}
	}
}

static void any_calls_replay_as_they_run(void)
{
	world_t replayed, called;
	uint32_t seed;
	int i;

	for (i = 0; i < 2; i++) {
		replayed.programs[i] = compile(MIX);
		called.programs[i] = compile(MIX);
	}
	for (i = 0; i < ARRAYS; i++) {
		replayed.arrays[i] = patterned(GPCOGL_CT_1_UINT32, SIDE, SIDE);
		called.arrays[i] = patterned(GPCOGL_CT_1_UINT32, SIDE, SIDE);
	}
	for (seed = 1; seed <= 60; seed++) {
		int count = 1 + seed % 11, times = 1 + seed % 4;
		gpcogl_recording_t recording;

		OK(gpcogl_record(ctx));
		make_random_calls(&replayed, seed * 7919, count);
		recording = ended();
		make_random_calls(&replayed, ~seed, 4);
		OK(gpcogl_replay(ctx, recording, times));

		make_random_calls(&called, ~seed, 4);
		for (i = 0; i < times; i++)
			make_random_calls(&called, seed * 7919, count);
		for (i = 0; i < ARRAYS; i++) {
			cells_t expected = download(called.arrays[i]);

			EXPECT_SAME(replayed.arrays[i], expected);
			free(expected.data);
		}
	}
}

/* ---- What the calls depend on ---- */

static void a_recorded_call_sets_a_constant_only_for_later_ones(void)
{
	gpcogl_prog_id_t program = compile(MIX), strict = compile(
		"#version 140\nuniform sampler2DRect a; uniform float k; out float o;\n"
		"void main() { o = texture(a, gl_FragCoord.xy).x + k; }\n");
	gpcogl_array_id_t a = zeros();
	gpcogl_recording_t recording;
	float k = 2;

	OK(gpcogl_prog_require_constants(ctx, strict));
	OK(gpcogl_record(ctx));
	FAILS(gpcogl_vcompute(ctx, program, a, NULL), GPCOGL_E_BINDING, "input 'a'");
	FAILS(gpcogl_vcompute(ctx, strict, a, "a", a, NULL), GPCOGL_E_BINDING, "never set");
	OK(gpcogl_vcompute(ctx, strict, a, "a", a, GPCOGL_C_1F, "k", &k, NULL));
	OK(gpcogl_vcompute(ctx, strict, a, "a", a, NULL));
	recording = ended();
	k = 100;
	FAILS(gpcogl_vcompute(ctx, strict, a, "a", a, NULL), GPCOGL_E_BINDING, "never set");
	OK(gpcogl_replay(ctx, recording, 3));
	OK(gpcogl_vcompute(ctx, strict, a, "a", a, NULL));
	EXPECT_CELLS(a, 14);
}

static gpcogl_recording_t running_then_binding(gpcogl_prog_id_t program, gpcogl_buffer_id_t buffer)
{
	OK(gpcogl_record(ctx));
	OK(gpcogl_actr_set(ctx, 0, 10));
	OK(run_once(program));
	OK(gpcogl_buffer_bind(ctx, buffer, 1));
	return ended();
}

static void bindings_are_found_and_changed_by_each_replay(void)
{
	gpcogl_prog_id_t count = compile(
		GPCOGL_SHADER_PROG(430) GPCOGL_BUFFER(B, 1) "{ uint total, spare; };" GPCOGL_ACTR(calls, 0)
		"void main() { total += atomicCounterIncrement(calls); }\n");
	gpcogl_buffer_id_t early, late = gpcogl_buffer_init(ctx, 2, NULL, 8), small = gpcogl_buffer_init(ctx, 3, NULL, 4);
	gpcogl_actr_id_t replaced = gpcogl_actr_init(ctx, 0, 77);
	gpcogl_recording_t binds_first, binds_last, spoils;

	OK(gpcogl_record(ctx));
	FAILS(run_once(count), GPCOGL_E_BINDING, "binding 1 has no");
	OK(gpcogl_buffer_bind(ctx, late, 1));
	OK(run_once(count));
	binds_first = ended();
	FAILS(run_once(count), GPCOGL_E_BINDING, "binding 1 has no");

	CHECK(gpcogl_buffer_init(ctx, 1, NULL, 8));
	binds_last = running_then_binding(count, late);
	spoils = running_then_binding(count, small);
	early = gpcogl_buffer_init(ctx, 1, NULL, 8);
	CHECK(gpcogl_actr_init(ctx, 0, 0));
	FAILS(gpcogl_replay(ctx, spoils, 2), GPCOGL_E_BINDING, "call 2 of the recording: .*too small");
	CHECK(gpcogl_actr_get(ctx, 0) == 0);
	OK(gpcogl_replay(ctx, binds_last, 3));
	OK(gpcogl_replay(ctx, binds_first, 2));
	CHECK(word_of(early, 0) == 10 && word_of(late, 0) == 10 + 10 + 11 + 12 && gpcogl_actr_get(ctx, replaced) == 77);
	gpcogl_buffer_free(ctx, late);
	FAILS(gpcogl_replay(ctx, binds_first, 1), GPCOGL_E_HANDLE, "buffer was freed");
}

static void a_replay_with_a_freed_array_or_program_makes_no_call(void)
{
	int freed;

	for (freed = 0; freed < 4; freed++) {
		gpcogl_prog_id_t first = compile(ADD_SHADER), second = compile(ADD_SHADER);
		gpcogl_array_id_t a = zeros(), others[3];
		gpcogl_recording_t recording;

		others[0] = zeros(), others[1] = zeros(), others[2] = zeros();
		OK(gpcogl_record(ctx));
		OK(add(first, a, a, 1));
		OK(add(second, others[0], others[1], 1));
		OK(gpcogl_array_scan(ctx, a, others[2], GPCOGL_SUM));
		recording = ended();
		OK(freed < 3 ? gpcogl_array_free(ctx, others[freed]) : gpcogl_prog_free(ctx, second));
		zeros(), compile(ADD_SHADER);
		FAILS(gpcogl_replay(ctx, recording, 5), GPCOGL_E_HANDLE, "call [23] of the recording: the .* was freed");
		EXPECT_CELLS(a, 0);
	}
}

static void an_array_that_is_made_in_a_recording_is_new_each_time(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t scratch;

	OK(gpcogl_record(ctx));
	scratch = zeros();
	OK(add(program, scratch, scratch, 3));
	OK(gpcogl_replay(ctx, ended(), 4));
	EXPECT_CELLS(scratch, 3);
}

#define NOT_RECORDED(failed) REFUSED(failed, GPCOGL_E_ARGUMENT, "this thread is recording")

static void calls_that_need_the_host_are_refused_and_lose_nothing(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t a = zeros(), large = blank(GPCOGL_CT_1_FLOAT32, LARGE_W, LARGE_H);
	static float cells[LARGE_W * LARGE_H];
	double wide;

	REFUSED(!gpcogl_record_end(ctx), GPCOGL_E_ARGUMENT, "not recording");
	OK(gpcogl_timer_start(ctx));
	OK(gpcogl_record(ctx));
	OK(add(program, a, a, 1));
	NOT_RECORDED(gpcogl_record(ctx) == -1);
	NOT_RECORDED(gpcogl_array_put(ctx, a, cells) == -1);
	NOT_RECORDED(gpcogl_array_put(ctx, large, cells) == -1);
	NOT_RECORDED(gpcogl_array_get(ctx, cells, a) == -1);
	NOT_RECORDED(is_no_array(gpcogl_array_init(ctx, GPCOGL_CT_1_FLOAT32, cells, W, H)));
	NOT_RECORDED(!gpcogl_array_put_async(ctx, a, cells, WHOLE));
	NOT_RECORDED(!gpcogl_array_get_async(ctx, cells, a, WHOLE));
	NOT_RECORDED(gpcogl_array_reduce(ctx, cells, a, GPCOGL_SUM, WHOLE) == -1);
	NOT_RECORDED(gpcogl_array_reduce(ctx, &wide, a, GPCOGL_SUM64, WHOLE) == -1);
	NOT_RECORDED(gpcogl_timer_stop(ctx, &wide) == -1);
	OK(add(program, a, a, 2));
	OK(gpcogl_replay(ctx, ended(), 2));
	EXPECT_CELLS(a, 6);
}

static void buffers_and_counters_cannot_reach_the_host_either(void)
{
	GLuint word = 0, buffer = gpcogl_buffer_init(ctx, 0, NULL, 4), counter = gpcogl_actr_init(ctx, 0, 1);

	OK(gpcogl_record(ctx));
	NOT_RECORDED(!gpcogl_buffer_init(ctx, 0, NULL, 4));
	NOT_RECORDED(gpcogl_buffer_put(ctx, buffer, &word, 0, 4) == -1);
	NOT_RECORDED(gpcogl_buffer_get(ctx, buffer, &word, 0, 4) == -1);
	NOT_RECORDED(!gpcogl_actr_init(ctx, 0, 0));
	NOT_RECORDED(gpcogl_actr_read(ctx, 0, &word) == -1);
	OK(gpcogl_actr_set(ctx, counter, 9));
	OK(gpcogl_replay(ctx, ended(), 1));
	CHECK(gpcogl_actr_get(ctx, 0) == 9);
}

static void a_late_failure_of_a_replay_fails_the_read(void)
{
	gpcogl_prog_id_t stray = compile_checked("#version 140\nuniform sampler2DRect a; out float o;\n"
		"void main() { o = texelFetch(a, ivec2(gl_FragCoord.xy) + 1).x; }\n");
	gpcogl_array_id_t a = zeros(), b = zeros();
	static float cells[W * H];

	OK(gpcogl_record(ctx));
	OK(gpcogl_vcompute(ctx, stray, b, "a", a, NULL));
	OK(add(compile(ADD_SHADER), a, b, 1));
	OK(gpcogl_replay(ctx, ended(), 3));
	FAILS(gpcogl_array_get(ctx, cells, a), GPCOGL_E_BOUNDS, "outside");
}

/* ---- Replays ---- */

static gpcogl_recording_t adding(gpcogl_array_id_t array, float addend)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);

	OK(gpcogl_record(ctx));
	OK(add(program, array, array, addend));
	return ended();
}

static void a_replay_can_be_recorded(void)
{
	gpcogl_array_id_t a = zeros();
	gpcogl_recording_t one = adding(a, 1), hundred = adding(a, 100), both;

	OK(gpcogl_record(ctx));
	OK(gpcogl_replay(ctx, one, 3));
	FAILS(gpcogl_replay(ctx, one, INT_MAX), GPCOGL_E_LIMIT, "at most");
	OK(gpcogl_replay(ctx, hundred, 0));
	OK(gpcogl_replay(ctx, hundred, 1));
	both = ended();
	OK(gpcogl_recording_free(ctx, one));
	OK(gpcogl_replay(ctx, both, 2));
	EXPECT_CELLS(a, 206);
}

static void a_replay_can_be_stopped_and_resumed(void)
{
	gpcogl_array_id_t a = zeros();
	gpcogl_recording_t recording = adding(a, 1);
	uint64_t made = 0;
	int status;

	FAILS(gpcogl_replay_part(ctx, recording, 1, NULL), GPCOGL_E_ARGUMENT, "NULL");
	do {
		status = gpcogl_replay_part(ctx, recording, 1000, &made);
		CHECK(status == (made < 1000));
		EXPECT_CELLS(a, made);
	} while (status);
	OK(gpcogl_replay_part(ctx, recording, 1000, &made));
	EXPECT_CELLS(a, 1000);
}

static void an_empty_recording_replays(void)
{
	OK(gpcogl_record(ctx));
	OK(gpcogl_replay(ctx, ended(), INT_MAX));
}

static gpcogl_array_id_t total;
static gpcogl_prog_id_t adder;

static void record_or_call(int number)
{
	int records = number % 2;

	if (records)
		OK(gpcogl_record(ctx));
	meet_the_other_threads();
	OK(add(adder, total, total, (float)number));
	meet_the_other_threads();
	if (records)
		OK(gpcogl_replay(ctx, ended(), 1000));
}

static void each_thread_has_its_own_recording(void)
{
	total = zeros();
	adder = compile(ADD_SHADER);
	on_threads(THREADS, record_or_call);
	EXPECT_CELLS(total, 1000 * (1 + 3) + 2 + 4);
}

static gpcogl_recording_t inherited;

static void try_the_parents_recording(void)
{
	FAILS(gpcogl_replay(ctx, inherited, 1), GPCOGL_E_DEVICE, "forked");
	REFUSED(!gpcogl_record_end(ctx), GPCOGL_E_DEVICE, "forked");
}

static void a_forked_child_is_refused(void)
{
	gpcogl_array_id_t a = zeros();

	inherited = adding(a, 1);
	OK(gpcogl_record(ctx));
	OK(gpcogl_replay(ctx, inherited, 2));
	CHECK(passes_in_child(try_the_parents_recording));
	OK(gpcogl_replay(ctx, ended(), 2));
	EXPECT_CELLS(a, 4);
}

static void another_context_does_not_know_it(void)
{
	gpcogl_recording_t recording = adding(zeros(), 1);
	gpcogl_t *other = gpcogl_new(NULL);

	OK(gpcogl_record(other));
	OK(gpcogl_replay(ctx, recording, 1));
	FAILS(gpcogl_replay(other, recording, 1), GPCOGL_E_HANDLE, "another context");
	gpcogl_delete(other);
}

const test_t tests[] = {
	TEST(arrays_take_turns),
	BARE_TEST(an_adopted_context_replays),
	TEST(any_calls_replay_as_they_run),
	TEST(a_recorded_call_sets_a_constant_only_for_later_ones),
	BUFFER_TEST(bindings_are_found_and_changed_by_each_replay),
	TEST(a_replay_with_a_freed_array_or_program_makes_no_call),
	TEST(an_array_that_is_made_in_a_recording_is_new_each_time),
	TEST(calls_that_need_the_host_are_refused_and_lose_nothing),
	BUFFER_TEST(buffers_and_counters_cannot_reach_the_host_either),
	TEST(a_late_failure_of_a_replay_fails_the_read),
	TEST(a_replay_can_be_recorded),
	TEST(a_replay_can_be_stopped_and_resumed),
	TEST(an_empty_recording_replays),
	TEST(each_thread_has_its_own_recording),
	TEST(a_forked_child_is_refused),
	TEST(another_context_does_not_know_it),
	END_OF_TESTS
};
