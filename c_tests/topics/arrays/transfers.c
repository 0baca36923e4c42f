/* Uploads and downloads move every bit to its place, whatever the size and the kind of memory. */
#include "harness/harness.h"

enum { GUARD_BYTES = 64, GUARD = 0xCD };

/* Words of noise, NaNs and denormals among them, that a shader can make too. */
static const char NOISE[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_CONST_1_UINT32(seed)
	GPCOGL_OUT_4_UINT32(o)
	"void main() {\n"
	"	uvec2 cell = uvec2(gl_FragCoord.xy);\n"
	"	o = (((cell.y << 15) + cell.x) * 4u + uvec4(0, 1, 2, 3) + seed) * 2654435761u;\n"
	"}\n";

static uint32_t noise(uint32_t seed, uint32_t x, uint32_t y, uint32_t c)
{
	return (((y << 15) + x) * 4 + c + seed) * 2654435761u;
}

typedef struct {
	int x0, y0, w, h, components;
} region_t;

static region_t region(gpcogl_cell_type_t type, int x0, int y0, int w, int h)
{
	region_t r;

	r.x0 = x0;
	r.y0 = y0;
	r.w = w;
	r.h = h;
	r.components = components(type);
	return r;
}

static size_t bytes_in(region_t r)
{
	return (size_t)r.w * r.h * r.components * 4;
}

/* `host` need not be aligned. */
static void write_noise(char *host, region_t r, uint32_t seed)
{
	int x, y, c;

	for (y = r.y0; y < r.y0 + r.h; y++)
		for (x = r.x0; x < r.x0 + r.w; x++)
			for (c = 0; c < r.components; c++, host += 4) {
				uint32_t word = noise(seed, x, y, c);

				memcpy(host, &word, 4);
			}
}

/* Downloads a region through `host`, which has GUARD_BYTES to spare. It must hold the noise of
   `seed`, except in `patch`, which holds that of the next seed. */
static void expect_noise(gpcogl_array_id_t array, char *host, region_t r, uint32_t seed, const region_t *patch)
{
	int x, y, c, i;

	memset(host, GUARD, bytes_in(r) + GUARD_BYTES);
	OK(gpcogl_array_get_box(ctx, host, array, r.x0, r.y0, r.w, r.h));
	for (y = r.y0; y < r.y0 + r.h; y++)
		for (x = r.x0; x < r.x0 + r.w; x++) {
			int patched = patch && in_box(x, y, patch->x0, patch->y0, patch->w, patch->h);

			for (c = 0; c < r.components; c++, host += 4) {
				uint32_t word = noise(seed + patched, x, y, c);

				if (memcmp(host, &word, 4) != 0)
					fail(__FILE__, __LINE__, "cell %d, %d, component %d of %d, in a download of %d by %d",
						x, y, c, r.components, r.w, r.h);
			}
		}
	for (i = 0; i < GUARD_BYTES; i++)
		CHECK(host[i] == (char)GUARD);
}

/* Every kind of transfer on one array. `host` is overwritten as soon as each upload returns. */
static void exercise(gpcogl_cell_type_t type, int sx, int sy, char *host)
{
	region_t whole = region(type, 0, 0, sx, sy), inner = region(type, 3, 1, sx - 4, sy - 3);
	gpcogl_array_id_t array;

	write_noise(host, whole, 10);
	array = gpcogl_array_init(ctx, type, host, sx, sy);
	expect_noise(array, host, inner, 10, NULL);

	write_noise(host, whole, 20);
	OK(gpcogl_array_put(ctx, array, host));
	write_noise(host, inner, 21);
	OK(gpcogl_array_put_box(ctx, array, host, inner.x0, inner.y0, inner.w, inner.h));
	expect_noise(array, host, whole, 20, &inner);
	expect_noise(array, host, region(type, sx - 2, 0, 1, sy), 20, &inner);

	/* A mistake that upload and download both make would cancel out. This has no upload. */
	if (type >= GPCOGL_CT_1_UINT32) {
		uint32_t seed = 30;

		OK(gpcogl_vcompute(ctx, compile(NOISE), array, GPCOGL_C_1U, "seed", &seed, NULL));
		expect_noise(array, host, whole, seed, NULL);
	}
	OK(gpcogl_array_free(ctx, array));
}

/* Rows of narrow cells end anywhere within a word. The larger size is several bands on a GPU's route. */
static void narrow_cells_are_tightly_packed_at_any_width(void)
{
	static const int sizes[][2] = {{5, 4}, {6, 5}, {W + 2, H}, {1283, 719}};
	int type, i;

	for (type = GPCOGL_CT_1_UNORM8; type <= LAST_TYPE; type++)
		for (i = 0; i < COUNT(sizes); i++) {
			cells_t cells = random_bits(type, sizes[i][0], sizes[i][1]), patch = random_bits(type, cells.sx - 4, cells.sy - 3);
			cells_t got = cut(cells, 1, 2, 0, 0), expected;
			gpcogl_array_id_t array = upload(cells);
			char *memory = gpcogl_host_alloc(ctx, size_in_bytes(cells) + 4);

			OK(gpcogl_array_put_box(ctx, array, memcpy(memory + type % 3, patch.data, size_in_bytes(patch)), 3, 1,
				patch.sx, patch.sy));
			paste(cells, 3, 1, patch);
			expected = cut(cells, 1, 2, 0, 0);
			OK(gpcogl_array_get_box(ctx, got.data, array, 1, 2, 0, 0));
			CHECK(are_identical(got, expected));
			memory[size_in_bytes(cells)] = (char)GUARD;
			OK(gpcogl_array_get(ctx, memory, array));
			CHECK(!memcmp(memory, cells.data, size_in_bytes(cells)) && memory[size_in_bytes(cells)] == (char)GUARD);
			OK(gpcogl_array_free(ctx, array));
			gpcogl_host_free(ctx, memory);
			free(cells.data), free(patch.data), free(got.data), free(expected.data);
		}
}

static size_t room_for(gpcogl_cell_type_t type, int sx, int sy)
{
	return bytes_in(region(type, 0, 0, sx, sy)) + GUARD_BYTES;
}

static void in_ordinary_memory(gpcogl_cell_type_t type, int sx, int sy, size_t offset)
{
	char *memory = allocate(offset + room_for(type, sx, sy));

	exercise(type, sx, sy, memory + offset);
	free(memory);
}

static void in_host_alloc_memory(gpcogl_cell_type_t type, int sx, int sy, size_t offset)
{
	char *memory = gpcogl_host_alloc(ctx, offset + room_for(type, sx, sy));

	CHECK(memory);
	memset(memory, GUARD, offset);
	exercise(type, sx, sy, memory + offset);
	CHECK(offset == 0 || memory[offset - 1] == (char)GUARD);
	gpcogl_host_free(ctx, memory);
	CHECK(gpcogl_error() == GPCOGL_OK);
}

static void every_cell_type_moves_at_any_offset(void)
{
	static const size_t offsets[] = {0, 1, 4, 4099};
	gpcogl_cell_type_t type;
	int i;

	FOR_EACH_32_BIT_TYPE(type)
		for (i = 0; i < COUNT(offsets); i++) {
			in_ordinary_memory(type, W, H, offsets[i]);
			in_host_alloc_memory(type, W, H, offsets[i]);
		}
}

static void sizes_around_the_switch_to_staging_move(void)
{
	int rows;

	for (rows = 5; rows < 700; rows = 2 * rows - 1) {
		in_ordinary_memory(GPCOGL_CT_3_FLOAT32, 509, rows, 4);
		in_host_alloc_memory(GPCOGL_CT_2_INT32, 509, rows, 12);
	}
}

/* On a GPU, more than the staging memory holds. Software renderers do not stage. */
static int rows_of_a_large_array(gpcogl_cell_type_t type, int sx)
{
	size_t bytes = is_software() ? 6 * MIB : 300 * MIB;

	return clamp((int)(bytes / bytes_in(region(type, 0, 0, sx, 1))) | 1, 1, ctx->array_max_size);
}

static void large_arrays_move_from_ordinary_memory(void)
{
	in_ordinary_memory(GPCOGL_CT_1_UINT32, 8191, rows_of_a_large_array(GPCOGL_CT_1_UINT32, 8191), 0);
	in_ordinary_memory(GPCOGL_CT_3_UINT32, 4099, rows_of_a_large_array(GPCOGL_CT_3_UINT32, 4099), 1);
}

static void large_arrays_move_from_host_alloc_memory(void)
{
	in_host_alloc_memory(GPCOGL_CT_4_UINT32, 4096, rows_of_a_large_array(GPCOGL_CT_4_UINT32, 4096), 0);
	in_host_alloc_memory(GPCOGL_CT_3_FLOAT32, 4099, rows_of_a_large_array(GPCOGL_CT_3_FLOAT32, 4099), 4);
}

static void an_upload_waits_its_turn_behind_a_compute(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t source = blank(GPCOGL_CT_1_FLOAT32, 1, 1), results[20];
	float *cell = gpcogl_host_alloc(ctx, sizeof *cell);
	int i;

	CHECK(cell);
	for (i = 0; i < COUNT(results); i++) {
		*cell = (float)i;
		results[i] = blank(GPCOGL_CT_1_FLOAT32, W, H);
		OK(gpcogl_array_put(ctx, source, cell));
		OK(add(program, results[i], source, 0.5f));
	}
	gpcogl_host_free(ctx, cell);
	for (i = 0; i < COUNT(results); i++)
		EXPECT_CELLS(results[i], i + 0.5);
}

static void uploads_keep_their_place_among_clears_and_calls(void)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t array = blank(GPCOGL_CT_1_FLOAT32, W, H), sum = blank(GPCOGL_CT_1_FLOAT32, W, H);
	int round;

	for (round = 0; round < 40; round++) {
		cells_t box = random_cells(GPCOGL_CT_1_FLOAT32, W - 2, H - 2), later = random_cells(GPCOGL_CT_1_FLOAT32, W, H);

		OK(gpcogl_array_clear(ctx, array));
		OK(gpcogl_array_put_box(ctx, array, box.data, 1, 1, box.sx, box.sy));
		OK(add(program, sum, array, 1));
		OK(gpcogl_array_put(ctx, array, later.data));
		EXPECT_CELLS(sum, 1 + (in_box(x, y, 1, 1, box.sx, box.sy) ? value_at(&box, x - 1, y - 1, c) : 0));
		EXPECT_SAME(array, later);
	}
}

static void another_contexts_host_memory_serves_as_ordinary_memory(void)
{
	gpcogl_t *other = gpcogl_new(NULL);
	char *memory = gpcogl_host_alloc(other, room_for(GPCOGL_CT_2_FLOAT32, W, H));

	CHECK(memory);
	COMPLAINS(gpcogl_host_free(ctx, memory), GPCOGL_E_ARGUMENT, "host memory");
	exercise(GPCOGL_CT_2_FLOAT32, W, H, memory);
	gpcogl_delete(other);
}

static void misuse_of_host_memory_is_refused(void)
{
	char *memory = gpcogl_host_alloc(ctx, 64), on_stack;

	CHECK(memory);
	gpcogl_host_free(ctx, NULL);
	CHECK(gpcogl_error() == GPCOGL_OK);
	COMPLAINS(gpcogl_host_free(ctx, &on_stack), GPCOGL_E_ARGUMENT, "host memory");
	COMPLAINS(gpcogl_host_free(ctx, memory + 4), GPCOGL_E_ARGUMENT, "host memory");
	memset(memory, 1, 64);
	gpcogl_host_free(ctx, memory);
	COMPLAINS(gpcogl_host_free(ctx, memory), GPCOGL_E_ARGUMENT, "host memory");
	REFUSED(gpcogl_host_alloc(ctx, (size_t)-1) == NULL, GPCOGL_E_MEMORY, "memory|bytes");
}

const test_t tests[] = {
	TEST(every_cell_type_moves_at_any_offset),
	TEST(sizes_around_the_switch_to_staging_move),
	TEST(large_arrays_move_from_ordinary_memory),
	TEST(large_arrays_move_from_host_alloc_memory),
	TEST(an_upload_waits_its_turn_behind_a_compute),
	TEST(uploads_keep_their_place_among_clears_and_calls),
	TEST(another_contexts_host_memory_serves_as_ordinary_memory),
	TEST(misuse_of_host_memory_is_refused),
	TEST(narrow_cells_are_tightly_packed_at_any_width),
	END_OF_TESTS
};
