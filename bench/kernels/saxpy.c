/* alpha * a + b: nothing but memory traffic. */
#include "kernel.h"

#define ALPHA 2.5f

static void saxpy(Grid g, size_t components) {
	const float *a = g.in[0], *b = g.in[1];
	float *out = g.out;
	for (size_t i = components * g.width * g.top; i < components * g.width * g.bottom; i++)
		out[i] = ALPHA * a[i] + b[i];
}

static void loop1(Grid g) {
	saxpy(g, 1);
}

static void loop4(Grid g) {
	saxpy(g, 4);
}

KERNEL(saxpy1,
	.group = HEADLINE,
	.inputs = {{"a", GPCOGL_CT_1_FLOAT32}, {"b", GPCOGL_CT_1_FLOAT32}},
	.constants = {FLOAT_CONSTANT("alpha", ALPHA)},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_IN_1_FLOAT32(b)
		GPCOGL_CONST_1_FLOAT32(alpha)
		GPCOGL_OUT_1_FLOAT32(result)
		"void main() { result = alpha * texture(a, gl_FragCoord.xy).r + texture(b, gl_FragCoord.xy).r; }\n",
	.loop = loop1,
	.cuda = CUDA(result[cell] = alpha * a[cell] + b[cell];),
	.tolerance = 1e-6)

KERNEL(saxpy4,
	.group = HEADLINE,
	.inputs = {{"a", GPCOGL_CT_4_FLOAT32}, {"b", GPCOGL_CT_4_FLOAT32}},
	.constants = {FLOAT_CONSTANT("alpha", ALPHA)},
	.output = {"result", GPCOGL_CT_4_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_4_FLOAT32(a)
		GPCOGL_IN_4_FLOAT32(b)
		GPCOGL_CONST_1_FLOAT32(alpha)
		GPCOGL_OUT_4_FLOAT32(result)
		"void main() { result = alpha * texture(a, gl_FragCoord.xy) + texture(b, gl_FragCoord.xy); }\n",
	.loop = loop4,
	.cuda = CUDA(
		float4 p = a[cell], q = b[cell];
		result[cell] = make_float4(alpha * p.x + q.x, alpha * p.y + q.y, alpha * p.z + q.z, alpha * p.w + q.w);),
	.tolerance = 1e-6)
