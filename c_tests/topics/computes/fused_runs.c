/* What a program sees of fusion with no setting: it arrives by itself, is remembered, and keeps every array right. */
#include <sys/param.h>
#include <sys/resource.h>

#include "harness/volumes.h"

enum { SIDE = 700, CHAINS = 16, MOST_SECONDS = 100 };

#define SHADER(inputs, body) "#version 140\n" inputs "out float o;\nvoid main() { " body " }\n"
#define READ(name) "texture(" #name ", gl_FragCoord.xy).r"

static const char TRIPLE[] = SHADER("uniform sampler2DRect a;\n", "o = 3.0 * " READ(a) ";");
static const char SUM[] = SHADER("uniform sampler2DRect a, b;\n", "o = " READ(a) " + " READ(b) ";");

static gpcogl_prog_id_t triple, sum, shift;
static gpcogl_array_id_t source, tripled, shifted, result;

static void start(const char *fusion, int side)
{
	OK(fusion ? setenv("GPCOGL_FUSE", fusion, 1) : unsetenv("GPCOGL_FUSE"));
	open_context();
	triple = compile(TRIPLE);
	shift = compile(ADD_SHADER);
	sum = compile(SUM);
	source = patterned(GPCOGL_CT_1_FLOAT32, side, side);
	tripled = blank(GPCOGL_CT_1_FLOAT32, side, side);
	shifted = blank(GPCOGL_CT_1_FLOAT32, side, side);
	result = blank(GPCOGL_CT_1_FLOAT32, side, side);
}

/* result = 4 * source + addend. The calls reach the library together, however busy this machine is. */
static void run_chains(int count, float addend)
{
	gpcogl_recording_t chain;

	OK(gpcogl_record(ctx));
	OK(gpcogl_vcompute(ctx, triple, tripled, "a", source, NULL));
	OK(add(shift, shifted, tripled, addend));
	OK(gpcogl_vcompute(ctx, sum, result, "a", shifted, "b", source, NULL));
	chain = gpcogl_record_end(ctx);
	OK(gpcogl_replay(ctx, chain, count));
	OK(gpcogl_recording_free(ctx, chain));
}

/* On the fragment path nothing is fused, and the explanation says so. */
static int is_as_fused_as_can_be(void)
{
	return explains(triple, "\nfused with program [0-9]+(, program [0-9]+)?: inline") ||
		explains(triple, "^path: fragment.*\nnot fused: it runs as a fragment shader");
}

/* The limit only turns a hang into a failure. */
static void run_until_fused(void)
{
	double end = seconds_now() + MOST_SECONDS;

	while (!is_as_fused_as_can_be()) {
		if (seconds_now() > end)
			fail(__FILE__, __LINE__, "%.900s", explanation_of(triple));
		run_chains(CHAINS, 1);
	}
}

static void a_chain_that_repeats_is_fused_by_itself(void)
{
	OK(setenv("GPCOGL_CACHE", "0", 1));
	start(NULL, SIDE);
	run_chains(1, 1);
	CHECK(explains(triple, "\nnot fused: "));
	run_until_fused();
	run_chains(1, 5);
	EXPECT_CELLS(result, 4 * pattern(x, y, c) + 5);
	EXPECT_CELLS(shifted, 3 * pattern(x, y, c) + 5);
	EXPECT_CELLS(tripled, 3 * pattern(x, y, c));
}

static void fill_the_cache(void)
{
	start(NULL, SIDE);
	run_until_fused();
	gpcogl_gli_destroy_context(ctx);
}

static void the_next_process_is_fused_from_its_first_steps(void)
{
	OK(unsetenv("GPCOGL_CACHE"));
	OK(setenv("XDG_CACHE_HOME", enter_own_folder(), 1));
	CHECK(passes_in_child(fill_the_cache));
	start(NULL, SIDE);
	run_chains(6, 2);
	CHECK(is_as_fused_as_can_be() && !explains(triple, "\ntried fused"));
	EXPECT_CELLS(result, 4 * pattern(x, y, c) + 2);
}

static void read_the_arrays_of_many_chains(void)
{
	gpcogl_array_id_t kept[8];
	int i;

	start(NULL, SIDE);
	run_until_fused();
	for (i = 0; i < COUNT(kept); i++) {
		shifted = kept[i] = blank(GPCOGL_CT_1_FLOAT32, SIDE, SIDE);
		run_chains(1, i);
	}
	for (i = 0; i < COUNT(kept); i++) {
		EXPECT_CELLS(kept[i], 3 * pattern(x, y, c) + i);
		shifted = blank(GPCOGL_CT_1_FLOAT32, SIDE, SIDE);
		run_chains(1, 0);
	}
}

static void a_chain_whose_arrays_were_asked_for_is_fused_again(void)
{
	OK(setenv("GPCOGL_CACHE", "0", 1));
	read_the_arrays_of_many_chains();
	run_chains(CHAINS, 1);
	run_until_fused();
	EXPECT_CELLS(shifted, 3 * pattern(x, y, c) + 1);
}

static void it_can_be_switched_off(void)
{
	start("0", W);
	run_chains(CHAINS, 1);
	CHECK(explains(triple, "\nnot fused: [^\n]*GPCOGL_FUSE=0"));
	EXPECT_CELLS(result, 4 * pattern(x, y, c) + 1);
}

static void an_array_that_was_not_stored_outlives_its_source_and_its_programs(void)
{
	int is_freed;

	for (is_freed = 0; is_freed < 2; is_freed++) {
		start("always", W);
		run_chains(CHAINS, 7);
		CHECK(is_as_fused_as_can_be());
		if (is_freed)
			gpcogl_array_free(ctx, source);
		else
			OK(add(shift, source, source, 100));
		gpcogl_prog_free(ctx, triple);
		gpcogl_prog_free(ctx, shift);
		EXPECT_CELLS(shifted, 3 * pattern(x, y, c) + 7);
		EXPECT_CELLS(tripled, 3 * pattern(x, y, c));
		gpcogl_gli_destroy_context(ctx);
	}
}

static gpcogl_prog_id_t mover_of(gpcogl_cell_type_t type)
{
	const char *prefix = glsl_prefix(base_type(type));
	char shader[512];

	sprintf(shader, "#version %d\nuniform %ssampler2DRect a;\nin vec2 uv;\nout %svec4 o;\n"
		"void main() { o = texture(a, gl_FragCoord.xy - vec2(2, 0)) * %svec4(uv.y < 0.25 ? 0 : 1); }\n",
		base_type(type) == FLOAT64 ? 400 : 140, prefix, prefix, prefix);
	return compile(shader);
}

static int moved_from(int x, int calls)
{
	return calls == 0 ? x : moved_from(abs(x - 2), calls - 1);
}

/* fusion.c compares the bits of such calls, but would not notice if they ran one by one. */
static void every_cell_type_is_fused_with_a_varying_and_a_reflected_edge(void)
{
	enum { PAIRS = 4 };
	gpcogl_cell_type_t type;

	start("always", W);
	FOR_EACH_TYPE(type) {
		cells_t cells = random_cells(type, W, H);
		gpcogl_array_id_t a = upload(cells), b = blank(type, W, H);
		gpcogl_prog_id_t mover = mover_of(type);

		OK(gpcogl_array_set_edge(ctx, a, GPCOGL_EDGE_REFLECT101));
		OK(gpcogl_array_set_edge(ctx, b, GPCOGL_EDGE_REFLECT101));
		OK(gpcogl_record(ctx));
		OK(gpcogl_vcompute(ctx, mover, b, "a", a, NULL));
		OK(gpcogl_vcompute(ctx, mover, a, "a", b, NULL));
		OK(gpcogl_replay(ctx, gpcogl_record_end(ctx), PAIRS));
		EXPECT_CELLS(a, y + 0.5 < H / 4.0 ? 0 : value_at(&cells, moved_from(x, 2 * PAIRS), y, c));
		if (!explains(mover, "\nfused with[^\n]*tiles|^path: fragment"))
			fail(__FILE__, __LINE__, "type %d: %.600s", (int)type, explanation_of(mover));
		free(cells.data);
	}
}

static long peak_mib(void)
{
	struct rusage usage;

	OK(getrusage(RUSAGE_SELF, &usage));
	return usage.ru_maxrss >> 10;
}

/* Each source has 16 MiB, and is freed while an array of 4 MiB depends on it. A software renderer keeps 256 MiB of them. */
static void what_is_kept_for_unstored_arrays_is_bounded(void)
{
	enum { ROUNDS = 32, LARGE = 1024, MOST_MIB = 256 + ROUNDS * 4 + 96 };
	gpcogl_array_id_t master, unstored[ROUNDS];
	long before;
	int round, fused_rounds = 0;

	start("always", LARGE);
	master = patterned(GPCOGL_CT_4_FLOAT32, LARGE, LARGE);
	source = master;
	run_chains(CHAINS, 0);
	gpcogl_finish(ctx);
	before = peak_mib();
	for (round = 0; round < ROUNDS; round++) {
		source = blank(GPCOGL_CT_4_FLOAT32, LARGE, LARGE);
		shifted = unstored[round] = blank(GPCOGL_CT_1_FLOAT32, LARGE, LARGE);
		OK(gpcogl_array_copy_box(ctx, source, 0, 0, master, WHOLE));
		run_chains(1, round);
		gpcogl_array_free(ctx, source);
		fused_rounds += is_as_fused_as_can_be();
	}
	gpcogl_finish(ctx);
	/* On a busy machine, calls can take too long to be held together. */
	CHECK(fused_rounds > ROUNDS / 2);
	if (is_software() && peak_mib() - before > MOST_MIB)
		fail(__FILE__, __LINE__, "the process grew by %ld MiB", peak_mib() - before);
	for (round = 0; round < ROUNDS; round += ROUNDS - 1)
		EXPECT_CELLS(unstored[round], 3 * pattern(x, y, c) + round);
}

/* Each step moves the cells down one slice and adds 1, so the result tells how many were made. */
static void a_sweep_follows_the_length_of_its_loop(void)
{
	static const int lengths[] = {8, 2};
	gpcogl_prog_id_t step;
	gpcogl_array_id_t volume;
	gpcogl_recording_t once;
	int made = 0, i, round;

	start("always", 1);
	step = compile("#version 140\n" DEFINE_P "uniform sampler3D a; out float o;\n"
		"void main() { o = texelFetch(a, P + ivec3(0, 0, 1), 0).r + 1.0 + float(P.z == 0); }\n");
	volume = blank_volume(GPCOGL_CT_1_FLOAT32, W, H, 4);
	OK(gpcogl_array_set_edge(ctx, volume, GPCOGL_EDGE_WRAP));
	OK(gpcogl_record(ctx));
	OK(gpcogl_vcompute(ctx, step, volume, "a", volume, NULL));
	once = gpcogl_record_end(ctx);
	for (i = 0; i < COUNT(lengths); i++) {
		for (round = 0; round < 24; round++, made += lengths[i]) {
			OK(gpcogl_replay(ctx, once, lengths[i]));
			gpcogl_finish(ctx);
		}
		CHECK(explains(step, i ? "^path: fragment|, 2 turns a launch.*swept" : "^path: fragment|swept"));
		EXPECT_VOLUME(volume, made + made / 4);
	}
}

/* The launch then stores no cell, but only totals. */
static void a_stencil_is_fused_with_the_reduction_after_it_in_every_shape(void)
{
	static const char RISE[] =
		SHADER("uniform sampler2DRect a;\n", "o = texture(a, gl_FragCoord.xy + vec2(1, 1)).r - " READ(a) ";");
	char fusion[16];
	float wanted = 0;
	int shape, tries, x, y;

	for (y = 0; y < H; y++)
		for (x = 0; x < H; x++)
			wanted += pattern(MIN(x + 1, H - 1), MIN(y + 1, H - 1), 0) - pattern(x, y, 0);
	for (shape = 0; shape < 5; shape++) {
		gpcogl_prog_id_t rise;
		gpcogl_array_id_t total;
		gpcogl_recording_t pair;

		sprintf(fusion, "always:%d", shape);
		start(fusion, H);
		rise = compile(RISE);
		total = blank(GPCOGL_CT_1_FLOAT32, 1, 1);
		OK(gpcogl_record(ctx));
		OK(gpcogl_vcompute(ctx, rise, result, "a", source, NULL));
		OK(gpcogl_array_reduce_to(ctx, total, 0, 0, result, GPCOGL_SUM, WHOLE));
		pair = gpcogl_record_end(ctx);
		/* A call whose cost is not yet known ends its batch. */
		for (tries = 0; !tries || !explains(rise, "^path: fragment|\nfused with the reduction after it"); tries++) {
			CHECK(tries < 100);
			OK(gpcogl_replay(ctx, pair, 1));
		}
		EXPECT_CELLS(total, wanted);
		EXPECT_CELLS(result, pattern(MIN(x + 1, H - 1), MIN(y + 1, H - 1), c) - pattern(x, y, c));
		gpcogl_gli_destroy_context(ctx);
	}
}

const test_t tests[] = {
	BARE_TEST(a_stencil_is_fused_with_the_reduction_after_it_in_every_shape),
	BARE_TEST(a_sweep_follows_the_length_of_its_loop),
	BARE_TEST(a_chain_that_repeats_is_fused_by_itself),
	BARE_TEST(the_next_process_is_fused_from_its_first_steps),
	BARE_TEST(a_chain_whose_arrays_were_asked_for_is_fused_again),
	BARE_TEST(it_can_be_switched_off),
	BARE_TEST(an_array_that_was_not_stored_outlives_its_source_and_its_programs),
	BARE_TEST(every_cell_type_is_fused_with_a_varying_and_a_reflected_edge),
	BARE_TEST(what_is_kept_for_unstored_arrays_is_bounded),
	END_OF_TESTS
};
