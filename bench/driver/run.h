/* A problem set up on a back end: its arrays, its programs, and a call for each pass. */
#ifndef RUN_H
#define RUN_H

#include "backend.h"
#include "problem.h"
#include "support.h"

enum { MAX_STAGES = 8, MAX_PASSES = 128 };

typedef struct {
	Backend *backend;
	const Problem *problem;
	Word *result; /* where run_download puts the output */

	int array_count, program_count, call_count;
	Array arrays[MAX_INPUTS + 2 * MAX_STAGES]; /* the inputs first */
	unsigned programs[MAX_STAGES];
	Call calls[MAX_PASSES];
	Array spare_output; /* of a lone pass */
} Run;

/* Uploads the inputs. Compiling is a step of its own, so that it can be timed. */
Run *run_new(Backend *backend, const Problem *problem, Word *result);
void run_compile(Run *run);
void run_free(Run *run);

/* Queues every pass. */
void run_compute(Run *run);
void run_download(Run *run);
/* Zeroes what the passes write, so that an old result cannot pass for a new one. Only for gpcogl. */
void run_clear_outputs(Run *run);

/* What is timed: the passes, and for a job also the upload and the download. */
Work run_work(Run *run);

#endif
