/* The ways to make a compute call: edge modes, checking, timers, several outputs, and in place. */
#include "../driver/tuner.h"
#include "fixture.h"

/* The stencil through texelFetch, which is what --checked watches. */
static const char FETCH_SHADER[] =
	GPCOGL_SHADER_PROG(140)
	GPCOGL_IN_1_FLOAT32(a)
	GPCOGL_OUT_1_FLOAT32(result)
	"float at(int dx, int dy) {\n"
	"	return texelFetch(a, clamp(ivec2(gl_FragCoord.xy) + ivec2(dx, dy), ivec2(0), textureSize(a) - 1)).r;\n"
	"}\n"
	"void main() { result = 0.2 * (at(0, 0) + at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)); }\n";

#define POINTWISE(outputs, body) \
	GPCOGL_SHADER_PROG(130) GPCOGL_IN_1_FLOAT32(a) outputs \
	"void main() { float value = texture(a, gl_FragCoord.xy).r; " body " }\n"

static const char NEGATE_SHADER[] = POINTWISE(GPCOGL_OUT_1_FLOAT32(negated), "negated = -value;");
static const char SQUARE_SHADER[] = POINTWISE(GPCOGL_OUT_1_FLOAT32(squared), "squared = value * value;");
static const char BOTH_SHADER[] =
	POINTWISE(GPCOGL_OUT_1_FLOAT32(negated) GPCOGL_OUT_1_FLOAT32(squared), "negated = -value; squared = value * value;");
static const char COUNT_SHADER[] = POINTWISE(GPCOGL_OUT_1_FLOAT32(next), "next = value + 1.0;");

static const double WARM_UP_CAP_SECONDS = 0.8;

typedef struct {
	Fixture f;
	gpcogl_prog_id_t program, second_program;
	gpcogl_array_id_t other;
	gpcogl_edge_t edge;
	long calls;
} Pass;

static gpcogl_prog_id_t build(const Fixture *f, const char *shader, const char *options) {
	gpcogl_builder_t *builder = gpcogl_builder_new();
	MUST(gpcogl_builder_options(builder, options) == 0 && gpcogl_builder_source(builder, shader) == 0);
	gpcogl_prog_id_t program = gpcogl_builder_build(builder, f->ctx);
	gpcogl_builder_free(builder);
	MUST(program);
	return program;
}

static void one_pass(void *subject) {
	Pass *p = subject;
	MUST(gpcogl_vcompute(p->f.ctx, p->program, p->f.result, "a", p->f.source, NULL) == 0);
}

static void awaited_pass(void *subject) {
	Pass *p = subject;
	one_pass(p);
	gpcogl_finish(p->f.ctx);
}

static void timed_pass(void *subject) {
	Pass *p = subject;
	double start = now(), seconds;
	MUST(gpcogl_timer_start(p->f.ctx) == 0);
	one_pass(p);
	MUST(gpcogl_timer_stop(p->f.ctx, &seconds) == 0);
	/* The margin is for two clocks that tick differently. */
	if (!(seconds >= 0 && seconds <= 1.1 * (now() - start) + 1e-5)) die("wrong result: the timer gave %g s", seconds);
}

static void warm_up(Pass *p, void (*step)(void *)) {
	let_tuning_settle((Programs){p->f.ctx, &p->program, 1}, fixture_work(step, p), WARM_UP_CAP_SECONDS);
}

static float smoothed(void *subject, int x, int y) {
	Pass *p = subject;
	return stencil_at(p->f.cells, p->f.side, p->edge, x, y);
}

static void time_smoothing(Pass *p, const char *name, void (*step)(void *)) {
	double seconds = fixture_time(fixture_work(step, p));
	expect_rows(name, p, p->f.result, smoothed);
	record(name, p->f.side, "gpcogl", seconds);
}

/* Each case has a program of its own, so that none inherits another's variant. */
static Pass time_new_stencil(const Fixture *f, const char *name, gpcogl_prog_id_t program, gpcogl_edge_t edge) {
	Pass pass = {*f, program, .edge = edge};
	MUST(gpcogl_array_set_edge(f->ctx, f->source, edge) == 0);
	warm_up(&pass, one_pass);
	time_smoothing(&pass, name, one_pass);
	MUST(gpcogl_array_set_edge(f->ctx, f->source, GPCOGL_EDGE_DEFAULT) == 0);
	return pass;
}

void time_stencil(const Fixture *f, const char *name) {
	time_new_stencil(f, name, build(f, STENCIL_SHADER, ""), GPCOGL_EDGE_DEFAULT);
}

static void time_stencils(const Fixture *f) {
	static const char *const edges[] = {"stencil", "edge_clamp", "edge_zero", "edge_wrap", "edge_mirror"};
	for (gpcogl_edge_t edge = GPCOGL_EDGE_DEFAULT; edge <= GPCOGL_EDGE_MIRROR; edge++)
		time_new_stencil(f, edges[edge], build(f, STENCIL_SHADER, ""), edge);
	time_new_stencil(f, "checked", build(f, FETCH_SHADER, "--checked"), GPCOGL_EDGE_DEFAULT);
	Pass pass = time_new_stencil(f, "unchecked", build(f, FETCH_SHADER, ""), GPCOGL_EDGE_DEFAULT);
	time_smoothing(&pass, "awaited", awaited_pass);
	time_smoothing(&pass, "timer", timed_pass);
}

static void two_passes(void *subject) {
	Pass *p = subject;
	one_pass(p);
	MUST(gpcogl_vcompute(p->f.ctx, p->second_program, p->other, "a", p->f.source, NULL) == 0);
}

static void two_outputs(void *subject) {
	Pass *p = subject;
	MUST(gpcogl_vcompute(p->f.ctx, p->program, p->f.result, "squared", p->other, "a", p->f.source, NULL) == 0);
}

static float negated(void *subject, int x, int y) {
	Fixture *f = subject;
	return -f->cells[(size_t)y * f->side + x];
}

static float squared(void *subject, int x, int y) {
	return negated(subject, x, y) * negated(subject, x, y);
}

static void time_two_results(Pass p, const char *name, void (*step)(void *)) {
	warm_up(&p, step);
	MUST(gpcogl_array_clear(p.f.ctx, p.other) == 0);
	double seconds = fixture_time(fixture_work(step, &p));
	expect_rows(name, &p, p.f.result, negated);
	expect_rows(name, &p, p.other, squared);
	record(name, p.f.side, "gpcogl", seconds);
}

/* Adds one to `other`, into the result, and swaps the two. They may be one array. */
static void count(void *subject) {
	Pass *p = subject;
	gpcogl_array_id_t written = p->f.result;
	MUST(gpcogl_vcompute(p->f.ctx, p->program, written, "a", p->other, NULL) == 0);
	p->f.result = p->other;
	p->other = written;
	p->calls++;
}

static float counted(void *subject, int x, int y) {
	Pass *p = subject;
	return p->calls;
}

static void time_counting(const Fixture *f, const char *name, gpcogl_array_id_t other) {
	Pass p = {*f, build(f, COUNT_SHADER, ""), .other = other};
	MUST(gpcogl_array_clear(f->ctx, other) == 0);
	warm_up(&p, count);
	double seconds = time_median(fixture_work(count, &p));
	expect_rows(name, &p, p.other, counted);
	record(name, f->side, "gpcogl", seconds);
}

void time_passes(const Fixture *f) {
	time_stencils(f);
	gpcogl_array_id_t other = fixture_array(f);
	time_two_results((Pass){*f, build(f, NEGATE_SHADER, ""), build(f, SQUARE_SHADER, ""), other}, "two_passes", two_passes);
	time_two_results((Pass){*f, build(f, BOTH_SHADER, ""), .other = other}, "two_outputs", two_outputs);
	time_counting(f, "ping_pong", other);
	time_counting(f, "in_place", f->result);
	MUST(gpcogl_array_free(f->ctx, other) == 0);
}
