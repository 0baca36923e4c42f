/* What a program pays once: compiling and tuning. run.py starts a fresh process for each sample. */
#include <stdlib.h>

#include "commands.h"
#include "../run.h"

static double compile_and_compute(Backend *backend, const Problem *problem, long passes, Word *result) {
	Run *run = run_new(backend, problem, result);
	double start = now();
	run_compile(run);
	for (long i = 0; i < passes; i++) run_compute(run);
	run_download(run);
	double seconds = now() - start;
	free(run); /* its arrays and programs last as long as the context, as in most programs */
	return seconds;
}

static void record_if_right(const Problem *problem, const Word *result, double seconds) {
	if (!problem_accepts(problem, result, NULL)) die("wrong result");
	record(problem->kernel->name, problem->side, "seconds", seconds);
}

void time_first_result(Backend *backend, const Problem *problem) {
	Word *result = allocate(shape_bytes(problem->output));
	record_if_right(problem, result, compile_and_compute(backend, problem, 1, result));
	free(result);
}

void time_whole_run(Backend *backend, const Problem *problem, long passes) {
	Word *result = allocate(shape_bytes(problem->output));
	double seconds = compile_and_compute(backend, problem, passes, result);
	double closing = now(); /* counted, because it may wait for the tuner */
	backend->close(backend);
	record_if_right(problem, result, seconds + now() - closing);
	free(result);
}
