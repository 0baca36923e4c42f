/* Cleans the specks out of a mask, with two programs that one builder makes from several files.
   Usage: morphology SHADER-FOLDER */
#define _POSIX_C_SOURCE 200809L
#include <gpcogl.h>
#include <stdio.h>
#include <unistd.h>

enum { WIDTH = 20, HEIGHT = 7 };

static const char picture[HEIGHT][WIDTH + 1] = {
	"#.........#........#",
	"..#####......####...",
	"..#####..#...####...",
	"..###############...",
	"..#####......####.#.",
	"....#........####...",
	".#.......##.........",
};

/* A call that fails says why on stderr, with the file and line for a mistake in a shader. */
static gpcogl_builder_t *common_parts(void) {
	gpcogl_builder_t *b = gpcogl_builder_new();
	if (gpcogl_builder_define(b, "RADIUS", "1") || gpcogl_builder_options(b, "-I lib") ||
		gpcogl_builder_source_file(b, "cells.glsl") || gpcogl_builder_source_file(b, "morphology.frag")) {
		gpcogl_builder_free(b);
		return NULL;
	}
	return b;
}

static gpcogl_prog_id_t build_with(gpcogl_t *ctx, const gpcogl_builder_t *common, const char *options) {
	gpcogl_builder_t *b = gpcogl_builder_clone(common);
	gpcogl_prog_id_t program = gpcogl_builder_options(b, options) ? 0 : gpcogl_builder_build(b, ctx);
	gpcogl_builder_free(b);
	return program;
}

static void print_inputs(gpcogl_t *ctx, gpcogl_prog_id_t program) {
	gpcogl_resource_t resource;
	for (int i = 0; i < gpcogl_prog_resource_count(ctx, program); i++)
		if (gpcogl_prog_resource(ctx, program, i, &resource) == 0 && resource.binding >= 0)
			printf("takes the %s %s %s\n", resource.kind, resource.type, resource.name);
}

int main(int argc, char **argv) {
	if (argc != 2 || chdir(argv[1])) {
		fprintf(stderr, "usage: morphology SHADER-FOLDER\n");
		return 2;
	}
	gpcogl_t ctx;
	gpcogl_builder_t *common = common_parts();
	if (!common || gpcogl_gli_make_context(&ctx, NULL)) return 1;
	gpcogl_prog_id_t erode = build_with(&ctx, common, "--entry erode");
	gpcogl_prog_id_t dilate = build_with(&ctx, common, "--entry dilate");
	gpcogl_builder_free(common);
	if (!erode || !dilate) return 1;
	print_inputs(&ctx, erode);

	int32_t cells[HEIGHT][WIDTH];
	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++) cells[y][x] = picture[y][x] == '#';
	gpcogl_array_id_t mask = gpcogl_array_init(&ctx, GPCOGL_CT_1_INT32, cells, WIDTH, HEIGHT);
	if (gpcogl_vcompute(&ctx, erode, mask, "mask", mask, NULL)) return 1;
	if (gpcogl_vcompute(&ctx, dilate, mask, "mask", mask, NULL)) return 1;
	if (gpcogl_array_get(&ctx, cells, mask)) return 1;

	for (int y = 0; y < HEIGHT; y++) {
		printf("%s  ", picture[y]);
		for (int x = 0; x < WIDTH; x++) putchar(cells[y][x] ? '#' : '.');
		putchar('\n');
	}
	gpcogl_gli_destroy_context(&ctx);
	return 0;
}
