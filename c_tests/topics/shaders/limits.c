/* The compiler's limits. Past one comes a clear refusal, within 4 GiB; below it the shader works.
   Each shape writes a shader of size n and returns the value that it computes. */
#include "harness/builder.h"
#include "harness/soak.h"

static char text[16 * MIB], *end = text;

/* Adds `count` copies. In copy i, from 1, an @ stands for i and a $ for i - 1. */
static void repeat(int count, const char *piece)
{
	const char *from;
	int i;

	for (i = 1; i <= count; i++)
		for (from = piece; *from; from++) {
			if (*from == '@' || *from == '$')
				end += sprintf(end, "%d", i - (*from == '$'));
			else
				*end++ = *from;
		}
	*end = '\0';
}

/* Adds one copy, with n for each %d. */
static void put(const char *piece, int n)
{
	end += sprintf(end, piece, n, n, n);
}

/* `one` is 1, but the compiler cannot know. */
static void begin(void)
{
	end = text;
	put("#version 130\nuniform int one = 1;\nout int o;\n", 0);
}

/* head, n times `open`, middle, n times `close`, tail */
static void enclose(int n, const char *head, const char *open, const char *middle, const char *close, const char *tail)
{
	put(head, n);
	repeat(n, open);
	put(middle, n);
	repeat(n, close);
	put(tail, n);
}

static void chain(int n, const char *head, const char *link, const char *tail)
{
	enclose(n, head, link, tail, "", "");
}

static int source_bytes(int n)
{
	put("void main() { o = 1; }\n//", 0);
	memset(end, '.', n - (end - text));
	text[n] = '\0';
	return 1;
}

static int sum(int n)
{
	chain(n, "void main() { o = 0", "+one", "; }\n");
	return n;
}

static int negations(int n)
{
	chain(n, "void main() { o = ", "~ ", "one; }\n");
	return n % 2 ? ~1 : 1;
}

static int parentheses(int n)
{
	enclose(n, "void main() { o = ", "(", "one", ")", "; }\n");
	return 1;
}

static int nested_ifs(int n)
{
	chain(n, "void main() { o = 0; ", "if (one < @ + 1) ", "o = 1; }\n");
	return 1;
}

static int else_ifs(int n)
{
	chain(n, "void main() { int k = one * %d; ", "if (k == @) o = @; else ", "o = 0; }\n");
	return n;
}

static int doubling_macros(int n)
{
	chain(n, "#define M0 1\n", "#define M@ (M$ + M$)\n", "void main() { o = M%d; }\n");
	return 1 << n % 31;
}

static int doubling_arguments(int n)
{
	enclose(n, "#define TWICE(x) (x + x)\nvoid main() { o = ", "TWICE(", "1", ")", "; }\n");
	return 1 << n % 31;
}

static int doubling_nothing(int n)
{
	chain(n, "#define M0\n", "#define M@ M$ M$\n", "void main() { M%d o = 1; }\n");
	return 1;
}

static int doubling_in_a_condition(int n)
{
	chain(n, "#define M0 1\n", "#define M@ (M$ | M$)\n", "#if M%d\nvoid main() { o = 1; }\n#endif\n");
	return 1;
}

static int doubling_by_pasted_names(int n)
{
	chain(n, "#define M0() 1\n",
		"#define M@() (CALL@(M, $) | CALL@(M, $))\n#define CALL@(a, b) a##b()\n", "void main() { o = M%d(); }\n");
	return 1;
}

static int doubling_a_word(int n)
{
	enclose(n, "#define GLUE(x) x##x\n#define TWICE(x) GLUE(x)\nvoid main() { int ",
		"TWICE(", "a", ")", "; o = 1; }\n");
	return 1;
}

static int macro_chain(int n)
{
	chain(n, "#define M0 1\n", "#define M@ M$\n", "void main() { o = M%d; }\n");
	return 1;
}

static int doubling_calls(int n)
{
	chain(n, "int f0(int x) { return x + 1; }\n", "int f@(int x) { return f$(f$(x)); }\n",
		"void main() { o = f%d(one); }\n");
	return 1 + (1 << n % 31);
}

static int call_chain(int n)
{
	chain(n, "int f0() { return one; }\n", "int f@() { return f$() + 1; }\n", "void main() { o = f%d(); }\n");
	return 1 + n;
}

static int doubling_structs(int n)
{
	chain(n, "struct S0 { int x; };\n", "struct S@ { S$ a, b; };\n", "void main() { S%d s; s");
	chain(n, "", ".b", ".x = one; o = s");
	chain(n, "", ".b", ".x; }\n");
	return 1;
}

static int local_array(int n)
{
	put("void main() { int a[%d]; a[%d - one] = 7; o = a[one * %d - 1]; }\n", n);
	return 7;
}

static int copied_array(int n)
{
	put("const ivec2 N = ivec2(sqrt(1.0), %d);\nvoid main() { int a[N.x * N.y], b[a.length()];"
		"a[one] = 7; b = a; o = b[one]; }\n", n);
	return 7;
}

static int compared_arrays(int n)
{
	put("uniform int a[%d], b[%d];\nvoid main() { o = int(a == b); }\n", n);
	return 1;
}

static int compared_members(int n)
{
	chain(n, "struct S {", "int m@;", "}; uniform S a, b;\nvoid main() { o = int(a == b); }\n");
	return 1;
}

static int overloads(int n)
{
	chain(n, "", "int f(int a[@]);\n", "void main() { o = 1; }\n");
	return 1;
}

static int uniform_array(int n)
{
	put("uniform int a[%d];\nvoid main() { o = 7 + a[%d - one]; }\n", n);
	return 7;
}

static int sampler_array(int n)
{
	put("uniform isampler2D a[%d];\nvoid main() { o = texture(a[%d - 1], vec2(0)).x; }\n", n);
	return 0;
}

static int outputs(int n)
{
	chain(n - 1, "", "out int o@;\n", "void main() { o = 1; }\n");
	return 1;
}

typedef struct {
	const char *name;
	int (*write)(int n);
	/* A size that is quick to run, the largest that glslang and llvmpipe take in seconds, and two past the limit.
	   0 is none. */
	int modest, largest, refused[2];
	const char *complaint;
} shape_t;

#define SHAPE(function) #function, function

static const shape_t SHAPES[] = {
	{SHAPE(source_bytes), 0, 4 * MIB, {4 * MIB + 1, 0}, "larger"},
	{SHAPE(sum), 500, 19990, {20001, 200000}, "expression"},
	{SHAPE(negations), 0, 5000, {20001, 200000}, "expression"},
	{SHAPE(parentheses), 255, 0, {256, 200000}, "nested"},
	{SHAPE(nested_ifs), 0, 70, {257, 50000}, "nested|long"},
	{SHAPE(else_ifs), 30, 70, {1000, 5000}, "nested"},
	{SHAPE(doubling_macros), 8, 13, {40, 0}, "macro"},
	{SHAPE(doubling_arguments), 8, 13, {40, 0}, "macro"},
	{SHAPE(doubling_nothing), 0, 16, {40, 0}, "macro"},
	{SHAPE(doubling_in_a_condition), 0, 13, {40, 0}, "macro"},
	{SHAPE(doubling_by_pasted_names), 0, 8, {40, 0}, "macro"},
	{SHAPE(doubling_a_word), 0, 8, {40, 0}, "macro"},
	{SHAPE(macro_chain), 255, 0, {257, 50000}, "nested"},
	{SHAPE(doubling_calls), 5, 10, {40, 0}, "inlin"},
	{SHAPE(call_chain), 0, 1000, {1100, 20000}, "inlin|call|function"},
	{SHAPE(doubling_structs), 4, 12, {15, 40}, "struct"},
	{SHAPE(local_array), 100, 4000, {65537, INT_MAX}, "variable|array"},
	{SHAPE(copied_array), 100, 4000, {65537, INT_MAX}, "copy"},
	{SHAPE(compared_arrays), 257, 4000, {65537, INT_MAX}, "compare"},
	{SHAPE(compared_members), 40, 256, {257, 10000}, "compare"},
	{SHAPE(overloads), 100, 1024, {1025, 100000}, "overloads"},
	{SHAPE(uniform_array), 500, 4000, {65537, INT_MAX}, "constant"},
	{SHAPE(sampler_array), 0, 0, {1000000, INT_MAX}, "input"},
	{SHAPE(outputs), 0, 8, {33, 0}, "output"}
};

/* Builds within the memory cap, and records the time. Returns 0 for a refusal. */
static gpcogl_prog_id_t try_to_build(const char *name, int n, gpcogl_builder_t *b)
{
	double wall = seconds_now(), cpu = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
	gpcogl_prog_id_t program;

	cap_memory(4);
	fprintf(stderr, "%s of %d\n", name, n);
	show_progress();
	program = b ? gpcogl_builder_build(b, ctx) : gpcogl_compile(ctx, text);
	fprintf(figures(), "%s of %d: %s in %.2f s, %.2f s of CPU\n", name, n, program ? "built" : "refused",
		seconds_now() - wall, seconds_on(CLOCK_PROCESS_CPUTIME_ID) - cpu);
	return program;
}

static void expect_to_work(const shape_t *shape, int n)
{
	gpcogl_prog_id_t program;
	int value;

	if (n == 0)
		return;
	begin();
	value = shape->write(n);
	program = try_to_build(shape->name, n, NULL);
	CHECK(program && written_by(program) == value);
}

static void expect_refusal(const shape_t *shape, int n)
{
	if (n == 0)
		return;
	begin();
	shape->write(n);
	REFUSED(try_to_build(shape->name, n, NULL) == 0, GPCOGL_E_LIMIT, shape->complaint);
}

/* Picks the shapes that SOAK_SHAPES matches, or all. */
static int is_picked(const shape_t *shape)
{
	return !getenv("SOAK_SHAPES") || matches(shape->name, getenv("SOAK_SHAPES"));
}

static void shaders_past_a_limit_are_refused(void)
{
	const shape_t *shape;

	for (shape = SHAPES; shape < SHAPES + COUNT(SHAPES); shape++)
		if (is_picked(shape)) {
			expect_refusal(shape, shape->refused[0]);
			expect_refusal(shape, shape->refused[1]);
		}
	CHECK(value_of(builder_of("", WRITES("5"))) == 5);
}

static void shaders_below_the_limits_work(void)
{
	const shape_t *shape;

	for (shape = SHAPES; shape < SHAPES + COUNT(SHAPES); shape++)
		if (is_picked(shape)) {
			expect_to_work(shape, shape->modest);
			if (setting("SOAK_LARGEST", 0))
				expect_to_work(shape, shape->largest);
		}
}

/* Builds a shader that includes file n, where each file includes the one before it `times` times. */
static gpcogl_prog_id_t build_includes(int n, int times)
{
	char name[16];
	int i, j;

	enter_own_folder();
	for (i = 1; i <= n; i++) {
		FILE *file;

		sprintf(name, "%d", i);
		CHECK((file = fopen(name, "w")) != NULL);
		for (j = 0; j < times; j++)
			fprintf(file, i == 1 ? "#define DEEPEST 5\n" : "#include \"%d\"\n", i - 1);
		OK(fclose(file));
	}
	begin();
	put("#include \"%d\"\nvoid main() { o = DEEPEST; }\n", n);
	return try_to_build(times > 1 ? "doubling_includes" : "include_chain", n, builder_of("-I .", text));
}

static void includes_are_limited_in_depth_and_in_all(void)
{
	CHECK(written_by(build_includes(64, 1)) == 5);
	REFUSED(build_includes(65, 1) == 0, GPCOGL_E_LIMIT, "nested");
	REFUSED(build_includes(40, 2) == 0, GPCOGL_E_LIMIT, "include");
}

static void texts_and_binaries_are_limited_in_size(void)
{
	gpcogl_builder_t *b = builder_of("", NULL);
	int i;

	FAILS(gpcogl_validate(text, 4 * MIB + 4, NULL), GPCOGL_E_LIMIT, "larger");
	FAILS(gpcogl_builder_binary(b, text, 4 * MIB + 4), GPCOGL_E_LIMIT, "larger");
	FAILS(gpcogl_builder_source_file(b, "/dev/zero"), GPCOGL_E_LIMIT, "larger");
	memset(text, ' ', 3 * MIB);
	for (i = 0; i < 3; i++)
		OK(gpcogl_builder_source(b, text));
	REFUSED(try_to_build("texts", i, b) == 0, GPCOGL_E_LIMIT, "larger");
}

const test_t tests[] = {
	TEST(shaders_past_a_limit_are_refused),
	TEST(shaders_below_the_limits_work),
	TEST(includes_are_limited_in_depth_and_in_all),
	TEST(texts_and_binaries_are_limited_in_size),
	END_OF_TESTS
};
