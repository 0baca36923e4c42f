/* A host that draws through GLX keeps its context and its X error handler. */
#include <GL/glx.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "harness/harness.h"

static Display *display;
static GLXContext own_context;
static GLXPbuffer surface;

/* The server picks a free display, prints its number once it is ready, and ends with this process. */
static void connect_to_a_new_xvfb(void)
{
	char name[16] = ":";
	int ends[2];

	OK(pipe(ends));
	if (fork() == 0) {
		OK(prctl(PR_SET_PDEATHSIG, SIGTERM));
		dup2(ends[1], STDOUT_FILENO);
		execlp("Xvfb", "Xvfb", "-displayfd", "1", "-screen", "0", "64x64x24", "-nolisten", "tcp", (char *)NULL);
		fail(__FILE__, __LINE__, "cannot start Xvfb: install it, or pass --no-window to run.sh");
	}
	close(ends[1]);
	CHECK(fscanf(fdopen(ends[0], "r"), "%8s", name + 1) == 1);
	OK(setenv("DISPLAY", name, 1));
	CHECK((display = XOpenDisplay(name)) != NULL);
}

static int on_x_error(Display *source, XErrorEvent *event)
{
	(void)source;
	fail(__FILE__, __LINE__, "X error %d", event->error_code);
}

static void make_glx_context_current(void)
{
	static const int wanted[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_RED_SIZE, 8, None};
	static const int size[] = {GLX_PBUFFER_WIDTH, 1, GLX_PBUFFER_HEIGHT, 1, None};
	GLXFBConfig *configs;
	int count;

	connect_to_a_new_xvfb();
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
