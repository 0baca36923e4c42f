/* Bodies of a few compute calls, which are repeated as a program's time steps are. */
#include "sequence.h"

enum { BODIES = 2, MOST_CALLS = 6, MOST_ROUNDS = 20, UNCONNECTED = -1 };

typedef struct {
	kernel_t kernel;
	gpcogl_prog_id_t id;
} program_t;

typedef struct {
	program_t *program;
	int inputs[MOST_INPUTS], outputs[MOST_OUTPUTS], has_box;
	box3_t box;
	int drift; /* whether the constants change with each round */
} call_t;

/* A body's calls, and a single one after it. */
static program_t programs[BODIES * (MOST_CALLS + 1)];
static int program_count;

static void build(program_t *program)
{
	gpcogl_builder_t *b = gpcogl_builder_new();

	OK(gpcogl_builder_options(b, program->kernel.is_checked ? "--checked" : ""));
	OK(gpcogl_builder_source(b, program->kernel.source));
	program->id = gpcogl_builder_build(b, ctx);
	if (program->id == 0)
		fail(__FILE__, __LINE__, "%s", gpcogl_error_message());
	gpcogl_builder_free(b);
}

static int number_of(const program_t *program)
{
	return (int)(program - programs);
}

static int any_array(void)
{
	return below(is_wild(3) ? ARRAYS : EQUAL_ARRAYS);
}

/* Outputs have the destination's size, and no two share an array. */
static int further_output(const call_t *call, int index)
{
	int array = below(EQUAL_ARRAYS), i;

	for (i = 0; i < index; i++)
		if (call->outputs[i] == array)
			return UNCONNECTED;
	return call->outputs[0] < EQUAL_ARRAYS && below(6) ? array : UNCONNECTED;
}

static call_t new_call(int input, int output)
{
	static const call_t whole;
	call_t call = whole;
	kernel_t *kernel;
	int i;

	CHECK(program_count < COUNT(programs));
	call.program = &programs[program_count++];
	kernel = &call.program->kernel;
	kernel->input_count = below(2) ? 1 : between(2, MOST_INPUTS);
	kernel->output_count = below(4) ? 1 : between(2, MOST_OUTPUTS);
	kernel->is_checked = is_wild(25);
	for (i = 0; i < kernel->input_count; i++) {
		call.inputs[i] = i == 0 ? input : any_array();
		kernel->inputs[i] = arrays[call.inputs[i]].type;
	}
	for (i = 0; i < kernel->output_count; i++) {
		call.outputs[i] = i == 0 ? output : further_output(&call, i);
		kernel->outputs[i] = arrays[call.outputs[i] == UNCONNECTED ? output : call.outputs[i]].type;
	}
	write_kernel(kernel);
	tell("program %d%s:\n%s", number_of(call.program), kernel->is_checked ? ", checked" : "", kernel->source);
	build(call.program);

	call.drift = below(3) == 0;
	call.has_box = is_wild(5);
	if (call.has_box)
		call.box = any_box(&arrays[output]);
	return call;
}

static call_t in_box_of(call_t call, int x0, int y0, int w, int h)
{
	call.has_box = 1;
	call.box.x0 = x0;
	call.box.y0 = y0;
	call.box.w = w;
	call.box.h = h;
	call.box.z0 = arrays[call.outputs[0]].sz > 2 && w > 1 && h > 1;
	call.box.d = call.box.z0 ? arrays[call.outputs[0]].sz - 2 : 0;
	return call;
}

/* An interior, and mostly four edges of one cell. Those may copy from the new interior, and may overlap at the corners. */
static int draw_bounded_step(call_t *calls, int input, int output)
{
	int sx = arrays[output].sx, sy = arrays[output].sy, inset = below(2);
	call_t interior = new_call(input, output), edge = new_call(below(2) ? input : output, output);

	calls[0] = in_box_of(interior, 1, 1, sx - 2, sy - 2);
	calls[1] = in_box_of(edge, inset, 0, sx - 2 * inset, 1);
	calls[2] = in_box_of(edge, inset, sy - 1, sx - 2 * inset, 1);
	calls[3] = in_box_of(edge, 0, 0, 1, sy);
	calls[4] = in_box_of(edge, sx - 1, 0, 1, sy);
	return below(3) ? 5 : 1;
}

/* A chain from array A to `output`, in which most calls read the one before. Returns its length. */
static int draw_body(call_t *calls, int output)
{
	static const int lengths[] = {1, 1, 2, 2, 2, 3, 3, 4, 5, MOST_CALLS};
	int count = ANY_OF(lengths), input = 0, i;

	if (below(4) == 0 && output < EQUAL_ARRAYS && arrays[output].sx > 2 && arrays[output].sy > 2)
		return draw_bounded_step(calls, input, output);
	for (i = 0; i < count; i++) {
		int made = i == count - 1 ? output : below(5) ? any_array() : input;

		calls[i] = new_call(input, made);
		input = below(8) ? made : any_array();
	}
	return count;
}

static void make_call(const call_t *call, int round)
{
	static const char *const input_names[] = {"a0", "a1", "a2"}, *const output_names[] = {"o0", "o1", "o2"};
	const kernel_t *kernel = &call->program->kernel;
	const char *names[MOST_INPUTS + MOST_OUTPUTS], *tags[] = {GPCOGL_C_1F, GPCOGL_C_1I, NULL}, *constants[] = {"k", "n"};
	gpcogl_array_id_t ids[MOST_INPUTS + MOST_OUTPUTS], dst = arrays[call->outputs[0]].id;
	int32_t n = 2 + call->drift * round;
	float k = 0.9f / n;
	const void *values[2];
	int count = 0, i, status;

	values[0] = &k;
	values[1] = &n;
	tell("  %c", LETTER(call->outputs[0]));
	if (call->has_box)
		tell_box(call->box);
	tell(" = program %d, with", number_of(call->program));
	for (i = 0; i < kernel->input_count + kernel->output_count - 1; i++) {
		int output = i - kernel->input_count + 1, array = output > 0 ? call->outputs[output] : call->inputs[i];

		if (array == UNCONNECTED)
			continue;
		names[count] = output > 0 ? output_names[output] : input_names[i];
		ids[count] = arrays[array].id;
		tell(" %s = %c,", names[count++], LETTER(array));
	}
	names[count] = NULL;
	tell(" n = 2%s, k = 0.9 / n\n", call->drift ? " + round" : "");

	reads_may_fail |= kernel->is_checked;
	if (call->has_box)
		status = gpcogl_acompute_box3(ctx, call->program->id, dst, BOX3(call->box), names, ids, tags, constants, values);
	else
		status = gpcogl_acompute(ctx, call->program->id, dst, names, ids, tags, constants, values);
	if (status != 0)
		fail(__FILE__, __LINE__, "%s", gpcogl_error_message());
}

/* A box with no cell in it is refused, and must disturb nothing. */
static void make_empty_call(const call_t *call)
{
	const array_t *dst = &arrays[call->outputs[0]];

	tell("  program %d on an empty box", number_of(call->program));
	see(gpcogl_vcompute_box(ctx, call->program->id, dst->id, dst->sx, 0, 0, 1, NULL), new_cells(dst->type, 1, 1));
}

static void interrupt(const call_t *call)
{
	switch (below(12)) {
	case 0:
		tell("  free program %d, and compile it again\n", number_of(call->program));
		OK(gpcogl_prog_free(ctx, call->program->id));
		build(call->program);
		break;
	case 1:
		make_empty_call(call);
		break;
	default:
		make_event(below(2) ? call->outputs[0] : call->inputs[0]);
	}
}

/* Array A takes the last one's cells. */
static void rotate_first(int count)
{
	array_t last = arrays[count - 1];

	memmove(arrays + 1, arrays, (count - 1) * sizeof *arrays);
	arrays[0] = last;
}

static void repeat(const call_t *calls, int count, int rotated)
{
	static const char *const trades[] = {"", ", and then A and B swap", ", and then A, B, C become B, C, A"};
	int rounds = below(3) ? between(1, 6) : between(7, MOST_ROUNDS), odds = is_wild(1) ? rounds * count : 0, round, i;

	tell("%d rounds of these calls%s:\n", rounds, trades[rotated - 1]);
	for (round = 0; round < rounds; round++) {
		for (i = 0; i < count; i++) {
			keep_quiet(round > 0);
			make_call(&calls[i], round);
			keep_quiet(0);
			if (odds && below(odds) == 0) {
				tell("  only in round %d, after call %d:", round, i);
				interrupt(&calls[i]);
			}
		}
		rotate_first(rotated);
	}
}

static void make_body(void)
{
	call_t calls[MOST_CALLS], single;
	int is_pipeline = below(3) == 0, rotated = is_pipeline ? 1 : between(1, ALIKE_ARRAYS), i;
	int output = is_pipeline ? any_array() : rotated - 1, count = draw_body(calls, output);

	repeat(calls, count, rotated);
	tell("after them:\n");
	if (below(4) == 0)
		make_event(is_pipeline ? output : 0);
	for (i = below(4); i > 0; i--)
		interrupt(&calls[below(count)]);
	if (below(3) == 0) {
		i = calls[below(count)].outputs[0];
		single = new_call(i, any_array());
		make_call(&single, 0);
	}
}

void make_calls(void)
{
	int i;

	program_count = 0;
	for (i = 0; i < BODIES; i++) {
		if (i > 0 && below(2))
			read_everything();
		make_body();
	}
	for (i = 0; i < program_count; i++)
		note_fusion_of(programs[i].id);
}
