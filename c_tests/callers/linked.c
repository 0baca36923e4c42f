/* A program as written for libgpcogl. The Makefile builds it in each language, with each way of
   including the headers and each way of linking. */
#ifdef GL_BEFORE
#include <GL/gl.h>
#endif

#ifdef IN_FOLDER
#include <libgpcogl/gli.h>
#include <libgpcogl/gpcogl.h>
#else
#include <gpcogl.h>
#include <gli.h>
#endif

#if !defined(GL_BEFORE) && defined(GL_VERSION_1_1)
#error "the headers must not need a GL header"
#endif

#ifdef GL_AFTER
#include <GL/gl.h>
#endif

#define API(name) name
#include "tags.h"

int main(int argc, char **argv)
{
	gpcogl_t ctx;

	REQUIRE(sizeof(GLint) == 4 && sizeof(GLuint) == 4 && sizeof(GLsizei) == 4);
	REQUIRE(sizeof(GLintptr) == sizeof(void *) && sizeof(GLsizeiptr) == sizeof(void *));
	REQUIRE(gpcogl_gli_init(argc, argv) == 0);
	REQUIRE(gpcogl_gli_init(&argc, argv) == 0);
	REQUIRE(gpcogl_gli_make_context(&ctx, NULL) == 0);
	check_tags(&ctx);
	gpcogl_gli_destroy_context(&ctx);
	gpcogl_gli_uninit();
	return 0;
}
