/* Prints the device that the tests will run on. */
#include <stdio.h>

#include <gpcogl.h>

int main(void)
{
	gpcogl_t *ctx = gpcogl_new(NULL);

	if (!ctx)
		return 1;
	printf("%s, %s, OpenGL %d.%d\n", (const char *)ctx->gl_vendor, (const char *)ctx->renderer_vendor,
		ctx->glver_major, ctx->glver_minor);
	gpcogl_delete(ctx);
	return 0;
}
