/* What a call costs when the device has next to nothing to do. */
#include "commands.h"
#include "../support.h"

enum { SIDE = 16, BURST = 256, CHAIN = 4096 };

/* Each call adds one to the result of the last, so the cells show whether every call ran, and in order. */
static const Kernel increment = {
	.inputs = {{"tally", GPCOGL_CT_1_FLOAT32}},
	.constants = {FLOAT_CONSTANT("amount", 1)},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(tally)
		GPCOGL_CONST_1_FLOAT32(amount)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() { result = texture(tally, gl_FragCoord.xy).r + amount; }\n",
};

typedef struct {
	Backend *backend;
	Call calls[2]; /* there and back between two arrays */
	long made;
} Chain;

static void call(void *subject) {
	Chain *chain = subject;
	chain->backend->compute(chain->backend, &chain->calls[chain->made++ % 2]);
}

static void read_and_check(void *subject) {
	Chain *chain = subject;
	float cell;
	chain->backend->get_first_cell(chain->backend, chain->calls[chain->made % 2].inputs[0], &cell);
	if (cell != chain->made) die("wrong result: %ld calls counted to %.0f", chain->made, cell);
}

static void call_and_read(void *subject) {
	call(subject);
	read_and_check(subject);
}

/* The median of batches of a set length. The device catches up between them. */
static double time_batches(Work work, long steps) {
	double samples[SAMPLES];
	for (int i = 0; i < SAMPLES; i++) {
		samples[i] = time_batch(work, steps);
		read_and_check(work.subject);
	}
	return median(samples, SAMPLES);
}

void time_calls(Backend *backend) {
	static const float zeros[SIDE * SIDE];
	const char *contender = backend->ctx ? "gpcogl" : "baseline";
	Shape shape = shape_of(&increment.output, SIDE);
	Array here = backend->create(backend, shape), there = backend->create(backend, shape);
	unsigned program = backend->compile(backend, increment.shader);
	backend->put(backend, here, zeros);
	Chain chain = {
		backend, {{&increment, SIDE, program, {here}, there}, {&increment, SIDE, program, {there}, here}}, 0};

	Work dependent = {call, read_and_check, &chain};
	time_batch(dependent, CHAIN);
	record("caller", SIDE, contender, time_batches((Work){call, NULL, &chain}, BURST));
	record("chain", SIDE, contender, time_batches(dependent, CHAIN));
	record("round_trip", SIDE, contender, time_batches((Work){call_and_read, NULL, &chain}, BURST));
}
