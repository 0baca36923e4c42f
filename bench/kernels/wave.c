/* A step of the wave equation as a graphics programmer writes it: plain sampler2D, coordinates from 0 to 1,
 * gl_FragColor, and an early return that holds the border still. */
#include "kernel.h"

#define COURANT 0.25f

static void loop(Grid g) {
	const float *current = g.in[0], *previous = g.in[1];
	float *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		size_t cell = at(g, x, y);
		float around = current[at(g, x - 1, y)] + current[at(g, x + 1, y)] + current[at(g, x, y - 1)] +
		               current[at(g, x, y + 1)];
		int is_border = x == 0 || y == 0 || x == g.width - 1 || y == g.height - 1;
		out[cell] = is_border ? 0 : 2 * current[cell] - previous[cell] + COURANT * (around - 4 * current[cell]);
	}
}

KERNEL(wave,
	.group = UNSEEN,
	.inputs = {{"current", GPCOGL_CT_1_FLOAT32, .is_sampler2D = 1}, {"previous", GPCOGL_CT_1_FLOAT32, .is_sampler2D = 1}},
	.constants = {FLOAT_CONSTANT("courant", COURANT)},
	.output = {"result", GPCOGL_CT_1_FLOAT32},
	.shader =
		"#version 130\n"
		"uniform sampler2D current, previous;\n"
		"uniform float courant;\n"
		"void main() {\n"
		"	vec2 texel = 1.0 / vec2(textureSize(current, 0)), uv = gl_FragCoord.xy * texel;\n"
		"	if (uv.x < texel.x || uv.y < texel.y || uv.x > 1.0 - texel.x || uv.y > 1.0 - texel.y) {\n"
		"		gl_FragColor = vec4(0.0);\n"
		"		return;\n"
		"	}\n"
		"	float here = texture2D(current, uv).r;\n"
		"	float around = texture2D(current, uv - vec2(texel.x, 0.0)).r + texture2D(current, uv + vec2(texel.x, 0.0)).r\n"
		"		+ texture2D(current, uv - vec2(0.0, texel.y)).r + texture2D(current, uv + vec2(0.0, texel.y)).r;\n"
		"	gl_FragColor = vec4(2.0 * here - texture2D(previous, uv).r + courant * (around - 4.0 * here));\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
			result[cell] = 0.0f;
			return;
		}
		float here = current[cell];
		float around = current[cell - 1] + current[cell + 1] + current[cell - width] + current[cell + width];
		result[cell] = 2.0f * here - previous[cell] + courant * (around - 4.0f * here);),
	.tolerance = 2e-6)
