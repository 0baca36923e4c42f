/* Failures found after the call returned. Before Mesa 25, llvmpipe supplies one: it ends an invocation's
   loops after 65,535 turns. Where plain GL shows that, the reads must fail. Elsewhere they must be exact. */
#include "harness/own_gl.h"

enum { FEW = 1000, TOO_MANY = 70000 };

#define WALK(declarations, ending) \
	GPCOGL_SHADER_PROG(130) \
	GPCOGL_CONST_1_INT32(turns) \
	declarations \
	"void main() {\n" \
	"	uint state = 1u;\n" \
	"	for (int i = 0; i < (gl_FragCoord.x < 1.0 ? turns : 0); i++)\n" \
	"		" TURN(state) "\n" \
	"	uint result = state >> 20;\n" \
	ending \
	"}\n"

static const char WALK_TO_ARRAY[] = WALK(GPCOGL_OUT_1_FLOAT32(o), "o = float(result);\n");

/* Only column 0 walks, so the failure has to be noticed in a single invocation. */
static uint32_t walked(int x, int turns)
{
	return after_turns(1, x == 0 ? turns : 0) >> 20;
}

static gpcogl_array_id_t walk(const char *shader, int32_t turns)
{
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, 3, 1);

	OK(gpcogl_vcompute(ctx, compile(shader), dst, GPCOGL_C_1I, "turns", &turns, NULL));
	return dst;
}

#define EXPECT_FAILED_OR(array, expected) \
	do { \
		float cells[3]; \
		if (driver_cuts_loops()) { \
			FAILS(gpcogl_array_get(ctx, cells, array), GPCOGL_E_LIMIT, "loop"); \
			FAILS(gpcogl_array_get_box(ctx, cells, array, 0, 0, 1, 1), GPCOGL_E_LIMIT, "loop"); \
		} else { \
			EXPECT_CELLS(array, expected); \
		} \
	} while (0)

static void expect_counter_failed_or(GLuint binding, GLuint expected)
{
	if (driver_cuts_loops())
		COMPLAINS(gpcogl_actr_get(ctx, binding), GPCOGL_E_LIMIT, "loop");
	else
		CHECK(gpcogl_actr_get(ctx, binding) == expected);
}

static void expect_buffer_failed_or(gpcogl_buffer_id_t buffer, uint32_t expected)
{
	uint32_t word;
	int result = gpcogl_buffer_get(ctx, buffer, &word, 0, 4);

	if (driver_cuts_loops())
		FAILS(result, GPCOGL_E_LIMIT, "loop");
	else
		CHECK(result == 0 && word == expected);
}

static void a_loop_that_was_cut_short_is_never_a_result(void)
{
	gpcogl_array_id_t before = walk(WALK_TO_ARRAY, 60000), failed = walk(WALK_TO_ARRAY, TOO_MANY);
	gpcogl_array_id_t after = walk(WALK_TO_ARRAY, FEW);

	EXPECT_CELLS(after, walked(x, FEW));
	EXPECT_FAILED_OR(failed, walked(x, TOO_MANY));
	EXPECT_CELLS(before, walked(x, 60000));
}

static void lengths_at_the_limit_are_exact_or_fail(void)
{
	gpcogl_prog_id_t program = compile(WALK_TO_ARRAY);
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, 1, 1);
	int32_t turns;
	float cell;

	for (turns = 65525; turns <= 65540; turns++) {
		OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_1I, "turns", &turns, NULL));
		if (gpcogl_array_get(ctx, &cell, dst) == 0)
			CHECK(cell == walked(0, turns));
		else
			REFUSED(driver_cuts_loops(), GPCOGL_E_LIMIT, "loop");
	}
}

static void an_early_return_or_a_discard_does_not_hide_the_failure(void)
{
	gpcogl_array_id_t returned = walk(
		WALK(GPCOGL_OUT_1_FLOAT32(o), "o = float(result); if (turns > 0) return; o = 0.0;\n"), TOO_MANY);
	gpcogl_array_id_t discarded = walk(
		WALK(GPCOGL_OUT_1_FLOAT32(o), "o = 1.0; if (result != 4095u) discard;\n"), TOO_MANY);

	EXPECT_FAILED_OR(returned, walked(x, TOO_MANY));
	EXPECT_FAILED_OR(discarded, walked(x, TOO_MANY) == 4095);
}

static void the_failure_spreads_to_what_is_computed_from_it(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t failed = walk(WALK_TO_ARRAY, TOO_MANY);
	gpcogl_array_id_t child = blank(GPCOGL_CT_1_FLOAT32, 3, 1), grandchild = blank(GPCOGL_CT_1_FLOAT32, 3, 1);

	OK(add(program, child, failed, 1));
	OK(gpcogl_array_free(ctx, failed));
	OK(add(program, grandchild, child, 2));
	OK(gpcogl_array_clear(ctx, child));
	EXPECT_FAILED_OR(grandchild, walked(x, TOO_MANY) + 3);
	EXPECT_CELLS(child, 0);
	EXPECT_CELLS(blank(GPCOGL_CT_1_FLOAT32, 3, 1), 0);
}

static void a_partial_write_does_not_clear_the_failure(void)
{
	static const float cell = 5;
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = walk(WALK_TO_ARRAY, TOO_MANY);

	OK(gpcogl_array_put_box(ctx, array, &cell, 1, 0, 1, 1));
	OK(gpcogl_vcompute_box(ctx, program, array, 2, 0, 1, 1, "source", blank(GPCOGL_CT_1_FLOAT32, 3, 1), NULL));
	OK(gpcogl_vcompute(ctx, compile(
		"void main() { if (gl_FragCoord.x < 2.0) discard; gl_FragColor = vec4(5); }"), array, NULL));
	OK(gpcogl_vcompute(ctx, compile("void main() {}"), array, NULL));
	OK(add(program, array, array, 1));
	EXPECT_FAILED_OR(array, x == 0 ? walked(x, TOO_MANY) + 1 : 6);
}

static void a_whole_write_clears_the_failure(void)
{
	static const float cells[] = {1, 2, 3};
	gpcogl_array_id_t arrays[3];
	int i;

	for (i = 0; i < COUNT(arrays); i++)
		arrays[i] = walk(WALK_TO_ARRAY, TOO_MANY);
	EXPECT_FAILED_OR(arrays[0], walked(x, TOO_MANY));
	OK(gpcogl_array_put(ctx, arrays[0], cells));
	OK(gpcogl_array_put_box(ctx, arrays[1], cells, 0, 0, 3, 1));
	OK(add(compile(ADD_SHADER), arrays[2], arrays[0], 0));
	for (i = 0; i < COUNT(arrays); i++)
		EXPECT_CELLS(arrays[i], cells[x]);
}

static void the_failure_spreads_through_counters(void)
{
	const char *read_counter =
		GPCOGL_SHADER_PROG(130)
		GPCOGL_ACTR(odd, 0)
		GPCOGL_CONST_1_INT32(turns)
		GPCOGL_OUT_1_FLOAT32(o)
		"void main() { o = float(atomicCounter(odd)); }\n";
	gpcogl_array_id_t reader;

	CHECK(gpcogl_actr_init(ctx, 0, 0) && gpcogl_actr_init(ctx, 1, 9));
	walk(WALK(GPCOGL_ACTR(odd, 0), "if (result % 2u == 1u) atomicCounterIncrement(odd);\n"), TOO_MANY);
	reader = walk(read_counter, 0);
	CHECK(gpcogl_actr_get(ctx, 1) == 9 && gpcogl_error() == GPCOGL_OK);
	expect_counter_failed_or(0, walked(0, TOO_MANY) % 2);
	EXPECT_FAILED_OR(reader, walked(0, TOO_MANY) % 2);

	CHECK(gpcogl_actr_init(ctx, 0, 4));
	EXPECT_CELLS(walk(read_counter, 0), 4);
}

static void the_failure_spreads_through_buffers(void)
{
	gpcogl_prog_id_t store = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_BUFFER(block, 0) "{ uint word; };\n"
		GPCOGL_ACTR(stores, 0)
		"void main() {\n"
		"	word = uint(texture(a, gl_FragCoord.xy).x);\n"
		"	if (word < 4096u) atomicCounterIncrement(stores);\n"
		"}\n");
	const char *load =
		GPCOGL_SHADER_PROG(130)
		GPCOGL_BUFFER(block, 0) "{ uint word; };\n"
		GPCOGL_CONST_1_INT32(turns)
		GPCOGL_OUT_1_FLOAT32(o)
		"void main() { o = float(word); }\n";
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, 0, NULL, 4);
	gpcogl_array_id_t loaded;

	CHECK(gpcogl_actr_init(ctx, 0, 0));
	OK(gpcogl_vcompute_box(ctx, store, gpcogl_no_array, 0, 0, 1, 1, "a", walk(WALK_TO_ARRAY, TOO_MANY), NULL));
	loaded = walk(load, 0);
	expect_buffer_failed_or(buffer, walked(0, TOO_MANY));
	expect_counter_failed_or(0, 1);
	EXPECT_FAILED_OR(loaded, walked(0, TOO_MANY));

	buffer = gpcogl_buffer_init(ctx, 0, NULL, 4);
	EXPECT_CELLS(walk(load, 0), 0);
	walk(WALK(GPCOGL_BUFFER(block, 0) "{ uint word; };\n", "atomicMax(word, result);\n"), TOO_MANY);
	expect_buffer_failed_or(buffer, walked(0, TOO_MANY));
}

const test_t tests[] = {
	TEST(a_loop_that_was_cut_short_is_never_a_result),
	TEST(lengths_at_the_limit_are_exact_or_fail),
	TEST(an_early_return_or_a_discard_does_not_hide_the_failure),
	TEST(the_failure_spreads_to_what_is_computed_from_it),
	TEST(a_partial_write_does_not_clear_the_failure),
	TEST(a_whole_write_clears_the_failure),
	COUNTER_TEST(the_failure_spreads_through_counters),
	BUFFER_TEST(the_failure_spreads_through_buffers),
	END_OF_TESTS
};
