#include "run.h"

#include <stdlib.h>

static Array add_array(Run *run, const Operand *operand) {
	return run->arrays[run->array_count++] = run->backend->create(run->backend, shape_of(operand, run->problem->n));
}

static void upload(Run *run) {
	for (int i = 0; i < input_count(run->problem->kernel); i++)
		run->backend->put(run->backend, run->arrays[i], run->problem->inputs[i]);
}

Run *run_new(Backend *backend, const Problem *problem, Word *result) {
	Run *run = allocate(sizeof *run);
	*run = (Run){.backend = backend, .problem = problem, .result = result};
	Call call = {.n = problem->n};
	for (int i = 0; i < input_count(problem->kernel); i++) call.inputs[i] = add_array(run, &problem->kernel->inputs[i]);

	int stages = 0;
	for (call.kernel = problem->kernel; call.kernel; call.kernel = call.kernel->then) {
		if (++stages > MAX_STAGES || run->call_count + call.kernel->repeats >= MAX_PASSES)
			die("%s has too many passes", problem->kernel->name);
		for (int pass = 0; pass <= call.kernel->repeats; pass++) {
			/* A repeated kernel takes turns between two outputs. */
			call.output = pass < 2 ? add_array(run, &call.kernel->output) : run->calls[run->call_count - 2].output;
			run->calls[run->call_count++] = call;
			call.inputs[0] = call.output;
		}
	}
	if (run->call_count == 1) run->spare_output = add_array(run, &problem->kernel->output);
	upload(run);
	backend->finish(backend);
	return run;
}

void run_compile(Run *run) {
	for (int i = 0; i < run->call_count; i++) {
		Call *call = &run->calls[i];
		if (i == 0 || call->kernel != call[-1].kernel)
			run->programs[run->program_count++] = run->backend->compile(run->backend, call->kernel->shader);
		call->program = run->programs[run->program_count - 1];
	}
}

void run_free(Run *run) {
	for (int i = 0; i < run->program_count; i++) run->backend->free_program(run->backend, run->programs[i]);
	for (int i = 0; i < run->array_count; i++) run->backend->free_array(run->backend, run->arrays[i]);
	run->backend->finish(run->backend);
	free(run);
}

void run_compute(Run *run) {
	/* A lone pass takes turns between two outputs too: llvmpipe drops a queued draw that the next one covers. */
	if (run->call_count == 1) {
		Array previous = run->calls[0].output;
		run->calls[0].output = run->spare_output;
		run->spare_output = previous;
	}
	for (int i = 0; i < run->call_count; i++) run->backend->compute(run->backend, &run->calls[i]);
}

void run_download(Run *run) {
	run->backend->get(run->backend, run->calls[run->call_count - 1].output, run->result);
}

void run_clear_outputs(Run *run) {
	for (int i = input_count(run->problem->kernel); i < run->array_count; i++)
		if (gpcogl_array_clear(run->backend->ctx, run->arrays[i].id) != 0) die("gpcogl_array_clear failed");
	run->backend->finish(run->backend);
}

static void step(void *subject) {
	Run *run = subject;
	int is_job = run->problem->kernel->group == JOB;
	if (is_job) upload(run);
	run_compute(run);
	if (is_job) run_download(run);
}

static void finish(void *subject) {
	Run *run = subject;
	run->backend->finish(run->backend);
}

Work run_work(Run *run) {
	return (Work){step, finish, run};
}
