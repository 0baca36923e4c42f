/* The argument lists of the compute calls, and the order in which queued calls take effect. */
#include "harness/harness.h"

static const char BLEND[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_1_FLOAT32(a)
	GPCOGL_IN_2_INT32(b)
	GPCOGL_CONST_1_FLOAT32(scale)
	GPCOGL_CONST_2_INT32(shift)
	GPCOGL_OUT_1_FLOAT32(o)
	"void main() {\n"
	"	o = scale * texture(a, gl_FragCoord.xy).x\n"
	"		+ float(texture(b, gl_FragCoord.xy).y * shift.x + shift.y);\n"
	"}\n";

static const float SCALE = 0.5f;
static const int32_t SHIFT[] = {-3, 11};

static double blended(int x, int y)
{
	return SCALE * pattern(x, y, 0) + pattern(x, y, 1) * SHIFT[0] + SHIFT[1];
}

static void varargs_come_in_any_order(void)
{
	gpcogl_array_id_t a = patterned(GPCOGL_CT_1_FLOAT32, W, H), b = patterned(GPCOGL_CT_2_INT32, W, H);
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, W, H);

	OK(gpcogl_vcompute_box(ctx, compile(BLEND), dst, 2, 3, 4, 5,
		GPCOGL_C_2I, "shift", SHIFT, GPCOGL_C_1F, "scale", &SCALE, "b", b, "a", a, NULL));
	EXPECT_CELLS(dst, in_box(x, y, 2, 3, 4, 5) ? blended(x, y) : 0);
	OK(gpcogl_vcompute(ctx, compile(BLEND), dst,
		"a", a, GPCOGL_C_1F, "scale", &SCALE, "b", b, GPCOGL_C_2I, "shift", SHIFT, NULL));
	EXPECT_CELLS(dst, blended(x, y));
}

static void lists_run_side_by_side(void)
{
	const char *input_names[] = {"b", "a", NULL}, *tags[] = {GPCOGL_C_2I, GPCOGL_C_1F, NULL};
	const char *constant_names[] = {"shift", "scale"};
	const void *values[] = {SHIFT, &SCALE};
	gpcogl_array_id_t inputs[2], dst = blank(GPCOGL_CT_1_FLOAT32, W, H);

	inputs[0] = patterned(GPCOGL_CT_2_INT32, W, H);
	inputs[1] = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	OK(gpcogl_acompute_box(ctx, compile(BLEND), dst, 2, 3, 4, 5,
		input_names, inputs, tags, constant_names, values));
	EXPECT_CELLS(dst, in_box(x, y, 2, 3, 4, 5) ? blended(x, y) : 0);
	OK(gpcogl_acompute(ctx, compile(BLEND), dst, input_names, inputs, tags, constant_names, values));
	EXPECT_CELLS(dst, blended(x, y));
}

static void an_empty_list_is_null_or_holds_only_its_end(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_OUT_1_INT32(o)
		"void main() { o = 7; }\n");
	gpcogl_array_id_t first = blank(GPCOGL_CT_1_INT32, W, H), second = blank(GPCOGL_CT_1_INT32, W, H);
	const char *end[] = {NULL};

	OK(gpcogl_acompute(ctx, program, first, NULL, NULL, NULL, NULL, NULL));
	OK(gpcogl_acompute(ctx, program, second, end, NULL, end, NULL, NULL));
	EXPECT_CELLS(first, 7);
	EXPECT_CELLS(second, 7);
}

/* Sums `count` inputs. Input i is i + 1 cells wide and is read at its last cell, with a weight of
   its own, so that no two can be confused. Returns -1 if compiling or running is refused. */
static int weigh_inputs(gpcogl_array_id_t dst, int count)
{
	enum { NAME_SIZE = 16 };
	char *shader = allocate(200 * (count + 1)), *end = shader, *text = allocate(NAME_SIZE * count);
	const char **names = allocate((count + 1) * sizeof *names);
	gpcogl_array_id_t *inputs = allocate(count * sizeof *inputs);
	gpcogl_prog_id_t program;
	int i, result;

	end += sprintf(end, "#version 140\nout int o;\n");
	for (i = 0; i < count; i++) {
		sprintf(text + i * NAME_SIZE, "a%d", i);
		names[i] = text + i * NAME_SIZE;
		inputs[i] = patterned(GPCOGL_CT_1_INT32, i + 1, 1);
		end += sprintf(end, "uniform isampler2DRect a%d;\n", i);
	}
	names[count] = NULL;
	end += sprintf(end, "void main() {\no = 0;\n");
	for (i = 0; i < count; i++)
		end += sprintf(end, "o += %d * texelFetch(a%d, ivec2(%d, 0)).x;\n", i + 1, i, i);
	sprintf(end, "}\n");

	program = gpcogl_compile(ctx, shader);
	result = program ? gpcogl_acompute(ctx, program, dst, names, inputs, NULL, NULL, NULL) : -1;
	free(shader);
	free(text);
	free(names);
	free(inputs);
	return result;
}

static void a_program_takes_array_max_active_less_two_inputs(void)
{
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_INT32, W, H);
	int most = ctx->array_max_active - 2, sum = 0, i;

	for (i = 0; i < most; i++)
		sum += (i + 1) * pattern(i, 0, 0);
	OK(weigh_inputs(dst, most));
	FAILS(weigh_inputs(dst, most + 1), GPCOGL_E_LIMIT, "input");
	EXPECT_CELLS(dst, sum);
}

static void a_call_is_done_with_the_callers_memory_when_it_returns(void)
{
	char *shader = strdup(ADD_SHADER), input_name[] = "source", constant_name[] = "addend";
	float data[] = {1, 2, 3}, addend = 10;
	gpcogl_prog_id_t program = compile(shader);
	gpcogl_array_id_t source, dst = blank(GPCOGL_CT_1_FLOAT32, 3, 1);

	memset(shader, '?', strlen(shader));
	source = gpcogl_array_init(ctx, GPCOGL_CT_1_FLOAT32, data, 3, 1);
	memset(data, 0, sizeof data);
	OK(gpcogl_vcompute(ctx, program, dst, input_name, source, GPCOGL_C_1F, constant_name, &addend, NULL));
	addend = 0;
	input_name[0] = constant_name[0] = '?';
	EXPECT_CELLS(dst, 11 + x);

	/* The same address with other text is another name. */
	FAILS(gpcogl_vcompute(ctx, program, dst, input_name, source, NULL), GPCOGL_E_BINDING, "\\?ource");
	free(shader);
}

static void a_long_chain_of_computes_needs_no_finish(void)
{
	enum { ROUNDS = 1000 };
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t ping = patterned(GPCOGL_CT_1_FLOAT32, 5, 3), pong = blank(GPCOGL_CT_1_FLOAT32, 5, 3);
	int i;

	for (i = 1; i <= ROUNDS; i++) {
		OK(add(program, pong, ping, (float)i));
		OK(add(program, ping, pong, 1));
	}
	EXPECT_CELLS(ping, pattern(x, y, c) + ROUNDS * (ROUNDS + 1) / 2 + ROUNDS);
}

static void later_calls_do_not_disturb_queued_ones(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t source = patterned(GPCOGL_CT_1_FLOAT32, W, H), results[3];
	int i;

	for (i = 0; i < COUNT(results); i++)
		results[i] = blank(GPCOGL_CT_1_FLOAT32, W, H);
	OK(add(program, results[0], source, 1));
	OK(add(program, source, results[0], 2));
	OK(add(program, results[1], source, 4));
	OK(gpcogl_array_clear(ctx, source));
	OK(add(program, results[2], source, 8));
	OK(gpcogl_array_free(ctx, source));
	OK(gpcogl_prog_free(ctx, program));
	patterned(GPCOGL_CT_1_FLOAT32, W, H);

	EXPECT_CELLS(results[0], pattern(x, y, c) + 1);
	EXPECT_CELLS(results[1], pattern(x, y, c) + 7);
	EXPECT_CELLS(results[2], 8);
}

static void flush_and_finish_change_no_result(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);

	gpcogl_finish(ctx);
	OK(add(program, array, array, 1));
	gpcogl_flush(ctx);
	OK(add(program, array, array, 2));
	gpcogl_finish(ctx);
	CHECK(gpcogl_error() == GPCOGL_OK);
	EXPECT_CELLS(array, pattern(x, y, c) + 3);
}

const test_t tests[] = {
	TEST(varargs_come_in_any_order),
	TEST(lists_run_side_by_side),
	TEST(an_empty_list_is_null_or_holds_only_its_end),
	TEST(a_program_takes_array_max_active_less_two_inputs),
	TEST(a_call_is_done_with_the_callers_memory_when_it_returns),
	TEST(a_long_chain_of_computes_needs_no_finish),
	TEST(later_calls_do_not_disturb_queued_ones),
	TEST(flush_and_finish_change_no_result),
	END_OF_TESTS
};
