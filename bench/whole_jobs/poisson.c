/* The conjugate-gradient solver of the examples, from host memory to host memory.
 *
 * The source is one tile, repeated, with a margin of zeros that is wider than the iterations can cross. So the tiles
 * never meet, and a C loop over one of them gives the answer for every cell of a grid of any size. */
#include <stdlib.h>
#include <string.h>

#include "../../examples_c/conjugate_gradient.h"
#include "../driver/commands/commands.h"
#include "../driver/tuner.h"

enum { TILE = 512, TILE_CELLS = TILE * TILE, ITERATIONS = 100, MARGIN = ITERATIONS + 2 };
static const double TOLERANCE = 1e-3; /* as a share of the solution's largest value */

typedef struct {
	float source[TILE_CELLS], solution[TILE_CELLS], tolerance;
} Tile;

static double dot(const double *a, const double *b) {
	double sum = 0;
	for (int i = 0; i < TILE_CELLS; i++) sum += a[i] * b[i];
	return sum;
}

/* The textbook method, in doubles. */
static void solve_tile(Tile *tile) {
	static double x[TILE_CELLS], r[TILE_CELLS], p[TILE_CELLS], q[TILE_CELLS];
	for (int i = 0; i < TILE_CELLS; i++) x[i] = 0, r[i] = p[i] = tile->source[i];
	double norm = dot(r, r);
	for (int turn = 0; turn < ITERATIONS; turn++) {
		for (int i = TILE; i < TILE_CELLS - TILE; i++) q[i] = 4 * p[i] - p[i - 1] - p[i + 1] - p[i - TILE] - p[i + TILE];
		double alpha = norm / dot(p, q), previous_norm = norm;
		for (int i = 0; i < TILE_CELLS; i++) x[i] += alpha * p[i], r[i] -= alpha * q[i];
		norm = dot(r, r);
		for (int i = 0; i < TILE_CELLS; i++) p[i] = r[i] + norm / previous_norm * p[i];
	}
	for (int i = 0; i < TILE_CELLS; i++) {
		tile->solution[i] = x[i];
		tile->tolerance = fmax(tile->tolerance, TOLERANCE * fabs(x[i]));
	}
}

static Tile *tile_new(void) {
	Tile *tile = allocate(sizeof *tile);
	unsigned short state[3] = {1, 2, 3};
	for (int y = MARGIN; y < TILE - MARGIN; y++)
		for (int x = MARGIN; x < TILE - MARGIN; x++) tile->source[y * TILE + x] = erand48(state) - 0.5;
	solve_tile(tile);
	return tile;
}

/* For the rivals, such as suite/rivals/cupy/poisson.py. */
static void export_tile(const Tile *tile, int side, const char *folder) {
	record_begin(POISSON, side);
	record_text("part", "tile");
	record_number("tile_side", TILE);
	record_number("iterations", ITERATIONS);
	record_number("tolerance", tile->tolerance);
	FILE *file = record_file(folder, side, "tile");
	fwrite(tile->source, sizeof tile->source, 1, file);
	fwrite(tile->solution, sizeof tile->solution, 1, file);
	close_file(file);
	record_end();
}

typedef struct {
	const Tile *tile;
	int side;
	float *source, *solution;
	Solver solver;
} Job;

/* Where the run of TILE cells that starts at `cell` of the grid lies in the tile. */
static size_t place_in_tile(const Job *job, size_t cell) {
	return cell / job->side % TILE * TILE;
}

static void solve(void *subject) {
	Job *job = subject;
	MUST(solver_start(&job->solver, job->source) == 0);
	MUST(solver_iterate(&job->solver, ITERATIONS) == 0);
	MUST(gpcogl_array_get(job->solver.ctx, job->solution, job->solver.solution) == 0);
}

static void check(const Job *job, const char *contender) {
	size_t wrong = 0;
	for (size_t cell = 0; cell < (size_t)job->side * job->side; cell += TILE) {
		const float *wanted = job->tile->solution + place_in_tile(job, cell);
		for (int i = 0; i < TILE; i++) wrong += !(fabsf(job->solution[cell + i] - wanted[i]) <= job->tile->tolerance);
	}
	if (wrong) die("wrong result: %s, side %d: %zu cells differ from the C loop", contender, job->side, wrong);
}

static void time_contender(Job *job, int tune, double tuning_cap) {
	const char *contender = tune ? "gpcogl" : "untuned";
	Backend *library = library_open(tune);
	job->solver = solver_new(library->ctx, job->side);
	Programs programs = {library->ctx, (gpcogl_prog_id_t[]){job->solver.turn, job->solver.descend}, 2};
	Work work = {solve, NULL, job};
	let_tuning_settle(programs, work, tuning_cap);
	memset(job->solution, 0, sizeof(float) * job->side * job->side);
	double seconds = time_median(work);
	check(job, contender);
	record_programs(POISSON, job->side, contender, seconds, programs);
	library->close(library);
}

void time_poisson(int side, double tuning_cap, const char *cuda_folder) {
	if (side % TILE) die("the solver's side must be a multiple of %d", TILE);
	size_t cells = (size_t)side * side;
	Tile *tile = tile_new();
	Job job = {tile, side, allocate(cells * sizeof(float)), allocate(cells * sizeof(float))};
	for (size_t cell = 0; cell < cells; cell += TILE)
		memcpy(job.source + cell, tile->source + place_in_tile(&job, cell), TILE * sizeof(float));
	if (*cuda_folder) export_tile(tile, side, cuda_folder);

	record(POISSON, side, "n", side);
	time_contender(&job, 0, tuning_cap);
	time_contender(&job, 1, tuning_cap);
	free(job.source);
	free(job.solution);
	free(tile);
}
