/* One rank's share of a cooling plate: a band of whole rows on one device. It knows nothing of MPI.
 *
 * The plate starts as a chequerboard of hot and cold tiles, and everything around it stays at 0. */
#ifndef SLAB_H
#define SLAB_H

#include <gpcogl.h>

enum { ABOVE, BELOW, SIDES };

/* Sends each side's row to the neighbour on that side, and receives that neighbour's. Where there is no neighbour,
 * it leaves `incoming` alone. */
typedef void exchange_fn(float *const outgoing[SIDES], float *const incoming[SIDES], int width);

struct slab {
	gpcogl_t *ctx;
	gpcogl_prog_id_t diffuse, difference;
	/* Rows 1 to `rows` are ours. Rows 0 and rows + 1 are the halo: copies of the neighbours' nearest rows. */
	gpcogl_array_id_t field, spare;
	int width, rows;
	float *outgoing[SIDES], *incoming[SIDES];
	exchange_fn *exchange;
};

/* All of these end the process if the library fails. `device` is as for gpcogl_new. */
struct slab slab_open(const char *device, int width, int first_row, int rows, exchange_fn *exchange);
void slab_close(struct slab *slab);

/* One time step. The rows that need no halo are computed while the halo travels. */
void slab_step(struct slab *slab);
/* The two halves of a step, each alone, to be timed. */
void slab_compute_only(struct slab *slab);
void slab_halo_only(struct slab *slab);

/* The largest change of a cell in the last step. Ask at most once a step. */
float slab_residual(struct slab *slab);
void slab_download(struct slab *slab, float *cells);

#endif
