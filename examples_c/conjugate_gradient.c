/* An iteration is two passes and two sums. Each pass also writes the terms of the dot product that follows it,
 * gpcogl_array_reduce_to leaves their sum in a one-cell array, and the next pass reads that like any other input. */
#include "conjugate_gradient.h"

#define HELPERS \
	"float at(sampler2DRect field, int dx, int dy) {\n" \
	"	return texelFetch(field, ivec2(gl_FragCoord.xy) + ivec2(dx, dy)).r;\n" \
	"}\n" \
	"float laplace(sampler2DRect field) {\n" \
	"	return 4.0 * at(field, 0, 0) - at(field, -1, 0) - at(field, 1, 0) - at(field, 0, -1) - at(field, 0, 1);\n" \
	"}\n" \
	"float ratio(sampler2DRect above, sampler2DRect below) {\n" \
	"	float divisor = texelFetch(below, ivec2(0)).r;\n" \
	"	return divisor > 0.0 ? texelFetch(above, ivec2(0)).r / divisor : 0.0;\n" \
	"}\n"

/* Picks the next direction. The operator is linear, so it need not wait for the neighbours' new values. */
static const char turn_shader[] =
	GPCOGL_SHADER_PROG(140)
	GPCOGL_IN_1_FLOAT32(residual)
	GPCOGL_IN_1_FLOAT32(direction)
	GPCOGL_IN_1_FLOAT32(norm)
	GPCOGL_IN_1_FLOAT32(previous_norm)
	GPCOGL_OUT_1_FLOAT32(new_direction)
	GPCOGL_OUT_1_FLOAT32(term)
	HELPERS
	"void main() {\n"
	"	float beta = ratio(norm, previous_norm);\n"
	"	new_direction = at(residual, 0, 0) + beta * at(direction, 0, 0);\n"
	"	term = new_direction * (laplace(residual) + beta * laplace(direction));\n"
	"}\n";

/* Goes to the lowest point along the direction. */
static const char descend_shader[] =
	GPCOGL_SHADER_PROG(140)
	GPCOGL_IN_1_FLOAT32(solution)
	GPCOGL_IN_1_FLOAT32(residual)
	GPCOGL_IN_1_FLOAT32(direction)
	GPCOGL_IN_1_FLOAT32(norm)
	GPCOGL_IN_1_FLOAT32(curvature)
	GPCOGL_OUT_1_FLOAT32(new_solution)
	GPCOGL_OUT_1_FLOAT32(new_residual)
	GPCOGL_OUT_1_FLOAT32(term)
	HELPERS
	"void main() {\n"
	"	float alpha = ratio(norm, curvature);\n"
	"	new_solution = at(solution, 0, 0) + alpha * at(direction, 0, 0);\n"
	"	new_residual = at(residual, 0, 0) - alpha * laplace(direction);\n"
	"	term = new_residual * new_residual;\n"
	"}\n";

static gpcogl_array_id_t square(gpcogl_t *ctx, int side) {
	gpcogl_array_id_t array = gpcogl_array_create(ctx, GPCOGL_CT_1_FLOAT32, side, side);
	gpcogl_array_set_edge(ctx, array, GPCOGL_EDGE_ZERO); /* the boundary condition */
	return array;
}

Solver solver_new(gpcogl_t *ctx, int side) {
	return (Solver){
		.ctx = ctx,
		.turn = gpcogl_compile(ctx, turn_shader),
		.descend = gpcogl_compile(ctx, descend_shader),
		.solution = square(ctx, side),
		.residual = square(ctx, side),
		.direction = square(ctx, side),
		.terms = square(ctx, side),
		.norm = square(ctx, 1),
		.previous_norm = square(ctx, 1),
		.curvature = square(ctx, 1),
	};
}

static int sum_terms(Solver *s, gpcogl_array_id_t scalar) {
	return gpcogl_array_reduce_to(s->ctx, scalar, 0, 0, s->terms, GPCOGL_SUM, 0, 0, 0, 0);
}

/* dst takes a shader's first output, and the others are passed by name. Any of them may be an input as well. */
static int turn(Solver *s) {
	return gpcogl_vcompute(s->ctx, s->turn, s->direction, "term", s->terms, "residual", s->residual,
	                       "direction", s->direction, "norm", s->norm, "previous_norm", s->previous_norm, NULL) ||
	       sum_terms(s, s->curvature);
}

static int descend(Solver *s) {
	gpcogl_array_id_t norm = s->norm;
	s->norm = s->previous_norm;
	s->previous_norm = norm;
	return gpcogl_vcompute(s->ctx, s->descend, s->solution, "new_residual", s->residual, "term", s->terms,
	                       "solution", s->solution, "residual", s->residual, "direction", s->direction,
	                       "norm", norm, "curvature", s->curvature, NULL) ||
	       sum_terms(s, s->norm);
}

int solver_start(Solver *s, const float *source) {
	/* With no direction yet, descending only measures the residual. */
	return gpcogl_array_clear(s->ctx, s->solution) || gpcogl_array_clear(s->ctx, s->direction) ||
	       gpcogl_array_clear(s->ctx, s->norm) || gpcogl_array_put(s->ctx, s->residual, source) || descend(s);
}

int solver_iterate(Solver *s, int iterations) {
	for (int i = 0; i < iterations; i++)
		if (turn(s) || descend(s)) return 1;
	return 0;
}
