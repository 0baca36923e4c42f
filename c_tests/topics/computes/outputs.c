/* Shaders with several outputs. */
#include "harness/harness.h"

static const char THREE_TYPES[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_OUT_1_FLOAT32(zeta)
	GPCOGL_OUT_3_INT32(middle)
	GPCOGL_OUT_2_UINT32(alpha)
	"void main() {\n"
	"	ivec2 cell = ivec2(gl_FragCoord.xy);\n"
	"	alpha = uvec2(cell); middle = ivec3(0, 1, 2) - cell.x; zeta = float(cell.x + cell.y);\n"
	"}\n";

/* Each output takes the other's neighbour, so a write that lands early shows. */
#define EXCHANGE(guard) \
	GPCOGL_SHADER_PROG(130) \
	GPCOGL_IN_1_FLOAT32(u) \
	GPCOGL_IN_1_FLOAT32(v) \
	GPCOGL_OUT_1_FLOAT32(new_u) \
	GPCOGL_OUT_1_FLOAT32(new_v) \
	"void main() {\n" \
	"	vec2 p = gl_FragCoord.xy;\n" \
	"	new_u = texture(v, p - vec2(1, 0)).x;\n" \
	guard \
	"	new_v = texture(u, p + vec2(0, 1)).x;\n" \
	"}\n"

static void each_output_fills_its_array_at_any_size(void)
{
	gpcogl_prog_id_t program = compile(THREE_TYPES);
	int sizes[][2] = {{1, 1}, {W, H}, {0, 1}, {1, 0}}, i;

	sizes[2][0] = sizes[3][1] = ctx->array_max_size;
	for (i = 0; i < COUNT(sizes); i++) {
		int sx = sizes[i][0], sy = sizes[i][1];
		gpcogl_array_id_t zeta = blank(GPCOGL_CT_1_FLOAT32, sx, sy), middle = blank(GPCOGL_CT_3_INT32, sx, sy);
		gpcogl_array_id_t alpha = blank(GPCOGL_CT_2_UINT32, sx, sy);

		OK(gpcogl_vcompute(ctx, program, zeta, "alpha", alpha, "middle", middle, NULL));
		EXPECT_CELLS(alpha, c ? y : x);
		EXPECT_CELLS(middle, c - x);
		EXPECT_CELLS(zeta, x + y);
	}
}

static void dst_takes_the_lowest_location(void)
{
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_INT32, W, H), high = blank(GPCOGL_CT_1_INT32, W, H);

	OK(gpcogl_vcompute(ctx, compile(
		"#version 330\n"
		"layout(location = 5) out int high;\n"
		"layout(location = 2) out int low;\n"
		"void main() { high = 5; low = 2; }\n"), dst, "high", high, NULL));
	EXPECT_CELLS(dst, 2);
	EXPECT_CELLS(high, 5);
}

static void an_output_that_is_not_passed_is_dropped_even_if_it_was_passed_before(void)
{
	gpcogl_prog_id_t program = compile(THREE_TYPES);
	gpcogl_array_id_t zeta = blank(GPCOGL_CT_1_FLOAT32, W, H), narrow = blank(GPCOGL_CT_1_UINT32, W, H);

	OK(gpcogl_vcompute(ctx, program, zeta, "alpha", narrow, NULL));
	EXPECT_CELLS(narrow, x);
	OK(gpcogl_array_clear(ctx, narrow));
	OK(gpcogl_array_clear(ctx, zeta));
	OK(gpcogl_vcompute(ctx, program, zeta, NULL));
	EXPECT_CELLS(zeta, x + y);
	EXPECT_CELLS(narrow, 0);
}

/* Runs an EXCHANGE with neither, either and both of its outputs in place. It skips every `period`th column. */
static void check_exchange(const char *shader, int period, int x0, int y0, int w, int h)
{
	gpcogl_prog_id_t program = compile(shader);
	int in_place;

	for (in_place = 0; in_place < 4; in_place++) {
		cells_t old_u = random_cells(GPCOGL_CT_1_FLOAT32, W, H), old_v = random_cells(GPCOGL_CT_1_FLOAT32, W, H);
		gpcogl_array_id_t u = upload(old_u), new_u = in_place & 1 ? u : upload(old_u);
		gpcogl_array_id_t v = upload(old_v), new_v = in_place & 2 ? v : upload(old_v);

		OK(gpcogl_vcompute_box(ctx, program, new_u, x0, y0, w, h, "u", u, "new_v", new_v, "v", v, NULL));
		EXPECT_CELLS(new_u, in_box(x, y, x0, y0, w, h) && (x + 1) % period
			? value_at(&old_v, clamp(x - 1, 0, W), y, 0) : value_at(&old_u, x, y, 0));
		EXPECT_CELLS(new_v, in_box(x, y, x0, y0, w, h) && (x + 1) % period
			? value_at(&old_u, x, clamp(y + 1, 0, H - 1), 0) : value_at(&old_v, x, y, 0));
	}
}

static void any_output_may_be_an_input_in_a_box_too(void)
{
	check_exchange(EXCHANGE(""), INT_MAX, 0, 0, W, H);
	check_exchange(EXCHANGE(""), INT_MAX, 3, 2, 29, 17);
}

static void discard_keeps_the_cell_of_every_output(void)
{
	const char *shader = EXCHANGE("if (int(p.x) % 3 == 2) discard;\n");

	check_exchange(shader, 3, 0, 0, W, H);
	check_exchange(shader, 3, 3, 2, 29, 17);
}

static void the_elements_of_an_output_array_are_outputs(void)
{
	static const char *const shaders[][2] = {
		{"void main() { gl_FragData[0] = vec4(-3); gl_FragData[2] = gl_FragCoord.xyxy; }", "gl_FragData[2]"},
		{"#version 130\nout vec4 o[2];\nvoid main() { o[1] = gl_FragCoord.xyxy; o[0] = vec4(-3); }", "o[1]"}
	};
	int i;

	for (i = 0; i < COUNT(shaders); i++) {
		gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, W, H), further = blank(GPCOGL_CT_4_FLOAT32, W, H);

		OK(gpcogl_vcompute(ctx, compile(shaders[i][0]), dst, shaders[i][1], further, NULL));
		EXPECT_CELLS(dst, -3);
		EXPECT_CELLS(further, (c % 2 ? y : x) + 0.5);
	}
}

static void eight_outputs_go_through_acompute(void)
{
	const char *names[] = {"b", "c", "d", "e", "f", "g", "h", NULL};
	gpcogl_prog_id_t program = compile(
		"#version 130\n"
		"out int a, b, c, d, e, f, g, h;\n"
		"void main() { a = 1; b = 2; c = 3; d = 4; e = 5; f = 6; g = 7; h = 8; }\n");
	gpcogl_array_id_t arrays[8];
	int i;

	for (i = 0; i < COUNT(arrays); i++)
		arrays[i] = blank(GPCOGL_CT_1_INT32, W, H);
	OK(gpcogl_acompute(ctx, program, arrays[0], names, arrays + 1, NULL, NULL, NULL));
	for (i = 0; i < COUNT(arrays); i++)
		EXPECT_CELLS(arrays[i], i + 1);
}

static void misuse_is_refused_and_changes_nothing(void)
{
	gpcogl_prog_id_t three = compile(THREE_TYPES);
	gpcogl_array_id_t dst = patterned(GPCOGL_CT_1_FLOAT32, W, H), other = blank(GPCOGL_CT_1_FLOAT32, W, H);

	FAILS(gpcogl_vcompute(ctx, three, dst, "zeta", other, NULL), GPCOGL_E_BINDING, "zeta.*dst");
	FAILS(gpcogl_vcompute(ctx, three, dst, "alpha", other, NULL), GPCOGL_E_BINDING, "uvec2 alpha");
	FAILS(gpcogl_vcompute(ctx, three, dst, "alpha", blank(GPCOGL_CT_3_UINT32, W, H), NULL), GPCOGL_E_BINDING, "alpha");
	FAILS(gpcogl_vcompute(ctx, three, dst, "alpha", blank(GPCOGL_CT_2_UINT32, H, W), NULL), GPCOGL_E_BINDING, "size");
	FAILS(gpcogl_vcompute(ctx, three, dst, "alpha", gpcogl_no_array, NULL), GPCOGL_E_HANDLE, "alpha");
	FAILS(gpcogl_vcompute(ctx, compile(EXCHANGE("")), dst, "u", other, "v", other, "new_v", dst, NULL),
		GPCOGL_E_BINDING, "new_v.*another output");
	EXPECT_CELLS(dst, pattern(x, y, c));
	EXPECT_CELLS(other, 0);
}

const test_t tests[] = {
	TEST(each_output_fills_its_array_at_any_size),
	TEST(dst_takes_the_lowest_location),
	TEST(an_output_that_is_not_passed_is_dropped_even_if_it_was_passed_before),
	TEST(any_output_may_be_an_input_in_a_box_too),
	TEST(discard_keeps_the_cell_of_every_output),
	TEST(the_elements_of_an_output_array_are_outputs),
	TEST(eight_outputs_go_through_acompute),
	TEST(misuse_is_refused_and_changes_nothing),
	END_OF_TESTS
};
