/* Binding inputs and constants by name. */
#include "harness/harness.h"

static const float FLOATS[] = {1, 2, 3, 4};
static const int32_t INTS[] = {1, 0, -3, 0};

static void a_wrong_name_or_type_is_refused_with_what_is_declared(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t dst = patterned(GPCOGL_CT_1_FLOAT32, W, H), source = blank(GPCOGL_CT_1_FLOAT32, W, H);

	FAILS(gpcogl_vcompute(ctx, program, dst, "sauce", source, NULL), GPCOGL_E_BINDING, "sauce.*source");
	FAILS(gpcogl_vcompute(ctx, program, dst, "source", source, GPCOGL_C_1F, "adder", FLOATS, NULL),
		GPCOGL_E_BINDING, "adder.*addend");
	FAILS(gpcogl_vcompute(ctx, program, dst, "source", source, "", source, NULL), GPCOGL_E_BINDING, "source");
	FAILS(gpcogl_vcompute(ctx, program, dst, "source", source, "\xFF\xFE", source, NULL),
		GPCOGL_E_BINDING, "source");

	FAILS(gpcogl_vcompute(ctx, program, dst, "source", blank(GPCOGL_CT_1_INT32, W, H), NULL),
		GPCOGL_E_BINDING, "source.*(sampler|float)");
	FAILS(gpcogl_vcompute(ctx, program, dst, "source", source, GPCOGL_C_1I, "addend", INTS, NULL),
		GPCOGL_E_BINDING, "addend.*float|float.*addend");
	FAILS(gpcogl_vcompute(ctx, program, dst, "source", source, GPCOGL_C_2F, "addend", FLOATS, NULL),
		GPCOGL_E_BINDING, "addend.*float|float.*addend");

	FAILS(gpcogl_vcompute(ctx, program, dst, "source", source, "addend", source, NULL),
		GPCOGL_E_BINDING, "addend");
	FAILS(gpcogl_vcompute(ctx, program, dst, "source", source, GPCOGL_C_1F, "source", FLOATS, NULL),
		GPCOGL_E_BINDING, "source");
	EXPECT_CELLS(dst, pattern(x, y, c));
}

static void signed_and_unsigned_do_not_mix(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_UINT32(bits)
		GPCOGL_CONST_1_UINT32(mask)
		GPCOGL_OUT_1_UINT32(o)
		"void main() { o = texture(bits, gl_FragCoord.xy).x & mask; }\n");
	gpcogl_array_id_t dst = patterned(GPCOGL_CT_1_UINT32, W, H);

	FAILS(gpcogl_vcompute(ctx, program, dst, "bits", blank(GPCOGL_CT_1_INT32, W, H), NULL),
		GPCOGL_E_BINDING, "bits");
	FAILS(gpcogl_vcompute(ctx, program, dst, "bits", dst, GPCOGL_C_1I, "mask", INTS, NULL),
		GPCOGL_E_BINDING, "uint");
	EXPECT_CELLS(dst, pattern(x, y, c));
}

static void unused_names_may_be_passed_or_not(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(spare_input)
		GPCOGL_CONST_2_FLOAT32(spare_constant)
		GPCOGL_OUT_1_FLOAT32(o)
		"float never_called() { return texture(spare_input, spare_constant).x; }\n"
		"void main() { o = 3.0; }\n");
	gpcogl_array_id_t without = blank(GPCOGL_CT_1_FLOAT32, W, H), with = blank(GPCOGL_CT_1_FLOAT32, W, H);

	OK(gpcogl_vcompute(ctx, program, without, NULL));
	OK(gpcogl_vcompute(ctx, program, with, "spare_input", without, GPCOGL_C_2F, "spare_constant", FLOATS, NULL));
	EXPECT_CELLS(without, 3);
	EXPECT_CELLS(with, 3);
}

static void an_input_that_is_read_must_be_given_every_time(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);

	FAILS(gpcogl_vcompute(ctx, program, array, NULL), GPCOGL_E_BINDING, "source");
	OK(add(program, array, array, 1));
	FAILS(gpcogl_vcompute(ctx, program, array, NULL), GPCOGL_E_BINDING, "source");
	EXPECT_CELLS(array, pattern(x, y, c) + 1);
}

static void a_constant_keeps_its_last_value(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(130)
		"uniform float plain;\n"
		"uniform vec2 initialised = vec2(10.0, 20.0);\n"
		"uniform int table[2] = int[2](100, 200);\n"
		GPCOGL_OUT_2_FLOAT32(o)
		"void main() { o = plain + initialised + vec2(table[0], table[1]); }\n";
	gpcogl_prog_id_t program = compile(shader), twin = compile(shader);
	gpcogl_array_id_t dst = blank(GPCOGL_CT_2_FLOAT32, W, H);

	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, 110 * (c + 1));
	OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_1F, "plain", &FLOATS[3], NULL));
	OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_2F, "initialised", FLOATS, NULL));
	EXPECT_CELLS(dst, 4 + 101 * (c + 1));

	/* Another program from the same text has constants of its own. */
	OK(gpcogl_vcompute(ctx, twin, dst, NULL));
	EXPECT_CELLS(dst, 110 * (c + 1));
	OK(gpcogl_vcompute(ctx, program, dst, NULL));
	EXPECT_CELLS(dst, 4 + 101 * (c + 1));
}

static void a_refused_call_sets_no_constant(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);

	OK(add(program, array, array, 50));
	FAILS(gpcogl_vcompute(ctx, program, array, GPCOGL_C_1F, "addend", FLOATS, NULL), GPCOGL_E_BINDING, "source");
	FAILS(gpcogl_vcompute(ctx, program, array, "source", array,
		GPCOGL_C_1F, "addend", FLOATS, GPCOGL_C_1F, "stranger", FLOATS, NULL), GPCOGL_E_BINDING, "stranger");
	OK(gpcogl_vcompute(ctx, program, array, "source", array, NULL));
	EXPECT_CELLS(array, pattern(x, y, c) + 100);
}

static void any_tag_of_the_right_length_sets_a_bool(void)
{
	static const float halves[] = {0.5f, -0.0f, -0.5f};
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		"uniform bool one;\n"
		"uniform bvec3 three;\n"
		GPCOGL_OUT_4_INT32(o)
		"void main() { o = ivec4(three, one); }\n");
	gpcogl_array_id_t dst = blank(GPCOGL_CT_4_INT32, W, H);

	OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_3F, "three", halves, GPCOGL_C_1I, "one", &INTS[2], NULL));
	EXPECT_CELLS(dst, c != 1);
	OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_3I, "three", &INTS[1], GPCOGL_C_1U, "one", &INTS[1], NULL));
	EXPECT_CELLS(dst, c == 1);
	OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_3U, "three", INTS, GPCOGL_C_1F, "one", halves, NULL));
	EXPECT_CELLS(dst, c != 1);
	FAILS(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_2I, "three", INTS, NULL), GPCOGL_E_BINDING, "bvec3");
}

static void parts_of_a_constant_have_names(void)
{
	static const char *const not_parts[] = {"w[3]", "w[-1]", "w[", "w[99999999999999999999]", "s", "s.y", "m"};
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		"struct S { int n; float x; };\n"
		"uniform float w[3];\n"
		"uniform S s, list[2];\n"
		"uniform mat2x3 m;\n"
		GPCOGL_OUT_1_FLOAT32(o)
		"void main() {\n"
		"	o = float[](w[0], w[1], w[2], s.n, s.x, list[0].x, list[1].x,\n"
		"		m[0].x, m[1].x, m[1].y, m[1].z)[int(gl_FragCoord.x)];\n"
		"}\n");
	static const int expected[] = {0, 0, 2, -3, 3, 0, 4, 0, 1, 2, 3};
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT32, COUNT(expected), 1);
	int i;

	OK(gpcogl_vcompute(ctx, program, dst,
		GPCOGL_C_1F, "w[2]", &FLOATS[1], GPCOGL_C_1I, "s.n", &INTS[2], GPCOGL_C_1F, "s.x", &FLOATS[2],
		GPCOGL_C_1F, "list[1].x", &FLOATS[3], GPCOGL_C_3F, "m[1]", FLOATS, NULL));
	for (i = 0; i < COUNT(not_parts); i++) {
		FAILS(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_1F, not_parts[i], FLOATS, NULL), GPCOGL_E_BINDING, ".");
		CHECK(strstr(gpcogl_error_message(), not_parts[i]));
	}
	FAILS(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_3F, "m[2]", FLOATS, NULL), GPCOGL_E_BINDING, "m\\[2\\]");
	EXPECT_CELLS(dst, expected[x]);
}

/* A cross-compiler has to rename these. */
static void names_that_later_glsl_reserves_still_bind(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(buffer)
		GPCOGL_CONST_1_FLOAT32(step)
		GPCOGL_CONST_1_FLOAT32(a__b)
		GPCOGL_CONST_1_FLOAT32(_12)
		GPCOGL_OUT_1_FLOAT32(shared)
		"void main() { shared = texture(buffer, gl_FragCoord.xy).x * step + a__b - _12; }\n");
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);

	OK(gpcogl_vcompute(ctx, program, array, "buffer", array, GPCOGL_C_1F, "step", &FLOATS[1],
		GPCOGL_C_1F, "a__b", &FLOATS[3], GPCOGL_C_1F, "_12", &FLOATS[0], NULL));
	EXPECT_CELLS(array, pattern(x, y, c) * 2 + 3);
}

const test_t tests[] = {
	TEST(a_wrong_name_or_type_is_refused_with_what_is_declared),
	TEST(signed_and_unsigned_do_not_mix),
	TEST(unused_names_may_be_passed_or_not),
	TEST(an_input_that_is_read_must_be_given_every_time),
	TEST(a_constant_keeps_its_last_value),
	TEST(a_refused_call_sets_no_constant),
	TEST(any_tag_of_the_right_length_sets_a_bool),
	TEST(parts_of_a_constant_have_names),
	TEST(names_that_later_glsl_reserves_still_bind),
	END_OF_TESTS
};
