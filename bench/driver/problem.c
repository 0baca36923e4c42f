#include "problem.h"

#include <stdlib.h>
#include <string.h>

#include "support.h"

static const double LOOP_BUDGET = 0.015; /* seconds, for one run over the bands */
static const int FEWEST_BANDS = 4;

static int reach_of_chain(const Kernel *kernel) {
	return kernel ? kernel->reach * (kernel->repeats + 1) + reach_of_chain(kernel->then) : 0;
}

/* Each pass also computes the margin of rows that the passes after it will read. */
static void compute_rows(Problem *problem, int top, int bottom) {
	Grid grid = {.n = problem->n};
	for (int i = 0; i < MAX_INPUTS; i++) grid.in[i] = problem->inputs[i];
	int margin = reach_of_chain(problem->kernel), pass = 0;
	for (const Kernel *kernel = problem->kernel; kernel; kernel = kernel->then)
		for (int left = kernel->repeats; left >= 0; left--) {
			Shape shape = shape_of(&kernel->output, problem->n);
			margin -= kernel->reach;
			grid.width = shape.width;
			grid.height = shape.height;
			grid.top = clamp(top - margin, 0, shape.height);
			grid.bottom = clamp(bottom + margin, 0, shape.height);
			grid.out = left || kernel->then ? problem->scratch[pass++ % 2] : problem->expected;
			kernel->loop(grid);
			grid.in[0] = grid.out;
		}
}

static void compute_bands(void *subject) {
	Problem *problem = subject;
	for (int i = 0; i < problem->band_count; i++)
		compute_rows(problem, problem->band_tops[i], problem->band_tops[i] + problem->band_height);
}

static void choose_bands(Problem *problem) {
	int height = problem->output.height;
	problem->band_count = problem->band_height = 1;
	problem->band_tops[0] = height / 2;
	compute_bands(problem); /* takes the page faults */
	int rows = fmin(fmax(LOOP_BUDGET / time_batch((Work){compute_bands, NULL, problem}, 1), FEWEST_BANDS), height);

	/* An odd count would give the middle row far more than its share, and Mandelbrot's is chaotic from end to end. */
	int count = rows == height ? 1 : clamp(rows, 2, MAX_BANDS) / 2 * 2;
	problem->band_count = count;
	problem->band_height = rows / count;
	problem->band_tops[0] = 0;
	for (int i = 1; i < count; i++) problem->band_tops[i] = (height - problem->band_height) * i / (count - 1);
}

Problem problem_new(const Kernel *kernel, int side) {
	int n = kernel->shrink ? clamp(side / kernel->shrink, 1, side) : side;
	Problem problem = {.kernel = kernel, .side = side, .n = n};
	for (int i = 0; i < input_count(kernel); i++) problem.inputs[i] = random_cells(&kernel->inputs[i], problem.n, i);

	size_t largest = 0;
	for (const Kernel *pass = kernel; pass; pass = pass->then) {
		problem.output = shape_of(&pass->output, problem.n);
		if (largest < shape_bytes(problem.output)) largest = shape_bytes(problem.output);
	}
	problem.expected = allocate(shape_bytes(problem.output));
	for (int i = 0; i < 2; i++) problem.scratch[i] = allocate(largest);

	choose_bands(&problem);
	compute_bands(&problem);
	return problem;
}

void problem_free(Problem *problem) {
	for (int i = 0; i < MAX_INPUTS; i++) free(problem->inputs[i]);
	for (int i = 0; i < 2; i++) free(problem->scratch[i]);
	free(problem->expected);
}

double problem_share_of_rows(const Problem *problem) {
	return (double)problem->band_count * problem->band_height / problem->output.height;
}

double problem_time_loop(Problem *problem) {
	return time_median((Work){compute_bands, NULL, problem}) / problem_share_of_rows(problem);
}

typedef struct {
	size_t seen, wrong, first_wrong;
} Tally;

static void compare_rows(const Problem *problem, const Word *got, const Word *wanted, int top, int rows, Tally *tally) {
	const size_t width = row_words(problem->output);
	const int is_float = scalar_of(problem->output.type) == FLOAT32;
	const float tolerance = problem->kernel->tolerance;
	tally->seen += rows * width;
	if (memcmp(got + top * width, wanted + top * width, rows * width * sizeof(Word)) == 0) return;
	for (size_t i = top * width; i < (top + rows) * width; i++) {
		int right = is_float ? fabsf(got[i].f - wanted[i].f) <= tolerance * (1 + fabsf(wanted[i].f))
		                     : got[i].u == wanted[i].u;
		if (!right && tally->wrong++ == 0) tally->first_wrong = i;
	}
}

static int passes(const Problem *problem, Tally tally, const Word *got, const Word *wanted, const char *source) {
	if (tally.wrong <= problem->kernel->outliers * tally.seen) return 1;
	size_t at = tally.first_wrong, cell = at / components_of(problem->output.type), width = problem->output.width;
	fprintf(stderr, "%s, side %d: %zu of %zu values differ from %s; cell %zu, %zu has %g (%#x), not %g (%#x)\n",
	        problem->kernel->name, problem->side, tally.wrong, tally.seen, source, cell % width, cell / width,
	        got[at].f, got[at].u, wanted[at].f, wanted[at].u);
	return 0;
}

int problem_accepts(const Problem *problem, const Word *result, const Word *peer) {
	Tally bands = {0}, whole = {0};
	for (int i = 0; i < problem->band_count; i++)
		compare_rows(problem, result, problem->expected, problem->band_tops[i], problem->band_height, &bands);
	if (peer) compare_rows(problem, result, peer, 0, problem->output.height, &whole);
	return passes(problem, bands, result, problem->expected, "the C loop") &&
	       passes(problem, whole, result, peer, "the baseline");
}
