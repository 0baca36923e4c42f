/* From a colour image to a line drawing in five passes: brightness, blur across, blur down, Sobel, tone curve.
 * Each pass names the next, so they stand here last first. */
#include "../kernels/kernel.h"

static void tone_loop(Grid g) {
	const float *a = g.in[0];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) out[at(g, x, y)] = expf(-4 * a[at(g, x, y)]);
}

static const Kernel tone = {
	.inputs = {{"a", GPCOGL_CT_1_FLOAT32}},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() { result = exp(-4.0 * texture(a, gl_FragCoord.xy).r); }\n",
	.loop = tone_loop,
	.cuda = CUDA(result[cell] = expf(-4.0f * a[cell]);),
};

static void sobel_loop(Grid g) {
	const float *a = g.in[0];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		float gx = 0, gy = 0;
		for (int i = -1; i <= 1; i++) {
			gx += (2 - i * i) * (a[at(g, x + 1, y + i)] - a[at(g, x - 1, y + i)]);
			gy += (2 - i * i) * (a[at(g, x + i, y + 1)] - a[at(g, x + i, y - 1)]);
		}
		out[at(g, x, y)] = sqrtf(gx * gx + gy * gy);
	}
}

static const Kernel sobel = {
	.inputs = {{"a", GPCOGL_CT_1_FLOAT32}},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_OUT_1_FLOAT32(result)
		"float at(int dx, int dy) { return texture(a, gl_FragCoord.xy + vec2(dx, dy)).r; }\n"
		"void main() {\n"
		"	vec2 gradient = vec2(0.0);\n"
		"	for (int i = -1; i <= 1; i++)\n"
		"		gradient += float(2 - i * i) * vec2(at(1, i) - at(-1, i), at(i, 1) - at(i, -1));\n"
		"	result = length(gradient);\n"
		"}\n",
	.loop = sobel_loop,
	.cuda = CUDA(
		float gx = 0.0f, gy = 0.0f;
		for (int i = -1; i <= 1; i++) {
			gx += (2 - i * i) * (a[at(x + 1, y + i)] - a[at(x - 1, y + i)]);
			gy += (2 - i * i) * (a[at(x + i, y + 1)] - a[at(x + i, y - 1)]);
		}
		result[cell] = sqrtf(gx * gx + gy * gy);),
	.reach = 1,
	.then = &tone,
};

static void blur_loop(Grid g, int dx, int dy) {
	const float *a = g.in[0];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		float sum = 0;
		for (int i = -4; i <= 4; i++) sum += (25 - i * i) * a[at(g, x + i * dx, y + i * dy)];
		out[at(g, x, y)] = sum / 165;
	}
}

static void blur_down_loop(Grid g) {
	blur_loop(g, 0, 1);
}

static void blur_across_loop(Grid g) {
	blur_loop(g, 1, 0);
}

/* Nine taps on a parabola, in the direction that the constants dx and dy give. */
#define BLUR \
	.inputs = {{"a", GPCOGL_CT_1_FLOAT32}}, \
	.output = {"result", GPCOGL_CT_1_FLOAT32}, \
	.shader = GPCOGL_SHADER_PROG(130) \
		GPCOGL_IN_1_FLOAT32(a) \
		GPCOGL_CONST_1_INT32(dx) \
		GPCOGL_CONST_1_INT32(dy) \
		GPCOGL_OUT_1_FLOAT32(result) \
		"void main() {\n" \
		"	float sum = 0.0;\n" \
		"	for (int i = -4; i <= 4; i++)\n" \
		"		sum += float(25 - i * i) * texture(a, gl_FragCoord.xy + vec2(i * dx, i * dy)).r;\n" \
		"	result = sum / 165.0;\n" \
		"}\n", \
	.cuda = CUDA( \
		float sum = 0.0f; \
		for (int i = -4; i <= 4; i++) sum += (25 - i * i) * a[at(x + i * dx, y + i * dy)]; \
		result[cell] = sum / 165.0f;)

static const Kernel blur_down = {
	BLUR,
	.constants = {INT_CONSTANT("dx", 0), INT_CONSTANT("dy", 1)},
	.loop = blur_down_loop,
	.reach = 4,
	.then = &sobel,
};

static const Kernel blur_across = {
	BLUR,
	.constants = {INT_CONSTANT("dx", 1), INT_CONSTANT("dy", 0)},
	.loop = blur_across_loop,
	.then = &blur_down,
};

static void brightness_loop(Grid g) {
	const float(*image)[3] = g.in[0];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		const float *rgb = image[at(g, x, y)];
		out[at(g, x, y)] = 0.299f * rgb[0] + 0.587f * rgb[1] + 0.114f * rgb[2];
	}
}

KERNEL(image_pipeline,
	.group = JOB,
	.shrink = 2,
	.inputs = {{"image", GPCOGL_CT_3_FLOAT32}},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_3_FLOAT32(image)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() { result = dot(texture(image, gl_FragCoord.xy).rgb, vec3(0.299, 0.587, 0.114)); }\n",
	.loop = brightness_loop,
	.cuda = CUDA(
		float3 rgb = image[cell];
		result[cell] = 0.299f * rgb.x + 0.587f * rgb.y + 0.114f * rgb.z;),
	.tolerance = 1e-4,
	.then = &blur_across)
