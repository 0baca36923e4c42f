/* Grows a Gray-Scott pattern and writes it as a lit relief: reaction_diffusion PICTURE.png
 *
 * Each cell holds two chemicals, u and v. Both spread, v turns u into more v, u is fed in and v is drained.
 * The drain rises from the centre outwards, so holes give way to a maze and the maze to spots.
 * Only the finished picture leaves the device. */
#include <gpcogl.h>
#include <stdio.h>

#include "picture.h"

enum { WIDTH = 480, HEIGHT = 280, STEPS = 3500, ZOOM = 3 };

/* All u, but for scattered patches of v. */
static const char seed_shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_OUT_2_FLOAT32(uv)
	"void main() {\n"
	"	uvec2 block = uvec2(gl_FragCoord.xy) / 5u;\n"
	"	uint hash = block.x * 0x9E3779B1u + block.y * 0x7F4A7C15u;\n"
	"	hash = (hash ^ hash >> 15) * 0x2C1B3C6Du;\n"
	"	uv = hash >> 24 < 50u ? vec2(0.4, 0.3) : vec2(1.0, 0.0);\n"
	"}\n";

static const char step_shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_2_FLOAT32(state)
	GPCOGL_CONST_2_FLOAT32(size)
	GPCOGL_OUT_2_FLOAT32(uv)
	"vec2 at(int dx, int dy) { return texture(state, gl_FragCoord.xy + vec2(dx, dy)).rg; }\n"
	"void main() {\n"
	"	float radius = length(gl_FragCoord.xy - 0.5 * size) / length(0.5 * size);\n"
	"	float feed = 0.037, drain = feed + mix(0.0572, 0.0668, radius);\n"
	"	vec2 here = at(0, 0);\n"
	"	vec2 spread = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4.0 * here;\n"
	"	float reaction = here.x * here.y * here.y;\n"
	"	uv = here + vec2(0.2, 0.1) * spread + vec2(feed * (1.0 - here.x) - reaction, reaction - drain * here.y);\n"
	"}\n";

/* Enlarges v with a cubic B-spline, whose slope is smooth enough to light. */
static const char paint_shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_2_FLOAT32(state)
	GPCOGL_CONST_2_FLOAT32(size)
	GPCOGL_CONST_1_FLOAT32(zoom)
	GPCOGL_OUT_3_UNORM8(pixel)
	"float spline(float d) { return (pow(max(2.0 - d, 0.0), 3.0) - 4.0 * pow(max(1.0 - d, 0.0), 3.0)) / 6.0; }\n"
	"float height(vec2 p) {\n"
	"	float v = 0.0;\n"
	"	for (int j = -1; j <= 2; j++)\n"
	"		for (int i = -1; i <= 2; i++) {\n"
	"			vec2 cell = floor(p - 0.5) + vec2(i, j) + 0.5, d = abs(cell - p);\n"
	"			v += spline(d.x) * spline(d.y) * texture(state, cell).g;\n"
	"		}\n"
	"	return smoothstep(0.08, 0.4, v);\n"
	"}\n"
	"void main() {\n"
	"	vec2 p = gl_FragCoord.xy / zoom;\n"
	"	float h = height(p), radius = length(p - 0.5 * size) / length(0.5 * size);\n"
	"	vec3 normal = normalize(vec3(h - height(p + vec2(0.25, 0)), h - height(p + vec2(0, 0.25)), 0.07));\n"
	"	vec3 light = normalize(vec3(-0.5, -0.6, 0.8));\n"
	"	vec3 tint = mix(vec3(1.0, 0.78, 0.3), vec3(0.98, 0.33, 0.36), smoothstep(0.05, 0.5, radius));\n"
	"	tint = mix(tint, vec3(0.2, 0.7, 0.9), smoothstep(0.45, 0.85, radius));\n"
	"	float cover = smoothstep(0.03, 0.3, h), shade = 0.35 + 0.75 * max(dot(normal, light), 0.0);\n"
	"	float gloss = pow(max(dot(normal, normalize(light + vec3(0, 0, 1))), 0.0), 50.0);\n"
	"	pixel = mix(vec3(0.04, 0.05, 0.12), tint * shade + 0.45 * gloss, cover);\n"
	"}\n";

/* Returns nonzero if a call failed. The library has then said why, and every later call on a failed id fails too. */
static int grow(gpcogl_t *ctx, Picture picture) {
	const float size[] = {WIDTH, HEIGHT}, zoom = ZOOM;
	gpcogl_prog_id_t seed = gpcogl_compile(ctx, seed_shader);
	gpcogl_prog_id_t step = gpcogl_compile(ctx, step_shader);
	gpcogl_prog_id_t paint = gpcogl_compile(ctx, paint_shader);
	gpcogl_array_id_t state = gpcogl_array_create(ctx, GPCOGL_CT_2_FLOAT32, WIDTH, HEIGHT);
	gpcogl_array_id_t pixels = gpcogl_array_create(ctx, GPCOGL_CT_3_UNORM8, picture.width, picture.height);

	if (gpcogl_vcompute(ctx, seed, state, NULL)) return 1;
	/* An array may be both input and output: every read sees it as it was before the call. */
	for (int i = 0; i < STEPS; i++)
		if (gpcogl_vcompute(ctx, step, state, "state", state, GPCOGL_C_2F, "size", size, NULL)) return 1;
	if (gpcogl_vcompute(ctx, paint, pixels, "state", state, GPCOGL_C_2F, "size", size,
	                    GPCOGL_C_1F, "zoom", &zoom, NULL))
		return 1;
	return gpcogl_array_get(ctx, picture.pixels, pixels);
}

int main(int argc, char **argv) {
	if (argc != 2) {
		fprintf(stderr, "usage: %s PICTURE.png\n", argv[0]);
		return 2;
	}
	gpcogl_t ctx;
	if (gpcogl_gli_make_context(&ctx, NULL)) return 1;
	printf("%d steps of %d by %d cells on %s\n", STEPS, WIDTH, HEIGHT, (const char *)ctx.renderer_vendor);

	Picture picture = picture_new(WIDTH * ZOOM, HEIGHT * ZOOM);
	int failed = grow(&ctx, picture) != 0;
	if (!failed) {
		picture_write(picture, argv[1]);
		printf("wrote %s\n", argv[1]);
	}
	picture_free(picture);
	gpcogl_gli_destroy_context(&ctx);
	return failed;
}
