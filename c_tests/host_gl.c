/* A program that uses OpenGL itself keeps its context, its state and its display. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include "harness/harness.h"

static EGLDisplay display;
static EGLContext own_context;
static void (*set_viewport)(GLint x, GLint y, GLsizei w, GLsizei h);
static void (*get_integers)(GLenum name, GLint *values);
static GLenum (*get_error)(void);

static void make_own_context_current(void)
{
	PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	EGLDeviceEXT devices[16];
	EGLint count, i;

	CHECK(query_devices && query_devices(COUNT(devices), devices, &count));
	CHECK(eglBindAPI(EGL_OPENGL_API));
	for (i = 0; i < count && !own_context; i++) {
		display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
		if (eglInitialize(display, NULL, NULL))
			own_context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
	}
	CHECK(own_context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own_context));

	set_viewport = (void (*)(GLint, GLint, GLsizei, GLsizei))eglGetProcAddress("glViewport");
	get_integers = (void (*)(GLenum, GLint *))eglGetProcAddress("glGetIntegerv");
	get_error = (GLenum (*)(void))eglGetProcAddress("glGetError");
	set_viewport(1, 2, 3, 4);
}

static void expect_own_context_untouched(void)
{
	static const GLint expected[] = {1, 2, 3, 4};
	GLint viewport[4] = {0}, texture = -1;

	CHECK(eglGetCurrentContext() == own_context && eglGetCurrentDisplay() == display);
	CHECK(eglQueryAPI() == EGL_OPENGL_API);
	get_integers(GL_VIEWPORT, viewport);
	get_integers(GL_TEXTURE_BINDING_2D, &texture);
	CHECK(memcmp(viewport, expected, sizeof viewport) == 0 && texture == 0 && get_error() == GL_NO_ERROR);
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
	make_own_context_current();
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
