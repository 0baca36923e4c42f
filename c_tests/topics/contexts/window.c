/* The debug window, seen from outside: each test starts an Xvfb of its own, and reads the pixels through Xlib. */
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/harness.h"
#include "harness/xvfb.h"

/* After one flush, channel c (red, green, blue) of each pixel x, y of a window of w by h comes to equal `expected`,
   from 0 to 255. A driver may hand the frame to the server from a thread of its own, as zink does. */
#define EXPECT_PIXELS(w, h, expected) \
	do { \
		int naps_ = 0, i_, x, y, c; \
		cells_t pixels_; \
		gpcogl_flush(ctx); \
		pixels_ = screenshot(w, h); \
		for (i_ = 0; i_ < 3 * (w) * (h); i_++) { \
			x = i_ / 3 % (w), y = i_ / 3 / (w), c = i_ % 3; \
			while (value_at(&pixels_, x, y, c) != (expected) && naps_++ < 1000 && usleep(5000) == 0) \
				pixels_ = screenshot(w, h); \
		} \
		EXPECT_CELLS(upload(pixels_), expected); \
	} while (0)

static const char GRADIENT[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_CONST_1_FLOAT32(blue)
	GPCOGL_OUT_3_FLOAT32(colour)
	"void main() { colour = vec3(floor(gl_FragCoord.xy) * vec2(5, 9), blue) / 255.0; }\n";

static pid_t server;
static char display_name[32];
static Display *observer;

static void stop_server(void)
{
	XCloseDisplay(observer);
	OK(kill(server, SIGTERM));
	CHECK(waitpid(server, NULL, 0) == server);
}

static void start_server(void)
{
	observer = start_xvfb(&server);
	strcpy(display_name, DisplayString(observer));
}

static void open_window(int w, int h)
{
	static gpcogl_t storage;

	OK(gpcogl_gli_make_context_window(&storage, w, h));
	ctx = &storage;
}

static void start_with_a_window(int w, int h)
{
	start_server();
	OK(setenv("DISPLAY", display_name, 1));
	open_window(w, h);
}

/* Returns None if there is none. */
static Window the_window(void)
{
	Window root, parent, only, *children;
	unsigned count;

	CHECK(XQueryTree(observer, DefaultRootWindow(observer), &root, &parent, &children, &count) && count <= 1);
	only = count ? children[0] : None;
	if (children)
		XFree(children);
	return only;
}

static void close_window_and_stop(void)
{
	gpcogl_gli_destroy_context(ctx);
	CHECK(gpcogl_error() == GPCOGL_OK && the_window() == None);
	stop_server();
}

static cells_t screenshot(int w, int h)
{
	cells_t pixels = random_cells(GPCOGL_CT_3_UINT32, w, h);
	XWindowAttributes window;
	XImage *image;
	int i;

	CHECK(XGetWindowAttributes(observer, the_window(), &window) && window.width == w && window.height == h);
	image = XGetImage(observer, the_window(), 0, 0, w, h, AllPlanes, ZPixmap);
	CHECK(image);
	for (i = 0; i < 3 * w * h; i++)
		((uint32_t *)pixels.data)[i] = XGetPixel(image, i / 3 % w, i / 3 / w) >> (16 - i % 3 * 8) & 255;
	XDestroyImage(image);
	return pixels;
}

static void draw_gradient(gpcogl_array_id_t dst, float blue)
{
	OK(gpcogl_vcompute(ctx, compile(GRADIENT), dst, GPCOGL_C_1F, "blue", &blue, NULL));
}

static int gradient(int x, int y, int c, int blue)
{
	return c == 0 ? 5 * x : c == 1 ? 9 * y : blue;
}

static void flush_shows_the_last_output_and_downloads_still_work(void)
{
	gpcogl_array_id_t first, second;

	start_with_a_window(W, H);
	EXPECT_PIXELS(W, H, 0);
	first = blank(GPCOGL_CT_3_FLOAT32, W, H);
	second = patterned(GPCOGL_CT_1_FLOAT32, 3, 2);
	OK(add(compile(ADD_SHADER), second, second, 1));
	draw_gradient(first, 200);
	EXPECT_PIXELS(W, H, gradient(x, y, c, 200));
	EXPECT_CELLS(second, pattern(x, y, c) + 1);
	draw_gradient(first, 17);
	EXPECT_PIXELS(W, H, gradient(x, y, c, 17));
	OK(gpcogl_array_free(ctx, first));
	EXPECT_PIXELS(W, H, gradient(x, y, c, 17));
	close_window_and_stop();
}

static void no_array_stands_for_the_window_in_a_box_too(void)
{
	static const float blue = 99;

	start_with_a_window(W, H);
	draw_gradient(gpcogl_no_array, 30);
	EXPECT_PIXELS(W, H, gradient(x, y, c, 30));
	OK(gpcogl_vcompute_box(ctx, compile(GRADIENT), gpcogl_no_array, 4, 3, 0, 5, GPCOGL_C_1F, "blue", &blue, NULL));
	EXPECT_PIXELS(W, H, gradient(x, y, c, in_box(x, y, 4, 3, W, 5) ? 99 : 30));
	close_window_and_stop();
}

static void one_component_is_grey_and_an_array_is_stretched_to_fit(void)
{
	start_with_a_window(3 * W, 2 * H);
	result_of("#version 130\nout int o;\nvoid main() { o = 10 * int(gl_FragCoord.x) - int(gl_FragCoord.y); }",
		GPCOGL_CT_1_INT32, NULL);
	EXPECT_PIXELS(3 * W, 2 * H, clamp(10 * (x / 3) - y / 2, 0, 255));
	draw_gradient(blank(GPCOGL_CT_2_FLOAT32, 1, 2), 255);
	EXPECT_PIXELS(3 * W, 2 * H, gradient(0, y / H, c, 0));
	draw_gradient(blank(GPCOGL_CT_3_UNORM8, W, H), 77);
	EXPECT_PIXELS(3 * W, 2 * H, gradient(x / 3, y / 2, c, 77));
	close_window_and_stop();
}

static void a_resized_window_is_filled(void)
{
	start_with_a_window(W, H);
	draw_gradient(gpcogl_no_array, 60);
	gpcogl_flush(ctx);
	XResizeWindow(observer, the_window(), 2 * W, 3 * H);
	XSync(observer, False);
	/* A driver may learn the new size only when it presents a frame. */
	gpcogl_flush(ctx);
	EXPECT_PIXELS(2 * W, 3 * H, gradient(x / 2, y / 3, c, 60));
	close_window_and_stop();
}

static void the_display_argument_wins_and_a_window_may_be_opened_again(void)
{
	char *argv[] = {"program", "-display", display_name, NULL};

	start_server();
	OK(setenv("DISPLAY", "not a display", 1));
	OK(gpcogl_gli_init(3, argv));
	open_window(W, H);
	gpcogl_gli_destroy_context(ctx);
	open_window(1, 1);
	draw_gradient(gpcogl_no_array, 123);
	EXPECT_PIXELS(1, 1, gradient(0, 0, c, 123));
	close_window_and_stop();
}

static void large_asynchronous_transfers_work_beside_a_window(void)
{
	cells_t sent = random_cells(GPCOGL_CT_2_INT32, LARGE_W, LARGE_H), got = random_cells(sent.type, sent.sx, sent.sy);
	gpcogl_array_id_t array;

	start_with_a_window(W, H);
	array = blank(sent.type, sent.sx, sent.sy);
	OK(gpcogl_wait(ctx, gpcogl_array_put_async(ctx, array, sent.data, WHOLE)));
	OK(gpcogl_wait(ctx, gpcogl_array_get_async(ctx, got.data, array, WHOLE)));
	CHECK(are_identical(got, sent));
	close_window_and_stop();
}

static void a_volume_shows_its_middle_slice(void)
{
	start_with_a_window(W, H);
	OK(gpcogl_vcompute(ctx, compile("#version 130\nout float o;\nvoid main() { o = 10.0 * gl_Layer / 255.0; }\n"),
		gpcogl_array_create_3d(ctx, GPCOGL_CT_1_FLOAT32, W, H, 7), NULL));
	EXPECT_PIXELS(W, H, 30);
	close_window_and_stop();
}

const test_t tests[] = {
	BARE_TEST(a_volume_shows_its_middle_slice),
	BARE_TEST(flush_shows_the_last_output_and_downloads_still_work),
	BARE_TEST(no_array_stands_for_the_window_in_a_box_too),
	BARE_TEST(one_component_is_grey_and_an_array_is_stretched_to_fit),
	BARE_TEST(a_resized_window_is_filled),
	BARE_TEST(the_display_argument_wins_and_a_window_may_be_opened_again),
	BARE_TEST(large_asynchronous_transfers_work_beside_a_window),
	END_OF_TESTS
};
