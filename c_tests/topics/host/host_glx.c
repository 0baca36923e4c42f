/* A host that draws through GLX keeps its context and its X error handler. */
#include <GL/glx.h>

#include "harness/harness.h"
#include "harness/xvfb.h"

static Display *display;
static GLXContext own_context;
static GLXPbuffer surface;

static int on_x_error(Display *source, XErrorEvent *event)
{
	(void)source;
	fail(__FILE__, __LINE__, "X error %d", event->error_code);
}

static void make_glx_context_current(void)
{
	static const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RED_SIZE, 8, GLX_DOUBLEBUFFER, True, None};
	static const int size[] = {GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, None};
	GLXFBConfig *configs;
	pid_t server;
	int count;

	display = start_xvfb(&server);
	OK(setenv("DISPLAY", DisplayString(display), 1));
	XSetErrorHandler(on_x_error);
	configs = glXChooseFBConfig(display, DefaultScreen(display), wanted, &count);
	CHECK(configs && count > 0);
	surface = glXCreatePbuffer(display, configs[0], size);
	own_context = glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, NULL, True);
	XFree(configs);
	CHECK(own_context && glXMakeCurrent(display, surface, own_context));
	glClearColor(1, 0, 1, 1);
}

static void expect_the_host_to_draw(void)
{
	GLubyte pixel[4] = {0};

	CHECK(glXGetCurrentContext() == own_context && glXGetCurrentDrawable() == surface);
	CHECK(XSetErrorHandler(on_x_error) == on_x_error);
	glClear(GL_COLOR_BUFFER_BIT);
	glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
	CHECK(glGetError() == GL_NO_ERROR && pixel[0] == 255 && pixel[1] == 0 && pixel[2] == 255);
}

static void compute_and_destroy(void)
{
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);

	OK(add(compile(ADD_SHADER), array, array, 1));
	gpcogl_flush(ctx);
	expect_the_host_to_draw();
	EXPECT_CELLS(array, pattern(x, y, c) + 1);
	gpcogl_gli_destroy_context(ctx);
	gpcogl_gli_uninit();
	expect_the_host_to_draw();
}

static void *find_glx_function(const char *name)
{
	return (void *)(uintptr_t)glXGetProcAddress((const GLubyte *)name);
}

static void a_glx_context_outlives_a_plain_a_windowed_and_an_adopted_one(void)
{
	make_glx_context_current();
	open_context();
	compute_and_destroy();
	OK(gpcogl_gli_make_context_window(ctx, W, H));
	compute_and_destroy();
	OK(gpcogl_adopt_context(ctx, find_glx_function));
	compute_and_destroy();
	CHECK(glXMakeCurrent(display, None, NULL));
	glXDestroyContext(display, own_context);
	glXDestroyPbuffer(display, surface);
	XCloseDisplay(display);
}

const test_t tests[] = {
	BARE_TEST(a_glx_context_outlives_a_plain_a_windowed_and_an_adopted_one),
	END_OF_TESTS
};
