/* Cells in host memory, on which a test does for itself what it asks of the device. */
#include <math.h>

#include "harness.h"

static uint32_t random_word(void)
{
	static uint32_t state = 20;

	state ^= state << 13;
	state ^= state >> 17;
	state ^= state << 5;
	return state;
}

static size_t row_bytes(cells_t cells)
{
	return (size_t)cells.sx * components(cells.type) * component_bytes(cells.type);
}

size_t size_in_bytes(cells_t cells)
{
	return row_bytes(cells) * cells.sy;
}

cells_t new_cells(gpcogl_cell_type_t type, int sx, int sy)
{
	cells_t cells;

	cells.type = type;
	cells.sx = sx;
	cells.sy = sy;
	cells.data = allocate(size_in_bytes(cells));
	return cells;
}

cells_t random_cells(gpcogl_cell_type_t type, int sx, int sy)
{
	cells_t cells = new_cells(type, sx, sy);
	size_t step = component_bytes(type), bytes = size_in_bytes(cells), i;

	for (i = 0; i < bytes; i += step) {
		if (is_integer(type) || is_unorm(type))
			store_wrapped(type, (char *)cells.data + i, random_word());
		else
			store_number(type, (char *)cells.data + i, (double)(random_word() % 2001) - 1000);
	}
	return cells;
}

cells_t random_bits(gpcogl_cell_type_t type, int sx, int sy)
{
	cells_t cells = random_cells(GPCOGL_CT_1_UINT32, (sx * components(type) * component_bytes(type) + 3) / 4, sy);

	cells.type = type;
	cells.sx = sx;
	return cells;
}

cells_t filled_with(gpcogl_cell_type_t type, int sx, int sy, const uint32_t *words, int count)
{
	cells_t cells = new_cells(type, sx, sy);
	size_t total = size_in_bytes(cells) / 4, i;

	for (i = 0; i < total; i++)
		((uint32_t *)cells.data)[i] = words[i % count];
	return cells;
}

gpcogl_array_id_t upload(cells_t cells)
{
	gpcogl_array_id_t array = gpcogl_array_init(ctx, cells.type, cells.data, cells.sx, cells.sy);

	CHECK(!is_no_array(array));
	return array;
}

void *cell_at(cells_t cells, int x, int y)
{
	return component_at(cells, x, y, 0);
}

void *component_at(cells_t cells, int x, int y, int c)
{
	return (char *)cells.data + (((size_t)y * cells.sx + x) * components(cells.type) + c) * component_bytes(cells.type);
}

int are_identical(cells_t a, cells_t b)
{
	return a.type == b.type && a.sx == b.sx && a.sy == b.sy && memcmp(a.data, b.data, size_in_bytes(a)) == 0;
}

cells_t cut(cells_t from, int x0, int y0, int w, int h)
{
	cells_t part = new_cells(from.type, w ? w : from.sx - x0, h ? h : from.sy - y0);
	int y;

	for (y = 0; y < part.sy; y++)
		memcpy(cell_at(part, 0, y), cell_at(from, x0, y0 + y), row_bytes(part));
	return part;
}

void paste(cells_t into, int x0, int y0, cells_t part)
{
	int y;

	for (y = 0; y < part.sy; y++)
		memcpy(cell_at(into, x0, y0 + y), cell_at(part, 0, y), row_bytes(part));
}

cells_t converted(cells_t from, gpcogl_cell_type_t type)
{
	cells_t result = new_cells(type, from.sx, from.sy);
	int i, c;

	for (i = 0; i < from.sx * from.sy; i++)
		for (c = 0; c < components(type); c++)
			store_number(type, component_at(result, i, 0, c), c < components(from.type) ? value_at(&from, i, 0, c) : c == 3);
	return result;
}

cells_t scanned(cells_t source, gpcogl_op_t op)
{
	cells_t result = cut(source, WHOLE);
	int i, c;

	for (c = 0; c < components(source.type); c++) {
		double sum = value_at(&source, 0, 0, c);

		for (i = 1; i < source.sx * source.sy; i++) {
			double before = value_at(&result, i - 1, 0, c), own = value_at(&source, i, 0, c);
			void *component = component_at(result, i, 0, c);

			if (op == GPCOGL_SUM && is_integer(source.type))
				store_wrapped(source.type, component, (int64_t)(before + own));
			else if (op == GPCOGL_SUM)
				store_number(source.type, component, sum += own);
			else if (isnan(before) || (op == GPCOGL_MIN ? before < own : before > own))
				memcpy(component, component_at(result, i - 1, 0, c), component_bytes(source.type));
		}
	}
	return result;
}

cells_t reduced(cells_t source, gpcogl_op_t op)
{
	cells_t running = scanned(source, op), last = cut(running, source.sx - 1, source.sy - 1, 1, 1);

	free(running.data);
	return last;
}

int folded(int at, int size, gpcogl_edge_t edge)
{
	int turn = (at % (2 * size) + 2 * size) % (2 * size);

	switch (edge) {
	case GPCOGL_EDGE_WRAP:
		return turn % size;
	case GPCOGL_EDGE_MIRROR:
		return turn < size ? turn : 2 * size - 1 - turn;
	case GPCOGL_EDGE_REFLECT101:
		turn = size == 1 ? 0 : abs(at % (2 * size - 2));
		return turn < size ? turn : 2 * size - 2 - turn;
	case GPCOGL_EDGE_CLAMP:
		return clamp(at, 0, size - 1);
	default:
		return at >= 0 && at < size ? at : -1;
	}
}

double value_by(gpcogl_edge_t edge, const cells_t *cells, int x, int y, int c)
{
	x = folded(x, cells->sx, edge);
	y = folded(y, cells->sy, edge);
	return x < 0 || y < 0 ? 0 : value_at(cells, x, y, c);
}

uint32_t after_turns(uint32_t state, int turns)
{
	while (turns-- > 0)
		state = state * 1664525u + 1013904223u;
	return state;
}
