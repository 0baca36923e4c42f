/* Solves Poisson's equation by conjugate gradients, for a source that is made from a known solution.
 * It fails unless it finds that solution. The method itself is in conjugate_gradient.c. */
#include <math.h>
#include <stdio.h>

#include "conjugate_gradient.h"

enum { SIDE = 200, ITERATIONS_PER_LOOK = 50, MAX_ITERATIONS = 2000 };
static const float RESIDUAL_GOAL = 1e-6f; /* as a share of the first residual's length */
static const float ERROR_LIMIT = 1e-3f;   /* the solution's peak is about 1 */

/* A lopsided, rippled hill that falls to zero just outside the grid. */
static double known(int column, int row) {
	double x = (column + 1.0) / (SIDE + 1), y = (row + 1.0) / (SIDE + 1);
	return 16 * x * (1 - x) * y * (1 - y) * (exp(x - y) + 0.2 * sin(20 * x * y));
}

static int read_residual(Solver *solver, float *length) {
	if (gpcogl_array_get(solver->ctx, length, solver->norm)) return 1;
	*length = sqrtf(*length);
	return 0;
}

/* The host looks at one float now and then. In between, it only queues work. */
static int solve(gpcogl_t *ctx, const float *source, float *solution) {
	Solver solver = solver_new(ctx, SIDE);
	float first, residual;
	if (solver_start(&solver, source) || read_residual(&solver, &first)) return 1;
	for (int done = ITERATIONS_PER_LOOK; done <= MAX_ITERATIONS; done += ITERATIONS_PER_LOOK) {
		if (solver_iterate(&solver, ITERATIONS_PER_LOOK) || read_residual(&solver, &residual)) return 1;
		printf("%4d iterations: residual %.1e\n", done, residual / first);
		if (residual <= RESIDUAL_GOAL * first) return gpcogl_array_get(ctx, solution, solver.solution);
	}
	fputs("the solver did not converge\n", stderr);
	return 1;
}

int main(void) {
	static float source[SIDE * SIDE], solution[SIDE * SIDE];
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			source[y * SIDE + x] = 4 * known(x, y) - known(x - 1, y) - known(x + 1, y) - known(x, y - 1) - known(x, y + 1);

	gpcogl_t ctx;
	if (gpcogl_gli_make_context(&ctx, NULL)) return 1;
	int failed = solve(&ctx, source, solution);
	gpcogl_gli_destroy_context(&ctx);
	if (failed) return 1;

	double worst = 0;
	for (int i = 0; i < SIDE * SIDE; i++) {
		double error = fabs(solution[i] - known(i % SIDE, i / SIDE));
		if (error > worst || isnan(error)) worst = error;
	}
	printf("largest error: %.1e\n", worst);
	return !(worst <= ERROR_LIMIT);
}
