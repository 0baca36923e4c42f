/* The textbook way to compute with GL: attach the output to a framebuffer, and draw a triangle over it with the
 * user's fragment shader. Each call does what a plain C library must, and no more: it never waits, and it checks
 * neither errors nor the framebuffer. */
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdlib.h>
#include <string.h>

#include "backend.h"
#include "support.h"

static const char VERTEX_SHADER[] =
	"#version 130\n"
	"void main() { gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }\n";

static const struct {
	GLenum type, stored[4], host[4];
} FORMATS[] = {
	[FLOAT32] = {GL_FLOAT, {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}, {GL_RED, GL_RG, GL_RGB, GL_RGBA}},
	[INT32] = {GL_INT, {GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I},
	           {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER}},
	[UINT32] = {GL_UNSIGNED_INT, {GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI},
	            {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER}},
};

static GLenum host_format(Shape shape) {
	return FORMATS[scalar_of(shape.type)].host[components_of(shape.type) - 1];
}

static GLenum host_type(Shape shape) {
	return FORMATS[scalar_of(shape.type)].type;
}

static GLenum target(Array array) {
	return array.shape.is_sampler2D ? GL_TEXTURE_2D : GL_TEXTURE_RECTANGLE;
}

static void attach(Array array) {
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target(array), array.texture, 0);
}

static void check_errors(void) {
	GLenum error = glGetError();
	if (error != GL_NO_ERROR) die("baseline: GL error 0x%04X", error);
}

static Array create(Backend *self, Shape shape) {
	Array array = {.shape = shape};
	glGenTextures(1, &array.texture);
	glBindTexture(target(array), array.texture);
	glTexParameteri(target(array), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	glTexParameteri(target(array), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
	/* A driver need not render to three components. Then four are stored. */
	for (int stored = components_of(shape.type); stored <= 4; stored++) {
		glTexImage2D(target(array), 0, FORMATS[scalar_of(shape.type)].stored[stored - 1], shape.width,
		             shape.height, 0, host_format(shape), host_type(shape), NULL);
		attach(array);
		check_errors();
		if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return array;
	}
	die("baseline: cannot render to cell type %d", shape.type);
}

static void put(Backend *self, Array array, const void *cells) {
	glBindTexture(target(array), array.texture);
	glTexSubImage2D(target(array), 0, 0, 0, array.shape.width, array.shape.height, host_format(array.shape),
	                host_type(array.shape), cells);
}

static void get(Backend *self, Array array, void *cells) {
	attach(array);
	glReadPixels(0, 0, array.shape.width, array.shape.height, host_format(array.shape), host_type(array.shape), cells);
}

static void get_first_cell(Backend *self, Array array, void *cell) {
	array.shape.width = array.shape.height = 1;
	get(self, array, cell);
}

static void free_array(Backend *self, Array array) {
	glDeleteTextures(1, &array.texture);
}

/* Returns whether it compiled. If not, `log` says why. */
static int add_stage(GLuint program, GLenum stage, const char *source, char *log, size_t log_size) {
	GLuint shader = glCreateShader(stage);
	GLint compiled;
	glShaderSource(shader, 1, &source, NULL);
	glCompileShader(shader);
	glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
	if (compiled) glAttachShader(program, shader);
	else glGetShaderInfoLog(shader, log_size, NULL, log);
	glDeleteShader(shader);
	return compiled;
}

static unsigned compile(Backend *self, const char *shader) {
	char log[4096];
	GLuint program = glCreateProgram();
	if (!add_stage(program, GL_VERTEX_SHADER, VERTEX_SHADER, log, sizeof log)) die("baseline: %s", log);
	if (!add_stage(program, GL_FRAGMENT_SHADER, shader, log, sizeof log)) {
		/* Some drivers have texture() on rectangles, or integer rectangles, only from GLSL 140. */
		char *newer;
		if (asprintf(&newer, "#version 140%s", strchrnul(strstr(shader, "#version"), '\n')) < 0) die("no memory");
		if (!add_stage(program, GL_FRAGMENT_SHADER, newer, log, sizeof log)) die("baseline: %s", log);
		free(newer);
	}
	GLint linked;
	glLinkProgram(program);
	glGetProgramiv(program, GL_LINK_STATUS, &linked);
	if (linked) return program;
	glGetProgramInfoLog(program, sizeof log, NULL, log);
	die("baseline: %s", log);
}

static void set_constant(GLuint program, const Constant *constant, int n) {
	GLint location = glGetUniformLocation(program, constant->name);
	Word value = constant_value(constant, n);
	switch (scalar_of(constant->type)) {
	case FLOAT32: glUniform1f(location, value.f); break;
	case INT32: glUniform1i(location, value.i); break;
	case UINT32: glUniform1ui(location, value.u); break;
	}
}

static void compute(Backend *self, const Call *call) {
	const Kernel *kernel = call->kernel;
	glUseProgram(call->program);
	attach(call->output);
	glViewport(0, 0, call->output.shape.width, call->output.shape.height);
	for (int i = 0, count = input_count(kernel); i < count; i++) {
		glActiveTexture(GL_TEXTURE0 + i);
		glBindTexture(target(call->inputs[i]), call->inputs[i].texture);
		glUniform1i(glGetUniformLocation(call->program, kernel->inputs[i].name), i);
	}
	for (int i = 0, count = constant_count(kernel); i < count; i++)
		set_constant(call->program, &kernel->constants[i], call->n);
	glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void free_program(Backend *self, unsigned program) {
	glDeleteProgram(program);
}

static void finish(Backend *self) {
	glFinish();
	check_errors();
}

/* The display stays initialised, because gpcogl shares it. */
static void destroy_current_context(void) {
	EGLDisplay display = eglGetCurrentDisplay();
	EGLContext context = eglGetCurrentContext();
	eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	eglDestroyContext(display, context);
}

static void close_baseline(Backend *self) {
	destroy_current_context();
}

static int make_current_if_named(EGLDeviceEXT device, const char *renderer) {
	EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
	if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 0;
	EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
	if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return 0;
	if (strcmp((const char *)glGetString(GL_RENDERER), renderer) == 0) return 1;
	destroy_current_context();
	return 0;
}

Backend *baseline_open(const char *renderer) {
	static Backend baseline = {
		NULL, create, put, get, get_first_cell, free_array, compile, compute, free_program, finish, close_baseline};
	enum { MAX_DEVICES = 64 };
	EGLDeviceEXT devices[MAX_DEVICES];
	EGLint count, found = 0;
	PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	if (!query_devices || !query_devices(MAX_DEVICES, devices, &count)) die("baseline: EGL lists no devices");
	for (int i = 0; i < count && !found; i++) found = make_current_if_named(devices[i], renderer);
	if (!found) die("baseline: no EGL device is %s", renderer);

	GLuint vertex_array, framebuffer;
	glGenVertexArrays(1, &vertex_array);
	glBindVertexArray(vertex_array);
	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	return &baseline;
}

static void copy_buffer(void *bytes) {
	glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, *(size_t *)bytes);
}

static void wait_for_copies(void *bytes) {
	glFinish();
}

double baseline_copy_rate(Backend *self, size_t bytes) {
	GLuint buffers[2];
	Word *noise = random_cells(&(Operand){.type = GPCOGL_CT_1_FLOAT32}, ceil(sqrt(bytes / sizeof(Word))), 0);
	glGenBuffers(2, buffers);
	glBindBuffer(GL_COPY_READ_BUFFER, buffers[0]);
	glBufferData(GL_COPY_READ_BUFFER, bytes, noise, GL_STATIC_COPY);
	glBindBuffer(GL_COPY_WRITE_BUFFER, buffers[1]);
	glBufferData(GL_COPY_WRITE_BUFFER, bytes, NULL, GL_STATIC_COPY);

	Work copy = {copy_buffer, wait_for_copies, &bytes};
	time_batch(copy, 1);
	double seconds = time_median(copy);
	glDeleteBuffers(2, buffers);
	finish(self);
	free(noise);
	return 2.0 * bytes / seconds;
}
