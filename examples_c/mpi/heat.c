/* Solves the heat equation with one device for each MPI rank:
 *
 *   mpirun -n 4 heat WIDTH HEIGHT STEPS FIELD     prints residuals, and writes the field as raw floats
 *   mpirun -n 4 heat WIDTH HEIGHT STEPS --times   prints how long a step and its halo take
 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#include "problem.h"
#include "slab.h"
#include "timing.h"

enum { STEPS_PER_RESIDUAL = 50 };

static int rank, ranks;

static int first_row(int of_rank, int height) {
	return (int)((long long)height * of_rank / ranks);
}

static int row_count(int of_rank, int height) {
	return first_row(of_rank + 1, height) - first_row(of_rank, height);
}

/* The ranks of a node take its GPUs in turn. NULL leaves the choice to the library: to the environment if that names
 * a device, else to the software renderer. */
static const char *pick_device(void) {
	static char index[16];
	int local_rank, gpus = 0, devices = gpcogl_device_count();
	MPI_Comm node;
	MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
	MPI_Comm_rank(node, &local_rank);
	MPI_Comm_free(&node);

	gpcogl_device_t device;
	while (gpus < devices && !gpcogl_device_info(gpus, &device) && device.is_gpu) gpus++;
	if (!gpus || getenv("GPCOGL_DEVICE") || getenv("GPCOGL_NOXGL_DEVICE")) return NULL;
	snprintf(index, sizeof index, "%d", local_rank % gpus);
	return index;
}

static void exchange(float *const outgoing[SIDES], float *const incoming[SIDES], int width) {
	const int neighbour[SIDES] = {rank > 0 ? rank - 1 : MPI_PROC_NULL, rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
	MPI_Request requests[2 * SIDES];
	MPI_Status statuses[2 * SIDES];
	for (int side = 0; side < SIDES; side++) {
		MPI_Irecv(incoming[side], width, MPI_FLOAT, neighbour[side], 0, MPI_COMM_WORLD, &requests[side]);
		MPI_Isend(outgoing[side], width, MPI_FLOAT, neighbour[side], 0, MPI_COMM_WORLD, &requests[SIDES + side]);
	}
	MPI_Waitall(2 * SIDES, requests, statuses);
}

/* A maximum, unlike a float sum, is the same however the plate is cut. */
static void solve(struct slab *slab, int steps) {
	for (int step = 1; step <= steps; step++) {
		slab_step(slab);
		if (step % STEPS_PER_RESIDUAL && step < steps) continue;
		float residual = slab_residual(slab);
		MPI_Allreduce(MPI_IN_PLACE, &residual, 1, MPI_FLOAT, MPI_MAX, MPI_COMM_WORLD);
		if (rank == 0) printf("step %d residual %.9g\n", step, residual);
	}
}

static void stop(const char *subject) {
	perror(subject);
	MPI_Abort(MPI_COMM_WORLD, 1);
}

/* Rank 0 writes one slab after another, so no node holds the whole plate. */
static void write_field(struct slab *slab, int height, const char *path) {
	float *cells = calloc((size_t)slab->width * (height / ranks + 1), sizeof *cells);
	if (!cells) stop("heat");
	MPI_Datatype row;
	MPI_Type_contiguous(slab->width, MPI_FLOAT, &row);
	MPI_Type_commit(&row);
	slab_download(slab, cells);

	if (rank == 0) {
		FILE *file = fopen(path, "wb");
		if (!file) stop(path);
		for (int from = 0; from < ranks; from++) {
			int rows = row_count(from, height);
			if (from) MPI_Recv(cells, rows, row, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
			if (fwrite(cells, slab->width * sizeof *cells, rows, file) != (size_t)rows) stop(path);
		}
		if (fclose(file)) stop(path);
	} else {
		MPI_Send(cells, slab->rows, row, 0, 0, MPI_COMM_WORLD);
	}
	MPI_Type_free(&row);
	free(cells);
}

static void report_times(struct slab *slab, int steps) {
	struct times times = measure_times(slab, steps);
	if (rank) return;
	print_times_heading(slab);
	print_times(ranks, slab, times);
}

int main(int argc, char **argv) {
	int threading; /* the library has threads, but only this one calls MPI */
	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);

	struct problem problem;
	if (argc != 5 || !parse_problem(&problem, argv + 1) || problem.height < ranks) {
		if (rank == 0) fputs("usage: heat WIDTH HEIGHT STEPS FIELD|--times, with at least one row a rank\n", stderr);
		MPI_Finalize();
		return 2;
	}

	struct slab slab = slab_open(pick_device(), problem.width, first_row(rank, problem.height),
		row_count(rank, problem.height), exchange);
	if (strcmp(argv[4], "--times") == 0) {
		report_times(&slab, problem.steps);
	} else {
		solve(&slab, problem.steps);
		write_field(&slab, problem.height, argv[4]);
	}
	slab_close(&slab);
	MPI_Finalize();
	return 0;
}
