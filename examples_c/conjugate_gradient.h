/* Solves Poisson's equation, 4 u - (the four neighbours of u) = source, on a square grid with zeros all around it.
 * The calls that return int give nonzero on failure, and the library has then said why. */
#ifndef CONJUGATE_GRADIENT_H
#define CONJUGATE_GRADIENT_H

#include <gpcogl.h>

typedef struct {
	gpcogl_t *ctx;
	gpcogl_prog_id_t turn, descend;
	gpcogl_array_id_t solution, residual, direction;
	gpcogl_array_id_t terms; /* of the dot product that is summed next */
	/* One cell each: residual . residual now and a step ago, and direction . A direction. */
	gpcogl_array_id_t norm, previous_norm, curvature;
} Solver;

/* Its arrays and programs last as long as the context. If one cannot be made, solver_start fails. */
Solver solver_new(gpcogl_t *ctx, int side);

/* Uploads side by side floats, and starts from a solution of zeros. */
int solver_start(Solver *solver, const float *source);

/* Only queues the work: no value comes back to the host. */
int solver_iterate(Solver *solver, int iterations);

#endif
