/* A program that uses OpenGL itself keeps its context, its state and its display. */
#include "harness/own_gl.h"

static void expect_own_context_untouched(void)
{
	static const GLint expected[] = {1, 2, 3, 4};
	GLint viewport[4] = {0}, texture = -1;

	CHECK(eglGetCurrentContext() == own_context && eglGetCurrentDisplay() == display);
	CHECK(eglQueryAPI() == EGL_OPENGL_API);
	GL(GetIntegerv)(GL_VIEWPORT, viewport);
	GL(GetIntegerv)(GL_TEXTURE_BINDING_2D, &texture);
	CHECK(memcmp(viewport, expected, sizeof viewport) == 0 && texture == 0 && GL(GetError)() == GL_NO_ERROR);
}

static void expect_none_current(void)
{
	CHECK(eglGetCurrentContext() == EGL_NO_CONTEXT && eglQueryAPI() == EGL_OPENGL_ES_API);
}

static void use_the_library(void (*after_each_step)(void))
{
	gpcogl_array_id_t array;

	CHECK(gpcogl_device_count() > 0);
	after_each_step();
	open_context();
	after_each_step();
	array = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	OK(add(compile(ADD_SHADER), array, array, 1));
	after_each_step();
	EXPECT_CELLS(array, pattern(x, y, c) + 1);
	after_each_step();
	gpcogl_gli_destroy_context(ctx);
	gpcogl_gli_uninit();
	after_each_step();
}

static void the_callers_context_stays_current_and_unchanged(void)
{
	make_own_context_current(COMPATIBILITY);
	GL(Viewport)(1, 2, 3, 4);
	use_the_library(expect_own_context_untouched);
	/* This fails if the display, which both share, was terminated. */
	CHECK(eglCreateContext(display, EGL_NO_CONFIG_KHR, own_context, NULL));
}

static void a_caller_with_no_context_is_not_given_one(void)
{
	use_the_library(expect_none_current);
}

const test_t tests[] = {
	BARE_TEST(the_callers_context_stays_current_and_unchanged),
	BARE_TEST(a_caller_with_no_context_is_not_given_one),
	END_OF_TESTS
};
