/* gpcogl, through its C API. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <stdlib.h>

#include "backend.h"
#include "support.h"

static Array create(Backend *self, Shape shape) {
	Array array = {shape, .id = gpcogl_array_create(self->ctx, shape.type, shape.width, shape.height)};
	MUST(gpcogl_array_is_valid(self->ctx, array.id));
	return array;
}

static void put(Backend *self, Array array, const void *cells) {
	MUST(gpcogl_array_put(self->ctx, array.id, cells) == 0);
}

static void get(Backend *self, Array array, void *cells) {
	MUST(gpcogl_array_get(self->ctx, cells, array.id) == 0);
}

static void get_first_cell(Backend *self, Array array, void *cell) {
	MUST(gpcogl_array_get_box(self->ctx, cell, array.id, 0, 0, 1, 1) == 0);
}

static void free_array(Backend *self, Array array) {
	MUST(gpcogl_array_free(self->ctx, array.id) == 0);
}

static unsigned compile(Backend *self, const char *shader) {
	gpcogl_prog_id_t program = gpcogl_compile(self->ctx, shader);
	MUST(program != 0);
	return program;
}

static void compute(Backend *self, const Call *call) {
	static const char *const tags[] = {[FLOAT32] = GPCOGL_C_1F, [INT32] = GPCOGL_C_1I, [UINT32] = GPCOGL_C_1U};
	const Kernel *kernel = call->kernel;
	const char *inputs[MAX_INPUTS + 1] = {0}, *types[MAX_CONSTANTS + 1] = {0}, *names[MAX_CONSTANTS];
	gpcogl_array_id_t arrays[MAX_INPUTS];
	Word words[MAX_CONSTANTS];
	const void *values[MAX_CONSTANTS];

	for (int i = 0, count = input_count(kernel); i < count; i++) {
		inputs[i] = kernel->inputs[i].name;
		arrays[i] = call->inputs[i].id;
	}
	for (int i = 0, count = constant_count(kernel); i < count; i++) {
		types[i] = tags[scalar_of(kernel->constants[i].type)];
		names[i] = kernel->constants[i].name;
		words[i] = constant_value(&kernel->constants[i], call->n);
		values[i] = &words[i];
	}
	MUST(gpcogl_acompute(self->ctx, call->program, call->output.id, inputs, arrays, types, names, values) == 0);
}

static void free_program(Backend *self, unsigned program) {
	MUST(gpcogl_prog_free(self->ctx, program) == 0);
}

static void finish(Backend *self) {
	gpcogl_finish(self->ctx);
}

static void close_library(Backend *self) {
	gpcogl_gli_destroy_context(self->ctx);
	free(self->ctx);
	free(self);
}

/* A context reads the environment when it is made. */
static gpcogl_t *prepare_context(int tune) {
	if (tune) unsetenv("GPCOGL_TUNE");
	else setenv("GPCOGL_TUNE", "0", 1);
	return allocate(sizeof(gpcogl_t));
}

static Backend *backend_of(gpcogl_t *ctx) {
	Backend *self = allocate(sizeof *self);
	*self = (Backend){
		ctx, create, put, get, get_first_cell, free_array, compile, compute, free_program, finish, close_library};
	return self;
}

Backend *library_open(int tune) {
	gpcogl_t *ctx = prepare_context(tune);
	MUST(gpcogl_gli_make_context(ctx, NULL) == 0);
	return backend_of(ctx);
}

static void *find_gl_function(const char *name) {
	return (void *)eglGetProcAddress(name);
}

Backend *library_adopt(void) {
	gpcogl_t *ctx = prepare_context(0);
	MUST(gpcogl_adopt_context(ctx, find_gl_function) == 0);
	return backend_of(ctx);
}
