/* Hands a problem to suite/rivals, so that each runs on the same inputs and faces the same check. */
#include <stdlib.h>

#include "commands.h"
#include "../support.h"

static const char *const CUDA_TYPES[GPCOGL_CT_max] = {
	"float", "float2", "float3", "float4", "int", "int2", "int3", "int4", "unsigned", "uint2", "uint3", "uint4"};

static char *cuda_source(const Kernel *kernel) {
	char *source;
	size_t length;
	FILE *text = open_memstream(&source, &length);
	if (!text) die("no memory");
	fputs("#define at(x, y) (min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1))\n"
	      "extern \"C\" __global__ void twin(", text);
	for (int i = 0; i < input_count(kernel); i++)
		fprintf(text, "const %s *__restrict__ %s, ", CUDA_TYPES[kernel->inputs[i].type], kernel->inputs[i].name);
	fprintf(text, "%s *__restrict__ %s, int width, int height", CUDA_TYPES[kernel->output.type], kernel->output.name);
	for (int i = 0; i < constant_count(kernel); i++)
		fprintf(text, ", %s %s", CUDA_TYPES[kernel->constants[i].type], kernel->constants[i].name);
	fprintf(text,
	        ") {\n"
	        "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
	        "if (x >= width || y >= height) return;\n"
	        "int cell = y * width + x;\n"
	        "%s\n}\n",
	        kernel->cuda);
	fclose(text);
	return source;
}

static void begin(const Problem *problem, const char *part, Shape shape) {
	record_begin(problem->kernel->name, problem->side);
	record_text("part", part);
	record_list("shape", (uint32_t[]){shape.height, shape.width, components_of(shape.type)}, 3);
}

static void export_input(const Problem *problem, const char *folder, int index) {
	const Operand *input = &problem->kernel->inputs[index];
	Shape shape = shape_of(input, problem->n);
	size_t words = shape_bytes(shape) / sizeof(Word);
	begin(problem, "input", shape);
	FILE *file = record_file(folder, problem->side, input->name);
	fwrite(problem->inputs[index], sizeof(Word), words < RANDOM_PERIOD ? words : RANDOM_PERIOD, file);
	close_file(file);
	record_end();
}

static void export_stage(const Problem *problem, const Kernel *kernel) {
	uint32_t constants[MAX_CONSTANTS];
	for (int i = 0; i < constant_count(kernel); i++) constants[i] = constant_value(&kernel->constants[i], problem->n).u;
	char *source = cuda_source(kernel);
	begin(problem, "stage", shape_of(&kernel->output, problem->n));
	record_text("source", source);
	record_list("constants", constants, constant_count(kernel));
	record_number("passes", kernel->repeats + 1);
	record_end();
	free(source);
}

static void export_answer(const Problem *problem, const char *folder) {
	size_t width = row_words(problem->output);
	begin(problem, "answer", problem->output);
	FILE *file = record_file(folder, problem->side, "expected.rows");
	for (int i = 0; i < problem->band_count; i++)
		fwrite(problem->expected + problem->band_tops[i] * width, sizeof(Word), problem->band_height * width, file);
	close_file(file);
	record_list("band_tops", problem->band_tops, problem->band_count);
	record_number("band_height", problem->band_height);
	record_number("is_float", scalar_of(problem->output.type) == FLOAT32);
	record_number("tolerance", problem->kernel->tolerance);
	record_number("outliers", problem->kernel->outliers);
	record_end();
}

void export_for_cuda(const Problem *problem, const char *folder) {
	for (int i = 0; i < input_count(problem->kernel); i++) export_input(problem, folder, i);
	for (const Kernel *kernel = problem->kernel; kernel; kernel = kernel->then) export_stage(problem, kernel);
	export_answer(problem, folder);
}
