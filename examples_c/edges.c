/* Finds the edges in a photograph: edges PHOTO.png EDGES.png [COUNT]
 *
 * Writes them as a picture, and prints the COUNT strongest points (20 by default) as "x y slope", the slope in
 * grey levels per pixel. The shaders use integers only, so every device gives the same list. Needs OpenGL 4.3. */
#include <gpcogl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "picture.h"

enum {
	SLOPE_SCALE = 128, /* brightness is in sixteenths of a grey level, and the Sobel operator multiplies slopes by 8 */
	WEAKEST_SLOPE = 4, /* below this, a peak is noise */
	WHITE_SLOPE = 32,  /* from this up, an edge is drawn white */
};

/* Brightness, under a 5 by 5 binomial blur. */
static const char smooth_shader[] =
	GPCOGL_SHADER_PROG(140)
	GPCOGL_IN_3_UINT8(photo)
	GPCOGL_OUT_1_INT32(brightness)
	"const int weight[5] = int[5](1, 4, 6, 4, 1);\n"
	"void main() {\n"
	"	ivec3 sum = ivec3(0);\n"
	"	for (int j = 0; j < 5; j++)\n"
	"		for (int i = 0; i < 5; i++)\n"
	"			sum += weight[i] * weight[j] * ivec3(texture(photo, gl_FragCoord.xy + vec2(i - 2, j - 2)));\n"
	"	brightness = (77 * sum.r + 150 * sum.g + 29 * sum.b) >> 12;\n"
	"}\n";

/* An edge's strength is the squared length of the Sobel gradient. */
static const char sobel_shader[] =
	GPCOGL_SHADER_PROG(140)
	GPCOGL_IN_1_INT32(brightness)
	GPCOGL_OUT_1_INT32(strength)
	"int at(int dx, int dy) { return texture(brightness, gl_FragCoord.xy + vec2(dx, dy)).r; }\n"
	"void main() {\n"
	"	int gx = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1);\n"
	"	int gy = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1);\n"
	"	strength = gx * gx + gy * gy;\n"
	"}\n";

/* Appends each cell that no neighbour beats. The counter goes on past the buffer's end, to tell how much is needed. */
static const char peaks_shader[] =
	GPCOGL_SHADER_PROG(430)
	GPCOGL_IN_1_INT32(strength)
	GPCOGL_CONST_1_INT32(weakest)
	GPCOGL_CONST_1_UINT32(capacity)
	GPCOGL_ACTR(found, 0)
	"struct Point { int x, y, strength; };\n"
	GPCOGL_BUFFER(Points, 0) "{ Point points[]; };\n"
	"void main() {\n"
	"	int here = texture(strength, gl_FragCoord.xy).r, best = weakest;\n"
	"	for (int j = -1; j <= 1; j++)\n"
	"		for (int i = -1; i <= 1; i++)\n"
	"			best = max(best, texture(strength, gl_FragCoord.xy + vec2(i, j)).r);\n"
	"	if (here < best) return;\n"
	"	uint slot = atomicCounterIncrement(found);\n"
	"	if (slot < capacity) points[slot] = Point(int(gl_FragCoord.x), int(gl_FragCoord.y), here);\n"
	"}\n";

typedef struct {
	int32_t x, y, strength;
} Point;

/* The library has already said what went wrong. */
static void must(int result) {
	if (result != 0) exit(1);
}

static double slope(int32_t strength) {
	return sqrt(strength) / SLOPE_SCALE;
}

static gpcogl_array_id_t edge_strength(gpcogl_t *ctx, Picture photo) {
	gpcogl_array_id_t pixels = gpcogl_array_init(ctx, GPCOGL_CT_3_UINT8, photo.pixels, photo.width, photo.height);
	gpcogl_array_id_t edges = gpcogl_array_create(ctx, GPCOGL_CT_1_INT32, photo.width, photo.height);
	must(gpcogl_vcompute(ctx, gpcogl_compile(ctx, smooth_shader), edges, "photo", pixels, NULL));
	must(gpcogl_vcompute(ctx, gpcogl_compile(ctx, sobel_shader), edges, "brightness", edges, NULL));
	must(gpcogl_array_free(ctx, pixels));
	return edges;
}

/* Returns every peak, in no particular order. If there are more than `capacity`, runs again with room for all. */
static Point *find_peaks(gpcogl_t *ctx, gpcogl_prog_id_t peaks, gpcogl_array_id_t edges, uint32_t capacity,
                         uint32_t *count) {
	const int32_t weakest = WEAKEST_SLOPE * SLOPE_SCALE * WEAKEST_SLOPE * SLOPE_SCALE;
	if (capacity > INT32_MAX / sizeof(Point)) {
		fprintf(stderr, "%u points are more than a buffer holds\n", capacity);
		exit(1);
	}
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, 0, NULL, capacity * sizeof(Point));
	gpcogl_actr_id_t counter = gpcogl_actr_init(ctx, 0, 0);
	/* The shader has no output, so `edges` only gives it the cells to visit. */
	must(gpcogl_vcompute(ctx, peaks, edges, "strength", edges, GPCOGL_C_1I, "weakest", &weakest,
	                     GPCOGL_C_1U, "capacity", &capacity, NULL));
	*count = gpcogl_actr_get(ctx, counter);
	must(gpcogl_error()); /* gpcogl_actr_get has no failure value */

	Point *points = NULL;
	if (*count <= capacity) {
		points = allocate(capacity, sizeof(Point));
		must(gpcogl_buffer_get(ctx, buffer, points, 0, capacity * sizeof(Point)));
	}
	gpcogl_actr_free(ctx, counter);
	gpcogl_buffer_free(ctx, buffer);
	return points ? points : find_peaks(ctx, peaks, edges, *count, count);
}

/* Cells reach the counter in any order. Breaking ties by position makes the list repeatable. */
static int strongest_first(const void *left, const void *right) {
	const Point *a = left, *b = right;
	if (a->strength != b->strength) return b->strength - a->strength;
	return a->y != b->y ? a->y - b->y : a->x - b->x;
}

static void list_points(gpcogl_t *ctx, gpcogl_array_id_t edges, unsigned long wanted) {
	gpcogl_prog_id_t peaks = gpcogl_compile(ctx, peaks_shader);
	uint32_t count;
	Point *points = find_peaks(ctx, peaks, edges, 1024, &count);
	qsort(points, count, sizeof *points, strongest_first);

	const char *how = gpcogl_prog_explain(ctx, peaks);
	fprintf(stderr, "%u points found on %s, %.*s\n", count, (const char *)ctx->renderer_vendor,
	        (int)strcspn(how, "\n"), how);
	for (uint32_t i = 0; i < count && i < wanted; i++)
		printf("%d %d %.3f\n", points[i].x, points[i].y, slope(points[i].strength));
	free(points);
}

static void draw_edges(gpcogl_t *ctx, gpcogl_array_id_t edges, Picture picture) {
	size_t cells = (size_t)picture.width * picture.height;
	int32_t *strength = allocate(cells, sizeof *strength);
	must(gpcogl_array_get(ctx, strength, edges));
	for (size_t i = 0; i < cells; i++)
		for (int c = 0; c < 3; c++) picture.pixels[i][c] = 255 * fmin(slope(strength[i]) / WHITE_SLOPE, 1);
	free(strength);
}

int main(int argc, char **argv) {
	const char *count = argc > 3 ? argv[3] : "20";
	if (argc < 3 || argc > 4 || !*count || count[strspn(count, "0123456789")]) {
		fprintf(stderr, "usage: %s PHOTO.png EDGES.png [COUNT]\n", argv[0]);
		return 2;
	}
	Picture picture = picture_read(argv[1]);
	gpcogl_t ctx;
	must(gpcogl_gli_make_context(&ctx, NULL));

	gpcogl_array_id_t edges = edge_strength(&ctx, picture);
	draw_edges(&ctx, edges, picture);
	picture_write(picture, argv[2]);
	list_points(&ctx, edges, strtoul(count, NULL, 10));

	picture_free(picture);
	gpcogl_gli_destroy_context(&ctx);
	return 0;
}
