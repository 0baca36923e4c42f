/* Times what one rank would do if 1, 2, 4, ... ranks shared the plate: heat_times WIDTH HEIGHT STEPS
 *
 * It needs no MPI and one device. The halo rows are downloaded and uploaded, but cross no network. */
#include <stdio.h>
#include <string.h>

#include "problem.h"
#include "slab.h"
#include "timing.h"

enum { MAX_RANKS = 128 };

static void exchange_with_self(float *const outgoing[SIDES], float *const incoming[SIDES], int width) {
	memcpy(incoming[ABOVE], outgoing[BELOW], width * sizeof(float));
	memcpy(incoming[BELOW], outgoing[ABOVE], width * sizeof(float));
}

int main(int argc, char **argv) {
	struct problem problem;
	if (argc != 4 || !parse_problem(&problem, argv + 1)) {
		fputs("usage: heat_times WIDTH HEIGHT STEPS\n", stderr);
		return 2;
	}
	for (int ranks = 1; ranks <= MAX_RANKS && ranks <= problem.height; ranks *= 2) {
		struct slab slab = slab_open(NULL, problem.width, 0, problem.height / ranks, exchange_with_self);
		if (ranks == 1) print_times_heading(&slab);
		print_times(ranks, &slab, measure_times(&slab, problem.steps));
		slab_close(&slab);
	}
	return 0;
}
