#define _POSIX_C_SOURCE 200809L
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The median leaves out the first runs, in which the library compiles and tunes. */
enum { RUNS = 7 };

static double microseconds_when_idle(const struct slab *slab) {
	struct timespec now;
	gpcogl_finish(slab->ctx);
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static int ascending(const void *left, const void *right) {
	double a = *(const double *)left, b = *(const double *)right;
	return (a > b) - (a < b);
}

static double median_time(void (*work)(struct slab *), struct slab *slab, int steps) {
	double runs[RUNS];
	for (int run = 0; run < RUNS; run++) {
		double start = microseconds_when_idle(slab);
		for (int step = 0; step < steps; step++) work(slab);
		runs[run] = (microseconds_when_idle(slab) - start) / steps;
	}
	qsort(runs, RUNS, sizeof *runs, ascending);
	return runs[RUNS / 2];
}

struct times measure_times(struct slab *slab, int steps) {
	struct times times;
	times.compute = median_time(slab_compute_only, slab, steps);
	times.halo = median_time(slab_halo_only, slab, steps);
	times.step = median_time(slab_step, slab, steps);
	return times;
}

void print_times_heading(const struct slab *slab) {
	printf("%s, rows of %d cells\n", (const char *)slab->ctx->renderer_vendor, slab->width);
	printf("%6s %6s %12s %12s %12s\n", "ranks", "rows", "compute us", "halo us", "step us");
}

void print_times(int ranks, const struct slab *slab, struct times times) {
	printf("%6d %6d %12.1f %12.1f %12.1f\n", ranks, slab->rows, times.compute, times.halo, times.step);
}
