/* --checked and GPCOGL_CHECKED=1. A stray read is also a late failure that every device can be made to give. */
#include "harness/builder.h"

#define READING(expression) \
	GPCOGL_SHADER_PROG(130) \
	GPCOGL_IN_1_FLOAT32(sound) \
	GPCOGL_IN_1_FLOAT32(field) \
	GPCOGL_CONST_2_INT32(shift) \
	GPCOGL_OUT_1_FLOAT32(o) \
	"void main() {\n" \
	"	ivec2 cell = ivec2(gl_FragCoord.xy), at = cell + shift;\n" \
	"	o = texelFetch(sound, cell).x + (" expression ");\n" \
	"}\n"

static const char FETCH[] = READING("texelFetch(field, at).x");

/* Runs a READING over an array of the field's size. */
static gpcogl_array_id_t shifted(gpcogl_prog_id_t program, gpcogl_array_id_t field, int dx, int dy)
{
	gpcogl_array_id_t dst;
	int32_t shift[2];
	GLint sx, sy;

	shift[0] = dx;
	shift[1] = dy;
	OK(gpcogl_array_get_size(ctx, &sx, &sy, field));
	dst = blank(GPCOGL_CT_1_FLOAT32, sx, sy);
	OK(gpcogl_vcompute(ctx, program, dst, "sound", dst, "field", field, GPCOGL_C_2I, "shift", shift, NULL));
	return dst;
}

static gpcogl_array_id_t new_field(int sx, int sy)
{
	return patterned(GPCOGL_CT_1_FLOAT32, sx, sy);
}

static int read_a_cell(gpcogl_array_id_t array)
{
	float cell;

	return gpcogl_array_get_box(ctx, &cell, array, 0, 0, 1, 1);
}

static void expect_stray(gpcogl_array_id_t result, int x, int y, int at_x, int at_y)
{
	char message[100];

	sprintf(message, "cell %d, %d read 'field' at %d, %d,", x, y, at_x, at_y);
	FAILS(read_a_cell(result), GPCOGL_E_BOUNDS, message);
}

static void the_message_names_the_first_cell_the_array_and_the_index(void)
{
	gpcogl_prog_id_t program = compile_checked(FETCH);
	gpcogl_array_id_t field = new_field(W, H);
	int longest = ctx->array_max_size;

	expect_stray(shifted(program, field, 2, 0), W - 2, 0, W, 0);
	expect_stray(shifted(program, field, 0, 3), 0, H - 3, 0, H);
	expect_stray(shifted(program, field, -1, INT_MIN), 0, 0, -1, INT_MIN);
	expect_stray(shifted(program, new_field(1, 1), 1, 0), 0, 0, 1, 0);
	expect_stray(shifted(program, new_field(longest, 1), 1, 0), longest - 1, 0, longest, 0);
	expect_stray(shifted(program, new_field(1, longest), 0, 1), 0, longest - 1, 0, longest);
	expect_stray(shifted(program, new_field(523, 307), 100, 100), 423, 0, 523, 100);
	EXPECT_CELLS(shifted(program, field, 0, 0), pattern(x, y, c));
}

static void only_the_cells_of_a_box_are_checked(void)
{
	static const int32_t shift[] = {1, 0};
	gpcogl_prog_id_t program = compile_checked(FETCH);
	gpcogl_array_id_t field = new_field(W, H), zeros = blank(GPCOGL_CT_1_FLOAT32, W, H), dst = new_field(W, H);

	OK(gpcogl_vcompute_box(ctx, program, dst, 0, 0, W - 1, 0,
		"sound", zeros, "field", field, GPCOGL_C_2I, "shift", shift, NULL));
	EXPECT_CELLS(dst, pattern(clamp(x + 1, 0, W - 1), y, c));
	OK(gpcogl_vcompute_box(ctx, program, dst, 5, 7, 0, 3, "sound", zeros, "field", field, NULL));
	expect_stray(dst, W - 1, 7, W, 7);
}

static void a_guarded_fetch_a_texture_read_and_a_set_edge_pass(void)
{
	gpcogl_prog_id_t program = compile_checked(FETCH);
	gpcogl_array_id_t field = new_field(W, H);

	EXPECT_CELLS(shifted(compile_checked(READING("at.x >= 0 ? texelFetch(field, at).x : -1.0")), field, -1, 0),
		x > 0 ? pattern(x - 1, y, c) : -1);
	EXPECT_CELLS(shifted(compile_checked(READING("texture(field, vec2(at)).x")), field, -1, 0),
		pattern(clamp(x - 1, 0, W), y, c));
	OK(gpcogl_array_set_edge(ctx, field, GPCOGL_EDGE_WRAP));
	EXPECT_CELLS(shifted(program, field, 1, 0), pattern((x + 1) % W, y, c));
	OK(gpcogl_array_set_edge(ctx, field, GPCOGL_EDGE_ZERO));
	EXPECT_CELLS(shifted(program, field, -1, 0), x > 0 ? pattern(x - 1, y, c) : 0);
	OK(gpcogl_array_set_edge(ctx, field, GPCOGL_EDGE_DEFAULT));
	expect_stray(shifted(program, field, -1, 0), 0, 0, -1, 0);
}

/* Runs FETCH in a new context. Returns the GLSL that the driver got. */
static char *glsl_with(const char *variable, int by_option)
{
	gpcogl_prog_id_t program;
	gpcogl_array_id_t result;
	char *glsl;

	OK(variable ? setenv("GPCOGL_CHECKED", variable, 1) : unsetenv("GPCOGL_CHECKED"));
	open_context();
	program = by_option ? compile_checked(FETCH) : compile(FETCH);
	result = shifted(program, new_field(W, H), -1, 0);
	if (by_option || (variable && *variable == '1'))
		expect_stray(result, 0, 0, -1, 0);
	else
		EXPECT_CELLS(result, x > 0 ? pattern(x - 1, y, c) : 0);
	glsl = strdup(strstr(explanation_of(program), "#version"));
	gpcogl_gli_destroy_context(ctx);
	return glsl;
}

/* The contexts share a cache on disk, which must keep the two kinds apart. */
static void the_variable_does_what_the_option_does_and_off_generates_nothing(void)
{
	char *off = glsl_with(NULL, 0), *on = glsl_with("1", 0);

	OK(strcmp(glsl_with("0", 0), off));
	OK(strcmp(glsl_with(NULL, 1), on));
	CHECK(!matches(off, "atomic[a-z]*\\(|buffer|discard") && strlen(off) <= strlen(on));
}

static void buffer_indices_are_checked_in_reads_and_writes(void)
{
	static const struct {
		int32_t indices[3];
		const char *message;
	} cases[] = {
		{{4, 0, 0}, "cell 2, 0 used index 4 in the buffer 'table'.* 4 elements"},
		{{0, 6, 0}, "cell 2, 0 used index 6 in the buffer 'table'.* 6 elements"},
		{{0, 0, -1}, "cell 2, 0 used index -1 in the buffer 'table'"},
		{{3, 5, 4}, NULL}
	};
	static const int32_t words[] = {1, 2, 3, 4, 10, 20, 30, 40, 50, 60};
	gpcogl_prog_id_t program = compile_checked(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_BUFFER(table, 0) "{ int head[4]; int tail[]; };\n"
		GPCOGL_CONST_3_INT32(at)
		"void main() { if (int(gl_FragCoord.x) == 2) tail[at.z] = head[at.x] + tail[at.y]; }\n");
	int32_t word;
	int i;

	for (i = 0; i < COUNT(cases); i++) {
		gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, 0, words, sizeof words);

		OK(gpcogl_vcompute_box(ctx, program, gpcogl_no_array, 0, 0, 5, 1, GPCOGL_C_3I, "at", cases[i].indices, NULL));
		if (cases[i].message) {
			FAILS(gpcogl_buffer_get(ctx, buffer, &word, 32, 4), GPCOGL_E_BOUNDS, cases[i].message);
			OK(gpcogl_buffer_put(ctx, buffer, words, 0, 8));
			FAILS(gpcogl_buffer_get(ctx, buffer, &word, 32, 4), GPCOGL_E_BOUNDS, cases[i].message);
			OK(gpcogl_buffer_put(ctx, buffer, words, 0, sizeof words));
		}
		CHECK(gpcogl_buffer_get(ctx, buffer, &word, 32, 4) == 0 && word == (cases[i].message ? 50 : 64));
	}
}

static void a_counter_fails_until_it_is_set(void)
{
	GLuint value;

	CHECK(gpcogl_actr_init(ctx, 0, 0));
	OK(gpcogl_vcompute_box(ctx, compile_checked(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_1_FLOAT32(field)
		GPCOGL_ACTR(hits, 0)
		"void main() { if (texelFetch(field, ivec2(gl_FragCoord.xy)).x > 0.0) atomicCounterIncrement(hits); }\n"),
		gpcogl_no_array, 0, 0, W + 1, 1, "field", new_field(W, H), NULL));
	FAILS(gpcogl_actr_read(ctx, 0, &value), GPCOGL_E_BOUNDS, "cell 37, 0 read 'field'");
	OK(gpcogl_actr_set(ctx, 0, 9));
	CHECK(gpcogl_actr_read(ctx, 0, &value) == 0 && value == 9);
}

static void the_failure_spreads_through_reduce_scan_and_copy(void)
{
	gpcogl_array_id_t failed = shifted(compile_checked(FETCH), new_field(W, H), -1, 0), heirs[3];
	float cell;
	int i;

	for (i = 0; i < COUNT(heirs); i++)
		heirs[i] = new_field(W, H);
	FAILS(gpcogl_array_reduce(ctx, &cell, failed, GPCOGL_MAX, WHOLE), GPCOGL_E_BOUNDS, "field");
	OK(gpcogl_array_reduce_to(ctx, heirs[0], 0, 0, failed, GPCOGL_MAX, WHOLE));
	OK(gpcogl_array_scan(ctx, heirs[1], failed, GPCOGL_MAX));
	OK(gpcogl_array_copy_box(ctx, heirs[2], 0, 0, failed, 0, 0, 2, 2));
	for (i = 0; i < COUNT(heirs); i++)
		expect_stray(heirs[i], 0, 0, -1, 0);

	OK(gpcogl_array_scan(ctx, heirs[0], new_field(W, H), GPCOGL_MAX));
	OK(gpcogl_array_copy_box(ctx, heirs[1], 0, 0, heirs[0], WHOLE));
	EXPECT_CELLS(heirs[1], pattern(x, y, c));
}

static void check_tickets(gpcogl_prog_id_t program, int sx, int sy)
{
	cells_t fresh = random_cells(GPCOGL_CT_1_FLOAT32, sx, sy), got = random_cells(fresh.type, sx, sy);
	gpcogl_array_id_t array = shifted(program, new_field(sx, sy), -1, 0);
	gpcogl_ticket_t get = gpcogl_array_get_async(ctx, got.data, array, WHOLE);

	OK(gpcogl_wait(ctx, gpcogl_array_put_async(ctx, array, fresh.data, 0, 1, 0, 0)));
	expect_stray(array, 0, 0, -1, 0);
	OK(gpcogl_wait(ctx, gpcogl_array_put_async(ctx, array, fresh.data, WHOLE)));
	EXPECT_SAME(array, fresh);
	gpcogl_finish(ctx);
	FAILS(gpcogl_poll(ctx, get), GPCOGL_E_BOUNDS, "field");
	FAILS(gpcogl_wait(ctx, get), GPCOGL_E_BOUNDS, "field");
	FAILS(gpcogl_wait(ctx, get), GPCOGL_E_HANDLE, "ticket");
}

static void the_failure_comes_through_a_ticket_and_a_whole_upload_clears_it(void)
{
	gpcogl_prog_id_t program = compile_checked(FETCH);

	check_tickets(program, W, H);
	check_tickets(program, LARGE_W, LARGE_H);
}

static void an_output_that_a_cell_never_writes_is_reported(void)
{
	gpcogl_prog_id_t program = compile_checked(
		"#version 130\n"
		"uniform int row = 0;\n"
		"out float o;\n"
		"void write() { o = 0.0; }\n"
		"void main() {\n"
		"	if (gl_FragCoord.x < 2.0) discard;\n"
		"	if (int(gl_FragCoord.y) != row) write();\n"
		"}\n");
	gpcogl_array_id_t sound = blank(GPCOGL_CT_1_FLOAT32, W, H), faulty = blank(GPCOGL_CT_1_FLOAT32, W, H);
	int32_t inside = 7, outside = H;

	OK(gpcogl_vcompute(ctx, program, faulty, GPCOGL_C_1I, "row", &inside, NULL));
	OK(gpcogl_vcompute(ctx, program, sound, GPCOGL_C_1I, "row", &outside, NULL));
	FAILS(read_a_cell(faulty), GPCOGL_E_BOUNDS, "cell 2, 7 .*output 'o'");
	EXPECT_CELLS(sound, 0);
}

const test_t tests[] = {
	TEST(an_output_that_a_cell_never_writes_is_reported),
	TEST(the_message_names_the_first_cell_the_array_and_the_index),
	TEST(only_the_cells_of_a_box_are_checked),
	TEST(a_guarded_fetch_a_texture_read_and_a_set_edge_pass),
	BARE_TEST(the_variable_does_what_the_option_does_and_off_generates_nothing),
	BUFFER_TEST(buffer_indices_are_checked_in_reads_and_writes),
	COUNTER_TEST(a_counter_fails_until_it_is_set),
	TEST(the_failure_spreads_through_reduce_scan_and_copy),
	TEST(the_failure_comes_through_a_ticket_and_a_whole_upload_clears_it),
	END_OF_TESTS
};
