// The square of cells around this one. The program defines RADIUS.
#pragma once

const int WINDOW_CELLS = (2 * RADIUS + 1) * (2 * RADIUS + 1);

// Outside the array, texelFetch reads zeros.
int window_sum(isampler2DRect cells) {
	int sum = 0;
	for (int dy = -RADIUS; dy <= RADIUS; dy++)
		for (int dx = -RADIUS; dx <= RADIUS; dx++)
			sum += texelFetch(cells, ivec2(gl_FragCoord.xy) + ivec2(dx, dy)).r;
	return sum;
}
