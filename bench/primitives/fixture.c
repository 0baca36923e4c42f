#include "fixture.h"

#include <stdlib.h>

Fixture fixture_new(gpcogl_t *ctx, int side) {
	Fixture fixture = {ctx, side, (size_t)side * side};
	fixture.cells = &random_cells(&(Operand){.type = GPCOGL_CT_1_FLOAT32}, side, 0)->f;
	fixture.source = fixture_array(&fixture);
	fixture.result = fixture_array(&fixture);
	MUST(gpcogl_array_put(ctx, fixture.source, fixture.cells) == 0);
	return fixture;
}

void fixture_free(Fixture *fixture) {
	MUST(gpcogl_array_free(fixture->ctx, fixture->source) == 0);
	MUST(gpcogl_array_free(fixture->ctx, fixture->result) == 0);
	free(fixture->cells);
}

gpcogl_array_id_t fixture_array(const Fixture *fixture) {
	gpcogl_array_id_t array = gpcogl_array_create(fixture->ctx, GPCOGL_CT_1_FLOAT32, fixture->side, fixture->side);
	MUST(gpcogl_array_is_valid(fixture->ctx, array));
	return array;
}

static void finish(void *subject) {
	const Fixture *fixture = subject;
	gpcogl_finish(fixture->ctx);
}

Work fixture_work(void (*step)(void *subject), void *subject) {
	return (Work){step, finish, subject};
}

double fixture_time(Work work) {
	Fixture *fixture = work.subject;
	work.step(fixture);
	MUST(gpcogl_array_clear(fixture->ctx, fixture->result) == 0);
	finish(fixture);
	return time_median(work);
}

void expect_near(const char *name, double got, double wanted, double tolerance) {
	if (!(fabs(got - wanted) <= tolerance * fabs(wanted))) die("wrong result: %s gave %.9g, not %.9g", name, got, wanted);
}

int checked_row(const Fixture *fixture, int index) {
	return (fixture->side - 1) * index / (CHECKED_ROWS - 1);
}

void expect_rows(const char *name, void *subject, gpcogl_array_id_t array, float (*wanted)(void *, int x, int y)) {
	const Fixture *fixture = subject;
	float row[fixture->side];
	for (int i = 0; i < CHECKED_ROWS; i++) {
		int y = checked_row(fixture, i);
		MUST(gpcogl_array_get_box(fixture->ctx, row, array, 0, y, 0, 1) == 0);
		for (int x = 0; x < fixture->side; x++) expect_near(name, row[x], wanted(subject, x, y), 1e-6);
	}
}

const char STENCIL_SHADER[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_1_FLOAT32(a)
	GPCOGL_OUT_1_FLOAT32(result)
	"float at(int dx, int dy) { return texture(a, gl_FragCoord.xy + vec2(dx, dy)).r; }\n"
	"void main() { result = 0.2 * (at(0, 0) + at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)); }\n";

/* One cell beyond the edge, mirroring is the same as clamping. */
static float cell_at(const float *cells, int side, gpcogl_edge_t edge, int x, int y) {
	int column = clamp(x, 0, side - 1), row = clamp(y, 0, side - 1);
	if (edge == GPCOGL_EDGE_ZERO && (column != x || row != y)) return 0;
	if (edge == GPCOGL_EDGE_WRAP) column = (x + side) % side, row = (y + side) % side;
	return cells[(size_t)row * side + column];
}

float stencil_at(const float *cells, int side, gpcogl_edge_t edge, int x, int y) {
	float sum = cell_at(cells, side, edge, x, y);
	for (int d = -1; d <= 1; d += 2) sum += cell_at(cells, side, edge, x + d, y) + cell_at(cells, side, edge, x, y + d);
	return 0.2f * sum;
}
