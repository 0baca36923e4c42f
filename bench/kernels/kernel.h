/* What the benchmark knows about a kernel. To add one, copy a file here or in whole_jobs/: the Makefile finds it. */
#ifndef KERNEL_H
#define KERNEL_H

#include <gpcogl.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_INPUTS = 4, MAX_CONSTANTS = 4 };

typedef enum {
	HEADLINE, /* the kernels that the optimiser was developed against */
	UNSEEN,   /* written afterwards, to show whether its gains carry over */
	JOB,      /* timed from host memory to host memory */
} Group;

typedef struct {
	int width, height;
} Size;

/* One component of a cell, or a constant. */
typedef union {
	float f;
	int32_t i;
	uint32_t u;
} Word;

typedef struct {
	const char *name;
	gpcogl_cell_type_t type;
	Size (*size)(int n);           /* NULL: n by n */
	Word (*fill)(uint32_t random); /* NULL: floats from 0 to 1, integers from 0 to 255 */
	int is_sampler2D;              /* an input that the shader does not declare as a rectangle */
} Operand;

typedef struct {
	const char *name;
	gpcogl_cell_type_t type; /* of one component */
	Word value;
	int is_n; /* the value is the kernel's n */
} Constant;

#define FLOAT_CONSTANT(name, value) {name, GPCOGL_CT_1_FLOAT32, {.f = (value)}, 0}
#define INT_CONSTANT(name, value) {name, GPCOGL_CT_1_INT32, {.i = (value)}, 0}
#define SIZE_CONSTANT(name) {name, GPCOGL_CT_1_INT32, {0}, 1}

/* The C loop's task: rows `top` up to `bottom` of an output of width by height cells. */
typedef struct {
	const void *in[MAX_INPUTS];
	void *out;
	int n, width, height, top, bottom;
} Grid;

#define FOR_EACH_CELL(grid, x, y) \
	for (int y = (grid).top; y < (grid).bottom; y++) \
		for (int x = 0; x < (grid).width; x++)

static inline int clamp(int value, int low, int high) {
	return value < low ? low : value > high ? high : value;
}

/* The index of the cell nearest to x, y in an array of the output's size. */
static inline size_t at(Grid grid, int x, int y) {
	return (size_t)clamp(y, 0, grid.height - 1) * grid.width + clamp(x, 0, grid.width - 1);
}

/* The body of the CUDA twin, run by one thread per cell. It sees the inputs, the constants and the output by name,
 * x, y, width, height, the cell's index as `cell`, and at(x, y), which clamps like the function above. */
#define CUDA(...) #__VA_ARGS__

typedef struct Kernel {
	const char *name;
	Group group;
	int shrink; /* n is the benchmark's side divided by this; 0 means 1 */

	Operand inputs[MAX_INPUTS];
	Constant constants[MAX_CONSTANTS];
	Operand output;
	const char *shader;
	void (*loop)(Grid grid);
	const char *cuda;

	double tolerance; /* a float is right within tolerance * (1 + |expected|); integers must be equal */
	double outliers;  /* the share of components that may be wrong, where rounding decides a branch */

	/* Several passes make a chain. Each pass after the first has one input: the output of the pass before. */
	int repeats;               /* further passes of this kernel */
	const struct Kernel *then; /* the kernel that follows them */
	int reach;                 /* how many rows above and below its own a cell reads */
} Kernel;

void kernel_register(const Kernel *kernel);

/* KERNEL(name, .field = value, ...) defines a kernel and enters it in the benchmark. */
#define KERNEL(id, ...) \
	static const Kernel id = {.name = #id, __VA_ARGS__}; \
	__attribute__((constructor)) static void register_##id(void) { kernel_register(&id); }

#endif
