/* Memory, threads and descriptors level off: the second half of a run adds next to nothing to the first. */
#include <dirent.h>
#include <malloc.h>
#include <unistd.h>

#include "harness/soak.h"

/* The heap is counted exactly. Resident memory also sees the driver's mappings, but swings with the allocator.
   llvmpipe keeps a little for each new program that it runs, and Mesa's cache adds up to three threads when busy. */
enum { HEAP_SLACK_KIB = 2 << 10, RESIDENT_SLACK_KIB = 64 << 10, THREAD_SLACK = 3 };

typedef struct {
	long heap_kib, resident_kib, threads, descriptors;
} usage_t;

static gpcogl_prog_id_t program;
static gpcogl_array_id_t array;

static long entries_of(const char *path)
{
	DIR *folder = opendir(path);
	struct dirent *entry;
	long count = 0;

	CHECK(folder);
	while ((entry = readdir(folder)) != NULL)
		count += entry->d_name[0] != '.';
	OK(closedir(folder));
	return count;
}

static usage_t usage(void)
{
	struct mallinfo2 heap = mallinfo2();
	FILE *statm = fopen("/proc/self/statm", "r");
	usage_t now;

	CHECK(statm && fscanf(statm, "%*d %ld", &now.resident_kib) == 1);
	OK(fclose(statm));
	now.resident_kib *= sysconf(_SC_PAGESIZE) >> 10;
	now.heap_kib = (long)((heap.uordblks + heap.hblkhd) >> 10);
	now.threads = entries_of("/proc/self/task");
	now.descriptors = entries_of("/proc/self/fd");
	return now;
}

static usage_t usage_after(void (*cycle)(long), long first, long end)
{
	for (; first < end; first++) {
		if (first % 64 == 0)
			show_progress();
		cycle(first);
	}
	gpcogl_finish(ctx);
	return usage();
}

static int has_grown(usage_t from, usage_t to)
{
	return to.heap_kib > from.heap_kib + HEAP_SLACK_KIB || to.resident_kib > from.resident_kib + RESIDENT_SLACK_KIB
		|| to.threads > from.threads + THREAD_SLACK || to.descriptors > from.descriptors;
}

static void expect_to_level_off(const char *variable, long usual, void (*cycle)(long))
{
	long cycles = setting(variable, usual);
	usage_t half = usage_after(cycle, 0, cycles / 2), end = usage_after(cycle, cycles / 2, cycles);
	char text[256];
	int i;

	/* llvmpipe keeps memory for the most draws that ever waited at once, which a busy machine can raise at any time.
	   A leak would go on. */
	if (has_grown(half, end)) {
		half = end;
		end = usage_after(cycle, cycles, cycles + cycles / 2);
	}
	/* Threads that are ending, and cache files that are being written, take a moment to go. */
	for (i = 0; i < 100 && has_grown(half, end); i++) {
		usleep(50000);
		end = usage();
	}
	sprintf(text, "%s=%ld, halfway and at the end: heap %ld, %ld KiB; resident %ld, %ld KiB; threads %ld, %ld; "
		"descriptors %ld, %ld", variable, cycles, half.heap_kib, end.heap_kib, half.resident_kib, end.resident_kib,
		half.threads, end.threads, half.descriptors, end.descriptors);
	fprintf(figures(), "%s\n", text);
	if (has_grown(half, end))
		fail(__FILE__, __LINE__, "%s", text);
}

/* What it makes is left for the context to free. */
static void context_cycle(long number)
{
	gpcogl_t *outer = ctx;

	ctx = gpcogl_new(NULL);
	array = patterned(GPCOGL_CT_4_FLOAT32, W, H);
	CHECK(gpcogl_host_alloc(ctx, 1 << 20));
	OK(add(compile(ADD_SHADER), array, array, (float)number));
	EXPECT_CELLS(array, pattern(x, y, c) + number);
	gpcogl_delete(ctx);
	ctx = outer;
}

static void contexts_level_off(void)
{
	expect_to_level_off("SOAK_CONTEXTS", 8, context_cycle);
}

static void array_cycle(long number)
{
	array = patterned((gpcogl_cell_type_t)(number % 4), 1 + (int)(number % 61), 1 + (int)(number % 7));
	OK(add(program, array, array, 1));
	if (number % 100 == 0)
		EXPECT_CELLS(array, pattern(x, y, c) + 1);
	OK(gpcogl_array_free(ctx, array));
}

static void arrays_level_off(void)
{
	program = compile(ADD_SHADER);
	expect_to_level_off("SOAK_ARRAYS", 2000, array_cycle);
}

/* One program in a hundred is new to every cache, and runs. */
static void program_cycle(long number)
{
	char shader[128];

	sprintf(shader, "#version 130\nout int o;\nvoid main() { o = %ld; }\n", number / 100);
	program = compile(shader);
	if (number % 100 == 0) {
		OK(gpcogl_vcompute(ctx, program, array, NULL));
		EXPECT_CELLS(array, number / 100);
	}
	OK(gpcogl_prog_free(ctx, program));
}

static void programs_level_off(void)
{
	array = blank(GPCOGL_CT_1_INT32, 1, 1);
	expect_to_level_off("SOAK_PROGRAMS", 100, program_cycle);
}

static long computes;

static void compute_cycle(long number)
{
	OK(add(program, array, array, 1));
	computes = number + 1;
}

static void queued_computes_level_off(void)
{
	program = compile(ADD_SHADER);
	array = blank(GPCOGL_CT_1_FLOAT32, 4, 4);
	expect_to_level_off("SOAK_COMPUTES", 2000, compute_cycle);
	EXPECT_CELLS(array, computes);
}

const test_t tests[] = {
	TEST(contexts_level_off),
	TEST(arrays_level_off),
	TEST(programs_level_off),
	TEST(queued_computes_level_off),
	END_OF_TESTS
};
