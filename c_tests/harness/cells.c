/* Making arrays, and comparing cells with the CPU's answer. */
#include <math.h>

#include "harness.h"

int is_no_array(gpcogl_array_id_t array)
{
	return memcmp(&array, &gpcogl_no_array, sizeof array) == 0;
}

int in_box(int x, int y, int x0, int y0, int w, int h)
{
	return x >= x0 && x < x0 + w && y >= y0 && y < y0 + h;
}

int clamp(int value, int low, int high)
{
	return value < low ? low : value > high ? high : value;
}

void *allocate(size_t bytes)
{
	void *memory = malloc(bytes);

	CHECK(memory);
	/* A download that writes nothing must not pass for one of zeros. */
	return memset(memory, 0xCD, bytes);
}

int pattern(int x, int y, int c)
{
	return 1 + c + 4 * x + 400 * y;
}

gpcogl_array_id_t patterned(gpcogl_cell_type_t type, int sx, int sy)
{
	int n = components(type), i;
	cells_t cells = new_cells(type, sx, sy);
	gpcogl_array_id_t array;

	for (i = 0; i < sx * sy * n; i++) {
		int value = pattern(i / n % sx, i / n / sx, i % n);

		if (base_type(type) == FLOAT32)
			((float *)cells.data)[i] = (float)value;
		else
			((int32_t *)cells.data)[i] = value;
	}
	array = upload(cells);
	free(cells.data);
	return array;
}

gpcogl_array_id_t blank(gpcogl_cell_type_t type, int sx, int sy)
{
	gpcogl_array_id_t array = gpcogl_array_create(ctx, type, sx, sy);

	CHECK(!is_no_array(array));
	return array;
}

cells_t download(gpcogl_array_id_t array)
{
	cells_t cells;

	OK(gpcogl_array_get_size(ctx, &cells.sx, &cells.sy, array));
	cells.type = (gpcogl_cell_type_t)gpcogl_array_get_type(ctx, array);
	cells.data = allocate(size_in_bytes(cells));
	OK(gpcogl_array_get(ctx, cells.data, array));
	return cells;
}

double value_at(const cells_t *cells, int x, int y, int c)
{
	return number_in(cells->type, component_at(*cells, x, y, c));
}

void check_cell(const char *file, int line, const cells_t *got, int x, int y, int c, double expected)
{
	double value = value_at(got, x, y, c);

	if (value != expected && !(isnan(value) && isnan(expected)))
		fail(file, line, "cell %d, %d, component %d (cell type %d) is %.17g, expected %.17g",
			x, y, c, (int)got->type, value, expected);
}

cells_t in_host_memory(cells_t cells)
{
	void *memory = gpcogl_host_alloc(ctx, size_in_bytes(cells));

	CHECK(memory);
	cells.data = memcpy(memory, cells.data, size_in_bytes(cells));
	return cells;
}

uint32_t word_of(gpcogl_buffer_id_t buffer, int index)
{
	uint32_t word;

	OK(gpcogl_buffer_get(ctx, buffer, &word, 4 * index, 4));
	return word;
}
