/* Reduce and scan. */
#include "fixture.h"

static const double SUM_TOLERANCE = 1e-4;

typedef struct {
	Fixture f;
	gpcogl_op_t op;
	float cell[4];
	double wide;
} Reduction;

static void reduce(void *subject) {
	Reduction *r = subject;
	MUST(gpcogl_array_reduce(r->f.ctx, r->cell, r->f.source, r->op, 0, 0, 0, 0) == 0);
}

static void sum64(void *subject) {
	Reduction *r = subject;
	MUST(gpcogl_array_reduce(r->f.ctx, &r->wide, r->f.source, GPCOGL_SUM64, 0, 0, 0, 0) == 0);
}

static void reduce_to(void *subject) {
	Reduction *r = subject;
	MUST(gpcogl_array_reduce_to(r->f.ctx, r->f.result, 0, 0, r->f.source, r->op, 0, 0, 0, 0) == 0);
}

static void scan(void *subject) {
	Reduction *r = subject;
	MUST(gpcogl_array_scan(r->f.ctx, r->f.result, r->f.source, r->op) == 0);
}

/* Checks a scan of `components` floats a cell, and leaves the sum of each in `sums`. */
static void check_scan(const Fixture *f, int components, double sums[4]) {
	const int width = f->side * components;
	float row[width];
	for (int y = 0, next = 0; y < f->side; y++) {
		int is_checked = y == checked_row(f, next);
		if (is_checked) MUST(gpcogl_array_get_box(f->ctx, row, f->result, 0, y, 0, 1) == 0);
		while (y == checked_row(f, next)) next++;
		for (int c = 0; c < components; c++) {
			double sum = sums[c];
			for (int i = c; i < width; i += components) {
				sum += f->cells[(size_t)y * width + i];
				if (is_checked) expect_near("scan", row[i], sum, SUM_TOLERANCE);
			}
			sums[c] = sum;
		}
	}
}

static void time_sums(const Fixture *f, int components, const char *const names[3], int size) {
	Reduction r = {*f, GPCOGL_SUM};
	double sums[4] = {0}, seconds = fixture_time(fixture_work(scan, &r));
	check_scan(f, components, sums);
	record(names[0], size, "gpcogl", seconds);

	for (int stays = 0; stays <= 1; stays++) {
		seconds = fixture_time(fixture_work(stays ? reduce_to : reduce, &r));
		if (stays) MUST(gpcogl_array_get_box(f->ctx, r.cell, f->result, 0, 0, 1, 1) == 0);
		for (int c = 0; c < components; c++) expect_near(names[1 + stays], r.cell[c], sums[c], SUM_TOLERANCE);
		record(names[1 + stays], size, "gpcogl", seconds);
	}
}

/* The same floats, as a quarter as many cells. */
static void time_sums_of_four(const Fixture *f) {
	Fixture wide = {f->ctx, f->side / 2, f->count / 4, f->cells};
	wide.source = gpcogl_array_init(f->ctx, GPCOGL_CT_4_FLOAT32, f->cells, wide.side, wide.side);
	wide.result = gpcogl_array_create(f->ctx, GPCOGL_CT_4_FLOAT32, wide.side, wide.side);
	time_sums(&wide, 4, (const char *[]){"scan4", "sum4", "sum4_to"}, f->side);
	MUST(gpcogl_array_free(f->ctx, wide.source) == 0);
	MUST(gpcogl_array_free(f->ctx, wide.result) == 0);
}

static void time_extreme(const Fixture *f, const char *name, gpcogl_op_t op, float (*pick)(float, float)) {
	Reduction r = {*f, op, {NAN}};
	double seconds = fixture_time(fixture_work(reduce, &r));
	float wanted = f->cells[0];
	for (size_t i = 1; i < f->count && i < RANDOM_PERIOD; i++) wanted = pick(wanted, f->cells[i]);
	expect_near(name, r.cell[0], wanted, 0);
	record(name, f->side, "gpcogl", seconds);
}

static void time_sum64(const Fixture *f) {
	Reduction r = {*f};
	double seconds = fixture_time(fixture_work(sum64, &r)), wanted = 0;
	for (size_t i = 0; i < f->count; i++) wanted += f->cells[i];
	expect_near("sum64", r.wide, wanted, 1e-9);
	record("sum64", f->side, "gpcogl", seconds);
}

void time_reductions(const Fixture *f) {
	time_sums(f, 1, (const char *[]){"scan", "sum", "sum_to"}, f->side);
	time_sum64(f);
	time_extreme(f, "min", GPCOGL_MIN, fminf);
	time_extreme(f, "max", GPCOGL_MAX, fmaxf);
	time_sums_of_four(f);
}
