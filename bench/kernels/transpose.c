/* Reads down columns and writes along rows. */
#include "kernel.h"

static void loop(Grid g) {
	const float *a = g.in[0];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) out[y * g.width + x] = a[x * g.width + y];
}

KERNEL(transpose,
	.group = HEADLINE,
	.inputs = {{"a", GPCOGL_CT_1_FLOAT32}},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() { result = texture(a, gl_FragCoord.yx).r; }\n",
	.loop = loop,
	.cuda = CUDA(result[cell] = a[x * width + y];))
