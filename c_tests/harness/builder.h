/* What the builder's topics share. Each test is a process of its own, so builders need no freeing. */
#ifndef BUILDER_H
#define BUILDER_H

#include "harness.h"

/* A shader that gives every cell the value of an int expression. */
#define WRITES(expression) "#version 130\nout int o;\nvoid main() { o = " expression "; }\n"

#define BUILD_FAILS(b, code, pattern) REFUSED(gpcogl_builder_build(b, ctx) == 0, code, pattern)
#define EMIT_FAILS(b, format, code, pattern) REFUSED(!gpcogl_builder_emit(b, format, NULL), code, pattern)

/* `source` may be NULL. */
static __inline__ gpcogl_builder_t *builder_of(const char *options, const char *source)
{
	gpcogl_builder_t *b = gpcogl_builder_new();

	CHECK(b);
	OK(gpcogl_builder_options(b, options));
	if (source)
		OK(gpcogl_builder_source(b, source));
	return b;
}

static __inline__ gpcogl_prog_id_t build(gpcogl_builder_t *b)
{
	gpcogl_prog_id_t program = gpcogl_builder_build(b, ctx);

	CHECK(program);
	return program;
}

/* What a shader with one int output and no input writes to a cell. */
static __inline__ int written_by(gpcogl_prog_id_t program)
{
	gpcogl_array_id_t cell = blank(GPCOGL_CT_1_INT32, 1, 1);
	int32_t value;

	OK(gpcogl_vcompute(ctx, program, cell, NULL));
	OK(gpcogl_array_get(ctx, &value, cell));
	return value;
}

static __inline__ int value_of(gpcogl_builder_t *b)
{
	return written_by(build(b));
}

static __inline__ const char *emitted(const char *options, const char *source, gpcogl_format_t format)
{
	const char *text = gpcogl_builder_emit(builder_of(options, source), format, NULL);

	CHECK(text);
	return text;
}

/* A builder that holds the SPIR-V which `from` emits. */
static __inline__ gpcogl_builder_t *through_spirv(gpcogl_builder_t *from)
{
	gpcogl_builder_t *b = builder_of("", NULL);
	size_t bytes;
	const void *spirv = gpcogl_builder_emit(from, GPCOGL_SPIRV, &bytes);

	CHECK(spirv);
	OK(gpcogl_builder_binary(b, spirv, bytes));
	return b;
}

#endif
