/* One generation of Conway's Life: an integer stencil. */
#include "kernel.h"

static Word coin(uint32_t random) {
	return (Word){.u = random >> 31};
}

static void loop(Grid g) {
	const uint32_t *board = g.in[0];
	uint32_t *out = g.out;
	FOR_EACH_CELL(g, x, y) {
		uint32_t alive = board[at(g, x, y)], total = 0;
		for (int j = -1; j <= 1; j++)
			for (int i = -1; i <= 1; i++) total += board[at(g, x + i, y + j)];
		out[at(g, x, y)] = total == 3 ? 1 : total == 4 ? alive : 0;
	}
}

KERNEL(life,
	.group = HEADLINE,
	.inputs = {{"board", GPCOGL_CT_1_UINT32, .fill = coin}},
	.output = {"result", GPCOGL_CT_1_UINT32},
	.shader = GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_UINT32(board)
		GPCOGL_OUT_1_UINT32(result)
		"void main() {\n"
		"	uint alive = texture(board, gl_FragCoord.xy).r, total = 0u;\n"
		"	for (int j = -1; j <= 1; j++)\n"
		"		for (int i = -1; i <= 1; i++) total += texture(board, gl_FragCoord.xy + vec2(i, j)).r;\n"
		"	result = total == 3u ? 1u : total == 4u ? alive : 0u;\n"
		"}\n",
	.loop = loop,
	.cuda = CUDA(
		unsigned alive = board[cell], total = 0;
		for (int j = -1; j <= 1; j++)
			for (int i = -1; i <= 1; i++) total += board[at(x + i, y + j)];
		result[cell] = total == 3 ? 1 : total == 4 ? alive : 0;))
