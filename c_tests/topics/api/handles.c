/* Ids that are freed, invented, of the wrong kind, or another context's. */
#include "harness/harness.h"

enum { REUSES = 300 };

static void every_call_refuses_array(gpcogl_array_id_t bad)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t good = patterned(GPCOGL_CT_1_FLOAT32, 1, 1);
	GLint sx = -7, sy = -7;
	float cell = -7;

	CHECK(gpcogl_array_is_valid(ctx, bad) == 0 && gpcogl_array_is_valid(ctx, good) == 1);
	FAILS(gpcogl_array_get(ctx, &cell, bad), GPCOGL_E_HANDLE, "array");
	FAILS(gpcogl_array_get_box(ctx, &cell, bad, 0, 0, 1, 1), GPCOGL_E_HANDLE, "array");
	FAILS(gpcogl_array_put(ctx, bad, &cell), GPCOGL_E_HANDLE, "array");
	FAILS(gpcogl_array_put_box(ctx, bad, &cell, 0, 0, 1, 1), GPCOGL_E_HANDLE, "array");
	FAILS(gpcogl_array_get_size(ctx, &sx, &sy, bad), GPCOGL_E_HANDLE, "array");
	FAILS(gpcogl_array_get_type(ctx, bad), GPCOGL_E_HANDLE, "array");
	FAILS(gpcogl_array_clear(ctx, bad), GPCOGL_E_HANDLE, "array");
	FAILS(gpcogl_array_free(ctx, bad), GPCOGL_E_HANDLE, "array");
	FAILS(add(program, good, bad, 1), GPCOGL_E_HANDLE, "array");
	if (!is_no_array(bad))
		FAILS(add(program, bad, good, 1), GPCOGL_E_HANDLE, "array");
	CHECK(sx == -7 && sy == -7 && cell == -7);
	EXPECT_CELLS(good, pattern(x, y, c));
}

static void every_call_refuses_program(gpcogl_prog_id_t bad)
{
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, 1, 1);

	FAILS(add(bad, array, array, 1), GPCOGL_E_HANDLE, "program");
	REFUSED(gpcogl_prog_explain(ctx, bad) == NULL, GPCOGL_E_HANDLE, "program");
	FAILS(gpcogl_prog_free(ctx, bad), GPCOGL_E_HANDLE, "program");
	EXPECT_CELLS(array, pattern(x, y, c));
}

static void every_call_refuses_buffer(gpcogl_buffer_id_t bad)
{
	int32_t word = -7;

	FAILS(gpcogl_buffer_get(ctx, bad, &word, 0, 4), GPCOGL_E_HANDLE, "buffer");
	COMPLAINS(gpcogl_buffer_free(ctx, bad), GPCOGL_E_HANDLE, "buffer");
	CHECK(word == -7);
}

static void every_call_refuses_counter(gpcogl_actr_id_t bad)
{
	COMPLAINS(gpcogl_actr_get(ctx, bad), GPCOGL_E_HANDLE, "counter");
	COMPLAINS(gpcogl_actr_free(ctx, bad), GPCOGL_E_HANDLE, "counter");
}

static void no_array_is_all_zero_bits_and_invented_ids_are_refused(void)
{
	gpcogl_array_id_t invented;

	memset(&invented, 0, sizeof invented);
	CHECK(is_no_array(invented));
	every_call_refuses_array(invented);
	memset(&invented, 0xFF, sizeof invented);
	every_call_refuses_array(invented);
	every_call_refuses_program(0);
	every_call_refuses_program(UINT_MAX);
}

static void a_freed_array_stays_refused_after_its_slot_is_reused(void)
{
	gpcogl_array_id_t freed = blank(GPCOGL_CT_1_FLOAT32, 1, 1), successor;
	int i;

	OK(gpcogl_array_free(ctx, freed));
	for (i = 0; i < REUSES; i++) {
		successor = blank(GPCOGL_CT_1_FLOAT32, 1, 1);
		CHECK(gpcogl_array_is_valid(ctx, freed) == 0);
		OK(gpcogl_array_free(ctx, successor));
	}
	every_call_refuses_array(freed);
	every_call_refuses_array(successor);
}

static void a_freed_program_stays_refused_after_its_slot_is_reused(void)
{
	gpcogl_prog_id_t freed = compile(ADD_SHADER);

	OK(gpcogl_prog_free(ctx, freed));
	every_call_refuses_program(freed);
	CHECK(compile(ADD_SHADER) != freed);
	every_call_refuses_program(freed);
}

static void freed_buffers_and_counters_stay_refused_after_their_slots_are_reused(void)
{
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, 0, NULL, 4);
	gpcogl_actr_id_t counter = gpcogl_actr_init(ctx, 0, 0);
	int i;

	gpcogl_buffer_free(ctx, buffer);
	gpcogl_actr_free(ctx, counter);
	for (i = 0; i < REUSES; i++) {
		gpcogl_buffer_id_t next_buffer = gpcogl_buffer_init(ctx, 0, NULL, 4);
		gpcogl_actr_id_t next_counter = gpcogl_actr_init(ctx, 0, 0);

		CHECK(next_buffer && next_counter);
		every_call_refuses_buffer(buffer);
		every_call_refuses_counter(counter);
		gpcogl_buffer_free(ctx, next_buffer);
		gpcogl_actr_free(ctx, next_counter);
	}
}

/* Both contexts make the same things in the same order, so their slots coincide. */
static void another_contexts_ids_are_refused(void)
{
	gpcogl_t *other = gpcogl_new(NULL);
	gpcogl_array_id_t array = gpcogl_array_create(other, GPCOGL_CT_1_FLOAT32, 1, 1);
	gpcogl_prog_id_t program = gpcogl_compile(other, ADD_SHADER);

	CHECK(!is_no_array(array) && program);
	blank(GPCOGL_CT_1_FLOAT32, 1, 1);
	compile(ADD_SHADER);
	if (has_opengl(4, 3)) {
		CHECK(gpcogl_buffer_init(ctx, 0, NULL, 4) && gpcogl_actr_init(ctx, 0, 0));
		every_call_refuses_buffer(gpcogl_buffer_init(other, 0, NULL, 4));
		every_call_refuses_counter(gpcogl_actr_init(other, 0, 0));
	}
	every_call_refuses_array(array);
	every_call_refuses_program(program);
	OK(gpcogl_array_free(other, array));
	OK(gpcogl_prog_free(other, program));
	gpcogl_delete(other);
}

static void ids_do_not_carry_over_to_a_new_context_in_the_same_struct(void)
{
	gpcogl_array_id_t array = blank(GPCOGL_CT_1_FLOAT32, 1, 1);
	gpcogl_prog_id_t program = compile(ADD_SHADER);

	gpcogl_gli_destroy_context(ctx);
	open_context();
	every_call_refuses_array(array);
	every_call_refuses_program(program);
}

/* These ids share one C type, so the compiler cannot catch a mix-up. */
static void an_id_of_another_kind_is_refused(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, 0, NULL, 4);
	gpcogl_actr_id_t counter = gpcogl_actr_init(ctx, 0, 42);

	every_call_refuses_program(buffer);
	every_call_refuses_buffer(program);
	every_call_refuses_buffer(counter);
	every_call_refuses_counter(buffer);
	CHECK(gpcogl_actr_get(ctx, counter) == 42);
}

const test_t tests[] = {
	TEST(no_array_is_all_zero_bits_and_invented_ids_are_refused),
	TEST(a_freed_array_stays_refused_after_its_slot_is_reused),
	TEST(a_freed_program_stays_refused_after_its_slot_is_reused),
	BUFFER_TEST(freed_buffers_and_counters_stay_refused_after_their_slots_are_reused),
	TEST(another_contexts_ids_are_refused),
	TEST(ids_do_not_carry_over_to_a_new_context_in_the_same_struct),
	BUFFER_TEST(an_id_of_another_kind_is_refused),
	END_OF_TESTS
};
