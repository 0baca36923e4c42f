/* Atomic counters and their bindings. */
#include "harness/harness.h"

static const char COUNT_CELLS[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_ACTR(cells, 5)
	"void main() { atomicCounterIncrement(cells); }\n";

static gpcogl_actr_id_t new_counter(GLuint binding, GLuint value)
{
	gpcogl_actr_id_t counter = gpcogl_actr_init(ctx, binding, value);

	CHECK(counter >= 4096);
	return counter;
}

static int count_cells(gpcogl_prog_id_t program, int w, int h)
{
	return gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 3, 1, w, h, NULL);
}

static void a_counter_is_named_by_its_binding_or_its_id(void)
{
	gpcogl_actr_id_t first = new_counter(0, 4000000000u), last = new_counter(4095, 17);

	CHECK(gpcogl_actr_get(ctx, 0) == 4000000000u && gpcogl_actr_get(ctx, first) == 4000000000u);
	CHECK(gpcogl_actr_get(ctx, 4095) == 17 && gpcogl_actr_get(ctx, last) == 17);
	gpcogl_actr_free(ctx, 0);
	gpcogl_actr_free(ctx, last);
	CHECK(gpcogl_error() == GPCOGL_OK);
	COMPLAINS(gpcogl_actr_get(ctx, first), GPCOGL_E_HANDLE, "counter");
	COMPLAINS(gpcogl_actr_get(ctx, 4095), GPCOGL_E_BINDING, "4095");
}

/* Enough calls that a tuner which ran a kernel twice, or a padded work group, would show. */
static void a_shader_runs_exactly_once_for_each_cell(void)
{
	gpcogl_prog_id_t program = compile(COUNT_CELLS);
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, W, H);
	GLuint expected = 10;
	int i;

	new_counter(5, expected);
	for (i = 1; i <= 100; i++) {
		OK(count_cells(program, 3 * i, i));
		OK(gpcogl_vcompute(ctx, program, dst, NULL));
		expected += 3 * i * i + W * H;
	}
	CHECK(gpcogl_actr_get(ctx, 5) == expected);
}

static void the_three_operations_return_what_glsl_says(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_ACTR(up, 0)
		GPCOGL_ACTR(down, 77)
		GPCOGL_ACTR(still, 4095)
		GPCOGL_OUT_3_UINT32(o)
		"void main() {\n"
		"	o = uvec3(atomicCounterIncrement(up), atomicCounterDecrement(down), atomicCounter(still));\n"
		"}\n");
	gpcogl_array_id_t dst = blank(GPCOGL_CT_3_UINT32, 1, 1);

	new_counter(0, 10);
	new_counter(77, 12);
	new_counter(4095, 12);
	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	/* An increment returns the value before, a decrement the value after. */
	EXPECT_CELLS(dst, 10 + c);
	CHECK(gpcogl_actr_get(ctx, 0) == 11 && gpcogl_actr_get(ctx, 77) == 11 && gpcogl_actr_get(ctx, 4095) == 12);
}

static void every_program_shares_a_counter(void)
{
	const char *read_counter =
		GPCOGL_SHADER_PROG(420)
		GPCOGL_ACTR(total, 5)
		GPCOGL_OUT_1_UINT32(o)
		"void main() { o = atomicCounter(total); }\n";

	new_counter(5, 0);
	OK(count_cells(compile(COUNT_CELLS), 11, 13));
	EXPECT_CELLS(result_of(read_counter, GPCOGL_CT_1_UINT32, NULL), 11 * 13);
}

static void initialising_a_binding_again_rebinds_it(void)
{
	gpcogl_prog_id_t program = compile(COUNT_CELLS);
	gpcogl_actr_id_t old = new_counter(5, 100);

	OK(count_cells(program, 2, 3));
	new_counter(5, 200);
	OK(count_cells(program, 4, 5));
	CHECK(gpcogl_actr_get(ctx, old) == 106 && gpcogl_actr_get(ctx, 5) == 220);

	gpcogl_actr_free(ctx, old);
	OK(count_cells(program, 1, 1));
	CHECK(gpcogl_actr_get(ctx, 5) == 221);
}

static void an_empty_or_impossible_binding_is_refused(void)
{
	gpcogl_prog_id_t program = compile(COUNT_CELLS);

	new_counter(4, 0);
	FAILS(count_cells(program, 1, 1), GPCOGL_E_BINDING, "binding 5");
	gpcogl_actr_free(ctx, new_counter(5, 0));
	FAILS(count_cells(program, 1, 1), GPCOGL_E_BINDING, "binding 5");
	COMPLAINS(gpcogl_actr_free(ctx, 5), GPCOGL_E_BINDING, "binding 5");
	REFUSED(gpcogl_actr_init(ctx, 4096, 0) == 0, GPCOGL_E_ARGUMENT, "4096");
	CHECK(gpcogl_actr_get(ctx, 4) == 0);
}

static void set_takes_its_turn_between_computes(void)
{
	gpcogl_prog_id_t program = compile(COUNT_CELLS);
	gpcogl_actr_id_t counter = new_counter(5, 1);
	GLuint value;

	new_counter(6, 66);
	OK(count_cells(program, W, H));
	OK(gpcogl_actr_set(ctx, 5, 1000));
	OK(count_cells(program, 3, 2));
	CHECK(gpcogl_actr_read(ctx, counter, &value) == 0 && value == 1006);
	OK(gpcogl_actr_set(ctx, counter, UINT_MAX));
	OK(count_cells(program, 3, 2));
	CHECK(gpcogl_actr_read(ctx, 5, &value) == 0 && value == 5);
	CHECK(gpcogl_actr_read(ctx, 6, &value) == 0 && value == 66);
}

static void set_and_read_refuse_what_is_no_counter(void)
{
	gpcogl_actr_id_t counter = new_counter(5, 1);
	GLuint value = 77;

	FAILS(gpcogl_actr_read(ctx, 5, NULL), GPCOGL_E_ARGUMENT, "NULL");
	gpcogl_actr_free(ctx, counter);
	FAILS(gpcogl_actr_set(ctx, 5, 0), GPCOGL_E_BINDING, "binding 5");
	FAILS(gpcogl_actr_read(ctx, 5, &value), GPCOGL_E_BINDING, "binding 5");
	FAILS(gpcogl_actr_set(ctx, counter, 0), GPCOGL_E_HANDLE, "counter");
	FAILS(gpcogl_actr_read(ctx, counter, &value), GPCOGL_E_HANDLE, "counter");
	CHECK(value == 77);
}

const test_t tests[] = {
	COUNTER_TEST(a_counter_is_named_by_its_binding_or_its_id),
	COUNTER_TEST(a_shader_runs_exactly_once_for_each_cell),
	COUNTER_TEST(the_three_operations_return_what_glsl_says),
	COUNTER_TEST(every_program_shares_a_counter),
	COUNTER_TEST(initialising_a_binding_again_rebinds_it),
	COUNTER_TEST(an_empty_or_impossible_binding_is_refused),
	COUNTER_TEST(set_takes_its_turn_between_computes),
	COUNTER_TEST(set_and_read_refuse_what_is_no_counter),
	END_OF_TESTS
};
