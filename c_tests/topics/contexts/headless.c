/* On a machine with no X, the library loads and computes, and only the window is refused. */
#include <link.h>

#include "harness/harness.h"

static int is_x_library(struct dl_phdr_info *object, size_t size, void *unused)
{
	(void)size;
	(void)unused;
	return matches(object->dlpi_name, "/lib(X11|xcb|GLX|glut)[^/]*$");
}

/* This looks before the first call, because a driver may load such libraries for itself. */
static void loading_the_library_loads_no_x_library(void)
{
	CHECK(!dl_iterate_phdr(is_x_library, NULL));
}

static void with_no_display_a_window_is_refused_and_the_rest_works(void)
{
	gpcogl_t window;

	OK(unsetenv("DISPLAY"));
	FAILS(gpcogl_gli_make_context_window(&window, W, H), GPCOGL_E_DEVICE, "window.*DISPLAY");
	OK(setenv("DISPLAY", "not a display", 1));
	FAILS(gpcogl_gli_make_context_window(&window, W, H), GPCOGL_E_DEVICE, "window.*not a display");
	FAILS(gpcogl_gli_make_context_window(&window, 0, H), GPCOGL_E_ARGUMENT, "size");
	FAILS(gpcogl_gli_make_context_window(&window, W, -1), GPCOGL_E_ARGUMENT, "negative");
	FAILS(gpcogl_gli_make_context_window(NULL, W, H), GPCOGL_E_ARGUMENT, "NULL");
	open_context();
	EXPECT_CELLS(patterned(GPCOGL_CT_1_FLOAT32, W, H), pattern(x, y, c));
}

const test_t tests[] = {
	BARE_TEST(loading_the_library_loads_no_x_library),
	BARE_TEST(with_no_display_a_window_is_refused_and_the_rest_works),
	END_OF_TESTS
};
