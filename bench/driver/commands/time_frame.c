/* A frame of 8-bit RGB, from host memory through one shader and back. The suite checks the result. */
#include "commands.h"
#include "../support.h"

#include <stdlib.h>

typedef struct {
	gpcogl_t *ctx;
	gpcogl_prog_id_t program;
	gpcogl_array_id_t source, result;
	void *before, *after;
} Frame;

static void process(void *subject) {
	const Frame *frame = subject;
	MUST(!gpcogl_array_put(frame->ctx, frame->source, frame->before));
	MUST(!gpcogl_vcompute(frame->ctx, frame->program, frame->result, "a", frame->source, NULL));
	MUST(!gpcogl_array_get(frame->ctx, frame->after, frame->result));
}

void time_frame(Backend *library, const char *shader, const char *path, int width, int height, double settling_seconds) {
	gpcogl_t *ctx = library->ctx;
	size_t bytes = (size_t)3 * width * height;
	Frame frame = {ctx,
	               gpcogl_compile(ctx, shader),
	               gpcogl_array_create(ctx, GPCOGL_CT_3_UNORM8, width, height),
	               gpcogl_array_create(ctx, GPCOGL_CT_3_UNORM8, width, height),
	               allocate(bytes),
	               allocate(bytes)};
	FILE *file = fopen(path, "r+b");
	MUST(file && fread(frame.before, bytes, 1, file));

	record("frame", width, "seconds", time_steady((Work){process, NULL, &frame}, settling_seconds));

	rewind(file);
	MUST(fwrite(frame.after, bytes, 1, file));
	close_file(file);
	free(frame.before);
	free(frame.after);
	library->close(library);
}
