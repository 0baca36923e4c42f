/* Large arrays and structs that are used whole, and code that is too long for a driver. */
#include "harness/harness.h"

/* NVIDIA has room for 4,096 elements of local arrays in all. */
enum { N = 515 };

#define HEAD "#version 430\n#define N 515\n" DEFINE_X_AND_Y

/* Runs a shader once on a buffer of 3 N words that count up, and returns what it leaves there. */
static const int32_t *after(const char *shader)
{
	static int32_t words[3 * N];
	int i;

	for (i = 0; i < COUNT(words); i++)
		words[i] = i;
	run_on_buffer(shader, 1, 1, words, words, sizeof words);
	return words;
}

#define THREE_ARRAYS HEAD "layout(std430, binding = 0) buffer B { int a[N], b[N], c[N]; };\n"

static void arrays_of_a_buffer_are_copied_in_order(void)
{
	const int32_t *words = after(THREE_ARRAYS "void main() { a = b; b = c; c = a; }");
	int i;

	for (i = 0; i < N; i++)
		CHECK(words[i] == N + i && words[N + i] == 2 * N + i && words[2 * N + i] == N + i);
}

static void a_copy_keeps_its_value_while_the_original_changes(void)
{
	const int32_t *words = after(THREE_ARRAYS
		"int[N] doubled(int v[N]) { for (int i = 0; i < N; i++) v[i] *= 2; return v; }\n"
		"void main() { int kept[N] = a; a = X == 0 ? doubled(b) : c; c = kept; }");
	int i;

	for (i = 0; i < N; i++)
		CHECK(words[i] == 2 * (N + i) && words[N + i] == N + i && words[2 * N + i] == i);
}

static void structs_and_nested_arrays_are_copied_whole(void)
{
	const int32_t *words = after(HEAD
		"struct Half { int head; int grid[5][50]; int tail[N - 251]; };\n"
		"layout(std430, binding = 0) buffer B { Half halves[3]; };\n"
		"void main() { Half kept = halves[X]; halves[0] = halves[2]; kept.grid[1][2] = -1; halves[2] = kept; }");
	int i;

	for (i = 0; i < N; i++)
		CHECK(words[i] == 2 * N + i && words[N + i] == N + i && words[2 * N + i] == (i == 53 ? -1 : i));
}

static void bools_are_converted_to_and_from_a_buffer(void)
{
	const int32_t *words = after(HEAD
		"layout(std430, binding = 0) buffer B { bool a[N], b[N], few[20], rest[N - 20]; };\n"
		"void main() { bool many[N] = a, some[20] = few; many[X + 1] = false; some[X] = false; b = many; few = some; }");
	int i;

	for (i = 0; i < N; i++)
		CHECK(words[N + i] == (i > 1) && words[2 * N + i] == (i < 20 ? i > 0 : 2 * N + i));
}

/* With a copy for each call, llvmpipe 22 would run out of loop turns. */
static void an_argument_that_is_only_read_is_not_copied(void)
{
	EXPECT_CELLS(result_of("#version 330\n"
		"struct Row { int v[200]; int n; };\n"
		"out int o;\n"
		"int get(Row r, int i) { return r.v[i]; }\n"
		"int twice(Row r, int i) { return get(r, i) + get(r, i); }\n"
		"void main() {\n"
		"	Row r;\n"
		"	for (int i = 0; i < 200; i++) r.v[i] = i + int(gl_FragCoord.x);\n"
		"	o = 0;\n"
		"	for (int i = 0; i < 100; i++) for (int j = 0; j < 100; j++) o += twice(r, j);\n"
		"}\n", GPCOGL_CT_1_INT32, NULL), 200 * (4950 + 100 * x));
}

static void an_argument_keeps_its_value_while_the_function_changes_the_original(void)
{
	EXPECT_CELLS(result_of("#version 330\n"
		"out int o;\n"
		"int w[200];\n"
		"int inner(int v[200]) { int sum = 0; for (int i = 1; i < 200; i++) { sum += v[i]; w[(i + 1) % 200] = 0; } return sum; }\n"
		"int outer(int v[200]) { return inner(v); }\n"
		"void main() { for (int i = 0; i < 200; i++) w[i] = int(gl_FragCoord.x); o = outer(w) + w[5]; }\n",
		GPCOGL_CT_1_INT32, NULL), 199 * x);
}

static void each_cell_has_its_own_large_array(void)
{
	EXPECT_CELLS(result_of("#version 330\n"
		"out int o;\n"
		"int pick(int v[300], int at) { v[at] += 5; return v[at] + v[299]; }\n"
		"void main() {\n"
		"	int x = int(gl_FragCoord.x), w[300];\n"
		"	for (int i = 0; i < 300; i++) w[i] = i * x;\n"
		"	o = pick(w, x) + w[x];\n"
		"}\n", GPCOGL_CT_1_INT32, NULL), 2 * x * x + 5 + 299 * x);
}

static void code_that_a_driver_would_take_minutes_over_is_refused(void)
{
	REFUSED(!gpcogl_compile(ctx, "#version 330\n"
		"#define FOUR(f, g) float f(float x) { return g(g(g(g(x)))); }\n"
		"float f1(float x) { return dot(sin(vec4(x) + gl_FragCoord), cos(vec4(x) * gl_FragCoord)); }\n"
		"FOUR(f2, f1) FOUR(f3, f2) FOUR(f4, f3) FOUR(f5, f4) FOUR(f6, f5) FOUR(f7, f6)\n"
		"out float o;\n"
		"void main() { o = f7(f7(gl_FragCoord.x)); }\n"), GPCOGL_E_LIMIT, "minutes");
}

const test_t tests[] = {
	BUFFER_TEST(arrays_of_a_buffer_are_copied_in_order),
	BUFFER_TEST(a_copy_keeps_its_value_while_the_original_changes),
	BUFFER_TEST(structs_and_nested_arrays_are_copied_whole),
	BUFFER_TEST(bools_are_converted_to_and_from_a_buffer),
	TEST(an_argument_that_is_only_read_is_not_copied),
	TEST(an_argument_keeps_its_value_while_the_function_changes_the_original),
	TEST(each_cell_has_its_own_large_array),
	TEST(code_that_a_driver_would_take_minutes_over_is_refused),
	END_OF_TESTS
};
