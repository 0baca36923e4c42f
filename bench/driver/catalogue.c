#include "catalogue.h"

#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { MAX_KERNELS = 100 };

static const Kernel *kernels[MAX_KERNELS];
static int kernel_count;

void kernel_register(const Kernel *kernel) {
	if (kernel_count == MAX_KERNELS) die("more than %d kernels", MAX_KERNELS);
	kernels[kernel_count++] = kernel;
}

const Kernel *kernel_at(int index) {
	return index < kernel_count ? kernels[index] : NULL;
}

const Kernel *kernel_named(const char *name) {
	for (int i = 0; i < kernel_count; i++)
		if (strcmp(kernels[i]->name, name) == 0) return kernels[i];
	die("no kernel is named %s", name);
}

int input_count(const Kernel *kernel) {
	int count = 0;
	while (count < MAX_INPUTS && kernel->inputs[count].name) count++;
	return count;
}

int constant_count(const Kernel *kernel) {
	int count = 0;
	while (count < MAX_CONSTANTS && kernel->constants[count].name) count++;
	return count;
}

Word constant_value(const Constant *constant, int n) {
	return constant->is_n ? (Word){.i = n} : constant->value;
}

Shape shape_of(const Operand *operand, int n) {
	Size size = operand->size ? operand->size(n) : (Size){n, n};
	return (Shape){operand->type, size.width, size.height, operand->is_sampler2D};
}

static Word random_word(const Operand *operand, uint32_t random) {
	if (operand->fill) return operand->fill(random);
	return scalar_of(operand->type) == FLOAT32 ? (Word){.f = (random >> 8) * 0x1p-24f} : (Word){.u = random >> 24};
}

Word *random_cells(const Operand *operand, int n, int seed) {
	size_t count = shape_bytes(shape_of(operand, n)) / sizeof(Word);
	Word *words = allocate(count * sizeof(Word));
	unsigned short state[3] = {0x330E, seed, 0x1234};
	for (size_t i = 0; i < count && i < RANDOM_PERIOD; i++) words[i] = random_word(operand, jrand48(state));
	for (size_t i = RANDOM_PERIOD; i < count; i += RANDOM_PERIOD)
		memcpy(words + i, words, (count - i < RANDOM_PERIOD ? count - i : RANDOM_PERIOD) * sizeof(Word));
	return words;
}
