/* 100 steps of Gray-Scott reaction-diffusion. A cell holds the two chemicals, u and v. */
#include "../kernels/kernel.h"

#define FEED 0.037f
#define DRAIN 0.097f

/* Richer mixtures make the explicit step unstable, and then no two devices would agree. */
static Word dilute(uint32_t random) {
	return (Word){.f = random * 0x1p-33f};
}

static void loop(Grid g) {
	const float(*state)[2] = g.in[0];
	float(*out)[2] = g.out;
	FOR_EACH_CELL(g, x, y) {
		float u = state[at(g, x, y)][0], v = state[at(g, x, y)][1], spread[2];
		for (int c = 0; c < 2; c++)
			spread[c] = state[at(g, x - 1, y)][c] + state[at(g, x + 1, y)][c] + state[at(g, x, y - 1)][c] +
			            state[at(g, x, y + 1)][c] - 4 * state[at(g, x, y)][c];
		out[at(g, x, y)][0] = u + 0.16f * spread[0] + (FEED * (1 - u) - u * v * v);
		out[at(g, x, y)][1] = v + 0.08f * spread[1] + (u * v * v - DRAIN * v);
	}
}

KERNEL(reaction_diffusion,
	.group = JOB,
	.shrink = 2,
	.inputs = {{"state", GPCOGL_CT_2_FLOAT32, .fill = dilute}},
	.constants = {FLOAT_CONSTANT("feed", FEED), FLOAT_CONSTANT("drain", DRAIN)},
	.output = {"result", GPCOGL_CT_2_FLOAT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_2_FLOAT32(state)
		GPCOGL_CONST_1_FLOAT32(feed)
		GPCOGL_CONST_1_FLOAT32(drain)
		GPCOGL_OUT_2_FLOAT32(result)
		"vec2 at(int dx, int dy) { return texture(state, gl_FragCoord.xy + vec2(dx, dy)).rg; }\n"
		"void main() {\n"
		"	vec2 s = at(0, 0), spread = at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4.0 * s;\n"
		"	float reaction = s.x * s.y * s.y;\n"
		"	result = s + vec2(0.16, 0.08) * spread + vec2(feed * (1.0 - s.x) - reaction, reaction - drain * s.y);\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		float2 s = state[cell], west = state[at(x - 1, y)], east = state[at(x + 1, y)];
		float2 north = state[at(x, y - 1)], south = state[at(x, y + 1)];
		float reaction = s.x * s.y * s.y;
		result[cell] = make_float2(
			s.x + 0.16f * (west.x + east.x + north.x + south.x - 4.0f * s.x) + (feed * (1.0f - s.x) - reaction),
			s.y + 0.08f * (west.y + east.y + north.y + south.y - 4.0f * s.y) + (reaction - drain * s.y));),
	.tolerance = 1e-3,
	.repeats = 99,
	.reach = 1)
