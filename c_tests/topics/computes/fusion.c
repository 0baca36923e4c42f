/* Random sequences of calls give the same bits when they are fused as when each call runs by itself.

   A sequence is played twice from one seed, which also picks the schedule that is forced. Every fourth has volumes.
   A failure shows the sequence.
   FUSION_SEED=N plays that seed alone. FUSION_SEEDS=N plays so many, from FUSION_SEED on.
   FUSION_SCHEDULES=N plays each of them under so many schedules, of the 9 that there are. */
#include <math.h>
#include <stdarg.h>
#include <unistd.h>

#include "fusion/sequence.h"
#include "harness/soak.h"

enum { USUAL_SEEDS = 36, SEEDS_WITHOUT_FUSION = 2, MOST_SIGHTS = 4096 };

static const char *const SCHEDULES[] = {
	"always", "always:0", "always:1", "always:2", "always:3", "always:4", "always:5", "always:6", "always:7"
};

/* What the program got to see: a call's error, or its cells. */
typedef struct {
	gpcogl_error_t error;
	cells_t cells;
} sight_t;

static sight_t unfused_sights[MOST_SIGHTS];
static int sight_count, is_fused, is_quiet;
static long seed, inlined_programs, tiled_programs, swept_programs, words_seen, telling_words;
static const char *schedule;

void tell(const char *format, ...)
{
	va_list arguments;

	if (is_fused || is_quiet)
		return;
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
}

void keep_quiet(int quiet)
{
	is_quiet = quiet;
}

/* A component tells little if it is like that of the cell before it, or if it is no finite number. */
static void count_telling_words(cells_t cells)
{
	int n = components(cells.type), i;

	for (i = n; i < cells.sx * cells.sy * n; i++, words_seen++)
		telling_words += value_at(&cells, 0, 0, i) != value_at(&cells, 0, 0, i - n) && isfinite(value_at(&cells, 0, 0, i));
}

static unsigned long bits_at(cells_t cells, int component)
{
	unsigned long bits = 0;

	memcpy(&bits, component_at(cells, 0, 0, component), component_bytes(cells.type));
	return bits;
}

static void compare(sight_t got, sight_t wanted)
{
	int n = components(got.cells.type), i, first = 0, wrong = 0;

	if (got.error != wanted.error)
		fail(__FILE__, __LINE__, "FUSION_SEED=%ld, %s: [%d] gave error %d, and %d unfused. The last message: %s",
			seed, schedule, sight_count, (int)got.error, (int)wanted.error, gpcogl_error_message());
	for (i = 0; got.error == GPCOGL_OK && i < got.cells.sx * got.cells.sy * n; i++)
		if (bits_at(got.cells, i) != bits_at(wanted.cells, i) && wrong++ == 0)
			first = i;
	if (wrong)
		fail(__FILE__, __LINE__,
			"FUSION_SEED=%ld, %s: %d of the %d components of [%d] differ. Cell %d, %d, component %d is %.9g (%#lx), "
			"and %.9g (%#lx) unfused", seed, schedule, wrong, i, sight_count,
			first / n % got.cells.sx, first / n / got.cells.sx, first % n, value_at(&got.cells, 0, 0, first),
			bits_at(got.cells, first), value_at(&wanted.cells, 0, 0, first), bits_at(wanted.cells, first));
}

void see(int status, cells_t cells)
{
	sight_t sight;

	sight.error = status == 0 ? GPCOGL_OK : gpcogl_error();
	sight.cells = cells;
	tell(status == 0 ? " [%d]\n" : " [%d], which fails\n", sight_count);
	if (is_fused) {
		compare(sight, unfused_sights[sight_count]);
		free(cells.data);
	} else {
		CHECK(sight_count < MOST_SIGHTS);
		free(unfused_sights[sight_count].cells.data);
		unfused_sights[sight_count] = sight;
		if (status == 0)
			count_telling_words(cells);
	}
	sight_count++;
}

void note_fusion_of(gpcogl_prog_id_t program)
{
	const char *explanation = explanation_of(program);

	inlined_programs += matches(explanation, "(^|\n)fused with[^\n]*inline");
	tiled_programs += matches(explanation, "(^|\n)fused with[^\n]*tiles");
	swept_programs += matches(explanation, "(^|\n)fused with[^\n]*swept");
	CHECK(is_fused || !matches(explanation, "(^|\n)fused with"));
	/* The calls of a shader that does not link still run, one by one, which would hide the fault. */
	if (matches(explanation, "\nnot fused:[^\n]*(cannot run|internal)"))
		fail(__FILE__, __LINE__, "FUSION_SEED=%ld, %s: %.600s", seed, schedule, explanation);
}

static void play(const char *fusion)
{
	is_fused = strcmp(fusion, "0") != 0;
	sight_count = 0;
	OK(setenv("GPCOGL_FUSE", fusion, 1));
	open_context();
	seed_chance((uint32_t)seed * 2654435761u);
	make_arrays(seed % 4 == 0);
	make_calls();
	read_everything();
	gpcogl_gli_destroy_context(ctx);
	show_progress();
}

static void play_both_ways(void)
{
	long i;

	/* Only the latest sequence is shown, also after a crash. */
	OK(ftruncate(STDERR_FILENO, 0));
	rewind(stderr);
	fprintf(stderr, "FUSION_SEED=%ld. What is compared has a [number].\n", seed);
	play("0");
	for (i = 0; i < setting("FUSION_SCHEDULES", 1); i++) {
		schedule = SCHEDULES[(seed + i) % COUNT(SCHEDULES)];
		fprintf(stderr, "FUSION_SEED=%ld again, with GPCOGL_FUSE=%s\n", seed, schedule);
		play(schedule);
	}
}

static void fused_sequences_equal_unfused_ones(void)
{
	int can_fuse;
	long count, first = setting("FUSION_SEED", 1);

	/* Nothing that another seed left may change how this one runs. */
	OK(setenv("GPCOGL_CACHE", "0", 1));
	open_context();
	can_fuse = has_compute_path();
	gpcogl_gli_destroy_context(ctx);
	count = setting("FUSION_SEEDS", getenv("FUSION_SEED") ? 1 : can_fuse ? USUAL_SEEDS : SEEDS_WITHOUT_FUSION);
	gpcogl_set_log(NULL, NULL);
	for (seed = first; seed < first + count; seed++)
		play_both_ways();

	fprintf(figures(), "fusion: %ld sequences, %ld programs inlined and %ld in tiles, %ld of them swept, %ld of %ld words telling\n",
		count, inlined_programs, tiled_programs, swept_programs, telling_words, words_seen);
	if (count >= USUAL_SEEDS) {
		CHECK(telling_words > words_seen / 2);
		if (can_fuse && (inlined_programs == 0 || swept_programs == 0 || tiled_programs == swept_programs))
			fail(__FILE__, __LINE__, "too little was fused: %ld programs inline, %ld in tiles, and %ld of those swept",
				inlined_programs, tiled_programs, swept_programs);
	}
}

const test_t tests[] = {
	BARE_TEST(fused_sequences_equal_unfused_ones),
	END_OF_TESTS
};
