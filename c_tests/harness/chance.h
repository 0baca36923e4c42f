/* Seeded choices, for the topics that make random calls. */
#ifndef CHANCE_H
#define CHANCE_H

#include "harness.h"

void seed_chance(uint32_t seed);

/* From 0 up to a bound of at most a million. */
int below(int bound);
/* Both ends count. */
int between(int low, int high);

#define ANY_OF(array) ((array)[below(COUNT(array))])

#endif
