#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "../support.h"

typedef struct {
	Backend *backend;
	Array array;
	void *source, *destination;
} Transfer;

static void up(void *subject) {
	Transfer *transfer = subject;
	transfer->backend->put(transfer->backend, transfer->array, transfer->source);
}

static void down(void *subject) {
	Transfer *transfer = subject;
	transfer->backend->get(transfer->backend, transfer->array, transfer->destination);
}

static void finish(void *subject) {
	Transfer *transfer = subject;
	transfer->backend->finish(transfer->backend);
}

static void check_round_trip(const Transfer *transfer, const char *contender) {
	size_t bytes = shape_bytes(transfer->array.shape);
	if (memcmp(transfer->source, transfer->destination, bytes) != 0)
		die("wrong result: %s changed %zu bytes on their way up and down", contender, bytes);
}

static void time_both_ways(Transfer transfer, const char *contender, size_t nominal_bytes) {
	Shape shape = transfer.array.shape;
	transfer.array = transfer.backend->create(transfer.backend, shape);
	memset(transfer.destination, 0, shape_bytes(shape));
	up(&transfer);
	down(&transfer);

	/* Other data for the timed transfers, so that the check sees their work and not the first round's. */
	Word *words = transfer.source;
	for (size_t i = 0; i < shape_bytes(shape) / sizeof(Word); i += 251) words[i].f += 1;
	double up_seconds = time_median((Work){up, finish, &transfer});
	double down_seconds = time_median((Work){down, finish, &transfer});
	check_round_trip(&transfer, contender);
	transfer.backend->free_array(transfer.backend, transfer.array);

	for (int is_up = 1; is_up >= 0; is_up--) {
		record_begin(is_up ? "up" : "down", nominal_bytes);
		record_number("n", shape.width);
		record_number("bytes", shape_bytes(shape));
		record_number(contender, is_up ? up_seconds : down_seconds);
		record_end();
	}
}

static void time_pinned(Transfer ordinary, size_t nominal_bytes) {
	gpcogl_t *ctx = ordinary.backend->ctx;
	size_t bytes = shape_bytes(ordinary.array.shape);
	Transfer pinned = {ordinary.backend, ordinary.array, gpcogl_host_alloc(ctx, bytes), gpcogl_host_alloc(ctx, bytes)};
	MUST(pinned.source && pinned.destination);
	memcpy(pinned.source, ordinary.source, bytes);
	time_both_ways(pinned, "gpcogl_pinned", nominal_bytes);
	gpcogl_host_free(ctx, pinned.source);
	gpcogl_host_free(ctx, pinned.destination);
}

void time_transfers(Backend *baseline, Backend *library, int components, size_t nominal_bytes, int with_pinned) {
	Operand cells = {.type = GPCOGL_CT_1_FLOAT32 + components - 1};
	int n = sqrt(nominal_bytes / sizeof(Word) / components);
	Array array = {.shape = shape_of(&cells, n)};

	Word *source = random_cells(&cells, n, 0), *destination = allocate(shape_bytes(array.shape));
	Transfer ordinary = {library, array, source, destination};
	time_both_ways((Transfer){baseline, array, source, destination}, "baseline", nominal_bytes);
	time_both_ways(ordinary, "gpcogl", nominal_bytes);
	if (with_pinned) time_pinned(ordinary, nominal_bytes);
	free(destination);
	free(source);
}
