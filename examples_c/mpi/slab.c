#include "slab.h"

#include <stdlib.h>

static const char start_shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_CONST_1_INT32(first_row)
	GPCOGL_OUT_1_FLOAT32(heat)
	"void main() {\n"
	"	ivec2 tile = (ivec2(gl_FragCoord.xy) + ivec2(0, first_row - 1)) / ivec2(23, 17);\n"
	"	heat = (tile.x + tile.y) % 2 == 0 ? 100.0 : 20.0;\n"
	"}\n";

/* `precise` fixes the order of the arithmetic, so a cell's value does not depend on which rank computes it. */
static const char diffuse_shader[] =
	GPCOGL_SHADER_PROG(400)
	GPCOGL_IN_1_FLOAT32(field)
	GPCOGL_OUT_1_FLOAT32(heat)
	"float at(int dx, int dy) { return texelFetch(field, ivec2(gl_FragCoord.xy) + ivec2(dx, dy)).r; }\n"
	"void main() {\n"
	"	precise float mean = 0.2 * (at(0, 0) + (at(-1, 0) + at(1, 0)) + (at(0, -1) + at(0, 1)));\n"
	"	heat = mean;\n"
	"}\n";

static const char difference_shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_1_FLOAT32(a)
	GPCOGL_IN_1_FLOAT32(b)
	GPCOGL_OUT_1_FLOAT32(change)
	"void main() { change = abs(texture(a, gl_FragCoord.xy).r - texture(b, gl_FragCoord.xy).r); }\n";

/* The library has already said why. When one rank fails, mpirun stops the others. */
static void require(int worked) {
	if (!worked) exit(1);
}

static gpcogl_prog_id_t compile(gpcogl_t *ctx, const char *shader) {
	gpcogl_prog_id_t program = gpcogl_compile(ctx, shader);
	require(program != 0);
	return program;
}

static gpcogl_array_id_t new_field(const struct slab *slab) {
	gpcogl_array_id_t field = gpcogl_array_create(slab->ctx, GPCOGL_CT_1_FLOAT32, slab->width, slab->rows + 2);
	require(gpcogl_array_is_valid(slab->ctx, field) && !gpcogl_array_set_edge(slab->ctx, field, GPCOGL_EDGE_ZERO));
	return field;
}

static float *new_row(const struct slab *slab) {
	float *row = gpcogl_host_alloc(slab->ctx, slab->width * sizeof *row);
	require(row != NULL);
	return row;
}

struct slab slab_open(const char *device, int width, int first_row, int rows, exchange_fn *exchange) {
	struct slab slab = {.ctx = gpcogl_new(device), .width = width, .rows = rows, .exchange = exchange};
	require(slab.ctx != NULL);
	slab.diffuse = compile(slab.ctx, diffuse_shader);
	slab.difference = compile(slab.ctx, difference_shader);
	slab.field = new_field(&slab);
	slab.spare = new_field(&slab);
	for (int side = 0; side < SIDES; side++) {
		slab.outgoing[side] = new_row(&slab);
		slab.incoming[side] = new_row(&slab); /* zeros, which is right for the plate's own edges */
	}
	require(!gpcogl_vcompute_box(slab.ctx, compile(slab.ctx, start_shader), slab.field, 0, 1, width, rows,
		GPCOGL_C_1I, "first_row", &first_row, NULL));
	return slab;
}

void slab_close(struct slab *slab) {
	gpcogl_delete(slab->ctx);
}

static void diffuse_rows(struct slab *slab, int first, int count) {
	if (count <= 0) return; /* a height of 0 would reach to the array's edge */
	require(!gpcogl_vcompute_box(slab->ctx, slab->diffuse, slab->spare, 0, first, slab->width, count,
		"field", slab->field, NULL));
}

static void swap_fields(struct slab *slab) {
	gpcogl_array_id_t old = slab->field;
	slab->field = slab->spare;
	slab->spare = old;
}

static void start_downloads(struct slab *slab, gpcogl_ticket_t tickets[SIDES]) {
	const int row[SIDES] = {1, slab->rows};
	for (int side = 0; side < SIDES; side++)
		tickets[side] = gpcogl_array_get_async(slab->ctx, slab->outgoing[side], slab->field, 0, row[side], 0, 1);
}

static void start_uploads(struct slab *slab, gpcogl_ticket_t tickets[SIDES]) {
	const int row[SIDES] = {0, slab->rows + 1};
	for (int side = 0; side < SIDES; side++)
		tickets[side] = gpcogl_array_put_async(slab->ctx, slab->field, slab->incoming[side], 0, row[side], 0, 1);
}

static void wait_for(struct slab *slab, const gpcogl_ticket_t tickets[SIDES]) {
	for (int side = 0; side < SIDES; side++) require(tickets[side] && !gpcogl_wait(slab->ctx, tickets[side]));
}

void slab_step(struct slab *slab) {
	gpcogl_ticket_t downloads[SIDES], uploads[SIDES];
	start_downloads(slab, downloads);
	diffuse_rows(slab, 2, slab->rows - 2);
	gpcogl_flush(slab->ctx);

	wait_for(slab, downloads);
	slab->exchange(slab->outgoing, slab->incoming, slab->width);

	start_uploads(slab, uploads);
	diffuse_rows(slab, 1, 1);
	diffuse_rows(slab, slab->rows, 1);
	wait_for(slab, uploads);
	swap_fields(slab);
}

void slab_compute_only(struct slab *slab) {
	diffuse_rows(slab, 1, slab->rows);
	swap_fields(slab);
}

void slab_halo_only(struct slab *slab) {
	gpcogl_ticket_t tickets[SIDES];
	start_downloads(slab, tickets);
	wait_for(slab, tickets);
	slab->exchange(slab->outgoing, slab->incoming, slab->width);
	start_uploads(slab, tickets);
	wait_for(slab, tickets);
}

/* The spare array holds the field before the last step, which nothing else needs. */
float slab_residual(struct slab *slab) {
	float largest;
	require(!gpcogl_vcompute(slab->ctx, slab->difference, slab->spare, "a", slab->field, "b", slab->spare, NULL));
	require(!gpcogl_array_reduce(slab->ctx, &largest, slab->spare, GPCOGL_MAX, 0, 1, slab->width, slab->rows));
	return largest;
}

void slab_download(struct slab *slab, float *cells) {
	require(!gpcogl_array_get_box(slab->ctx, cells, slab->field, 0, 1, slab->width, slab->rows));
}
