/* A step of the jump flood that builds a Voronoi map: each cell keeps the nearest of the seeds that it and eight far
 * neighbours know. A cell holds a seed's x and y, and a negative x means that it knows none. */
#include "kernel.h"

#define JUMP 16

static Word coordinate(uint32_t random) {
	return (Word){.i = (int32_t)(random >> 20) - 1024};
}

static void loop(Grid g) {
	const int32_t(*seeds)[2] = g.in[0];
	int32_t(*out)[2] = g.out;
	FOR_EACH_CELL(g, x, y) {
		int32_t *best = out[at(g, x, y)], nearest = INT32_MAX;
		best[0] = best[1] = -1;
		for (int qy = y - JUMP; qy <= y + JUMP; qy += JUMP)
			for (int qx = x - JUMP; qx <= x + JUMP; qx += JUMP) {
				const int32_t *seed = seeds[at(g, qx, qy)];
				if (qx < 0 || qy < 0 || qx >= g.width || qy >= g.height || seed[0] < 0) continue;
				int32_t squared = (seed[0] - x) * (seed[0] - x) + (seed[1] - y) * (seed[1] - y);
				if (squared < nearest) nearest = squared, best[0] = seed[0], best[1] = seed[1];
			}
	}
}

KERNEL(jump_flood,
	.group = UNSEEN,
	.shrink = 2,
	.inputs = {{"seeds", GPCOGL_CT_2_INT32, .fill = coordinate}},
	.constants = {INT_CONSTANT("jump", JUMP)},
	.output = {"result", GPCOGL_CT_2_INT32},
	.shader = GPCOGL_SHADER_PROG(140)
		GPCOGL_IN_2_INT32(seeds)
		GPCOGL_CONST_1_INT32(jump)
		GPCOGL_OUT_2_INT32(result)
		"void main() {\n"
		"	ivec2 p = ivec2(gl_FragCoord.xy), size = textureSize(seeds);\n"
		"	int nearest = 0x7FFFFFFF;\n"
		"	result = ivec2(-1);\n"
		"	for (int j = -1; j <= 1; j++)\n"
		"		for (int i = -1; i <= 1; i++) {\n"
		"			ivec2 q = p + jump * ivec2(i, j);\n"
		"			if (any(lessThan(q, ivec2(0))) || any(greaterThanEqual(q, size))) continue;\n"
		"			ivec2 seed = texelFetch(seeds, q).xy, d = seed - p;\n"
		"			if (seed.x < 0) continue;\n"
		"			int squared = d.x * d.x + d.y * d.y;\n"
		"			if (squared < nearest) {\n"
		"				nearest = squared;\n"
		"				result = seed;\n"
		"			}\n"
		"		}\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		int nearest = 0x7FFFFFFF;
		int2 best = make_int2(-1, -1);
		for (int j = -1; j <= 1; j++)
			for (int i = -1; i <= 1; i++) {
				int qx = x + jump * i, qy = y + jump * j;
				if (qx < 0 || qy < 0 || qx >= width || qy >= height) continue;
				int2 seed = seeds[qy * width + qx];
				if (seed.x < 0) continue;
				int squared = (seed.x - x) * (seed.x - x) + (seed.y - y) * (seed.y - y);
				if (squared < nearest) {
					nearest = squared;
					best = seed;
				}
			}
		result[cell] = best;))
