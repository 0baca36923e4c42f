/* For topics that use the builder. Each test is a process of its own, so builders need no freeing. */
#ifndef BUILDER_H
#define BUILDER_H

#include "harness.h"

/* A shader that gives every cell the value of an int expression. */
#define WRITES(expression) "#version 130\nout int o;\nvoid main() { o = " expression "; }\n"

#define BUILD_FAILS(b, code, pattern) REFUSED(gpcogl_builder_build(b, ctx) == 0, code, pattern)
#define EMIT_FAILS(b, format, code, pattern) REFUSED(!gpcogl_builder_emit(b, format, NULL), code, pattern)

/* `source` may be NULL. */
gpcogl_builder_t *builder_of(const char *options, const char *source);

gpcogl_prog_id_t build(gpcogl_builder_t *b);
gpcogl_prog_id_t compile_checked(const char *shader);

/* What a shader with one int output and no input writes to a cell. */
int written_by(gpcogl_prog_id_t program);

int value_of(gpcogl_builder_t *b);

const char *emitted(const char *options, const char *source, gpcogl_format_t format);

/* A copy of the SPIR-V that `b` emits, for a test to change and to free. */
uint32_t *words_of(gpcogl_builder_t *b, size_t *bytes);
gpcogl_builder_t *builder_of_binary(const void *spirv, size_t bytes);

/* A builder that holds the SPIR-V which `from` emits. */
gpcogl_builder_t *through_spirv(gpcogl_builder_t *from);

#endif
