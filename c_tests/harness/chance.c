#include "chance.h"

static uint32_t state;

void seed_chance(uint32_t seed)
{
	state = seed;
}

int below(int bound)
{
	state = after_turns(state, 1);
	return (int)(state >> 12) % bound;
}

int between(int low, int high)
{
	return low + below(high - low + 1);
}
