/* What gpcogl_prog_explain says about a set of programs, and timing them once their tuning is over. */
#ifndef TUNER_H
#define TUNER_H

#include <gpcogl.h>

#include "support.h"

typedef struct {
	gpcogl_t *ctx;
	const gpcogl_prog_id_t *ids;
	int count;
} Programs;

/* Repeats the work until the programs' tuning has settled, or for `cap` seconds. */
void let_tuning_settle(Programs programs, Work work, double cap);
/* A whole record with a contender's seconds and the variants that it ran. */
void record_programs(const char *name, long size, const char *contender, double seconds, Programs programs);

#endif
