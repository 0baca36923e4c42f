/* Copying and clearing arrays, and writing and reading buffers and counters. */
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

typedef struct {
	Fixture f;
	gpcogl_buffer_id_t buffer;
	float *downloaded;
	gpcogl_actr_id_t counter;
	GLuint written, read;
} Storage;

/* All but a row and a column, moved by one cell, so that nothing is aligned. */
static void copy_box(void *subject) {
	Fixture *f = subject;
	MUST(gpcogl_array_copy_box(f->ctx, f->result, 0, 0, f->source, 1, 1, 0, 0) == 0);
}

static float copied(void *subject, int x, int y) {
	Fixture *f = subject;
	return x + 1 < f->side && y + 1 < f->side ? f->cells[(size_t)(y + 1) * f->side + x + 1] : 0;
}

/* The library puts a clear off until the array is used, so one cell is written after it. */
static void clear(void *subject) {
	Fixture *f = subject;
	MUST(gpcogl_array_clear(f->ctx, f->result) == 0);
	MUST(gpcogl_array_copy_box(f->ctx, f->result, 0, 0, f->source, 0, 0, 1, 1) == 0);
}

static float cleared(void *subject, int x, int y) {
	Fixture *f = subject;
	return x || y ? 0 : f->cells[0];
}

static void time_arrays(Fixture *f) {
	double seconds = fixture_time(fixture_work(copy_box, f));
	expect_rows("copy_box", f, f->result, copied);
	record("copy_box", f->side, "gpcogl", seconds);

	seconds = time_median(fixture_work(clear, f));
	expect_rows("clear", f, f->result, cleared);
	record("clear", f->side, "gpcogl", seconds);
}

static void buffer_put(void *subject) {
	Storage *s = subject;
	MUST(gpcogl_buffer_put(s->f.ctx, s->buffer, s->f.cells, 0, s->f.count * sizeof(float)) == 0);
}

static void buffer_get(void *subject) {
	Storage *s = subject;
	MUST(gpcogl_buffer_get(s->f.ctx, s->buffer, s->downloaded, 0, s->f.count * sizeof(float)) == 0);
}

static void time_buffer(Storage *s) {
	size_t bytes = s->f.count * sizeof(float);
	MUST(s->buffer = gpcogl_buffer_init(s->f.ctx, 0, NULL, bytes));
	s->downloaded = allocate(bytes);
	double up = fixture_time(fixture_work(buffer_put, s)), down = fixture_time(fixture_work(buffer_get, s));
	if (memcmp(s->downloaded, s->f.cells, bytes) != 0) die("wrong result: a buffer changed on its way up and down");
	record("buffer_put", s->f.side, "gpcogl", up);
	record("buffer_get", s->f.side, "gpcogl", down);
	free(s->downloaded);
	gpcogl_buffer_free(s->f.ctx, s->buffer);
}

static void counter_set(void *subject) {
	Storage *s = subject;
	MUST(gpcogl_actr_set(s->f.ctx, s->counter, ++s->written) == 0);
}

static void counter_read(void *subject) {
	Storage *s = subject;
	MUST(gpcogl_actr_read(s->f.ctx, s->counter, &s->read) == 0);
}

static void time_counter(Storage *s) {
	MUST(s->counter = gpcogl_actr_init(s->f.ctx, 0, 0));
	double up = fixture_time(fixture_work(counter_set, s)), down = fixture_time(fixture_work(counter_read, s));
	expect_near("the counter", s->read, s->written, 0);
	record("counter_set", s->f.side, "gpcogl", up);
	record("counter_read", s->f.side, "gpcogl", down);
	gpcogl_actr_free(s->f.ctx, s->counter);
}

void time_storage(const Fixture *fixture) {
	Storage storage = {*fixture};
	time_arrays(&storage.f);
	time_buffer(&storage);
	time_counter(&storage);
}
