/* A 7 by 7 box blur: neighbouring cells read mostly the same inputs. */
#include "kernel.h"

static void loop(Grid g) {
	const float *a = g.in[0];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		float sum = 0;
		for (int j = -3; j <= 3; j++)
			for (int i = -3; i <= 3; i++) sum += a[at(g, x + i, y + j)];
		out[at(g, x, y)] = sum / 49;
	}
}

KERNEL(blur7x7,
	.group = HEADLINE,
	.inputs = {{"a", GPCOGL_CT_1_FLOAT32}},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() {\n"
		"	float sum = 0.0;\n"
		"	for (int j = -3; j <= 3; j++)\n"
		"		for (int i = -3; i <= 3; i++) sum += texture(a, gl_FragCoord.xy + vec2(i, j)).r;\n"
		"	result = sum / 49.0;\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		float sum = 0.0f;
		for (int j = -3; j <= 3; j++)
			for (int i = -3; i <= 3; i++) sum += a[at(x + i, y + j)];
		result[cell] = sum / 49.0f;),
	.tolerance = 1e-5)
