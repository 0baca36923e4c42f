/* The pull of n * n bodies on each other. A cell holds a position and a mass. */
#include "kernel.h"

#define SOFTENING 0.01f

static void loop(Grid g) {
	const float(*bodies)[4] = g.in[0];
	float(*out)[4] = g.out;
	FOR_EACH_CELL(g, x, y) {
		const float *self = bodies[at(g, x, y)];
		float pull[4] = {0};
		for (int i = 0; i < g.n * g.n; i++) {
			float dx = bodies[i][0] - self[0], dy = bodies[i][1] - self[1], dz = bodies[i][2] - self[2];
			float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
			float weight = bodies[i][3] * inverse * inverse * inverse;
			pull[0] += dx * weight;
			pull[1] += dy * weight;
			pull[2] += dz * weight;
		}
		for (int c = 0; c < 4; c++) out[at(g, x, y)][c] = pull[c] / (g.n * g.n);
	}
}

KERNEL(nbody,
	.group = HEADLINE,
	.shrink = 32,
	.inputs = {{"bodies", GPCOGL_CT_4_FLOAT32}},
	.constants = {SIZE_CONSTANT("n"), FLOAT_CONSTANT("softening", SOFTENING)},
	.output = {"result", GPCOGL_CT_4_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_4_FLOAT32(bodies)
		GPCOGL_CONST_1_INT32(n)
		GPCOGL_CONST_1_FLOAT32(softening)
		GPCOGL_OUT_4_FLOAT32(result)
		"void main() {\n"
		"	vec3 self = texture(bodies, gl_FragCoord.xy).xyz, pull = vec3(0.0);\n"
		"	for (int j = 0; j < n; j++)\n"
		"		for (int i = 0; i < n; i++) {\n"
		"			vec4 other = texture(bodies, vec2(i, j));\n"
		"			vec3 d = other.xyz - self;\n"
		"			float inv = inversesqrt(dot(d, d) + softening);\n"
		"			pull += d * (other.w * inv * inv * inv);\n"
		"		}\n"
		"	result = vec4(pull / float(n * n), 0.0);\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		float4 self = bodies[cell];
		float px = 0.0f, py = 0.0f, pz = 0.0f;
		for (int j = 0; j < n; j++)
			for (int i = 0; i < n; i++) {
				float4 other = bodies[j * n + i];
				float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
				float inv = rsqrtf(dx * dx + dy * dy + dz * dz + softening), weight = other.w * inv * inv * inv;
				px += dx * weight;
				py += dy * weight;
				pz += dz * weight;
			}
		result[cell] = make_float4(px / (n * n), py / (n * n), pz / (n * n), 0.0f);),
	.tolerance = 5e-4)
