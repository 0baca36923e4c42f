/* The cell types, and those of 32 bits with their macros and constant tags. */
#include "harness/harness.h"

#define ADD_CONSTANT(suffix, swizzle) \
	GPCOGL_SHADER_PROG(130) \
	GPCOGL_IN_##suffix(a) \
	GPCOGL_CONST_##suffix(k) \
	GPCOGL_OUT_##suffix(o) \
	"void main() { o = texture(a, gl_FragCoord.xy)." swizzle " + k; }\n"

static void new_arrays_hold_zeros(void)
{
	gpcogl_cell_type_t type;

	FOR_EACH_TYPE(type) {
		/* The new array may be handed this one's storage. */
		OK(gpcogl_array_free(ctx, upload(random_cells(type, W, H))));
		EXPECT_CELLS(blank(type, W, H), 0);
	}
}

static void arrays_keep_their_data_size_and_type(void)
{
	gpcogl_cell_type_t type;

	FOR_EACH_TYPE(type) {
		cells_t cells = random_cells(type, W, H);
		gpcogl_array_id_t array = upload(cells);
		GLint sx, sy;

		OK(gpcogl_array_get_size(ctx, &sx, &sy, array));
		CHECK(sx == W && sy == H);
		CHECK(gpcogl_array_get_type(ctx, array) == (int)type);
		EXPECT_SAME(array, cells);
	}
}

static void each_type_says_how_the_host_holds_it(void)
{
	gpcogl_cell_type_t type;
	gpcogl_cell_info_t info;

	FOR_EACH_TYPE(type) {
		OK(gpcogl_cell_info(type, &info));
		CHECK(info.components == components(type) && info.bytes == component_bytes(type) * info.components);
		CHECK(!strcmp(info.name, format_name(type)));
		CHECK(!strcmp(info.host_type, !is_unorm(type) ? info.name : component_bytes(type) == 1 ? "uint8" : "uint16"));
	}
	CHECK(GPCOGL_CT_max == 12);
	FAILS(gpcogl_cell_info(GPCOGL_CT_max, &info), GPCOGL_E_ARGUMENT, "not a cell type");
	FAILS(gpcogl_cell_info(LAST_TYPE + 1, &info), GPCOGL_E_ARGUMENT, "not a cell type");
	FAILS(gpcogl_cell_info(GPCOGL_CT_1_INT32, NULL), GPCOGL_E_ARGUMENT, "NULL");
}

static void clear_writes_zeros(void)
{
	gpcogl_cell_type_t type;

	FOR_EACH_TYPE(type) {
		gpcogl_array_id_t array = upload(random_cells(type, W, H));

		OK(gpcogl_array_clear(ctx, array));
		EXPECT_CELLS(array, 0);
	}
}

/* The integers are too large to survive a trip through float. */
static void every_type_is_read_written_and_set_as_a_constant(void)
{
	static const float floats[] = {0.25f, -7.5f, 1e6f, -0.125f};
	static const int32_t ints[] = {-2000000001, 2000000001, -1, 16777217};
	static const uint32_t uints[] = {4000000001u, 2147483649u, 1, 16777217};
	static const struct {
		const char *shader, *tag;
		const void *constant;
	} cases[GPCOGL_CT_max] = {
		{ADD_CONSTANT(1_FLOAT32, "x"), GPCOGL_C_1F, floats},
		{ADD_CONSTANT(2_FLOAT32, "xy"), GPCOGL_C_2F, floats},
		{ADD_CONSTANT(3_FLOAT32, "xyz"), GPCOGL_C_3F, floats},
		{ADD_CONSTANT(4_FLOAT32, "xyzw"), GPCOGL_C_4F, floats},
		{ADD_CONSTANT(1_INT32, "x"), GPCOGL_C_1I, ints},
		{ADD_CONSTANT(2_INT32, "xy"), GPCOGL_C_2I, ints},
		{ADD_CONSTANT(3_INT32, "xyz"), GPCOGL_C_3I, ints},
		{ADD_CONSTANT(4_INT32, "xyzw"), GPCOGL_C_4I, ints},
		{ADD_CONSTANT(1_UINT32, "x"), GPCOGL_C_1U, uints},
		{ADD_CONSTANT(2_UINT32, "xy"), GPCOGL_C_2U, uints},
		{ADD_CONSTANT(3_UINT32, "xyz"), GPCOGL_C_3U, uints},
		{ADD_CONSTANT(4_UINT32, "xyzw"), GPCOGL_C_4U, uints}
	};
	gpcogl_cell_type_t type;

	FOR_EACH_32_BIT_TYPE(type) {
		const void *k = cases[type].constant;
		gpcogl_array_id_t dst = blank(type, W, H);

		OK(gpcogl_vcompute(ctx, compile(cases[type].shader), dst,
			"a", patterned(type, W, H), cases[type].tag, "k", k, NULL));
		EXPECT_CELLS(dst, pattern(x, y, c) +
			(k == floats ? (double)floats[c] : k == ints ? (double)ints[c] : (double)uints[c]));
	}
}

#define READ_WHOLE_CELLS(base) \
	GPCOGL_SHADER_PROG(130) \
	GPCOGL_IN_4_##base(a) \
	GPCOGL_OUT_4_##base(o) \
	"void main() {\n" \
	"	ivec2 cell = ivec2(gl_FragCoord.xy);\n" \
	"	o = cell.x % 2 == 0 ? texture(a, gl_FragCoord.xy) : texelFetch(a, cell);\n" \
	"}\n"

static void missing_components_read_as_0_0_1(void)
{
	static const char *const shaders[] = {
		READ_WHOLE_CELLS(FLOAT32), READ_WHOLE_CELLS(INT32), READ_WHOLE_CELLS(UINT32)
	};
	int base, n;

	for (base = 0; base < COUNT(shaders); base++) {
		gpcogl_prog_id_t program = compile(shaders[base]);
		gpcogl_array_id_t wide = blank(4 * base + 3, W, H);

		for (n = 1; n <= 4; n++) {
			gpcogl_array_id_t narrow = patterned(4 * base + n - 1, W, H);

			OK(gpcogl_vcompute(ctx, program, wide, "a", narrow, NULL));
			EXPECT_CELLS(wide, c < n ? pattern(x, y, c) : c == 3);

			/* Nor may a dropped output component, or a clear, show through. */
			OK(gpcogl_vcompute(ctx, program, narrow, "a", patterned(4 * base + 3, W, H), NULL));
			OK(gpcogl_vcompute(ctx, program, wide, "a", narrow, NULL));
			EXPECT_CELLS(wide, c < n ? pattern(x, y, c) : c == 3);
			OK(gpcogl_array_clear(ctx, narrow));
			OK(gpcogl_vcompute(ctx, program, wide, "a", narrow, NULL));
			EXPECT_CELLS(wide, c >= n && c == 3);
		}
	}
}

const test_t tests[] = {
	TEST(new_arrays_hold_zeros),
	TEST(arrays_keep_their_data_size_and_type),
	TEST(each_type_says_how_the_host_holds_it),
	TEST(clear_writes_zeros),
	TEST(every_type_is_read_written_and_set_as_a_constant),
	TEST(missing_components_read_as_0_0_1),
	END_OF_TESTS
};
