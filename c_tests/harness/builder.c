/* Builders that are known to work, and what they make. */
#include "builder.h"

gpcogl_builder_t *builder_of(const char *options, const char *source)
{
	gpcogl_builder_t *b = gpcogl_builder_new();

	CHECK(b);
	OK(gpcogl_builder_options(b, options));
	if (source)
		OK(gpcogl_builder_source(b, source));
	return b;
}

gpcogl_prog_id_t build(gpcogl_builder_t *b)
{
	gpcogl_prog_id_t program = gpcogl_builder_build(b, ctx);

	CHECK(program);
	return program;
}

gpcogl_prog_id_t compile_checked(const char *shader)
{
	gpcogl_builder_t *builder = builder_of("--checked", shader);
	gpcogl_prog_id_t program = build(builder);

	gpcogl_builder_free(builder);
	return program;
}

int written_by(gpcogl_prog_id_t program)
{
	gpcogl_array_id_t cell = blank(GPCOGL_CT_1_INT32, 1, 1);
	int32_t value;

	OK(gpcogl_vcompute(ctx, program, cell, NULL));
	OK(gpcogl_array_get(ctx, &value, cell));
	return value;
}

int value_of(gpcogl_builder_t *b)
{
	return written_by(build(b));
}

const char *emitted(const char *options, const char *source, gpcogl_format_t format)
{
	const char *text = gpcogl_builder_emit(builder_of(options, source), format, NULL);

	CHECK(text);
	return text;
}

uint32_t *words_of(gpcogl_builder_t *b, size_t *bytes)
{
	const void *spirv = gpcogl_builder_emit(b, GPCOGL_SPIRV, bytes);

	CHECK(spirv);
	return memcpy(allocate(*bytes), spirv, *bytes);
}

gpcogl_builder_t *builder_of_binary(const void *spirv, size_t bytes)
{
	gpcogl_builder_t *b = builder_of("", NULL);

	OK(gpcogl_builder_binary(b, spirv, bytes));
	return b;
}

gpcogl_builder_t *through_spirv(gpcogl_builder_t *from)
{
	size_t bytes;
	uint32_t *words = words_of(from, &bytes);
	gpcogl_builder_t *b = builder_of_binary(words, bytes);

	free(words);
	return b;
}
