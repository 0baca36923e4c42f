#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "support.h"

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
	check_round_trip(&transfer, contender);

	/* Other data for the timed transfers, so that the second check sees their work and not the first one's. */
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

static void *host_alloc(Backend *library, size_t bytes) {
	void *memory = gpcogl_host_alloc(library->ctx, bytes);
	if (!memory) die("gpcogl_host_alloc failed");
	return memory;
}

void time_transfers(Backend *baseline, Backend *library, int components, size_t nominal_bytes) {
	Operand cells = {.type = GPCOGL_CT_1_FLOAT32 + components - 1};
	int n = sqrt(nominal_bytes / sizeof(Word) / components);
	Array array = {.shape = shape_of(&cells, n)};
	size_t bytes = shape_bytes(array.shape);

	Word *source = random_cells(&cells, n, 0), *destination = allocate(bytes);
	time_both_ways((Transfer){baseline, array, source, destination}, "baseline", nominal_bytes);
	time_both_ways((Transfer){library, array, source, destination}, "gpcogl", nominal_bytes);
	free(destination);

	Transfer pinned = {library, array, host_alloc(library, bytes), host_alloc(library, bytes)};
	memcpy(pinned.source, source, bytes);
	free(source);
	time_both_ways(pinned, "gpcogl_pinned", nominal_bytes);
	gpcogl_host_free(library->ctx, pinned.source);
	gpcogl_host_free(library->ctx, pinned.destination);
}
