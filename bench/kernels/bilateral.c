/* An edge-preserving blur whose radius is a constant of the call, so the shader's loops have no fixed length. */
#include "kernel.h"

#define RADIUS 2
#define SIGMA_SPACE 1.5f
#define SIGMA_RANGE 0.25f

static void loop(Grid g) {
	const float *image = g.in[0];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		float sum = 0, weights = 0;
		for (int j = -RADIUS; j <= RADIUS; j++)
			for (int i = -RADIUS; i <= RADIUS; i++) {
				float value = image[at(g, x + i, y + j)], step = value - image[at(g, x, y)];
				float weight = expf(-(i * i + j * j) / (2 * SIGMA_SPACE * SIGMA_SPACE) -
				                    step * step / (2 * SIGMA_RANGE * SIGMA_RANGE));
				sum += weight * value;
				weights += weight;
			}
		out[at(g, x, y)] = sum / weights;
	}
}

KERNEL(bilateral,
	.group = UNSEEN,
	.shrink = 2,
	.inputs = {{"image", GPCOGL_CT_1_FLOAT32}},
	.constants = {INT_CONSTANT("radius", RADIUS), FLOAT_CONSTANT("sigma_space", SIGMA_SPACE),
	              FLOAT_CONSTANT("sigma_range", SIGMA_RANGE)},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(image)
		GPCOGL_CONST_1_INT32(radius)
		GPCOGL_CONST_1_FLOAT32(sigma_space)
		GPCOGL_CONST_1_FLOAT32(sigma_range)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() {\n"
		"	float space = -0.5 / (sigma_space * sigma_space), range = -0.5 / (sigma_range * sigma_range);\n"
		"	float centre = texture(image, gl_FragCoord.xy).r, sum = 0.0, weights = 0.0;\n"
		"	for (int j = -radius; j <= radius; j++)\n"
		"		for (int i = -radius; i <= radius; i++) {\n"
		"			vec2 offset = vec2(i, j);\n"
		"			float value = texture(image, gl_FragCoord.xy + offset).r;\n"
		"			float weight = exp(space * dot(offset, offset) + range * (value - centre) * (value - centre));\n"
		"			sum += weight * value;\n"
		"			weights += weight;\n"
		"		}\n"
		"	result = sum / weights;\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		float space = -0.5f / (sigma_space * sigma_space), range = -0.5f / (sigma_range * sigma_range);
		float centre = image[cell], sum = 0.0f, weights = 0.0f;
		for (int j = -radius; j <= radius; j++)
			for (int i = -radius; i <= radius; i++) {
				float value = image[at(x + i, y + j)];
				float weight = expf(space * (i * i + j * j) + range * (value - centre) * (value - centre));
				sum += weight * value;
				weights += weight;
			}
		result[cell] = sum / weights;),
	.tolerance = 1e-5)
