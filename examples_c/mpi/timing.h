/* Times a slab's step and its two halves, as a row of a table. */
#ifndef TIMING_H
#define TIMING_H

#include "slab.h"

/* Wall-clock microseconds. */
struct times {
	double compute, halo, step;
};

/* Each is the median of several runs of `steps` calls. Neighbours must call this together. It spoils the field. */
struct times measure_times(struct slab *slab, int steps);
void print_times_heading(const struct slab *slab);
void print_times(int ranks, const struct slab *slab, struct times times);

#endif
