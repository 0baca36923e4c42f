/* A stream of frames, each uploaded, smoothed and downloaded: with blocking transfers, and with several in flight. */
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

enum { FRAMES = 18, IN_FLIGHT = 3 };

typedef struct {
	float *in, *out;
	gpcogl_array_id_t source, result;
	gpcogl_ticket_t upload, download;
} Slot;

typedef struct {
	Fixture f;
	gpcogl_prog_id_t program;
	Slot slots[IN_FLIGHT];
	long stamp;
} Stream;

/* No two frames in a row start alike, so a stale result cannot pass. */
static void stamp(Stream *s, Slot *slot) {
	slot->in[0] = ++s->stamp % 1000;
}

static void check_row(const Stream *s, const Slot *slot, int y, int width) {
	for (int x = 0; x < width; x++)
		expect_near("a frame", slot->out[(size_t)y * s->f.side + x],
		            stencil_at(slot->in, s->f.side, GPCOGL_EDGE_DEFAULT, x, y), 1e-6);
}

static void smooth(Stream *s, Slot *slot) {
	MUST(gpcogl_vcompute(s->f.ctx, s->program, slot->result, "a", slot->source, NULL) == 0);
}

static void blocking(void *subject) {
	Stream *s = subject;
	for (int frame = 0; frame < FRAMES; frame++) {
		Slot *slot = &s->slots[frame % IN_FLIGHT];
		stamp(s, slot);
		MUST(gpcogl_array_put(s->f.ctx, slot->source, slot->in) == 0);
		smooth(s, slot);
		MUST(gpcogl_array_get(s->f.ctx, slot->out, slot->result) == 0);
		check_row(s, slot, 0, 1);
	}
}

static void asynchronous(void *subject) {
	Stream *s = subject;
	for (int frame = 0; frame < FRAMES + IN_FLIGHT; frame++) {
		Slot *slot = &s->slots[frame % IN_FLIGHT];
		if (frame >= IN_FLIGHT) {
			MUST(gpcogl_wait(s->f.ctx, slot->upload) == 0 && gpcogl_wait(s->f.ctx, slot->download) == 0);
			check_row(s, slot, 0, 1);
		}
		if (frame < FRAMES) {
			stamp(s, slot);
			MUST(slot->upload = gpcogl_array_put_async(s->f.ctx, slot->source, slot->in, 0, 0, 0, 0));
			smooth(s, slot);
			MUST(slot->download = gpcogl_array_get_async(s->f.ctx, slot->out, slot->result, 0, 0, 0, 0));
		}
	}
}

static void time_stream(Stream *s, const char *name, void (*step)(void *)) {
	step(s);
	for (Slot *slot = s->slots; slot < s->slots + IN_FLIGHT; slot++) memset(slot->out, 0, s->f.count * sizeof(float));
	double seconds = time_median(fixture_work(step, s));
	for (Slot *slot = s->slots; slot < s->slots + IN_FLIGHT; slot++)
		for (int i = 0; i < CHECKED_ROWS; i++) check_row(s, slot, checked_row(&s->f, i), s->f.side);
	record(name, s->f.side, "gpcogl", seconds / FRAMES);
}

/* `memory` has room for each slot's two frames. */
static void time_both_ways(Stream *s, float *memory, const char *blocking_name, const char *asynchronous_name) {
	for (int i = 0; i < IN_FLIGHT; i++) {
		s->slots[i].in = memcpy(memory + 2 * i * s->f.count, s->f.cells, s->f.count * sizeof(float));
		s->slots[i].out = s->slots[i].in + s->f.count;
	}
	time_stream(s, blocking_name, blocking);
	time_stream(s, asynchronous_name, asynchronous);
}

void time_frames(const Fixture *f) {
	Stream stream = {*f, gpcogl_compile(f->ctx, STENCIL_SHADER)};
	for (int i = 0; i < IN_FLIGHT; i++) stream.slots[i] = (Slot){.source = fixture_array(f), .result = fixture_array(f)};

	size_t bytes = 2 * IN_FLIGHT * f->count * sizeof(float);
	float *ordinary = allocate(bytes), *pinned = gpcogl_host_alloc(f->ctx, bytes);
	MUST(pinned);
	time_both_ways(&stream, ordinary, "frames_blocking", "frames_async");
	time_both_ways(&stream, pinned, "pinned_frames_blocking", "pinned_frames_async");
	gpcogl_host_free(f->ctx, pinned);
	free(ordinary);
}
