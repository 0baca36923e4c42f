/* The arguments that all three programs start with: WIDTH HEIGHT STEPS. */
#ifndef PROBLEM_H
#define PROBLEM_H

#include <limits.h>
#include <stdlib.h>

struct problem {
	int width, height, steps;
};

/* 0 unless the text is a positive number. */
static inline int parse_count(const char *text) {
	char *end;
	long count = strtol(text, &end, 10);
	return *end || count < 1 || count > INT_MAX - 2 ? 0 : (int)count;
}

/* 1 if all three make sense. */
static inline int parse_problem(struct problem *problem, char *const arguments[3]) {
	*problem = (struct problem){parse_count(arguments[0]), parse_count(arguments[1]), parse_count(arguments[2])};
	return problem->width && problem->height && problem->steps;
}

#endif
