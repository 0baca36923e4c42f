/* Fourier transforms. The answer is the definition's sum, in long doubles. */
#include <math.h>

#include "harness/volumes.h"

#define FLOATS GPCOGL_CT_2_FLOAT32
#define DOUBLES GPCOGL_CT_2_FLOAT64

/* The terms that one check may add. Beyond that it samples, and the way back covers the other cells. */
enum { TERMS = 2000000 };

/* The square root of the squared errors over the squared answers. */
static double error_of(volume_t got, volume_t source, int axes)
{
	long sides[3], lengths[3], count = 1, cells = 1, stride, cell, i;
	long double (*roots)[2], errors = 0, answers = 0;
	int axis;

	sides[0] = source.rows.sx, sides[1] = source.sy, sides[2] = slice_count(source.sz);
	for (axis = 0; axis < 3; axis++) {
		lengths[axis] = axes == GPCOGL_ALL_AXES || axes >> axis & 1 ? sides[axis] : 1;
		count *= lengths[axis], cells *= sides[axis];
	}
	roots = allocate(count * sizeof *roots), stride = (cells * count / TERMS) | 1;
	for (i = 0; i < count; i++)
		sincosl(-2 * acosl(-1) * i / count, &roots[i][1], &roots[i][0]);
	for (cell = cells - 1; cell >= 0; cell -= stride) {
		long own[3], at[3];
		long double re = 0, im = 0;

		own[0] = cell % sides[0], own[1] = cell / sides[0] % sides[1], own[2] = cell / sides[0] / sides[1];
		for (i = 0; i < count; i++) {
			long rest = i, turns = 0;
			double a, b;

			for (axis = 0; axis < 3; rest /= lengths[axis++]) {
				at[axis] = lengths[axis] == 1 ? own[axis] : rest % lengths[axis];
				turns += own[axis] * at[axis] * (count / lengths[axis]);
			}
			a = voxel(&source, at[0], at[1], at[2], 0), b = voxel(&source, at[0], at[1], at[2], 1), turns %= count;
			re += a * roots[turns][0] - b * roots[turns][1], im += a * roots[turns][1] + b * roots[turns][0];
		}
		answers += re * re + im * im;
		re -= voxel(&got, own[0], own[1], own[2], 0), im -= voxel(&got, own[0], own[1], own[2], 1);
		errors += re * re + im * im;
	}
	free(roots);
	return sqrt(errors / answers);
}

static double distance(cells_t got, cells_t wanted)
{
	double errors = 0, answers = 0;
	int i;

	for (i = 0; i < 2 * got.sx * got.sy; i++) {
		double answer = value_at(&wanted, i / 2 % got.sx, i / 2 / got.sx, i % 2);

		errors += pow(value_at(&got, i / 2 % got.sx, i / 2 / got.sx, i % 2) - answer, 2), answers += answer * answer;
	}
	return sqrt(errors / answers);
}

/* Forward into another array, and back in place. An sz of 0 is a 2D array. */
static void check_volume(gpcogl_cell_type_t type, int sx, int sy, int sz, int axes)
{
	volume_t source = volume_of(random_cells, type, sx, sy, sz);
	gpcogl_array_id_t src = upload_volume(source), dst = blank_volume(type, sx, sy, sz);
	double bound = type == FLOATS ? 6e-7 : 2e-15, forth, back;

	OK(gpcogl_array_fft(ctx, dst, src, axes, GPCOGL_FORWARD));
	forth = error_of(download_volume(dst), source, axes);
	OK(gpcogl_array_fft(ctx, dst, dst, axes, GPCOGL_INVERSE));
	back = distance(download_volume(dst).rows, source.rows);
	if (!(forth < bound && back < 2 * bound))
		fail(__FILE__, __LINE__, "%d x %d x %d along %d has the errors %g and %g", sx, sy, sz, axes, forth, back);
	CHECK(holds(src, source));
}

static void check(gpcogl_cell_type_t type, int sx, int sy, int axes)
{
	check_volume(type, sx, sy, 0, axes);
}

static void small_sizes_take_every_kind_of_radix(void)
{
	static const int sizes[][2] = {{1, 1}, {2, 3}, {1, 5}, {16, 9}, {W, H}, {62, 13}, {120, 49}};
	int i;

	for (i = 0; i < COUNT(sizes); i++)
		check(FLOATS, sizes[i][0], sizes[i][1], GPCOGL_ALL_AXES);
	check(FLOATS, W, H, GPCOGL_AXIS_X | GPCOGL_AXIS_Y);
	check(FLOATS, W, H, GPCOGL_AXIS_X);
	check(FLOATS, W, H, GPCOGL_AXIS_Y);
	check(FLOATS, W, 1, GPCOGL_AXIS_Y);
}

/* A power of two, a mixed length and a prime for one pass, and then for several. */
static const int LONG_LINES[] = {4096, 1000, 509, 16384, 9009, 4099};

static void long_rows_are_transformed(void)
{
	int i;

	for (i = 0; i < COUNT(LONG_LINES); i++)
		check(FLOATS, LONG_LINES[i], 3, GPCOGL_AXIS_X);
}

static void long_columns_are_transformed(void)
{
	int i;

	for (i = 0; i < COUNT(LONG_LINES); i++)
		check(FLOATS, 11, LONG_LINES[i], GPCOGL_AXIS_Y);
}

static void doubles_keep_their_precision(void)
{
	check(DOUBLES, 1, 1, GPCOGL_ALL_AXES);
	check(DOUBLES, W, 60, GPCOGL_ALL_AXES);
	check(DOUBLES, 2048, 3, GPCOGL_AXIS_X);
	check(DOUBLES, 3, 8192, GPCOGL_AXIS_Y);
	check(DOUBLES, 3, 10000, GPCOGL_AXIS_Y);
}

static void a_volume_takes_any_set_of_axes(void)
{
	int axes;

	for (axes = 0; axes < 8; axes++)
		check_volume(FLOATS, 6, 20, 37, axes);
	check_volume(DOUBLES, 5, 3, 32, GPCOGL_AXIS_Z);
	check_volume(FLOATS, 3, 8192, 2, GPCOGL_AXIS_Y);
}

static void many_long_lines_go_in_batches(void)
{
	check(DOUBLES, 16381, is_software() ? 67 : 259, GPCOGL_AXIS_X);
}

static void a_nan_or_an_infinity_spoils_its_own_line_and_no_other(void)
{
	cells_t source = random_cells(FLOATS, W, H), clean, got;
	gpcogl_array_id_t array = upload(source);
	int x, y;

	OK(gpcogl_array_fft(ctx, array, array, GPCOGL_AXIS_X, GPCOGL_FORWARD));
	clean = download(array);
	store_number(FLOATS, cell_at(source, 5, 2), nan(""));
	store_number(FLOATS, cell_at(source, W - 1, H - 1), HUGE_VAL);
	OK(gpcogl_array_fft(ctx, array, upload(source), GPCOGL_AXIS_X, GPCOGL_FORWARD));
	got = download(array);
	for (y = 0; y < H; y++)
		for (x = 0; x < W; x++)
			CHECK(y == 2 || y == H - 1 ? !(hypot(value_at(&got, x, y, 0), value_at(&got, x, y, 1)) < HUGE_VAL)
				: !memcmp(cell_at(got, x, y), cell_at(clean, x, y), 8));
}

/* Four transforms give the array again, times the square of its cells. */
static void a_recorded_transform_is_replayed(void)
{
	gpcogl_array_id_t array = patterned(FLOATS, 4, 2);

	OK(gpcogl_record(ctx));
	OK(gpcogl_array_fft(ctx, array, array, GPCOGL_ALL_AXES, GPCOGL_FORWARD));
	OK(gpcogl_replay(ctx, gpcogl_record_end(ctx), 4));
	EXPECT_CELLS(array, 64.0 * pattern(x, y, c));
}

static void bad_input_is_refused_and_changes_nothing(void)
{
	gpcogl_array_id_t dst = patterned(FLOATS, W, H), real = blank(GPCOGL_CT_1_FLOAT32, W, H);
	gpcogl_array_id_t halves = blank(GPCOGL_CT_2_FLOAT16, W, H);

	if (!has_opengl(4, 3)) {
		FAILS(gpcogl_array_fft(ctx, dst, dst, 0, GPCOGL_FORWARD), GPCOGL_E_UNSUPPORTED, "an FFT needs OpenGL 4.3");
		return;
	}
	FAILS(gpcogl_array_fft(ctx, real, real, 0, GPCOGL_FORWARD), GPCOGL_E_ARGUMENT, "two floats or two doubles, not float");
	FAILS(gpcogl_array_fft(ctx, halves, halves, 0, GPCOGL_FORWARD), GPCOGL_E_ARGUMENT, "not vec2 .float16");
	FAILS(gpcogl_array_fft(ctx, dst, blank(DOUBLES, W, H), 0, GPCOGL_FORWARD), GPCOGL_E_ARGUMENT, "dvec2");
	FAILS(gpcogl_array_fft(ctx, dst, blank(FLOATS, H, W), 0, GPCOGL_FORWARD), GPCOGL_E_ARGUMENT, "21 x 37");
	FAILS(gpcogl_array_fft(ctx, dst, dst, GPCOGL_AXIS_Z, GPCOGL_FORWARD), GPCOGL_E_ARGUMENT, "no z axis");
	FAILS(gpcogl_array_fft(ctx, dst, dst, 8, GPCOGL_FORWARD), GPCOGL_E_ARGUMENT, "8 is not a set of axes");
	FAILS(gpcogl_array_fft(ctx, dst, dst, 0, (gpcogl_direction_t)-1), GPCOGL_E_ARGUMENT, "-1 is not a direction");
	FAILS(gpcogl_array_fft(ctx, dst, gpcogl_no_array, 0, GPCOGL_FORWARD), GPCOGL_E_HANDLE, "array");
	EXPECT_CELLS(dst, pattern(x, y, c));
}

const test_t tests[] = {
	BUFFER_TEST(small_sizes_take_every_kind_of_radix),
	BUFFER_TEST(long_rows_are_transformed),
	BUFFER_TEST(long_columns_are_transformed),
	BUFFER_TEST(doubles_keep_their_precision),
	BUFFER_TEST(a_volume_takes_any_set_of_axes),
	BUFFER_TEST(many_long_lines_go_in_batches),
	BUFFER_TEST(a_nan_or_an_infinity_spoils_its_own_line_and_no_other),
	BUFFER_TEST(a_recorded_transform_is_replayed),
	TEST(bad_input_is_refused_and_changes_nothing),
	END_OF_TESTS
};
