/* The fusion test's parts. They draw a sequence while they play it. No choice depends on a result, so a seed
   makes the same calls each time. */
#ifndef SEQUENCE_H
#define SEQUENCE_H

#include "harness/chance.h"
#include "harness/volumes.h"

/* ---- Comparing two plays (../fusion.c) ---- */

/* Describes the sequence, for a failure to show. */
void tell(const char *format, ...) __attribute__((format(printf, 1, 2)));
void keep_quiet(int quiet);

/* Ends a line of that. Both plays must see the same error or the same cells, which this frees. */
void see(int status, cells_t cells);

void note_fusion_of(gpcogl_prog_id_t program);

/* ---- Arrays, and what happens to them between compute calls (events.c) ---- */

/* The first three are alike, so that they can trade places. The first six have one size. */
enum { ALIKE_ARRAYS = 3, EQUAL_ARRAYS = 6, ARRAYS = 8, TALLIES = 4 };

typedef struct {
	gpcogl_array_id_t id;
	gpcogl_cell_type_t type;
	int sx, sy, sz; /* sz is 0 unless it is a volume */
} array_t;

/* They are told as A, B, C and so on. */
extern array_t arrays[ARRAYS];
#define LETTER(index) ('A' + (index))

/* True about once in `odds` in the wildest sequences, and never in the tamest, where long groups form. */
int is_wild(int odds);

/* Once a checked program has run, a read may fail. */
extern int reads_may_fail;

/* They are all volumes, or none is. */
void make_arrays(int volumes);
/* It is spelled out, and a 2D array counts as one slice. */
box3_t any_box(const array_t *of);
void tell_box(box3_t box);
/* Mostly, something is done with the array `near`. */
void make_event(int near);
void read_everything(void);

/* ---- Kernels (kernels.c) ---- */

enum { MOST_INPUTS = 3, MOST_OUTPUTS = 3 };

typedef struct {
	int input_count, output_count, is_checked;
	gpcogl_cell_type_t inputs[MOST_INPUTS], outputs[MOST_OUTPUTS];
	char source[16384];
} kernel_t;

/* Fills in the source. Its inputs are a0, a1..., its outputs o0, o1..., and its constants float k and int n. */
void write_kernel(kernel_t *kernel);

/* ---- Compute calls (calls.c) ---- */

void make_calls(void);

#endif
