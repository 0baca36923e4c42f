/* The product of two n by n matrices, one dot product per cell. */
#include "kernel.h"

static void loop(Grid g) {
	const float *a = g.in[0], *b = g.in[1];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		float sum = 0;
		for (int k = 0; k < g.n; k++) sum += a[y * g.n + k] * b[k * g.n + x];
		out[at(g, x, y)] = sum;
	}
}

KERNEL(matmul,
	.group = HEADLINE,
	.shrink = 4,
	.inputs = {{"a", GPCOGL_CT_1_FLOAT32}, {"b", GPCOGL_CT_1_FLOAT32}},
	.constants = {SIZE_CONSTANT("n")},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_IN_1_FLOAT32(b)
		GPCOGL_CONST_1_INT32(n)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() {\n"
		"	float sum = 0.0;\n"
		"	for (int k = 0; k < n; k++)\n"
		"		sum += texture(a, vec2(k, gl_FragCoord.y)).r * texture(b, vec2(gl_FragCoord.x, k)).r;\n"
		"	result = sum;\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		float sum = 0.0f;
		for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
		result[cell] = sum;),
	.tolerance = 2e-5)
