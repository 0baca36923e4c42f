/* The files that every shader can include. The C library's long doubles judge their mathematics. */
#include <math.h>

#include "harness/builder.h"

#define PI 3.14159265358979323846

enum { SIDE = 128, CELLS = SIDE * SIDE };

static cells_t results(const char *shader, gpcogl_cell_type_t type, cells_t input)
{
	gpcogl_array_id_t dst = blank(type, input.sx, input.sy);

	OK(gpcogl_vcompute(ctx, compile(shader), dst, "a", upload(input), NULL));
	return download(dst);
}

/* The known answers that Philox's authors publish for 4x32-10. Older versions multiply in halves. */
static void philox_gives_its_published_answers(void)
{
	static const uint32_t counters_and_keys[] = {
		0, 0, 0, 0, 0, 0, 0, 0,
		0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0xffffffff, 0, 0,
		0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0, 0
	};
	static const uint32_t answers[3][4] = {
		{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
		{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
		{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}
	};
	static const char *const versions[] = {"130", "300 es", "310 es", "430"};
	char shader[512];
	int i, row;

	for (i = 0; i < (has_opengl(4, 0) ? 4 : 2); i++) {
		cells_t got;

		sprintf(shader,
			"#version %s\n#include <gpcogl/random.glsl>\n#include <gpcogl/random.glsl>\n" DEFINE_X_AND_Y
			"uniform highp usampler2D a; out highp uvec4 o;\n"
			"void main() { o = philox(texelFetch(a, ivec2(0, Y), 0), texelFetch(a, ivec2(1, Y), 0).xy); }\n", versions[i]);
		got = results(shader, GPCOGL_CT_4_UINT32, filled_with(GPCOGL_CT_4_UINT32, 2, 3, counters_and_keys, 24));
		for (row = 0; row < 3; row++)
			CHECK(!memcmp(cell_at(got, 0, row), answers[row], sizeof answers[row]));
	}
}

/* Each component's distribution, by its share below some points, and that no two go together. */
static void check_distribution(const char *function, double (*share_below)(double), double mean, double variance)
{
	char shader[256];
	gpcogl_array_id_t dst = blank(GPCOGL_CT_4_FLOAT32, SIDE, SIDE);
	cells_t got;
	double point;
	int c, i;

	sprintf(shader, "#include <gpcogl/random.glsl>\nvoid main() { gl_FragColor = %s(uvec4(gl_FragCoord), uvec2(7, 0)); }",
		function);
	OK(gpcogl_vcompute(ctx, compile(shader), dst, NULL));
	got = download(dst);
	for (c = 0; c < 4; c++) {
		const float *own = (float *)got.data + c, *next = (float *)got.data + (c + 1) % 4;
		double covariance = 0;

		for (point = -3; point <= 3; point += 0.25) {
			double count = 0, share = share_below(point);

			for (i = 0; i < CELLS; i++)
				count += own[4 * i] < point;
			CHECK(fabs(count - CELLS * share) <= 4.5 * sqrt(CELLS * share * (1 - share)));
		}
		for (i = 0; i < CELLS; i++)
			covariance += (own[4 * i] - mean) * (next[4 * i] - mean) / CELLS;
		CHECK(fabs(covariance) < 4.5 * variance / SIDE);
	}
}

static double uniform_share(double point)
{
	return point < 0 ? 0 : point > 1 ? 1 : point;
}

static double normal_share(double point)
{
	return erfc(-point / sqrt(2)) / 2;
}

static void random_numbers_have_their_distributions(void)
{
	check_distribution("random_uniform", uniform_share, 0.5, 1.0 / 12);
	check_distribution("random_normal", normal_share, 0, 1);
}

/* Each row of the result is one function of z and w, and the answers are worked out in polar form. */
static void complex_functions_agree_with_the_polar_form(void)
{
	static const float pairs[][4] = {
		{3, 4, 1, -2}, {-0.5f, 0.25f, 2, 0}, {-2, 0, 0.5f, 0}, {0, -1, 0, 1}, {-1, -3, -0.25f, 0.5f}, {2, 0, 3, 0}
	};
	static const char shader[] =
		"#version 130\n#include <gpcogl/complex.glsl>\n" DEFINE_X_AND_Y "uniform sampler2D a; out vec2 o;\n"
		"void main() { vec4 both = texelFetch(a, ivec2(X, 0), 0); vec2 z = both.xy, w = both.zw;\n"
		"  o = vec2[](conj(z), cmul(z, w), cdiv(1e30 * z, 1e30 * w), cabs(1e30 * z) * 1e-30 * cis(carg(z)),\n"
		"             cexp(z), cexp(clog(z)), csqrt(z), cpow(z, w), cpow(0.0 * z, w) + csqrt(0.0 * z) + carg(vec2(0)))[Y]; }\n";
	cells_t input = new_cells(GPCOGL_CT_4_FLOAT32, COUNT(pairs), 9), got;
	int x, y;

	memcpy(input.data, pairs, sizeof pairs);
	got = results(shader, GPCOGL_CT_2_FLOAT32, input);
	for (x = 0; x < got.sx; x++)
		for (y = 0; y < got.sy; y++) {
			const float *p = pairs[x];
			double r = hypot(p[0], p[1]), t = atan2(p[1], p[0]), s = hypot(p[2], p[3]), u = atan2(p[3], p[2]);
			double size = y == 1 ? r * s : y == 2 ? r / s : y == 4 ? exp(p[0]) : y == 6 ? sqrt(r) : r;
			double angle = y == 0 ? -t : y == 1 ? t + u : y == 2 ? t - u : y == 4 ? p[1] : y == 6 ? t / 2 : t;

			if (y >= 7)
				size = y == 8 ? 0 : pow(r, p[2]) * exp(-p[3] * t), angle = p[2] * t + p[3] * log(r);
			CHECK(hypot(value_at(&got, x, y, 0) - size * cos(angle), value_at(&got, x, y, 1) - size * sin(angle)) <=
				1e-4 * size);
		}
}

/* Every two special numbers, then any bits, the range of exp, bases near 1, and the neighbours of quarter turns. */
static cells_t hard_arguments(void)
{
	static const double finite[] = {
		0, 1, 2, 3, 0.5, 5e-324, 1e-310, 1e-300, 1e300, 1.7e308, 708.9, 709.7, 710, 745, 746, 1e22, 1048576,
		9007199254740994.0, 1.0000000000000002, 0.9999999999999999, 45.553093477052, 321307.9594422229, 5.319372648326541e255
	};
	enum { SPECIAL = 2 * COUNT(finite) + 4 };
	cells_t cells = random_bits(GPCOGL_CT_2_FLOAT64, SIDE, SIDE), chance = random_cells(GPCOGL_CT_2_UINT32, SIDE, SIDE);
	double special[SPECIAL], *pair = cells.data;
	int i;

	for (i = 0; i < SPECIAL; i++)
		special[i] = (i % 2 ? -1 : 1) * (i / 2 < COUNT(finite) ? finite[i / 2] : i / 2 == COUNT(finite) ? HUGE_VAL : nan(""));
	for (i = 0; i < CELLS; i++, pair += 2) {
		double u = ((uint32_t *)chance.data)[2 * i] / 4294967291.0, v = ((uint32_t *)chance.data)[2 * i + 1] / 2147483647.0 - 1;

		if (i < SPECIAL * SPECIAL)
			pair[0] = special[i / SPECIAL], pair[1] = special[i % SPECIAL];
		else if (i % 4 == 0)
			pair[1] = v;
		else if (i % 4 == 1)
			pair[0] = 1500 * u - 750, pair[1] = floor(100 * v);
		else if (i % 4 == 2)
			pair[0] = 2 * u, pair[1] = 700 * v / log(2 * u);
		else
			pair[0] = floor(2e6 * u) * (PI / 2), pair[1] = 50 * v;
	}
	return cells;
}

/* The fragment path of llvmpipe takes a subnormal for 0. */
static int is_flushed(double number)
{
	return number != 0 && fabs(number) < 2.3e-308 && !has_compute_path();
}

static void double_functions_are_within_4_ulp(void)
{
	static const char *const calls[] = {"exp(p)", "log(p)", "pow(p, p.yx)", "sin(p)", "cos(p)"};
	cells_t arguments = hard_arguments();
	char shader[256];
	int call, i;

	for (call = 0; call < COUNT(calls); call++) {
		const double *got;

		sprintf(shader, "#version 400\n#include <gpcogl/double.glsl>\nuniform dsampler2DRect a; out dvec2 o;\n"
			"void main() { dvec2 p = texture(a, gl_FragCoord.xy).xy; o = %s; }\n", calls[call]);
		if (!unless_too_new(gpcogl_compile(ctx, shader), DOUBLES_FEATURE))
			return;
		got = results(shader, GPCOGL_CT_2_FLOAT64, arguments).data;
		for (i = 0; i < 2 * CELLS; i++) {
			double x = ((double *)arguments.data)[i], y = ((double *)arguments.data)[i ^ 1];
			long double exact = call == 0 ? expl(x) : call == 1 ? logl(x) : call == 2 ? powl(x, y) : call == 3 ? sinl(x) : cosl(x);
			double near = exact, ulp = nextafter(fabs(near), HUGE_VAL) - fabs(near);
			int is_right = near != near ? got[i] != got[i] : copysign(1, got[i]) == copysign(1, near) &&
				(got[i] == near || fabsl((got[i] - exact) / ulp) <= 4);

			if (!is_right && !is_flushed(x) && !is_flushed(y) && !is_flushed(near))
				fail(__FILE__, __LINE__, "%s at %.17g, %.17g is %.17g, not %.17g", calls[call], x, y, got[i], near);
		}
	}
}

static void floats_keep_their_own_functions_on_any_device(void)
{
	EXPECT_CELLS(result_of("#version 130\n#include <gpcogl/double.glsl>\n" DEFINE_X_AND_Y "out float o;\n"
		"void main() { o = pow(gl_FragCoord.x - 0.5, 2) + round(exp(1) + log(float(Y + 1)) * sin(0.0)); }\n",
		GPCOGL_CT_1_FLOAT32, NULL), x * x + 3);
}

static void a_file_of_the_users_comes_first_and_a_wrong_name_lists_the_right_ones(void)
{
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, 1, 1);

	write_file("gpcogl/random.glsl", "const float chosen = 4.0;\n");
	OK(gpcogl_vcompute(ctx, build(builder_of("-I .",
		"#version 130\n#include <gpcogl/random.glsl>\nout float o; void main() { o = chosen; }\n")), dst, NULL));
	EXPECT_CELLS(dst, 4);
	REFUSED(!gpcogl_compile(ctx, "#include <gpcogl/rand.glsl>\nvoid main() {}\n"), GPCOGL_E_COMPILE,
		"rand.glsl.*built-in ones are .*gpcogl/random.glsl");
}

const test_t tests[] = {
	TEST(philox_gives_its_published_answers),
	TEST(random_numbers_have_their_distributions),
	TEST(complex_functions_agree_with_the_polar_form),
	TEST(double_functions_are_within_4_ulp),
	TEST(floats_keep_their_own_functions_on_any_device),
	TEST(a_file_of_the_users_comes_first_and_a_wrong_name_lists_the_right_ones),
	END_OF_TESTS
};
