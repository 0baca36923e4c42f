/* Solves the same problem on the CPU, in double, and compares: heat_check WIDTH HEIGHT STEPS RESIDUAL < FIELD */
#include <math.h>
#include <stdio.h>

#include "problem.h"

/* Floats near 100 are 8e-6 apart, and each step rounds a few times. */
static const double TOLERANCE = 1e-3;

static struct problem problem;

static double at(const double *field, int x, int y) {
	return x < 0 || y < 0 || x >= problem.width || y >= problem.height ? 0 : field[(size_t)y * problem.width + x];
}

/* Returns the largest change. */
static double diffuse(double *next, const double *field) {
	double residual = 0;
	for (int y = 0; y < problem.height; y++)
		for (int x = 0; x < problem.width; x++) {
			double around = at(field, x - 1, y) + at(field, x + 1, y) + at(field, x, y - 1) + at(field, x, y + 1);
			double change = (around - 4 * at(field, x, y)) / 5;
			*next++ = at(field, x, y) + change;
			residual = fmax(residual, fabs(change));
		}
	return residual;
}

static int agrees(const char *what, double got, double expected) {
	if (fabs(got - expected) <= TOLERANCE) return 1;
	fprintf(stderr, "%s is %.9g, and %.9g on the CPU\n", what, got, expected);
	return 0;
}

int main(int argc, char **argv) {
	if (argc != 5 || !parse_problem(&problem, argv + 1)) {
		fputs("usage: heat_check WIDTH HEIGHT STEPS RESIDUAL < FIELD\n", stderr);
		return 2;
	}
	size_t cells = (size_t)problem.width * problem.height;
	double *fields[] = {calloc(cells, sizeof(double)), calloc(cells, sizeof(double))}, residual = 0;
	float *got = calloc(cells + 1, sizeof *got);
	if (!fields[0] || !fields[1] || !got || fread(got, sizeof *got, cells + 1, stdin) != cells) {
		fprintf(stderr, "cannot read a field of %zu cells\n", cells);
		return 1;
	}

	for (size_t i = 0; i < cells; i++) fields[0][i] = (i % problem.width / 23 + i / problem.width / 17) % 2 ? 20 : 100;
	for (int step = 0; step < problem.steps; step++) residual = diffuse(fields[(step + 1) % 2], fields[step % 2]);

	for (size_t i = 0; i < cells; i++)
		if (!agrees("a cell", got[i], fields[problem.steps % 2][i])) return 1;
	return !agrees("the residual", atof(argv[4]), residual);
}
