/* A velocity field carries itself along, as in a fluid solver: the data decides where each cell reads. */
#include "kernel.h"

#define TIME_STEP 3.0f

static Word either_way(uint32_t random) {
	return (Word){.f = (int32_t)random * 0x1p-31f};
}

static float mix(float a, float b, float share) {
	return a + (b - a) * share;
}

static void loop(Grid g) {
	const float(*velocity)[2] = g.in[0];
	float(*out)[2] = g.out;
	FOR_EACH_CELL(g, x, y) {
		float dx = -TIME_STEP * velocity[at(g, x, y)][0], dy = -TIME_STEP * velocity[at(g, x, y)][1];
		int left = x + (int)floorf(dx), top = y + (int)floorf(dy);
		float across = dx - floorf(dx), down = dy - floorf(dy);
		for (int c = 0; c < 2; c++)
			out[at(g, x, y)][c] =
				mix(mix(velocity[at(g, left, top)][c], velocity[at(g, left + 1, top)][c], across),
				    mix(velocity[at(g, left, top + 1)][c], velocity[at(g, left + 1, top + 1)][c], across), down);
	}
}

KERNEL(advect,
	.group = UNSEEN,
	.shrink = 2,
	.inputs = {{"velocity", GPCOGL_CT_2_FLOAT32, .fill = either_way}},
	.constants = {FLOAT_CONSTANT("dt", TIME_STEP)},
	.output = {"result", GPCOGL_CT_2_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_2_FLOAT32(velocity)
		GPCOGL_CONST_1_FLOAT32(dt)
		GPCOGL_OUT_2_FLOAT32(result)
		"vec2 bilinear(sampler2DRect field, vec2 position) {\n"
		"	vec2 corner = floor(position - 0.5) + 0.5, t = position - corner;\n"
		"	vec2 top = mix(texture(field, corner).xy, texture(field, corner + vec2(1, 0)).xy, t.x);\n"
		"	vec2 bottom = mix(texture(field, corner + vec2(0, 1)).xy, texture(field, corner + vec2(1, 1)).xy, t.x);\n"
		"	return mix(top, bottom, t.y);\n"
		"}\n"
		"void main() { result = bilinear(velocity, gl_FragCoord.xy - dt * texture(velocity, gl_FragCoord.xy).xy); }\n",
	.loop = loop,
	.cuda = CUDA(
		float2 here = velocity[cell];
		float px = x - dt * here.x, py = y - dt * here.y, tx = px - floorf(px), ty = py - floorf(py);
		int left = floorf(px), top = floorf(py);
		float2 a = velocity[at(left, top)], b = velocity[at(left + 1, top)];
		float2 c = velocity[at(left, top + 1)], d = velocity[at(left + 1, top + 1)];
		result[cell] = make_float2(
			(a.x + (b.x - a.x) * tx) * (1.0f - ty) + (c.x + (d.x - c.x) * tx) * ty,
			(a.y + (b.y - a.y) * tx) * (1.0f - ty) + (c.y + (d.y - c.y) * tx) * ty);),
	.tolerance = 2e-3) /* a float holds a position in the thousands to about 1/4000 of a cell */
