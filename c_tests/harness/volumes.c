/* Volumes in host memory. */
#include "volumes.h"

int slice_count(int sz)
{
	return sz ? sz : 1;
}

volume_t volume_of(cells_t (*make)(gpcogl_cell_type_t, int, int), gpcogl_cell_type_t type, int sx, int sy, int sz)
{
	volume_t volume;

	volume.sy = sy;
	volume.sz = sz;
	volume.rows = make(type, sx, sy * slice_count(sz));
	return volume;
}

gpcogl_array_id_t upload_volume(volume_t volume)
{
	gpcogl_array_id_t array = volume.sz == 0 ? upload(volume.rows)
		: gpcogl_array_init_3d(ctx, volume.rows.type, volume.rows.data, volume.rows.sx, volume.sy, volume.sz);

	CHECK(!is_no_array(array));
	return array;
}

gpcogl_array_id_t blank_volume(gpcogl_cell_type_t type, int sx, int sy, int sz)
{
	gpcogl_array_id_t array = sz == 0 ? blank(type, sx, sy) : gpcogl_array_create_3d(ctx, type, sx, sy, sz);

	CHECK(!is_no_array(array));
	return array;
}

volume_t download_volume(gpcogl_array_id_t array)
{
	volume_t volume;
	GLint sx, sy;

	OK(gpcogl_array_get_size(ctx, &sx, &sy, array));
	volume = volume_of(new_cells, gpcogl_array_get_type(ctx, array), sx, sy, gpcogl_array_get_depth(ctx, array));
	OK(gpcogl_array_get(ctx, volume.rows.data, array));
	return volume;
}

int holds(gpcogl_array_id_t array, volume_t volume)
{
	volume_t got = download_volume(array);
	int is_same = got.sz == volume.sz && are_identical(got.rows, volume.rows);

	free(got.rows.data);
	return is_same;
}

double voxel(const volume_t *volume, int x, int y, int z, int c)
{
	return value_at(&volume->rows, x, z * volume->sy + y, c);
}

double voxel_by(gpcogl_edge_t edge, const volume_t *volume, int x, int y, int z, int c)
{
	x = folded(x, volume->rows.sx, edge), y = folded(y, volume->sy, edge), z = folded(z, slice_count(volume->sz), edge);
	return x < 0 || y < 0 || z < 0 ? 0 : voxel(volume, x, y, z, c);
}

int in_box3(int x, int y, int z, box3_t box)
{
	return in_box(x, y, box.x0, box.y0, box.w ? box.w : INT_MAX / 2, box.h ? box.h : INT_MAX / 2)
		&& z >= box.z0 && (box.d == 0 || z < box.z0 + box.d);
}

volume_t cut3(volume_t from, int x0, int y0, int z0, int w, int h, int d)
{
	volume_t part = volume_of(new_cells, from.rows.type, w ? w : from.rows.sx - x0, h ? h : from.sy - y0,
		d ? d : slice_count(from.sz) - z0);
	int z;

	for (z = 0; z < part.sz; z++) {
		cells_t slice = cut(from.rows, x0, (z0 + z) * from.sy + y0, part.rows.sx, part.sy);

		paste(part.rows, 0, z * part.sy, slice);
		free(slice.data);
	}
	return part;
}

void paste3(volume_t into, int x0, int y0, int z0, volume_t part)
{
	cells_t slice = part.rows;
	int z;

	for (z = 0, slice.sy = part.sy; z < slice_count(part.sz); z++) {
		slice.data = cell_at(part.rows, 0, z * part.sy);
		paste(into.rows, x0, (z0 + z) * into.sy + y0, slice);
	}
}
