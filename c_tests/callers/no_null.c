/* This must not compile cleanly: both lists lack their last NULL. */
#include <gpcogl.h>

int forget(gpcogl_t *ctx, gpcogl_prog_id_t program, gpcogl_array_id_t array)
{
	return gpcogl_vcompute(ctx, program, array, "a", array) | gpcogl_vcompute_box(ctx, program, array, 0, 0, 1, 1, "a", array);
}
