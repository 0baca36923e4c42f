/* For the topics that soak.sh runs at length. */
#ifndef SOAK_H
#define SOAK_H

#include "harness.h"

/* The number in an environment variable, or `usual` without one. */
static __inline__ long setting(const char *variable, long usual)
{
	const char *text = getenv(variable);

	return text ? atol(text) : usual;
}

/* Where a test writes what it measured: the file that SOAK_FIGURES names, or nowhere. */
static __inline__ FILE *figures(void)
{
	static FILE *file;

	if (!file) {
		file = fopen(getenv("SOAK_FIGURES") ? getenv("SOAK_FIGURES") : "/dev/null", "a");
		CHECK(file && setvbuf(file, NULL, _IOLBF, 0) == 0);
	}
	return file;
}

#endif
