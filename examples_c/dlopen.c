/* Loads gpcogl at run time, so that the program also starts where it is not installed: dlopen [LIBRARY] */
#include <dlfcn.h>
#include <gpcogl.h>
#include <stdio.h>

/* A function or object of the library, with the type that the header gives it. */
#define LOADED(name) (*(__typeof__(name) *) dlsym(library, #name))

static const char shader[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN_1_FLOAT32(a)
	GPCOGL_CONST_1_FLOAT32(gain)
	GPCOGL_OUT_1_FLOAT32(result)
	"void main() { result = gain * texture(a, gl_FragCoord.xy).r; }\n";

int main(int argc, char **argv) {
	void *library = dlopen(argc > 1 ? argv[1] : "libgpcogl.so.0.1", RTLD_NOW | RTLD_LOCAL);
	if (!library) return fprintf(stderr, "%s\n", dlerror()), 1;

	float cells[] = {1, 2, 3}, gain = 10;
	gpcogl_t *ctx = LOADED(gpcogl_new)(NULL);
	if (!ctx) return 1;
	gpcogl_prog_id_t program = LOADED(gpcogl_compile)(ctx, shader);
	gpcogl_array_id_t a = LOADED(gpcogl_array_init)(ctx, GPCOGL_CT_1_FLOAT32, cells, 3, 1);
	/* A tag is known by its address, so it too comes from the library. */
	int failed = LOADED(gpcogl_vcompute)(ctx, program, a, "a", a, LOADED(GPCOGL_C_1F), "gain", &gain, NULL)
		|| LOADED(gpcogl_array_get)(ctx, cells, a);
	LOADED(gpcogl_delete)(ctx);

	if (!failed) printf("%g %g %g\n", cells[0], cells[1], cells[2]);
	return failed;
}
