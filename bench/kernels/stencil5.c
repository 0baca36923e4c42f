/* The mean of a cell and its four neighbours. */
#include "kernel.h"

static void loop(Grid g) {
	const float *a = g.in[0];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y)
		out[at(g, x, y)] =
			0.2f * (a[at(g, x, y)] + a[at(g, x - 1, y)] + a[at(g, x + 1, y)] + a[at(g, x, y - 1)] + a[at(g, x, y + 1)]);
}

KERNEL(stencil5,
	.group = HEADLINE,
	.inputs = {{"a", GPCOGL_CT_1_FLOAT32}},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() {\n"
		"	vec2 p = gl_FragCoord.xy;\n"
		"	result = 0.2 * (texture(a, p).r + texture(a, p - vec2(1, 0)).r + texture(a, p + vec2(1, 0)).r\n"
		"		+ texture(a, p - vec2(0, 1)).r + texture(a, p + vec2(0, 1)).r);\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		result[cell] = 0.2f * (a[cell] + a[at(x - 1, y)] + a[at(x + 1, y)] + a[at(x, y - 1)] + a[at(x, y + 1)]);),
	.tolerance = 1e-6)
