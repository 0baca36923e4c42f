/* A driver may allow an invocation 65,535 turns over all its loops. However they are spent, a result is exact or fails. */
#include "harness/own_gl.h"

#define SHADER(functions, body) \
	"#version 130\n" \
	"uniform int n;\n" \
	"out uint o;\n" \
	"uint state;\n" \
	"void turn() { " TURN(state) " }\n" \
	functions "\n" \
	"void main() { state = uint(gl_FragCoord.x); " body " }\n"

#define TIMES(counter, bound) "for (int " counter " = 0; " counter " < " bound "; " counter "++) "

static void expect_exact_or_limit(gpcogl_prog_id_t program, int32_t n, int turns)
{
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_UINT32, 9, 1);
	uint32_t cells[9];
	int x;

	OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_1I, "n", &n, NULL));
	if (gpcogl_array_get(ctx, cells, dst) != 0) {
		REFUSED(turns > 65535 && driver_cuts_loops(), GPCOGL_E_LIMIT, "loop");
		return;
	}
	for (x = 0; x < COUNT(cells); x++)
		CHECK(cells[x] == after_turns(x, turns));
}

/* The short run comes second, to show that the failure does not stick to the program. */
static void expect_of(const char *shader, int long_n, int long_turns, int turns_at_100)
{
	gpcogl_prog_id_t program = compile(shader);

	expect_exact_or_limit(program, long_n, long_turns);
	expect_exact_or_limit(program, 100, turns_at_100);
}

static void one_loop_of_70000(void)
{
	expect_of(SHADER("", "int i = 0; do turn(); while (++i < n); o = state;"), 70000, 70000, 100);
	expect_exact_or_limit(compile(SHADER("", TIMES("i", "70000") "turn(); o = state;")), 0, 70000);
}

static void two_loops_of_40000(void)
{
	expect_of(SHADER("", TIMES("i", "n") "turn();" TIMES("j", "n") "turn(); o = state;"), 40000, 80000, 200);
}

static void nested_loops_of_300_by_300(void)
{
	expect_of(SHADER("", TIMES("i", "n") TIMES("j", "n") "turn(); o = state;"), 300, 90000, 10000);
}

static void loops_that_end_by_returning(void)
{
	expect_of(SHADER("", "for (int i = 1; ; i++) { turn(); if (i == n) { o = state; return; } }"), 70000, 70000, 100);
	expect_of(SHADER("uint walk() {" TIMES("i", "1000000") "{ if (i == n) return state; turn(); } return 0u; }",
		"walk(); o = walk();"), 40000, 80000, 200);
	expect_of(SHADER("", "o = 0u;" TIMES("i", "1000") TIMES("j", "n") "{ if (i == n) { o = state; return; } turn(); }"),
		300, 90000, 10000);
}

/* A driver may build a shader for each value of a loop's bound, and must then find the right build again. */
static void programs_that_take_turns_follow_their_bounds(void)
{
	gpcogl_prog_id_t once = compile(SHADER("", TIMES("i", "n") "turn(); o = state;"));
	gpcogl_prog_id_t twice = compile(SHADER("", TIMES("i", "n") "{ turn(); turn(); } o = state;"));
	int n, again;

	for (n = 1; n <= 3; n++)
		for (again = 0; again < 2; again++) {
			expect_exact_or_limit(once, n, n);
			expect_exact_or_limit(twice, n, 2 * n);
		}
}

const test_t tests[] = {
	TEST(one_loop_of_70000),
	TEST(two_loops_of_40000),
	TEST(nested_loops_of_300_by_300),
	TEST(loops_that_end_by_returning),
	TEST(programs_that_take_turns_follow_their_bounds),
	END_OF_TESTS
};
