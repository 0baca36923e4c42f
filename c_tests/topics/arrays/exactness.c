/* Coordinates at the largest sizes, and bits that conversion, clamping or reused storage would spoil. */
#include "harness/harness.h"

static const uint32_t HARD_WORDS[] = {
	0x00000000, 0x80000000, 0x7FFFFFFF, 0xFFFFFFFF, 0x01000001, /* both zeros, and the integers' extremes */
	0x7FC00000, 0x7FC12345, 0xFFC54321, 0x7F800001, 0xFFA00000, /* quiet and signalling NaNs */
	0x7F800000, 0xFF800000, 0x7F7FFFFF, 0xFF7FFFFF, /* infinities, and the largest floats */
	0x00000001, 0x807FFFFF, 0x00800000, /* the smallest floats */
	0x3F800001, 0xC2F6E979 /* just above 1, and far below 0 */
};

/* The count of words is prime, so each meets every component. */
static cells_t hard_cells(gpcogl_cell_type_t type, int sx, int sy)
{
	return filled_with(type, sx, sy, HARD_WORDS, COUNT(HARD_WORDS));
}

static void expect_bits(const char *after, gpcogl_array_id_t array, cells_t expected)
{
	cells_t got = download(array);
	const uint32_t *is = got.data, *was = expected.data;
	size_t i;

	for (i = 0; i < size_in_bytes(expected) / 4; i++)
		if (is[i] != was[i])
			fail(__FILE__, __LINE__, "after %s, word %d (cell type %d) is %#x, expected %#x",
				after, (int)i, (int)got.type, is[i], was[i]);
	free(got.data);
}

static gpcogl_prog_id_t copier(gpcogl_cell_type_t type, const char *read)
{
	const char *prefix = glsl_prefix(base_type(type));
	char shader[256];

	sprintf(shader, "#version 140\nuniform %ssampler2DRect a;\nout %svec4 o;\nvoid main() { o = %s; }\n",
		prefix, prefix, read);
	return compile(shader);
}

static void every_cell_gets_its_exact_coordinates(void)
{
	/* Twice the centre is a whole number, so an error of half a cell or less still shows. */
	gpcogl_prog_id_t program = compile(
		"#version 130\n"
		"out int o;\n"
		"void main() {\n"
		"	vec2 twice = 2.0 * gl_FragCoord.xy;\n"
		"	o = mod(twice, 2.0) == vec2(1) ? int(gl_FragCoord.y) * 32768 + int(gl_FragCoord.x) : -1;\n"
		"}\n");
	int i;

	for (i = 0; i < 3; i++) {
		int sx = i == 0 ? ctx->array_max_size : i == 1 ? 1 : 4097;
		int sy = i == 1 ? ctx->array_max_size : i == 0 ? 1 : 4097;
		gpcogl_array_id_t array = blank(GPCOGL_CT_1_INT32, sx, sy);
		const int32_t *cell;
		cells_t got;
		int x, y;

		OK(gpcogl_vcompute(ctx, program, array, NULL));
		got = download(array);
		for (cell = got.data, y = 0; y < sy; y++)
			for (x = 0; x < sx; x++)
				if (*cell++ != y * 32768 + x)
					check_cell(__FILE__, __LINE__, &got, x, y, 0, y * 32768 + x);
		free(got.data);
	}
}

static void texture_finds_every_cell_of_the_longest_row_and_column(void)
{
	gpcogl_prog_id_t program = copier(GPCOGL_CT_1_UINT32, "texture(a, gl_FragCoord.yx)");
	cells_t cells = random_cells(GPCOGL_CT_1_UINT32, ctx->array_max_size, 1);
	gpcogl_array_id_t row = upload(cells), column = blank(cells.type, 1, cells.sx);

	OK(gpcogl_vcompute(ctx, program, column, "a", row, NULL));
	expect_bits("turning a row", column, cells);
	OK(gpcogl_array_clear(ctx, row));
	OK(gpcogl_vcompute(ctx, program, row, "a", column, NULL));
	expect_bits("turning a column", row, cells);
}

static void every_bit_survives_upload_kernel_copy_and_download(void)
{
	gpcogl_cell_type_t type;

	FOR_EACH_32_BIT_TYPE(type) {
		cells_t cells = hard_cells(type, W, H), part = cut(cells, 2, 1, 30, 17);
		gpcogl_array_id_t source = upload(cells), computed = blank(type, W, H), copied = blank(type, part.sx, part.sy);

		expect_bits("upload", source, cells);
		OK(gpcogl_vcompute(ctx, copier(type, "texture(a, gl_FragCoord.xy)"), computed, "a", source, NULL));
		expect_bits("a copy kernel", computed, cells);
		OK(gpcogl_array_copy_box(ctx, copied, 0, 0, source, 2, 1, part.sx, part.sy));
		expect_bits("copy_box", copied, part);
		OK(gpcogl_array_put_box(ctx, source, part.data, 5, 3, part.sx, part.sy));
		paste(cells, 5, 3, part);
		expect_bits("put_box", source, cells);
	}
}

static void floats_keep_their_bits_in_place_and_through_discard(void)
{
	cells_t cells = hard_cells(GPCOGL_CT_4_FLOAT32, W, H);
	gpcogl_array_id_t array = upload(cells);
	gpcogl_prog_id_t program = copier(cells.type,
		"texelFetch(a, ivec2(gl_FragCoord.xy)); if (gl_FragCoord.x < 9.0) discard");

	OK(gpcogl_vcompute(ctx, program, array, "a", array, NULL));
	expect_bits("a call in place", array, cells);
	OK(gpcogl_vcompute_box(ctx, program, array, 3, 2, 20, 9, "a", array, NULL));
	expect_bits("a box in place", array, cells);
}

/* A call in place fills a second texture, so this leaves two full ones to be reused. */
static void leave_used_textures(gpcogl_prog_id_t adder, gpcogl_cell_type_t type)
{
	gpcogl_array_id_t array = patterned(type, W, H);

	OK(add(adder, array, array, 1));
	OK(gpcogl_array_free(ctx, array));
}

/* The first use of a new array may be anything that does not write all of it. */
static void a_new_array_never_shows_an_earlier_one(void)
{
	gpcogl_prog_id_t adder = compile(ADD_SHADER);
	gpcogl_prog_id_t left_part = compile(
		"#version 130\nout vec4 o;\nvoid main() { if (gl_FragCoord.x > 2.0) discard; o = vec4(7); }\n");
	static const float sevens[] = {7, 7, 7, 7};
	gpcogl_cell_type_t type;
	int use;

	for (type = GPCOGL_CT_3_FLOAT32; type <= GPCOGL_CT_4_FLOAT32; type++)
		for (use = 0; use < 5; use++) {
			gpcogl_array_id_t array, other;

			/* Three components are stored as four, so either type may inherit from the other. */
			leave_used_textures(adder, GPCOGL_CT_4_FLOAT32);
			array = blank(type, W, H);
			other = blank(type, W, H);
			switch (use) {
			case 0:
				OK(add(adder, array, other, 7));
				EXPECT_CELLS(array, 7);
				break;
			case 1:
				OK(gpcogl_vcompute(ctx, left_part, array, NULL));
				EXPECT_CELLS(array, x < 2 ? 7 : 0);
				break;
			case 2:
				OK(gpcogl_vcompute_box(ctx, left_part, array, 0, 0, 1, 1, NULL));
				EXPECT_CELLS(array, x + y == 0 ? 7 : 0);
				break;
			case 3:
				OK(gpcogl_array_put_box(ctx, array, sevens, 0, 0, 1, 1));
				EXPECT_CELLS(array, x + y == 0 ? 7 : 0);
				break;
			default:
				OK(gpcogl_array_copy_box(ctx, array, 0, 0, other, 1, 1, 5, 5));
				EXPECT_CELLS(array, 0);
			}
			OK(gpcogl_array_free(ctx, array));
			OK(gpcogl_array_free(ctx, other));
		}
}

const test_t tests[] = {
	TEST(every_cell_gets_its_exact_coordinates),
	TEST(texture_finds_every_cell_of_the_longest_row_and_column),
	TEST(every_bit_survives_upload_kernel_copy_and_download),
	TEST(floats_keep_their_bits_in_place_and_through_discard),
	TEST(a_new_array_never_shows_an_earlier_one),
	END_OF_TESTS
};
