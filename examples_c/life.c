/* Conway's Life on a torus, live in a window: life [FRAMES] [-display NAME]
 *
 * With no FRAMES it runs until it is interrupted. With them, it ends by checking the board against the CPU's. */
#define _POSIX_C_SOURCE 200809L
#include <gpcogl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WIDTH = 240, HEIGHT = 150, ZOOM = 4, FRAMES_PER_SECOND = 60 };

typedef uint32_t Board[HEIGHT][WIDTH];

/* The board's edge mode makes the reads wrap around. The glow is the trail that dead cells leave in the picture. */
static const char step_shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_1_UINT32(board)
	GPCOGL_IN_1_FLOAT32(glow)
	GPCOGL_OUT_1_UINT32(alive)
	GPCOGL_OUT_1_FLOAT32(new_glow)
	"void main() {\n"
	"	uint block = 0u;\n"
	"	for (int j = -1; j <= 1; j++)\n"
	"		for (int i = -1; i <= 1; i++) block += texture(board, gl_FragCoord.xy + vec2(i, j)).r;\n"
	"	alive = block == 3u ? 1u : block == 4u ? texture(board, gl_FragCoord.xy).r : 0u;\n"
	"	new_glow = max(float(alive), 0.92 * texture(glow, gl_FragCoord.xy).r);\n"
	"}\n";

static const char paint_shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_1_FLOAT32(glow)
	GPCOGL_CONST_1_FLOAT32(zoom)
	GPCOGL_OUT_3_FLOAT32(colour)
	"void main() {\n"
	"	float heat = texture(glow, gl_FragCoord.xy / zoom).r;\n"
	"	colour = heat == 1.0 ? vec3(1.0, 0.9, 0.55) : mix(vec3(0.03, 0.04, 0.1), vec3(0.15, 0.4, 0.75), heat);\n"
	"}\n";

/* Plays from `cells`, for ever if `frames` is 0, and leaves the last board there. Returns nonzero if a call failed. */
static int play(gpcogl_t *ctx, Board cells, long frames) {
	const float zoom = ZOOM;
	gpcogl_prog_id_t step = gpcogl_compile(ctx, step_shader), paint = gpcogl_compile(ctx, paint_shader);
	gpcogl_array_id_t board = gpcogl_array_init(ctx, GPCOGL_CT_1_UINT32, cells, WIDTH, HEIGHT);
	gpcogl_array_id_t glow = gpcogl_array_create(ctx, GPCOGL_CT_1_FLOAT32, WIDTH, HEIGHT);
	if (gpcogl_array_set_edge(ctx, board, GPCOGL_EDGE_WRAP)) return 1;

	for (long frame = 0; frames == 0 || frame < frames; frame++) {
		if (gpcogl_vcompute(ctx, step, board, "new_glow", glow, "board", board, "glow", glow, NULL)) return 1;
		/* No array means the window. */
		if (gpcogl_vcompute(ctx, paint, gpcogl_no_array, "glow", glow, GPCOGL_C_1F, "zoom", &zoom, NULL)) return 1;
		gpcogl_flush(ctx);
		nanosleep(&(struct timespec){.tv_nsec = 1000000000 / FRAMES_PER_SECOND}, NULL);
	}
	return gpcogl_array_get(ctx, cells, board);
}

static void step_on_cpu(Board cells) {
	static Board next;
	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++) {
			int neighbours = 0;
			for (int j = -1; j <= 1; j++)
				for (int i = -1; i <= 1; i++)
					if (i || j) neighbours += cells[(y + j + HEIGHT) % HEIGHT][(x + i + WIDTH) % WIDTH];
			next[y][x] = neighbours == 3 || (neighbours == 2 && cells[y][x]);
		}
	memcpy(cells, next, sizeof next);
}

int main(int argc, char **argv) {
	long frames = 0;
	if (argc > 1 && strcmp(argv[1], "-display") != 0) {
		char *end;
		frames = strtol(argv[1], &end, 10);
		if (*end || frames < 1) {
			fprintf(stderr, "usage: %s [FRAMES] [-display NAME]\n", argv[0]);
			return 2;
		}
	}
	static Board cells, expected;
	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++) cells[y][x] = expected[y][x] = rand() % 3 == 0;

	gpcogl_t ctx;
	if (gpcogl_gli_init(argc, argv) || gpcogl_gli_make_context_window(&ctx, WIDTH * ZOOM, HEIGHT * ZOOM)) return 1;
	int failed = play(&ctx, cells, frames);
	gpcogl_gli_destroy_context(&ctx);
	if (failed) return 1;

	for (long frame = 0; frame < frames; frame++) step_on_cpu(expected);
	int differs = memcmp(cells, expected, sizeof cells) != 0;
	printf("after %ld generations the board %s the CPU's\n", frames, differs ? "differs from" : "matches");
	return differs;
}
