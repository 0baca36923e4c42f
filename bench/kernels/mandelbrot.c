/* Escape times: arithmetic only, in a loop whose length differs from cell to cell. */
#include "kernel.h"

static void loop(Grid g) {
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		float cx = (x + 0.5f) * (2.5f / g.n) - 2, cy = (y + 0.5f) * (2.5f / g.n) - 1.25f, zx = 0, zy = 0;
		int turns = 0;
		for (; turns < 256 && zx * zx + zy * zy < 4; turns++) {
			float next = zx * zx - zy * zy + cx;
			zy = 2 * zx * zy + cy;
			zx = next;
		}
		out[at(g, x, y)] = turns;
	}
}

KERNEL(mandelbrot,
	.group = HEADLINE,
	.shrink = 2,
	.constants = {SIZE_CONSTANT("n")},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_CONST_1_INT32(n)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() {\n"
		"	vec2 c = gl_FragCoord.xy * (2.5 / float(n)) - vec2(2.0, 1.25), z = vec2(0.0);\n"
		"	int turns = 0;\n"
		"	for (; turns < 256 && dot(z, z) < 4.0; turns++) z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;\n"
		"	result = float(turns);\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		float cx = (x + 0.5f) * (2.5f / n) - 2.0f, cy = (y + 0.5f) * (2.5f / n) - 1.25f, zx = 0.0f, zy = 0.0f;
		int turns = 0;
		for (; turns < 256 && zx * zx + zy * zy < 4.0f; turns++) {
			float next = zx * zx - zy * zy + cx;
			zy = 2.0f * zx * zy + cy;
			zx = next;
		}
		result[cell] = turns;),
	.outliers = 0.02) /* orbits near the set's border are chaotic, and fused multiply-adds round differently */
