/* Buffers and their bindings. */
#include "harness/harness.h"

static const char ADD_FIVE[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_BUFFER(pair, 3) "{ int first, second; };\n"
	"void main() { second += first + 5; }\n";

static gpcogl_buffer_id_t new_buffer(GLuint binding, const void *data, int bytes)
{
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, binding, data, bytes);

	CHECK(buffer >= 4096);
	return buffer;
}

static void any_range_of_bytes_reads_back(void)
{
	char data[] = "0123456789", got[] = "...........";
	gpcogl_buffer_id_t buffer = new_buffer(0, data, 10);

	memset(data, 0, sizeof data);
	OK(gpcogl_buffer_get(ctx, buffer, got + 1, 3, 5));
	OK(strcmp(got, ".34567....."));
	OK(gpcogl_buffer_get(ctx, buffer, got, 0, 10));
	OK(strcmp(got, "0123456789."));

	gpcogl_buffer_free(ctx, buffer);
	OK(gpcogl_buffer_get(ctx, new_buffer(0, NULL, 10), got, 0, 10));
	OK(memcmp(got, data, 10));
}

static void members_are_laid_out_as_std430(void)
{
	struct {
		float weights[3], padding, vector[3], scalar, tail[5];
	} block = {{1, 2, 3}, -1, {4, 5, 6}, 7, {8, 9, 10, 11, 12}};
	const char *shader =
		GPCOGL_SHADER_PROG(130)
		GPCOGL_BUFFER(block, 4095) "{ float weights[3]; vec3 vector; float scalar; float tail[]; };\n"
		GPCOGL_OUT_4_FLOAT32(o)
		"void main() { o = vec4(weights[2], vector.x, scalar - 2.0, tail[tail.length() - 1] - 6.0); }\n";

	new_buffer(4095, &block, sizeof block);
	EXPECT_CELLS(result_of(shader, GPCOGL_CT_4_FLOAT32, NULL), 3 + c);
}

static void what_one_program_writes_the_next_reads(void)
{
	gpcogl_prog_id_t scatter = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_INT32(a)
		GPCOGL_BUFFER(table, 7) "{ int cells[]; };\n"
		"void main() {\n"
		"	ivec2 cell = ivec2(gl_FragCoord.xy);\n"
		"	cells[cell.x * 64 + cell.y] = texelFetch(a, cell).x;\n"
		"}\n");
	const char *gather =
		GPCOGL_SHADER_PROG(430)
		GPCOGL_BUFFER(renamed, 7) "{ int columns[][64]; };\n"
		GPCOGL_OUT_1_INT32(o)
		"void main() { o = columns[int(gl_FragCoord.x)][int(gl_FragCoord.y)]; }\n";
	gpcogl_buffer_id_t table = new_buffer(7, NULL, W * 64 * 4);

	OK(gpcogl_vcompute_box(ctx, scatter, gpcogl_no_array, 2, 3, 30, 17,
		"a", patterned(GPCOGL_CT_1_INT32, W, H), NULL));
	CHECK((int)word_of(table, 5 * 64 + 6) == pattern(5, 6, 0));
	EXPECT_CELLS(result_of(gather, GPCOGL_CT_1_INT32, NULL), in_box(x, y, 2, 3, 30, 17) ? pattern(x, y, c) : 0);
}

static void atomics_build_a_histogram_and_stop_at_discard(void)
{
	enum { BINS = 7 };
	const char *shader =
		GPCOGL_SHADER_PROG(430)
		GPCOGL_IN_1_FLOAT32(a)
		GPCOGL_BUFFER(histogram, 0) "{ uint bins[7]; };\n"
		GPCOGL_BUFFER(totals, 900) "{ uint kept; };\n"
		"void main() {\n"
		"	int bin = int(texture(a, gl_FragCoord.xy).x) % 7;\n"
		"	atomicAdd(bins[bin], 1u);\n"
		"	if (bin != 2) discard;\n"
		"	atomicAdd(kept, 1u);\n"
		"}\n";
	gpcogl_buffer_id_t histogram = new_buffer(0, NULL, BINS * 4), totals = new_buffer(900, NULL, 4);
	uint32_t expected[BINS] = {0};
	int i;

	for (i = 0; i < W * H; i++)
		expected[pattern(i % W, i / W, 0) % BINS]++;
	result_of(shader, GPCOGL_CT_1_FLOAT32, "a");
	for (i = 0; i < BINS; i++)
		CHECK(word_of(histogram, i) == expected[i]);
	CHECK(word_of(totals, 0) == expected[2]);
}

static void initialising_a_binding_again_rebinds_it(void)
{
	static const int32_t start[] = {100, 0};
	gpcogl_prog_id_t program = compile(ADD_FIVE);
	gpcogl_buffer_id_t old = new_buffer(3, start, 8), fresh;

	OK(run_once(program));
	fresh = new_buffer(3, NULL, 8);
	OK(run_once(program));
	CHECK(word_of(old, 1) == 105 && word_of(fresh, 1) == 5);

	gpcogl_buffer_free(ctx, old);
	OK(run_once(program));
	CHECK(word_of(fresh, 1) == 10);
}

static void an_empty_or_too_small_binding_is_refused(void)
{
	gpcogl_prog_id_t program = compile(ADD_FIVE);
	gpcogl_buffer_id_t small;

	new_buffer(2, NULL, 8);
	CHECK(gpcogl_actr_init(ctx, 3, 0));
	FAILS(run_once(program), GPCOGL_E_BINDING, "binding 3");

	small = new_buffer(3, NULL, 7);
	FAILS(run_once(program), GPCOGL_E_BINDING, "7.*8|8.*7");
	CHECK(word_of(small, 0) == 0);

	/* Freeing empties the binding; the earlier buffer does not come back. */
	new_buffer(3, NULL, 8);
	gpcogl_buffer_free(ctx, new_buffer(3, NULL, 8));
	FAILS(run_once(program), GPCOGL_E_BINDING, "binding 3");
}

static void unused_blocks_and_counters_need_no_binding(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(130)
		GPCOGL_BUFFER(block, 1) "{ int member; };\n"
		GPCOGL_ACTR(counter, 1)
		GPCOGL_OUT_1_INT32(o)
		"void main() { o = 9; }\n";

	EXPECT_CELLS(result_of(shader, GPCOGL_CT_1_INT32, NULL), 9);
}

static void a_counter_hands_out_the_slots_of_a_buffer_with_the_same_binding(void)
{
	const char *shader =
		GPCOGL_SHADER_PROG(130)
		GPCOGL_ACTR(length_of_list, 1)
		GPCOGL_BUFFER(list, 1) "{ int columns[]; };\n"
		"void main() {\n"
		"	ivec2 cell = ivec2(gl_FragCoord.xy);\n"
		"	if (cell.x == cell.y) columns[atomicCounterIncrement(length_of_list)] = cell.x;\n"
		"}\n";
	gpcogl_buffer_id_t list = new_buffer(1, NULL, H * 4);
	long seen = 0;
	int i;

	CHECK(gpcogl_actr_init(ctx, 1, 0));
	result_of(shader, GPCOGL_CT_1_FLOAT32, NULL);
	CHECK(gpcogl_actr_get(ctx, 1) == H);
	for (i = 0; i < H; i++)
		seen |= 1l << word_of(list, i);
	CHECK(seen == (1l << H) - 1);
}

static void bad_arguments_are_refused_and_leave_the_binding(void)
{
	static const long ranges[][2] = {
		{-1, 4}, {0, -1}, {0, 9}, {5, 4}, {9, 1}, {LONG_MAX, 1}, {4, LONG_MAX}, {LONG_MAX, LONG_MAX}
	};
	gpcogl_buffer_id_t buffer = new_buffer(3, NULL, 8);
	char host[] = "left as it was";
	int i;

	REFUSED(gpcogl_buffer_init(ctx, 4096, NULL, 8) == 0, GPCOGL_E_ARGUMENT, "4096");
	REFUSED(gpcogl_buffer_init(ctx, 3, NULL, 0) == 0, GPCOGL_E_ARGUMENT, "size|byte");
	REFUSED(gpcogl_buffer_init(ctx, 3, host, -8) == 0, GPCOGL_E_ARGUMENT, "size|byte");
	FAILS(gpcogl_buffer_get(ctx, buffer, NULL, 0, 4), GPCOGL_E_ARGUMENT, "NULL");
	for (i = 0; i < COUNT(ranges); i++)
		FAILS(gpcogl_buffer_get(ctx, buffer, host, ranges[i][0], ranges[i][1]),
			GPCOGL_E_ARGUMENT, "offset|size|byte");
	OK(strcmp(host, "left as it was"));
	OK(run_once(compile(ADD_FIVE)));
	CHECK(word_of(buffer, 1) == 5);
}

static void put_writes_any_range_of_bytes(void)
{
	char digits[] = "0123456789", got[] = "..........";
	gpcogl_buffer_id_t buffer = new_buffer(0, "abcdefghij", 10);

	OK(gpcogl_buffer_put(ctx, buffer, digits, 1, 5));
	OK(gpcogl_buffer_put(ctx, buffer, digits + 9, 9, 1));
	memset(digits, 0, sizeof digits);
	FAILS(gpcogl_buffer_put(ctx, buffer, digits, 9, 2), GPCOGL_E_ARGUMENT, "outside");
	FAILS(gpcogl_buffer_put(ctx, buffer, digits, -1, 2), GPCOGL_E_ARGUMENT, "negative");
	FAILS(gpcogl_buffer_put(ctx, buffer, digits, 0, -2), GPCOGL_E_ARGUMENT, "negative");
	FAILS(gpcogl_buffer_put(ctx, buffer, NULL, 0, 2), GPCOGL_E_ARGUMENT, "NULL");
	OK(gpcogl_buffer_get(ctx, buffer, got, 0, 10));
	OK(strcmp(got, "a01234ghi9"));
	gpcogl_buffer_free(ctx, buffer);
	FAILS(gpcogl_buffer_put(ctx, buffer, digits, 0, 2), GPCOGL_E_HANDLE, "buffer");
}

static void put_takes_its_turn_between_computes(void)
{
	gpcogl_prog_id_t program = compile(ADD_FIVE);
	gpcogl_buffer_id_t buffer = new_buffer(3, NULL, 8);
	uint32_t first, total = 0;

	for (first = 1; first <= 50; first++) {
		OK(gpcogl_buffer_put(ctx, buffer, &first, 0, 4));
		OK(run_once(program));
		total += first + 5;
	}
	CHECK(word_of(buffer, 1) == total);
}

static void bind_swaps_buffers_and_keeps_their_other_bindings(void)
{
	static const int32_t ten[] = {10, 0};
	gpcogl_prog_id_t program = compile(ADD_FIVE), on_seven = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_BUFFER(pair, 7) "{ int first, second; };\n"
		"void main() { second *= 2; }\n");
	gpcogl_buffer_id_t a = new_buffer(3, NULL, 8), b = new_buffer(7, ten, 8);

	OK(run_once(program));
	OK(gpcogl_buffer_bind(ctx, b, 3));
	OK(run_once(program));
	OK(run_once(on_seven));
	OK(gpcogl_buffer_bind(ctx, a, 3));
	FAILS(gpcogl_buffer_bind(ctx, b, 4096), GPCOGL_E_ARGUMENT, "4096");
	OK(run_once(program));
	CHECK(word_of(a, 1) == 10 && word_of(b, 1) == 30);

	OK(gpcogl_buffer_bind(ctx, b, 3));
	gpcogl_buffer_free(ctx, b);
	FAILS(gpcogl_buffer_bind(ctx, b, 3), GPCOGL_E_HANDLE, "buffer");
	FAILS(run_once(program), GPCOGL_E_BINDING, "binding 3");
	FAILS(run_once(on_seven), GPCOGL_E_BINDING, "binding 7");
}

const test_t tests[] = {
	BUFFER_TEST(any_range_of_bytes_reads_back),
	BUFFER_TEST(members_are_laid_out_as_std430),
	BUFFER_TEST(what_one_program_writes_the_next_reads),
	BUFFER_TEST(atomics_build_a_histogram_and_stop_at_discard),
	BUFFER_TEST(initialising_a_binding_again_rebinds_it),
	BUFFER_TEST(an_empty_or_too_small_binding_is_refused),
	BUFFER_TEST(unused_blocks_and_counters_need_no_binding),
	BUFFER_TEST(a_counter_hands_out_the_slots_of_a_buffer_with_the_same_binding),
	BUFFER_TEST(bad_arguments_are_refused_and_leave_the_binding),
	BUFFER_TEST(put_writes_any_range_of_bytes),
	BUFFER_TEST(put_takes_its_turn_between_computes),
	BUFFER_TEST(bind_swaps_buffers_and_keeps_their_other_bindings),
	END_OF_TESTS
};
