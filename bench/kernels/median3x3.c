/* The median of nine cells, by sorting half of a local array. */
#include "kernel.h"

static void loop(Grid g) {
	const float *image = g.in[0];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		float v[9];
		for (int i = 0; i < 9; i++) v[i] = image[at(g, x + i % 3 - 1, y + i / 3 - 1)];
		for (int i = 0; i < 5; i++)
			for (int j = i + 1; j < 9; j++) {
				float a = v[i], b = v[j];
				v[i] = a < b ? a : b;
				v[j] = a < b ? b : a;
			}
		out[at(g, x, y)] = v[4];
	}
}

KERNEL(median3x3,
	.group = UNSEEN,
	.inputs = {{"image", GPCOGL_CT_1_FLOAT32}},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(image)
		GPCOGL_OUT_1_FLOAT32(result)
		"void order(inout float a, inout float b) {\n"
		"	float low = min(a, b);\n"
		"	b = max(a, b);\n"
		"	a = low;\n"
		"}\n"
		"void main() {\n"
		"	float v[9];\n"
		"	int count = 0;\n"
		"	for (int dy = -1; dy <= 1; dy++)\n"
		"		for (int dx = -1; dx <= 1; dx++) v[count++] = texture(image, gl_FragCoord.xy + vec2(dx, dy)).r;\n"
		"	for (int i = 0; i < 5; i++)\n"
		"		for (int j = i + 1; j < 9; j++) order(v[i], v[j]);\n"
		"	result = v[4];\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		float v[9];
		int count = 0;
		for (int dy = -1; dy <= 1; dy++)
			for (int dx = -1; dx <= 1; dx++) v[count++] = image[at(x + dx, y + dy)];
		for (int i = 0; i < 5; i++)
			for (int j = i + 1; j < 9; j++) {
				float low = fminf(v[i], v[j]);
				v[j] = fmaxf(v[i], v[j]);
				v[i] = low;
			}
		result[cell] = v[4];))
