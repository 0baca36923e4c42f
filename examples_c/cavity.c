/* The flow in a square whose lid slides, by the lattice Boltzmann method: cavity PICTURE.png
 *
 * Each cell has nine populations: one at rest, four that move along the axes and four along the diagonals.
 * In a step they arrive from the neighbours, or bounce back from a wall, and relax towards their equilibrium.
 * It fails unless the steady flow agrees with Tables I and II of Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982). */
#include <gpcogl.h>
#include <math.h>
#include <stdio.h>

#include "picture.h"

enum { SIDE = 64, REYNOLDS = 100, STEPS = 15000, ZOOM = 8, POINTS = 15 };
/* In cells a step. Well below the lattice's speed of sound, the fluid is nearly incompressible. */
static const float LID = 0.1f;
/* As a share of the lid's speed. */
static const double TOLERANCE = 0.01;

/* For Re 100: u up the middle column, and v along the middle row. Each comes after its place from 0 to 1. */
static const double published[2][POINTS][2] = {
	{{0.0547, -0.03717}, {0.0625, -0.04192}, {0.0703, -0.04775}, {0.1016, -0.06434}, {0.1719, -0.10150},
	 {0.2813, -0.15662}, {0.4531, -0.21090}, {0.5000, -0.20581}, {0.6172, -0.13641}, {0.7344, 0.00332},
	 {0.8516, 0.23151}, {0.9531, 0.68717}, {0.9609, 0.73722}, {0.9688, 0.78871}, {0.9766, 0.84123}},
	{{0.0625, 0.09233}, {0.0703, 0.10091}, {0.0781, 0.10890}, {0.0938, 0.12317}, {0.1563, 0.16077},
	 {0.2266, 0.17507}, {0.2344, 0.17527}, {0.5000, 0.05454}, {0.8047, -0.24533}, {0.8594, -0.22445},
	 {0.9063, -0.16914}, {0.9453, -0.10313}, {0.9531, -0.08864}, {0.9609, -0.07391}, {0.9688, -0.05906}},
};

/* A population is kept as what it has beyond that of the fluid at rest, so arrays of zeros are the start.
 * Row 0 is the bottom. `flow` has the velocity as a share of the lid's, and then the resting population. */
static const char step_shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_3_FLOAT32(old_flow)
	GPCOGL_IN_4_FLOAT32(old_straight)
	GPCOGL_IN_4_FLOAT32(old_slanted)
	GPCOGL_CONST_1_FLOAT32(lid)
	GPCOGL_CONST_1_FLOAT32(rate)
	GPCOGL_OUT_3_FLOAT32(flow)
	GPCOGL_OUT_4_FLOAT32(straight)
	GPCOGL_OUT_4_FLOAT32(slanted)
	"const vec4 AXIS_X = vec4(1, 0, -1, 0), AXIS_Y = vec4(0, 1, 0, -1);\n"
	"const vec4 DIAGONAL_X = vec4(1, -1, -1, 1), DIAGONAL_Y = vec4(1, 1, -1, -1);\n"
	"vec4 arriving(sampler2DRect old, vec4 dx, vec4 dy, float weight) {\n"
	"	vec2 size = vec2(textureSize(old));\n"
	"	vec4 arrived, bounced = texture(old, gl_FragCoord.xy).zwxy;\n"
	"	for (int i = 0; i < 4; i++) {\n"
	"		vec2 from = gl_FragCoord.xy - vec2(dx[i], dy[i]);\n"
	"		float push = from.y > size.y ? 6.0 * weight * dx[i] * lid : 0.0, moved = texture(old, from)[i];\n"
	"		arrived[i] = from == clamp(from, vec2(0), size) ? moved : bounced[i] + push;\n"
	"	}\n"
	"	return arrived;\n"
	"}\n"
	"vec4 equilibrium(float density, vec2 u, vec4 along) {\n"
	"	return density + 3.0 * along + 4.5 * along * along - 1.5 * dot(u, u);\n"
	"}\n"
	"void main() {\n"
	"	float resting = texture(old_flow, gl_FragCoord.xy).z;\n"
	"	vec4 a = arriving(old_straight, AXIS_X, AXIS_Y, 1.0 / 9.0);\n"
	"	vec4 d = arriving(old_slanted, DIAGONAL_X, DIAGONAL_Y, 1.0 / 36.0);\n"
	"	float density = resting + dot(a + d, vec4(1));\n"
	"	vec2 u = vec2(dot(a, AXIS_X) + dot(d, DIAGONAL_X), dot(a, AXIS_Y) + dot(d, DIAGONAL_Y));\n"
	"	flow = vec3(u / lid, mix(resting, equilibrium(density, u, vec4(0)).x * (4.0 / 9.0), rate));\n"
	"	straight = mix(a, equilibrium(density, u, u.x * AXIS_X + u.y * AXIS_Y) / 9.0, rate);\n"
	"	slanted = mix(d, equilibrium(density, u, u.x * DIAGONAL_X + u.y * DIAGONAL_Y) / 36.0, rate);\n"
	"}\n";

/* The colour is the speed. Streamlines are the contours of `below`, the sum of u from the floor up. */
static const char paint_shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_3_FLOAT32(flow)
	GPCOGL_IN_3_FLOAT32(below)
	GPCOGL_CONST_1_FLOAT32(zoom)
	GPCOGL_OUT_3_UNORM8(pixel)
	"float level(vec2 p) { return 7.0 * sqrt(abs(texture(below, p - vec2(0, 0.5)).x)); }\n"
	"void main() {\n"
	"	vec2 p = vec2(0, textureSize(flow).y) + vec2(1, -1) * gl_FragCoord.xy / zoom;\n"
	"	float here = level(p), speed = sqrt(length(texture(flow, p).xy));\n"
	"	float slope = length(vec2(level(p + vec2(1.0 / zoom, 0)), level(p + vec2(0, 1.0 / zoom))) - here);\n"
	"	float line = 1.0 - smoothstep(0.3, 1.3, abs(fract(here) - 0.5) / max(slope, 1e-6));\n"
	"	vec3 colour = mix(vec3(0.04, 0.05, 0.15), vec3(0.1, 0.5, 0.75), smoothstep(0.0, 0.5, speed));\n"
	"	colour = mix(colour, vec3(1.0, 0.7, 0.25), smoothstep(0.45, 0.9, speed));\n"
	"	pixel = mix(colour, vec3(1), 0.6 * line);\n"
	"}\n";

/* Returns nonzero if a call failed. The library has then said why. */
static int simulate(gpcogl_t *ctx, float velocities[SIDE][SIDE][3], Picture picture) {
	const float viscosity = LID * SIDE / REYNOLDS, rate = 1 / (3 * viscosity + 0.5f), zoom = ZOOM;
	gpcogl_prog_id_t step = gpcogl_compile(ctx, step_shader), paint = gpcogl_compile(ctx, paint_shader);
	gpcogl_array_id_t flow = gpcogl_array_create(ctx, GPCOGL_CT_3_FLOAT32, SIDE, SIDE);
	gpcogl_array_id_t straight = gpcogl_array_create(ctx, GPCOGL_CT_4_FLOAT32, SIDE, SIDE);
	gpcogl_array_id_t slanted = gpcogl_array_create(ctx, GPCOGL_CT_4_FLOAT32, SIDE, SIDE);
	gpcogl_array_id_t below = gpcogl_array_create(ctx, GPCOGL_CT_3_FLOAT32, SIDE, SIDE);
	gpcogl_array_id_t pixels = gpcogl_array_create(ctx, GPCOGL_CT_3_UNORM8, picture.width, picture.height);

	for (int i = 0; i < STEPS; i++)
		if (gpcogl_vcompute(ctx, step, flow, "straight", straight, "slanted", slanted,
		                    "old_flow", flow, "old_straight", straight, "old_slanted", slanted,
		                    GPCOGL_C_1F, "lid", &LID, GPCOGL_C_1F, "rate", &rate, NULL))
			return 1;
	return gpcogl_array_scan_along(ctx, below, flow, GPCOGL_SUM, GPCOGL_AXIS_Y, GPCOGL_INCLUSIVE)
		|| gpcogl_array_set_filter(ctx, flow, GPCOGL_FILTER_LINEAR)
		|| gpcogl_array_set_filter(ctx, below, GPCOGL_FILTER_LINEAR)
		|| gpcogl_array_set_edge(ctx, below, GPCOGL_EDGE_ZERO)
		|| gpcogl_vcompute(ctx, paint, pixels, "flow", flow, "below", below, GPCOGL_C_1F, "zoom", &zoom, NULL)
		|| gpcogl_array_get(ctx, picture.pixels, pixels)
		|| gpcogl_array_get(ctx, velocities, flow);
}

/* One component, blended from the four cells around a point that is from 0 to 1 across the square. */
static double velocity_at(float velocities[SIDE][SIDE][3], double x, double y, int component) {
	double column = x * SIDE - 0.5, row = y * SIDE - 0.5, sum = 0;
	for (int j = row; j <= row + 1; j++)
		for (int i = column; i <= column + 1; i++)
			sum += (1 - fabs(i - column)) * (1 - fabs(j - row)) * velocities[j][i][component];
	return sum;
}

static int agrees(float velocities[SIDE][SIDE][3]) {
	int misses = 0;
	double worst = 0;
	for (int component = 0; component < 2; component++)
		for (int i = 0; i < POINTS; i++) {
			double place = published[component][i][0];
			double ours = velocity_at(velocities, component ? place : 0.5, component ? 0.5 : place, component);
			double apart = fabs(ours - published[component][i][1]);
			misses += !(apart <= TOLERANCE);
			worst = fmax(worst, apart);
		}
	printf("%d of %d published velocities are met. The largest difference is %.2f%% of the lid's speed\n",
	       2 * POINTS - misses, 2 * POINTS, 100 * worst);
	return misses == 0;
}

int main(int argc, char **argv) {
	static float velocities[SIDE][SIDE][3];
	if (argc != 2) {
		fprintf(stderr, "usage: %s PICTURE.png\n", argv[0]);
		return 2;
	}
	gpcogl_t ctx;
	if (gpcogl_gli_make_context(&ctx, NULL)) return 1;

	Picture picture = picture_new(SIDE * ZOOM, SIDE * ZOOM);
	int failed = simulate(&ctx, velocities, picture);
	if (!failed) picture_write(picture, argv[1]);
	picture_free(picture);
	gpcogl_gli_destroy_context(&ctx);
	return failed || !agrees(velocities);
}
