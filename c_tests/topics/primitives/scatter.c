/* What a scatter needs: buffers by name, their copies and clears on the device, and calls over boxes of any shape. */
#include "harness/volumes.h"

#define SHADER(declarations, body) "#version 430\n" DEFINE_X_AND_Y declarations "\nvoid main() { " body " }\n"

static const char COUNT_CELLS[] = SHADER(
	"layout(std430) buffer Hits { uint hits; }; layout(std430, binding = 3) buffer Step { uint amount; } step;",
	"atomicAdd(hits, step.amount);");

static gpcogl_buffer_id_t word_buffer(GLuint binding, uint32_t word)
{
	return gpcogl_buffer_init(ctx, binding, &word, 4);
}

static int count_six(gpcogl_prog_id_t program, const char *name, gpcogl_buffer_id_t buffer)
{
	return gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 0, 0, 3, 2, name ? GPCOGL_C_BUFFER : NULL, name, &buffer, NULL);
}

static void a_named_buffer_stands_in_for_one_call(void)
{
	gpcogl_prog_id_t program = compile(COUNT_CELLS);
	gpcogl_buffer_id_t loose = word_buffer(GPCOGL_NO_BINDING, 0), ten = word_buffer(GPCOGL_NO_BINDING, 10), bound;
	gpcogl_recording_t recording;

	word_buffer(3, 1);
	OK(count_six(program, "Hits", loose));
	FAILS(count_six(program, NULL, 0), GPCOGL_E_BINDING, "binding 0 has no buffer");
	bound = word_buffer(0, 0);
	OK(count_six(program, "Hits", loose));
	OK(count_six(program, "Step", ten));
	OK(count_six(program, NULL, 0));
	CHECK(word_of(loose, 0) == 12 && word_of(bound, 0) == 66);
	CHECK(!strcmp(gpcogl_prog_argument_type(ctx, program, "Step"), "buffer"));

	OK(gpcogl_record(ctx));
	OK(gpcogl_buffer_clear(ctx, bound));
	OK(count_six(program, "Hits", loose));
	recording = gpcogl_record_end(ctx);
	OK(gpcogl_replay(ctx, recording, 3));
	CHECK(word_of(loose, 0) == 30 && word_of(bound, 0) == 0);
	gpcogl_buffer_free(ctx, loose);
	FAILS(gpcogl_replay(ctx, recording, 1), GPCOGL_E_HANDLE, "call 2 .*freed");
	gpcogl_buffer_free(ctx, bound);
	FAILS(gpcogl_replay(ctx, recording, 1), GPCOGL_E_HANDLE, "call 1 .*freed");
}

static void blocks_with_no_binding_and_arrays_of_blocks_have_names_of_their_own(void)
{
	gpcogl_prog_id_t program = compile(SHADER("buffer A { uint a; }; buffer B { uint b; } list[2];", "a = list[0].b - list[1].b;"));
	gpcogl_buffer_id_t a = word_buffer(GPCOGL_NO_BINDING, 0), first = word_buffer(0, 9), second = word_buffer(GPCOGL_NO_BINDING, 2);

	OK(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 0, 0, 1, 1,
		GPCOGL_C_BUFFER, "A", &a, GPCOGL_C_BUFFER, "B[1]", &second, GPCOGL_C_BUFFER, "B[0]", &first, NULL));
	CHECK(word_of(a, 0) == 7);
}

static void a_buffer_that_does_not_fit_its_name_is_refused(void)
{
	gpcogl_prog_id_t program = compile(COUNT_CELLS), adder = compile(ADD_SHADER);
	gpcogl_buffer_id_t buffer = word_buffer(3, 1);
	gpcogl_array_id_t array = blank(GPCOGL_CT_1_FLOAT32, 1, 1);

	FAILS(count_six(program, "hits", buffer), GPCOGL_E_BINDING, "block's name, 'Hits'");
	FAILS(count_six(program, "Misses", buffer), GPCOGL_E_BINDING, "declares buffer (Hits|Step), buffer");
	FAILS(count_six(program, "Hits", 0), GPCOGL_E_HANDLE, "'Hits'.*freed");
	FAILS(count_six(program, "Hits", gpcogl_buffer_init(ctx, GPCOGL_NO_BINDING, NULL, 3)), GPCOGL_E_BINDING, "3 bytes.*needs 4");
	FAILS(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 0, 0, 1, 1, "Hits", array, NULL), GPCOGL_E_BINDING, "given an array");
	FAILS(gpcogl_vcompute(ctx, adder, array, GPCOGL_C_BUFFER, "addend", &buffer, NULL), GPCOGL_E_BINDING, "given a buffer");
	FAILS(gpcogl_buffer_bind(ctx, buffer, GPCOGL_NO_BINDING), GPCOGL_E_ARGUMENT, "below 4096");
}

/* The bytes around the cells must stay. A padded cell's fourth component must read as 1. */
static void check_copies(volume_t cells)
{
	size_t bytes = size_in_bytes(cells.rows), room = bytes + 13;
	char *wanted = memset(allocate(room), 0x5a, room), *got = allocate(room);
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, GPCOGL_NO_BINDING, wanted, room);
	gpcogl_array_id_t back = blank_volume(cells.rows.type, cells.rows.sx, cells.sy, cells.sz);

	memcpy(wanted + 8, cells.rows.data, bytes);
	OK(gpcogl_array_to_buffer(ctx, buffer, 8, upload_volume(cells)));
	OK(gpcogl_array_from_buffer(ctx, back, buffer, 8));
	OK(gpcogl_buffer_get(ctx, buffer, got, 0, room));
	if (memcmp(got, wanted, room) || !holds(back, cells))
		fail(__FILE__, __LINE__, "%d of %s changed %s the buffer", components(cells.rows.type), format_name(cells.rows.type),
			memcmp(got, wanted, room) ? "on the way to" : "on the way from");
	if (components(cells.rows.type) == 3 && !cells.sz) {
		gpcogl_array_id_t four = blank(cells.rows.type + 1, cells.rows.sx, cells.sy);

		OK(gpcogl_array_copy_box(ctx, four, 0, 0, back, WHOLE));
		EXPECT_CELLS(four, c == 3 ? 1 : voxel(&cells, x, y, 0, c));
	}
	OK(gpcogl_buffer_clear(ctx, buffer));
	OK(gpcogl_buffer_get(ctx, buffer, got, 0, room));
	CHECK(!memcmp(got, memset(wanted, 0, room), room));
}

static void every_cell_type_keeps_its_bits_through_a_buffer(void)
{
	int type;

	FOR_EACH_TYPE(type)
		check_copies(volume_of(components(type) == 3 ? random_cells : random_bits, type, W, H, 0));
	check_copies(volume_of(random_bits, GPCOGL_CT_1_UINT8, 1, 1, 0));
	check_copies(volume_of(random_bits, GPCOGL_CT_1_FLOAT32, LARGE_W, LARGE_H, 0));
	check_copies(volume_of(random_bits, GPCOGL_CT_3_UNORM8, W, H, D));
}

static void a_copy_outside_the_buffer_is_refused_and_changes_nothing(void)
{
	gpcogl_array_id_t words = patterned(GPCOGL_CT_1_UINT32, 2, 1), bytes = blank(GPCOGL_CT_1_UINT8, 5, 1);
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, 0, NULL, 10), tiny = gpcogl_buffer_init(ctx, 0, "ab", 2);
	char pair[2];

	FAILS(gpcogl_array_to_buffer(ctx, buffer, 4, words), GPCOGL_E_ARGUMENT, "8 bytes at offset 4 are outside");
	FAILS(gpcogl_array_to_buffer(ctx, buffer, 2, words), GPCOGL_E_ARGUMENT, "multiple of 4");
	FAILS(gpcogl_array_to_buffer(ctx, buffer, 4, bytes), GPCOGL_E_ARGUMENT, "needs 12 bytes, not 10");
	FAILS(gpcogl_array_from_buffer(ctx, words, buffer, -4), GPCOGL_E_ARGUMENT, "negative");
	FAILS(gpcogl_array_from_buffer(ctx, words, 0, 0), GPCOGL_E_HANDLE, "buffer");
	FAILS(gpcogl_buffer_clear(ctx, 0), GPCOGL_E_HANDLE, "buffer");
	EXPECT_CELLS(words, pattern(x, y, c));
	CHECK(word_of(buffer, 0) == 0);
	OK(gpcogl_buffer_clear(ctx, tiny));
	OK(gpcogl_buffer_get(ctx, tiny, pair, 0, 2));
	CHECK(!pair[0] && !pair[1]);
}

/* Each cell adds 1 to its own byte. The loop is one that the driver may cut, so the shader also checks for that. */
static void check_each_cell_runs_once(box3_t box)
{
	static const char shader[] = SHADER(
		"uniform ivec3 start, size; uniform int one; layout(std430) buffer Marks { uint marks[]; };"
		"ivec2 place(vec2 centre) { return ivec2(floor(centre)); }",
		"vec4 all = gl_FragCoord; ivec3 own = ivec3(uint(all.x), place(all.yx).x, gl_Layer) - start;"
		"int index = (own.z * size.y + own.y) * size.x + own.x;"
		"bool is_far = abs(gl_FragCoord.x) >= 1e5; if (is_far != X >= 100000) index = 0;"
		"for (int i = 0; i < one; i++) atomicAdd(marks[index / 4], 1u << 8 * (index % 4));");
	int start[3], size[3], one = 1, cells = box.w * box.h * (box.d ? box.d : 1), bytes = cells / 4 * 4 + 8, i;
	gpcogl_buffer_id_t marks = gpcogl_buffer_init(ctx, 0, NULL, bytes);
	char *got = allocate(bytes);

	start[0] = box.x0, start[1] = box.y0, start[2] = box.z0, size[0] = box.w, size[1] = box.h, size[2] = box.d;
	OK(gpcogl_vcompute_box3(ctx, compile(shader), gpcogl_no_array, BOX3(box), GPCOGL_C_3I, "start", start,
		GPCOGL_C_3I, "size", size, GPCOGL_C_1I, "one", &one, NULL));
	OK(gpcogl_buffer_get(ctx, marks, got, 0, bytes));
	for (i = 0; i < bytes; i++)
		if (got[i] != (i < cells))
			fail(__FILE__, __LINE__, "cell %d of %d x %d x %d ran %d times", i, box.w, box.h, box.d, got[i]);
	gpcogl_buffer_free(ctx, marks);
	free(got);
}

/* Those that start at 2^25 have centres that no float holds, and lie across a cut between two launches. */
static void a_call_with_no_destination_has_any_shape(void)
{
	static const box3_t boxes[] = {
		{0, 0, 0, 200003, 1, 0}, {0, 0, 0, 3, 70001, 0}, {0, 0, 0, 40009, 9, 0}, {0, 0, 0, 2, 1, 40009},
		{(1 << 25) - 1000, 5, 0, 3001, 2, 0}, {5, (1 << 25) - 1000, 0, 2, 3001, 0}, {1 << 29, 1 << 29, INT_MAX - 3, W, H, 3}
	};
	int i;

	for (i = 0; i < COUNT(boxes); i++)
		check_each_cell_runs_once(boxes[i]);
}

/* A software renderer would take minutes for all of them. */
static void the_most_cells_are_counted_and_more_are_refused(void)
{
	static const char shader[] = SHADER("layout(std430) buffer Ends { uint ends; };", "if ((X & 0xfffff) == 0xffffe) atomicAdd(ends, 1u);");
	gpcogl_prog_id_t program = compile(shader);
	gpcogl_buffer_id_t ends = word_buffer(0, 0);
	int cells = is_software() || !has_compute_path() ? (1 << 22) - 1 : INT_MAX;

	OK(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 0, 0, cells, 1, NULL));
	FAILS(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 0, 0, 1 << 16, 1 << 15, NULL), GPCOGL_E_LIMIT, "2147483647 cells");
	FAILS(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 1, 0, INT_MAX, 1, NULL), GPCOGL_E_LIMIT, "end below");
	FAILS(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 1 << 30, 0, 1, 1, NULL), GPCOGL_E_LIMIT, "start below");
	CHECK(word_of(ends, 0) == (cells >> 20) + 1u);
}

const test_t tests[] = {
	BUFFER_TEST(a_named_buffer_stands_in_for_one_call),
	BUFFER_TEST(blocks_with_no_binding_and_arrays_of_blocks_have_names_of_their_own),
	BUFFER_TEST(a_buffer_that_does_not_fit_its_name_is_refused),
	BUFFER_TEST(every_cell_type_keeps_its_bits_through_a_buffer),
	BUFFER_TEST(a_copy_outside_the_buffer_is_refused_and_changes_nothing),
	BUFFER_TEST(a_call_with_no_destination_has_any_shape),
	BUFFER_TEST(the_most_cells_are_counted_and_more_are_refused),
	END_OF_TESTS
};
