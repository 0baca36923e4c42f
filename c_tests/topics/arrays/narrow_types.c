/* Cells of 8 and 16 bits a component: what shaders see of them, and what stores and conversions make of any number. */
#include <math.h>

#include "harness/builder.h"

#define COPYING(T) \
	GPCOGL_SHADER_PROG(130) \
	GPCOGL_IN_4_##T(a) \
	GPCOGL_OUT_4_##T(o) \
	"void main() { o = texture(a, gl_FragCoord.xy); }\n"

static const char *const COPIERS[] = {COPYING(UNORM8), COPYING(INT16), COPYING(UINT16)};

#define FOR_EACH_NARROW_FORMAT(type) for (type = GPCOGL_CT_1_UNORM8; type <= GPCOGL_CT_1_INT16; type += 4)

/* The type that a shader sees, with as many components. */
static gpcogl_cell_type_t widened(gpcogl_cell_type_t type)
{
	return 4 * base_type(type) + components(type) - 1;
}

/* A shader and a copy must both turn `from` into the same cells of `type`. */
static void check_conversion(gpcogl_cell_type_t type, cells_t from)
{
	gpcogl_array_id_t src = upload(from), computed = blank(type, from.sx, from.sy), copied = blank(type, from.sx, from.sy);
	cells_t expected = converted(from, type);

	OK(gpcogl_vcompute(ctx, compile(COPIERS[base_type(type)]), computed, "a", src, NULL));
	OK(gpcogl_array_copy_box(ctx, copied, 0, 0, src, WHOLE));
	EXPECT_SAME(computed, expected);
	EXPECT_SAME(copied, expected);
}

/* Every bit pattern of a one-component type, in rows of an odd length. */
static cells_t every_value(gpcogl_cell_type_t type)
{
	cells_t cells = new_cells(type, 257, 256);
	int i;

	for (i = 0; i < 257 * 256; i++)
		store_wrapped(type, component_at(cells, i, 0, 0), i);
	return cells;
}

static void every_value_is_read_exactly_and_survives_a_transfer(void)
{
	gpcogl_cell_type_t type;

	FOR_EACH_NARROW_FORMAT(type) {
		cells_t cells = every_value(type);

		CHECK(are_identical(download(upload(cells)), cells));
		check_conversion(widened(type), cells);
	}
}

/* Each value of the type, the float half-way to the next, and the floats on both sides of that. */
static cells_t floats_around_ties(gpcogl_cell_type_t type)
{
	cells_t values = every_value(type), floats = new_cells(GPCOGL_CT_4_FLOAT32, values.sx, values.sy - 1);
	int i;

	for (i = 0; i < floats.sx * floats.sy; i++) {
		float *cell = cell_at(floats, i, 0);

		cell[0] = (float)value_at(&values, i, 0, 0);
		cell[1] = (float)((cell[0] + value_at(&values, i + 1, 0, 0)) / 2);
		cell[2] = nextafterf(cell[1], -INFINITY);
		cell[3] = nextafterf(cell[1], INFINITY);
	}
	return floats;
}

static void stores_round_to_nearest_even(void)
{
	gpcogl_cell_type_t type;

	for (type = GPCOGL_CT_1_UNORM8; type <= GPCOGL_CT_1_FLOAT16; type += 4)
		check_conversion(type + 3, floats_around_ties(type));
}

static void stores_take_any_bits_and_saturate(void)
{
	/* As floats: zeros, infinities, NaNs, a subnormal, and the two around the least that overflows a half. */
	static const uint32_t special[] = {
		0, 0x80000000, 0x7F800000, 0xFF800000, 0x7FC00000, 0xFFFFFFFF, 0x7F800001, 1, 0x477FEFFF, 0x477FF000,
		255, 256, 32767, 32768, 65535, 65536, 0xFFFF8000, 0xFFFF7FFF, 0x7FFFFFFF
	};
	gpcogl_cell_type_t type;

	FOR_EACH_NARROW_FORMAT(type) {
		cells_t cells = random_bits(widened(type + 2), 131, 67);

		memcpy(cells.data, special, sizeof special);
		check_conversion(type + 2, cells);
	}
}

static void a_half_keeps_the_sign_of_a_zero(void)
{
	float tiny[] = {-0.0f, -1e-9f, 1e-9f};
	gpcogl_array_id_t src = gpcogl_array_init(ctx, GPCOGL_CT_1_FLOAT32, tiny, 3, 1), dst = blank(GPCOGL_CT_1_FLOAT16, 3, 1);
	uint16_t got[3];

	OK(gpcogl_vcompute(ctx, compile(COPIERS[FLOAT32]), dst, "a", src, NULL));
	OK(gpcogl_array_get(ctx, got, dst));
	CHECK(got[0] == 0x8000 && got[1] == 0x8000 && got[2] == 0);
}

static void missing_components_read_as_0_0_1_after_any_write(void)
{
	gpcogl_cell_type_t format, type;

	FOR_EACH_NARROW_FORMAT(format) {
		gpcogl_prog_id_t program = compile(COPIERS[base_type(format)]);
		gpcogl_array_id_t wide = blank(widened(format + 3), W, H);
		cells_t four = random_cells(format + 3, W, H);

		for (type = format; type < format + 3; type++) {
			cells_t cells = converted(four, type), filled = converted(cells, widened(format + 3));
			gpcogl_array_id_t array = upload(cells);

			OK(gpcogl_vcompute(ctx, program, wide, "a", array, NULL));
			EXPECT_SAME(wide, filled);
			OK(gpcogl_vcompute(ctx, program, array, "a", upload(four), NULL));
			OK(gpcogl_vcompute(ctx, program, wide, "a", array, NULL));
			EXPECT_SAME(wide, filled);
			OK(gpcogl_array_clear(ctx, array));
			OK(gpcogl_vcompute(ctx, program, wide, "a", array, NULL));
			EXPECT_CELLS(wide, c == 3);
		}
	}
}

static void each_output_has_its_own_type_in_a_box_in_place(void)
{
	cells_t photo = random_cells(GPCOGL_CT_3_UNORM8, W, H), halves = random_cells(GPCOGL_CT_2_FLOAT16, W, H);
	cells_t counts = random_cells(GPCOGL_CT_1_INT16, W, H);
	gpcogl_array_id_t a = upload(photo), h = upload(halves), n = upload(counts);

	OK(gpcogl_array_set_edge(ctx, a, GPCOGL_EDGE_WRAP));
	OK(gpcogl_vcompute_box(ctx, compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_3_UNORM8(a)
		GPCOGL_OUT_3_UNORM8(o)
		GPCOGL_OUT_1_FLOAT32(dropped)
		GPCOGL_OUT_2_FLOAT16(h)
		GPCOGL_OUT_1_INT16(n)
		"void main() {\n"
		"	vec3 left = texture(a, gl_FragCoord.xy - vec2(5, 0)).rgb;\n"
		"	o = 2.0 * left, dropped = 1.0, h = -left.rg, n = (int(gl_FragCoord.x) - 18) * 3000;\n"
		"}\n"), a, 3, 2, 31, 17, "a", a, "h", h, "n", n, NULL));
#define LEFT value_at(&photo, (x + W - 5) % W, y, c)
#define IN_BOX(cells, value) in_box(x, y, 3, 2, 31, 17) ? as_stored(cells.type, value) : value_at(&cells, x, y, c)
	EXPECT_CELLS(a, IN_BOX(photo, 2 * LEFT));
	EXPECT_CELLS(h, IN_BOX(halves, -LEFT));
	EXPECT_CELLS(n, IN_BOX(counts, (x - 18) * 3000));
}

/* A grey stencil is what the tuner would read four cells at a time. */
static void a_stencil_stays_right_while_it_is_tuned(void)
{
	gpcogl_prog_id_t program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_UNORM8(a)
		GPCOGL_OUT_1_UNORM8(o)
		"void main() {\n"
		"	o = 0.0;\n"
		"	for (int i = 0; i < 9; i++) o = max(o, texture(a, gl_FragCoord.xy + vec2(i % 3, i / 3)).x);\n"
		"}\n");
	int is_slow = is_software(), i, x, y;
	cells_t cells = random_cells(GPCOGL_CT_1_UNORM8, is_slow ? 301 : 2051, is_slow ? 203 : 1027), most = cut(cells, WHOLE);
	gpcogl_array_id_t src = upload(cells), dst = blank(cells.type, cells.sx, cells.sy);
	double deadline = seconds_now() + (is_slow ? 1 : 4);

	for (y = 0; y < cells.sy; y++)
		for (x = 0; x < cells.sx; x++)
			for (i = 0; i < 9; i++)
				store_number(most.type, cell_at(most, x, y), fmax(value_at(&most, x, y, 0),
					value_at(&cells, clamp(x + i % 3, 0, cells.sx - 1), clamp(y + i / 3, 0, cells.sy - 1), 0)));
	do {
		for (i = 0; i < (is_slow ? 20 : 1000); i++)
			OK(gpcogl_vcompute(ctx, program, dst, "a", src, NULL));
		CHECK(are_identical(download(dst), most));
	} while (explains(program, "tuning: open") && seconds_now() < deadline);
}

static void a_checked_program_finds_a_stray_read(void)
{
	gpcogl_prog_id_t program = compile_checked(
		"#version 140\nuniform sampler2DRect a;\nout float o;\n"
		"void main() { o = texelFetch(a, ivec2(gl_FragCoord.xy)).x; }\n");
	cells_t cells = random_cells(GPCOGL_CT_1_UNORM16, W, H);
	gpcogl_array_id_t dst = blank(GPCOGL_CT_1_FLOAT16, W, H);

	OK(gpcogl_vcompute(ctx, program, dst, "a", upload(cells), NULL));
	EXPECT_CELLS(dst, as_stored(GPCOGL_CT_1_FLOAT16, value_at(&cells, x, y, c)));
	OK(gpcogl_vcompute(ctx, program, dst, "a", blank(cells.type, W - 1, H), NULL));
	FAILS(gpcogl_array_get(ctx, cells.data, dst), GPCOGL_E_BOUNDS, "36");
}

static void the_wrong_kind_of_sampler_is_refused_by_the_types_name(void)
{
	gpcogl_array_id_t bytes = blank(GPCOGL_CT_3_UINT8, W, H), floats = blank(GPCOGL_CT_3_UNORM8, W, H);

	FAILS(gpcogl_vcompute(ctx, compile(COPIERS[FLOAT32]), floats, "a", bytes, NULL), GPCOGL_E_BINDING, "uvec3 .uint8.");
	FAILS(gpcogl_vcompute(ctx, compile(COPIERS[UINT32]), floats, "a", bytes, NULL), GPCOGL_E_BINDING, "vec3 .unorm8.");
}

const test_t tests[] = {
	TEST(every_value_is_read_exactly_and_survives_a_transfer),
	TEST(stores_round_to_nearest_even),
	TEST(stores_take_any_bits_and_saturate),
	TEST(a_half_keeps_the_sign_of_a_zero),
	TEST(missing_components_read_as_0_0_1_after_any_write),
	TEST(each_output_has_its_own_type_in_a_box_in_place),
	TEST(a_stencil_stays_right_while_it_is_tuned),
	TEST(a_checked_program_finds_a_stray_read),
	TEST(the_wrong_kind_of_sampler_is_refused_by_the_types_name),
	END_OF_TESTS
};
