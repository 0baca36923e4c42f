/* NULL pointers, dead contexts, and sizes and types that cannot be. */
#include "harness/harness.h"

static void every_call_refuses_context(gpcogl_t *bad, gpcogl_error_t code, const char *cause)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, 1, 1);
	GLint sx, sy;
	float cell = 0;

	COMPLAINS(gpcogl_flush(bad), code, cause);
	COMPLAINS(gpcogl_finish(bad), code, cause);
	REFUSED(is_no_array(gpcogl_array_create(bad, GPCOGL_CT_1_FLOAT32, 1, 1)), code, cause);
	REFUSED(is_no_array(gpcogl_array_init(bad, GPCOGL_CT_1_FLOAT32, &cell, 1, 1)), code, cause);
	FAILS(gpcogl_array_clear(bad, array), code, cause);
	FAILS(gpcogl_array_get(bad, &cell, array), code, cause);
	FAILS(gpcogl_array_get_box(bad, &cell, array, 0, 0, 1, 1), code, cause);
	FAILS(gpcogl_array_put(bad, array, &cell), code, cause);
	FAILS(gpcogl_array_put_box(bad, array, &cell, 0, 0, 1, 1), code, cause);
	FAILS(gpcogl_array_get_size(bad, &sx, &sy, array), code, cause);
	FAILS(gpcogl_array_get_type(bad, array), code, cause);
	FAILS(gpcogl_array_free(bad, array), code, cause);
	REFUSED(gpcogl_compile(bad, ADD_SHADER) == 0, code, cause);
	REFUSED(gpcogl_prog_explain(bad, program) == NULL, code, cause);
	FAILS(gpcogl_prog_free(bad, program), code, cause);
	FAILS(gpcogl_vcompute(bad, program, array, "source", array, NULL), code, cause);
	FAILS(gpcogl_vcompute_box(bad, program, array, 0, 0, 1, 1, "source", array, NULL), code, cause);
	FAILS(gpcogl_acompute(bad, program, array, NULL, NULL, NULL, NULL, NULL), code, cause);
	FAILS(gpcogl_acompute_box(bad, program, array, 0, 0, 1, 1, NULL, NULL, NULL, NULL, NULL), code, cause);
	FAILS(gpcogl_compute_call(bad, NULL), code, cause);
	FAILS(gpcogl_record(bad), code, cause);
	REFUSED(gpcogl_record_end(bad) == 0, code, cause);
	FAILS(gpcogl_replay(bad, 1, 1), code, cause);
	FAILS(gpcogl_recording_free(bad, 1), code, cause);
	REFUSED(gpcogl_buffer_init(bad, 0, NULL, 4) == 0, code, cause);
	FAILS(gpcogl_buffer_get(bad, 4097, &cell, 0, 4), code, cause);
	COMPLAINS(gpcogl_buffer_free(bad, 4097), code, cause);
	REFUSED(gpcogl_actr_init(bad, 0, 0) == 0, code, cause);
	COMPLAINS(gpcogl_actr_get(bad, 0), code, cause);
	COMPLAINS(gpcogl_actr_free(bad, 0), code, cause);
	REFUSED(gpcogl_host_alloc(bad, 4) == NULL, code, cause);
	COMPLAINS(gpcogl_host_free(bad, &cell), code, cause);
	CHECK(gpcogl_array_is_valid(bad, array) == 0);

	gpcogl_gli_destroy_context(bad);
	EXPECT_CELLS(array, pattern(x, y, c));
}

static void a_null_context_is_refused(void)
{
	FAILS(gpcogl_gli_make_context(NULL, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_noxgl_make_context(NULL, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_compute_call(ctx, NULL), GPCOGL_E_ARGUMENT, "NULL");
	gpcogl_delete(NULL);
	every_call_refuses_context(NULL, GPCOGL_E_ARGUMENT, "NULL");
}

static void a_context_that_is_destroyed_or_was_never_made_is_refused(void)
{
	gpcogl_t dead;

	OK(gpcogl_gli_make_context(&dead, NULL));
	gpcogl_gli_destroy_context(&dead);
	every_call_refuses_context(&dead, GPCOGL_E_HANDLE, "context");
	memset(&dead, 0, sizeof dead);
	every_call_refuses_context(&dead, GPCOGL_E_HANDLE, "context");
}

static void null_data_is_refused(void)
{
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);

	REFUSED(gpcogl_compile(ctx, NULL) == 0, GPCOGL_E_ARGUMENT, "NULL");
	REFUSED(is_no_array(gpcogl_array_init(ctx, GPCOGL_CT_1_FLOAT32, NULL, 1, 1)), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_array_get(ctx, NULL, array), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_array_get_box(ctx, NULL, array, 0, 0, 1, 1), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_array_put(ctx, array, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_array_put_box(ctx, array, NULL, 0, 0, 1, 1), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_array_get_size(ctx, NULL, NULL, array), GPCOGL_E_ARGUMENT, "NULL");
	EXPECT_CELLS(array, pattern(x, y, c));
}

static void broken_argument_lists_are_refused(void)
{
	static const float one = 1;
	const char *inputs[] = {"source", NULL}, *tags[] = {GPCOGL_C_1F, NULL}, *not_tags[] = {NULL, NULL};
	const char *names[] = {"addend"}, *null_names[] = {NULL};
	const void *values[] = {&one}, *null_values[] = {NULL};
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	char copy_of_tag[64];

	FAILS(gpcogl_vcompute(ctx, program, array, "source", array, GPCOGL_C_1F, "addend", NULL, NULL),
		GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_vcompute(ctx, program, array, "source", array, GPCOGL_C_1F, NULL, &one, NULL),
		GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_acompute(ctx, program, array, inputs, NULL, tags, names, values), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_acompute(ctx, program, array, inputs, &array, tags, NULL, values), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_acompute(ctx, program, array, inputs, &array, tags, names, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_acompute(ctx, program, array, inputs, &array, tags, null_names, values),
		GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_acompute(ctx, program, array, inputs, &array, tags, names, null_values),
		GPCOGL_E_ARGUMENT, "NULL");

	not_tags[0] = strcpy(copy_of_tag, GPCOGL_C_1F);
	FAILS(gpcogl_acompute(ctx, program, array, inputs, &array, not_tags, names, values),
		GPCOGL_E_ARGUMENT, "GPCOGL_C_|tag");
	EXPECT_CELLS(array, pattern(x, y, c));
}

/* `cell` is far too small for these sizes, so they must be refused before it is read. */
static void expect_no_array(int type, int sx, int sy, gpcogl_error_t code, const char *cause)
{
	static const float cell[4];

	REFUSED(is_no_array(gpcogl_array_create(ctx, (gpcogl_cell_type_t)type, sx, sy)), code, cause);
	REFUSED(is_no_array(gpcogl_array_init(ctx, (gpcogl_cell_type_t)type, cell, sx, sy)), code, cause);
}

static void impossible_sizes_and_cell_types_are_refused(void)
{
	char limit[16];

	expect_no_array(GPCOGL_CT_max, 1, 1, GPCOGL_E_ARGUMENT, "cell type");
	expect_no_array(-1, 1, 1, GPCOGL_E_ARGUMENT, "cell type");
	expect_no_array(GPCOGL_CT_1_INT32, 0, 19, GPCOGL_E_ARGUMENT, "size|0.*19");
	expect_no_array(GPCOGL_CT_1_INT32, 19, 0, GPCOGL_E_ARGUMENT, "size|19.*0");
	expect_no_array(GPCOGL_CT_1_INT32, -19, -19, GPCOGL_E_ARGUMENT, "size|-19");
	expect_no_array(GPCOGL_CT_1_INT32, 1, INT_MIN, GPCOGL_E_ARGUMENT, "size|-2147483648");

	sprintf(limit, "%d", ctx->array_max_size);
	expect_no_array(GPCOGL_CT_1_INT32, ctx->array_max_size + 1, 1, GPCOGL_E_LIMIT, limit);
	expect_no_array(GPCOGL_CT_1_INT32, 1, ctx->array_max_size + 1, GPCOGL_E_LIMIT, limit);
	/* Their sizes in bytes wrap around to 0 in 32 and in 64 bits. */
	expect_no_array(GPCOGL_CT_4_FLOAT32, 1 << 16, 1 << 16, GPCOGL_E_LIMIT, limit);
	expect_no_array(GPCOGL_CT_4_FLOAT32, 1 << 30, 1 << 30, GPCOGL_E_LIMIT, limit);
}

const test_t tests[] = {
	TEST(a_null_context_is_refused),
	TEST(a_context_that_is_destroyed_or_was_never_made_is_refused),
	TEST(null_data_is_refused),
	TEST(broken_argument_lists_are_refused),
	TEST(impossible_sizes_and_cell_types_are_refused),
	END_OF_TESTS
};
