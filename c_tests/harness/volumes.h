/* For topics that use volumes: the CPU's copy of one, and its boxes. */
#ifndef VOLUMES_H
#define VOLUMES_H

#include "harness.h"

/* The usual depth, to go with W and H. */
enum { D = 5 };

/* `rows` has those of every slice, one slice after another. An sz of 0 is a 2D array. */
typedef struct {
	cells_t rows;
	int sy, sz;
} volume_t;

/* As in the API, a w, h or d of 0 reaches to the edge. */
typedef struct {
	int x0, y0, z0, w, h, d;
} box3_t;

#define BOX3(box) (box).x0, (box).y0, (box).z0, (box).w, (box).h, (box).d
#define WHOLE3 0, 0, 0, 0, 0, 0

/* GLSL that names the cell's coordinates P. */
#define DEFINE_P "#define P ivec3(gl_FragCoord.xy, gl_Layer)\n"

/* Component c of each cell x, y, z equals `expected`, an expression in those four. */
#define EXPECT_VOLUME(array, expected) \
	do { \
		volume_t all_ = download_volume(array); \
		int row_, x, y, z, c; \
		for (row_ = 0; row_ < all_.rows.sy; row_++) \
			for (x = 0, y = row_ % all_.sy, z = row_ / all_.sy; x < all_.rows.sx; x++) \
				for (c = 0; c < components(all_.rows.type); c++) \
					check_cell(__FILE__, __LINE__, &all_.rows, x, z * all_.sy + y, c, expected); \
		free(all_.rows.data); \
	} while (0)

/* A 2D array counts as one. */
int slice_count(int sz);

/* With cells as `random_cells` or `random_bits` gives them. */
volume_t volume_of(cells_t (*make)(gpcogl_cell_type_t, int, int), gpcogl_cell_type_t type, int sx, int sy, int sz);
gpcogl_array_id_t upload_volume(volume_t volume);
gpcogl_array_id_t blank_volume(gpcogl_cell_type_t type, int sx, int sy, int sz);
volume_t download_volume(gpcogl_array_id_t array);
/* Whether the array has the same size, type and bits. */
int holds(gpcogl_array_id_t array, volume_t volume);

double voxel(const volume_t *volume, int x, int y, int z, int c);
/* The same anywhere, by an edge mode. */
double voxel_by(gpcogl_edge_t edge, const volume_t *volume, int x, int y, int z, int c);
int in_box3(int x, int y, int z, box3_t box);

/* A new copy of a box. */
volume_t cut3(volume_t from, int x0, int y0, int z0, int w, int h, int d);
void paste3(volume_t into, int x0, int y0, int z0, volume_t part);

#endif
