/* A program that loads the library at run time, unloads it with a context open, and loads it again. */
#include <dlfcn.h>

#include <gpcogl.h>

static void *library;

/* ISO C has no cast from dlsym's result to a function pointer; POSIX promises that it works. */
#define API(name) (*__extension__(__typeof__(name) *) dlsym(library, #name))
#include "tags.h"

int main(void)
{
	int round;

	for (round = 0; round < 2; round++) {
		gpcogl_t *ctx;

		REQUIRE((library = dlopen("libgpcogl.so", RTLD_NOW | RTLD_LOCAL)) != NULL);
		REQUIRE((ctx = API(gpcogl_new)(NULL)) != NULL);
		check_tags(ctx);
		if (round > 0)
			API(gpcogl_delete)(ctx);
		REQUIRE(dlclose(library) == 0);
	}
	return 0;
}
