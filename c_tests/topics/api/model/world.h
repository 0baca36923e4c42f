/* The model test's parts. A move draws its arguments, notes what is wrong with them, and makes one call.
   The call must fail exactly if something was wrong. If it succeeds, the move does the same to the model. */
#ifndef WORLD_H
#define WORLD_H

#include "harness/chance.h"
#include "harness/volumes.h"

/* ---- Chance and verdicts (../model.c) ---- */

int rarely(void);

/* Unless `holds`, the next call must fail, and `code` is one that it may give. Returns `holds`. */
int require(int holds, gpcogl_error_t code);

/* Judges the call that just returned, and tells whether it succeeded. A void call passes COMPLAINED. */
#define SUCCEEDS(failed) judge(__FILE__, __LINE__, failed)
#define COMPLAINED (complaints > 0)
int judge(const char *file, int line, int failed);
extern int complaints;

/* ---- Arrays (arrays.c) ---- */

enum { LONGEST_SIDE = 20, MOST_SLICES = 4, MOST_BYTES = LONGEST_SIDE * LONGEST_SIDE * MOST_SLICES * 16 };

/* A freed array keeps its id and its last cells, so that moves can go on to misuse it. */
typedef struct {
	gpcogl_array_id_t id;
	int is_live;
	gpcogl_edge_t edge;
	gpcogl_filter_t filter;
	/* The rows of every slice, those of one, and the slices of a volume or 0. */
	cells_t cells;
	int sy, sz;
} array_t;

volume_t body_of(const array_t *array);
/* The box with each 0 replaced by the distance to the array's edge. */
box3_t resolved(box3_t box, const array_t *in);
/* Whether to make a call's 2D form, which some boxes allow. */
int takes_2d_form(box3_t box);

/* Whether memory has these cells. Blending infinities gives a NaN, whose bits are the device's own. */
int has_cells(const void *memory, cells_t expected);

/* These require what they pick to be valid. A partner is usually of a type that suits, and a volume or not as wanted. */
array_t *pick_array(void);
array_t *pick_partner(const array_t *of, int must_match_components, int is_volume);
box3_t pick_box(const array_t *of);

void move_array(void);
void move_cells(void);
void move_ticket(void);
void move_copy(void);
void check_arrays(void);
void forget_arrays(void);

/* ---- Programs and primitives (computes.c) ---- */

void move_program(void);
void move_compute(void);
void move_reduction(void);
void forget_programs(void);

/* ---- Buffers and counters (bindings.c) ---- */

void move_buffer(void);
void move_counter(void);
void move_tally(void);
void forget_bindings(void);

#endif
