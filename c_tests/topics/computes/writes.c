/* What a shader's output does to dst, also where dst is an input. */
#include "harness/harness.h"

static const char NO_OUTPUT[] = GPCOGL_SHADER_PROG(130) "void main() {}\n";

static void discard_leaves_the_cell_as_it_was(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_OUT_3_INT32(o)
		"void skip_odd(int n) { if (n % 2 == 1) discard; }\n"
		"void main() {\n"
		"	o = ivec3(-1);\n"
		"	skip_odd(int(gl_FragCoord.x));\n"
		"	if (gl_FragCoord.y < 5.0) return;\n"
		"	if (gl_FragCoord.y > 9.0) discard;\n"
		"	o = ivec3(-2);\n"
		"}\n");
	gpcogl_array_id_t dst = patterned(GPCOGL_CT_3_INT32, W, H);

	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, x % 2 == 1 || y >= 9 ? pattern(x, y, c) : y < 5 ? -1 : -2);

	/* A new array's zeros count too, whatever its storage held before. */
	OK(gpcogl_array_free(ctx, dst));
	dst = blank(GPCOGL_CT_3_INT32, W, H);
	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, x % 2 == 1 || y >= 9 ? 0 : y < 5 ? -1 : -2);
}

static void built_in_outputs_work_and_are_not_clamped(void)
{
	static const char *const shaders[] = {
		GPCOGL_SHADER_PROG(130) "void main() { gl_FragColor = vec4(-5, 0, 5, 10); }\n",
		GPCOGL_SHADER_PROG(130) "void main() { gl_FragData[0] = vec4(-5, 0, 5, 10); }\n"
	};
	int i;

	for (i = 0; i < COUNT(shaders); i++)
		EXPECT_CELLS(result_of(shaders[i], GPCOGL_CT_4_FLOAT32, NULL), 5 * c - 5);
}

static void extra_output_components_are_dropped(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t source = patterned(GPCOGL_CT_4_FLOAT32, W, H);
	gpcogl_cell_type_t type;

	for (type = GPCOGL_CT_1_FLOAT32; type <= GPCOGL_CT_4_FLOAT32; type++) {
		gpcogl_array_id_t dst = blank(type, W, H);

		OK(add(program, dst, source, 0.5f));
		EXPECT_CELLS(dst, pattern(x, y, c) + 0.5);
	}
}

static void too_few_components_or_another_base_type_are_refused(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_OUT_2_INT32(pair)
		"void main() { pair = ivec2(0); }\n");
	gpcogl_cell_type_t type;

	FOR_EACH_32_BIT_TYPE(type) {
		gpcogl_array_id_t dst = patterned(type, W, H);

		if (type == GPCOGL_CT_1_INT32 || type == GPCOGL_CT_2_INT32)
			continue;
		FAILS(gpcogl_vcompute(ctx, program, dst, NULL), GPCOGL_E_BINDING, "ivec2");
		EXPECT_CELLS(dst, pattern(x, y, c));
	}
}

static void a_shader_with_no_output_leaves_dst_unchanged(void)
{
	gpcogl_prog_id_t program = compile(NO_OUTPUT);
	gpcogl_array_id_t dst = patterned(GPCOGL_CT_2_UINT32, W, H);

	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, pattern(x, y, c));
}

static void only_a_shader_with_no_output_and_a_sized_box_may_go_without_dst(void)
{
	gpcogl_prog_id_t program = compile(NO_OUTPUT);

	OK(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 2, 3, W, H, NULL));
	OK(gpcogl_acompute_box(ctx, program, gpcogl_no_array, 2, 3, W, H, NULL, NULL, NULL, NULL, NULL));
	FAILS(gpcogl_vcompute(ctx, program, gpcogl_no_array, NULL), GPCOGL_E_ARGUMENT, "box|dst");
	FAILS(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 0, 0, W, 0, NULL), GPCOGL_E_ARGUMENT, "box|dst");
	FAILS(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, -1, 0, W, H, NULL), GPCOGL_E_ARGUMENT, "box");
	FAILS(gpcogl_vcompute_box(ctx, compile(ADD_SHADER), gpcogl_no_array, 0, 0, W, H,
		"source", blank(GPCOGL_CT_1_FLOAT32, W, H), NULL), GPCOGL_E_ARGUMENT, "output|dst");
}

/* Each cell reads the opposite one, so a write that lands too early shows at once. */
#define TURN_OVER(first_statement) \
	GPCOGL_SHADER_PROG(130) \
	GPCOGL_IN_3_FLOAT32(a) \
	GPCOGL_IN_3_FLOAT32(b) \
	GPCOGL_OUT_3_FLOAT32(o) \
	"void main() {\n" first_statement \
	"	o = texture(a, vec2(textureSize(a)) - gl_FragCoord.xy).xyz\n" \
	"		+ 2.0 * texture(b, gl_FragCoord.xy).xyz;\n" \
	"}\n"

enum { SIDE = 301 };

static int turned_over(int x, int y, int c)
{
	return pattern(SIDE - 1 - x, SIDE - 1 - y, c) + 2 * pattern(x, y, c);
}

static gpcogl_array_id_t in_place(const char *shader, int x0, int y0, int w, int h)
{
	gpcogl_array_id_t array = patterned(GPCOGL_CT_3_FLOAT32, SIDE, SIDE);

	OK(gpcogl_vcompute_box(ctx, compile(shader), array, x0, y0, w, h, "a", array, "b", array, NULL));
	return array;
}

static void in_place_reads_see_the_array_as_it_was(void)
{
	EXPECT_CELLS(in_place(TURN_OVER(""), 0, 0, 0, 0), turned_over(x, y, c));
	EXPECT_CELLS(in_place(TURN_OVER(""), 9, 30, 250, 201),
		in_box(x, y, 9, 30, 250, 201) ? turned_over(x, y, c) : pattern(x, y, c));
}

static void in_place_discard_keeps_the_old_cell(void)
{
	EXPECT_CELLS(in_place(TURN_OVER("if (int(gl_FragCoord.x) % 3 == 0) discard;\n"), 0, 0, 0, 0),
		x % 3 == 0 ? pattern(x, y, c) : turned_over(x, y, c));
}

static void in_place_calls_build_on_each_other(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_2_FLOAT32, W, H);
	int row;

	for (row = 0; row < H; row++) {
		OK(add(program, array, array, 1));
		OK(gpcogl_vcompute_box(ctx, program, array, 0, row, 0, 0, "source", array, NULL));
	}
	EXPECT_CELLS(array, pattern(x, y, c) + H + y + 1);
}

const test_t tests[] = {
	TEST(discard_leaves_the_cell_as_it_was),
	TEST(built_in_outputs_work_and_are_not_clamped),
	TEST(extra_output_components_are_dropped),
	TEST(too_few_components_or_another_base_type_are_refused),
	TEST(a_shader_with_no_output_leaves_dst_unchanged),
	TEST(only_a_shader_with_no_output_and_a_sized_box_may_go_without_dst),
	TEST(in_place_reads_see_the_array_as_it_was),
	TEST(in_place_discard_keeps_the_old_cell),
	TEST(in_place_calls_build_on_each_other),
	END_OF_TESTS
};
