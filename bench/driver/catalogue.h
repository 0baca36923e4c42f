/* The registered kernels, and what follows from a kernel's description. */
#ifndef CATALOGUE_H
#define CATALOGUE_H

#include "../kernels/kernel.h"

/* NULL past the last. */
const Kernel *kernel_at(int index);
const Kernel *kernel_named(const char *name);

int input_count(const Kernel *kernel);
int constant_count(const Kernel *kernel);
Word constant_value(const Constant *constant, int n);

typedef enum { FLOAT32, INT32, UINT32 } Scalar;

/* gpcogl_cell_type_t lists 1 to 4 components for each scalar in turn. */
static inline Scalar scalar_of(gpcogl_cell_type_t type) {
	return type / 4;
}

static inline int components_of(gpcogl_cell_type_t type) {
	return type % 4 + 1;
}

typedef struct {
	gpcogl_cell_type_t type;
	int width, height, is_sampler2D;
} Shape;

Shape shape_of(const Operand *operand, int n);

static inline size_t row_words(Shape shape) {
	return (size_t)shape.width * components_of(shape.type);
}

static inline size_t shape_bytes(Shape shape) {
	return row_words(shape) * shape.height * sizeof(Word);
}

/* Random data repeats after this many words, which makes it quick to generate and small to hand to CuPy.
 * The number is prime, so no two rows are alike. */
enum { RANDOM_PERIOD = 1000003 };

/* The same for the same seed. The caller frees it. */
Word *random_cells(const Operand *operand, int n, int seed);

#endif
