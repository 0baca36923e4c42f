/* A kernel at one size: its random inputs, and the answer of its plain C loop. */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "catalogue.h"

enum { MAX_BANDS = 16 };

typedef struct {
	const Kernel *kernel; /* the first of the chain */
	int side, n;
	Word *inputs[MAX_INPUTS];
	Shape output; /* of the whole chain */

	/* Where the whole output would take long, the loop computes only bands of rows, spread from top to bottom. */
	int band_count, band_height;
	uint32_t band_tops[MAX_BANDS];
	Word *expected;   /* as large as the output, and set in the bands */
	Word *scratch[2]; /* between the passes of a chain */
} Problem;

Problem problem_new(const Kernel *kernel, int side);
void problem_free(Problem *problem);

/* The loop's seconds for the whole output, scaled up from the bands. Not for chains, whose bands overlap. */
double problem_time_loop(Problem *problem);
double problem_share_of_rows(const Problem *problem);

/* Whether `result` matches the loop in the bands, and everywhere matches `peer`, another result, if there is one.
 * If not, says how on stderr. */
int problem_accepts(const Problem *problem, const Word *result, const Word *peer);

#endif
