/* atomicAdd, atomicMin, atomicMax and atomicExchange on a buffer's floats. All sums here are exact in any order. */
#include "harness/harness.h"

#define EXT "#version 450\n#extension GL_EXT_shader_atomic_float : require\n#extension GL_EXT_shader_atomic_float2 : require\n"
#define NV "#version 430\n#extension GL_NV_shader_atomic_float : require\n"

enum { WORDS = 64 };

static void run(const char *shader, float *words)
{
	run_on_buffer(shader, W, H, NULL, words, WORDS * 4);
}

#define HISTOGRAM DEFINE_X_AND_Y \
	"layout(std430, binding = 0) buffer B { float total; float rows[]; };\n" \
	"void main() { atomicAdd(total, 0.25); atomicAdd(rows[Y], float(X - Y)); }\n"

static void sums_miss_no_cell(void)
{
	static const char *const shaders[] = {EXT HISTOGRAM, NV HISTOGRAM};
	float words[WORDS];
	int i, y;

	for (i = 0; i < COUNT(shaders); i++) {
		run(shaders[i], words);
		CHECK(words[0] == 0.25 * W * H);
		for (y = 0; y < WORDS - 1; y++)
			CHECK(words[1 + y] == (y < H ? W * (W - 1) / 2 - W * y : 0));
	}
}

/* Only Mesa obeys the variable. Elsewhere this repeats the test above. */
static void sums_need_no_extension_of_the_device(void)
{
	OK(setenv("MESA_EXTENSION_OVERRIDE", "-GL_NV_shader_atomic_float", 1));
	open_context();
	if (has_opengl(4, 3))
		sums_miss_no_cell();
}

static void each_cell_gets_the_sum_before_its_own(void)
{
	gpcogl_array_id_t tickets;
	cells_t got;
	char was_seen[W * H] = {0};
	int i;

	CHECK(gpcogl_buffer_init(ctx, 0, NULL, 4));
	tickets = result_of(EXT "layout(binding = 0) buffer B { float next; }; out float o;\n"
		"void main() { o = atomicAdd(next, 1.0); }\n", GPCOGL_CT_1_FLOAT32, NULL);
	got = download(tickets);
	for (i = 0; i < W * H; i++) {
		int ticket = (int)value_at(&got, i % W, i / W, 0);

		CHECK(ticket >= 0 && ticket < W * H && !was_seen[ticket]++);
	}
	free(got.data);
}

static void extremes_order_negative_numbers_and_skip_a_nan(void)
{
	float words[WORDS];

	run(EXT DEFINE_X_AND_Y "layout(std430, binding = 0) buffer B { float least, greatest, last; };\n"
		"void main() {\n"
		"	float value = X == 5 ? uintBitsToFloat(0x7FC00000u) : float(X * Y) - 100.5;\n"
		"	atomicMin(least, value);\n"
		"	atomicMax(greatest, value);\n"
		"	atomicExchange(last, -2.5);\n"
		"}\n", words);
	CHECK(words[0] == -100.5 && words[1] == (W - 1) * (H - 1) - 100.5 && words[2] == -2.5);
}

static void any_float_of_any_layout_is_found(void)
{
	float words[WORDS];
	int i;

	run(EXT DEFINE_X_AND_Y
		"struct Item { int id; vec3 at; };\n"
		"layout(std140, binding = 0) buffer B {\n"
		"	float spaced[2]; Item items[2]; mat2x3 by_columns; layout(row_major) mat2x3 by_rows;\n"
		"} blocks[1];\n"
		"void main() {\n"
		"	int one = min(X + 1, 1);\n"
		"	atomicMax(blocks[0].spaced[one], 4.0);\n"
		"	atomicMax(blocks[0].items[one].at[one + 1], 22.0);\n"
		"	atomicMax(blocks[0].by_columns[one][2], 30.0);\n"
		"	atomicMax(blocks[0].by_rows[one][2], 41.0);\n"
		"}\n", words);
	for (i = 0; i < WORDS; i++)
		CHECK(words[i] == (i == 4 || i == 22 || i == 30 || i == 41 ? i : 0));
}

const test_t tests[] = {
	BUFFER_TEST(sums_miss_no_cell),
	BARE_TEST(sums_need_no_extension_of_the_device),
	BUFFER_TEST(each_cell_gets_the_sum_before_its_own),
	BUFFER_TEST(extremes_order_negative_numbers_and_skip_a_nan),
	BUFFER_TEST(any_float_of_any_layout_is_found),
	END_OF_TESTS
};
