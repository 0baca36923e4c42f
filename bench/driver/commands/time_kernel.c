#include <stdlib.h>

#include "commands.h"
#include "../run.h"
#include "../tuner.h"

static int result_is_right(Run *run, const char *contender, const Word *peer) {
	run_download(run);
	if (problem_accepts(run->problem, run->result, peer)) return 1;
	fprintf(stderr, "wrong result: %s\n", contender);
	return 0;
}

static int time_baseline(const Problem *problem, Backend *baseline, Word *result) {
	Run *run = run_new(baseline, problem, result);
	run_compile(run);
	run_compute(run);
	int right = result_is_right(run, "baseline", NULL);
	if (right) record(problem->kernel->name, problem->side, "baseline", time_median(run_work(run)));
	run_free(run);
	return right;
}

static int time_library(Run *run, const char *contender, const Word *peer, double tuning_cap) {
	run_compile(run);
	Programs programs = {run->backend->ctx, run->programs, run->program_count};
	let_tuning_settle(programs, run_work(run), tuning_cap);
	run_clear_outputs(run);
	double seconds = time_median(run_work(run));
	int right = result_is_right(run, contender, peer);
	if (right) record_programs(run->problem->kernel->name, run->problem->side, contender, seconds, programs);
	run_free(run);
	return right;
}

static void record_problem(Problem *problem) {
	const Kernel *kernel = problem->kernel;
	size_t traffic = shape_bytes(problem->output);
	for (int i = 0; i < input_count(kernel); i++) traffic += shape_bytes(shape_of(&kernel->inputs[i], problem->n));

	record_begin(kernel->name, problem->side);
	record_number("n", problem->n);
	record_number("bytes", traffic);
	if (!kernel->repeats && !kernel->then) {
		record_number("c_loop", problem_time_loop(problem));
		record_number("c_loop_share", problem_share_of_rows(problem));
	}
	record_end();
}

int time_kernel(Problem *problem, Backend *baseline, Backend *untuned, Backend *tuned, double tuning_cap) {
	Word *drawn = allocate(shape_bytes(problem->output)), *computed = allocate(shape_bytes(problem->output));
	record_problem(problem);
	int right = time_baseline(problem, baseline, drawn);
	const Word *peer = right ? drawn : NULL;
	right &= time_library(run_new(untuned, problem, computed), "untuned", peer, tuning_cap);
	right &= time_library(run_new(tuned, problem, computed), "gpcogl", peer, tuning_cap);
	free(drawn);
	free(computed);
	return right;
}
