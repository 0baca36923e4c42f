/* What the timings of single calls share. Each case checks what its timed calls left behind, and a wrong result
 * is fatal. suite/primitives.py says what each case is compared with. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "../driver/catalogue.h"
#include "../driver/support.h"

/* A context with two square float arrays: a random source, and a result. */
typedef struct {
	gpcogl_t *ctx;
	int side;
	size_t count; /* of cells */
	float *cells; /* the source's */
	gpcogl_array_id_t source, result;
} Fixture;

Fixture fixture_new(gpcogl_t *ctx, int side);
void fixture_free(Fixture *fixture);
gpcogl_array_id_t fixture_array(const Fixture *fixture);

/* Work whose subject is a struct that starts with a Fixture. */
Work fixture_work(void (*step)(void *subject), void *subject);
/* Takes a first step, which may compile, then zeroes the result array and gives the median seconds of a step. */
double fixture_time(Work work);

void expect_near(const char *name, double got, double wanted, double tolerance);
/* The rows that are checked where checking all would take longer than the timing: both ends, and some between. */
enum { CHECKED_ROWS = 9 };
int checked_row(const Fixture *fixture, int index);
/* Compares those rows of an array with `wanted`, which gets the subject of fixture_work. */
void expect_rows(const char *name, void *subject, gpcogl_array_id_t array, float (*wanted)(void *, int x, int y));

/* The mean of a cell of `a` and its four neighbours, as a shader and in C. */
extern const char STENCIL_SHADER[];
float stencil_at(const float *cells, int side, gpcogl_edge_t edge, int x, int y);

void time_reductions(const Fixture *fixture);
void time_storage(const Fixture *fixture);
void time_passes(const Fixture *fixture);
/* Only the stencil, under this name. */
void time_stencil(const Fixture *fixture, const char *name);
void time_frames(const Fixture *fixture);

#endif
