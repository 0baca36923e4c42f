#include "support.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

static const double BATCH_SECONDS = 0.01, ENOUGH_SECONDS = 0.15;

void die(const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	exit(1);
}

void *allocate(size_t bytes) {
	const size_t page = 4096;
	char *memory = calloc(1, bytes);
	if (!memory) die("no memory for %zu bytes", bytes);
	if (bytes >= 4 << 20) madvise(memory + page - (uintptr_t)memory % page, bytes - page, MADV_HUGEPAGE);
	return memory;
}

double now(void) {
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static int ascending(const void *left, const void *right) {
	const double *a = left, *b = right;
	return (*a > *b) - (*a < *b);
}

double median(double *samples, int count) {
	qsort(samples, count, sizeof *samples, ascending);
	return samples[(count - 1) / 2];
}

double time_batch(Work work, long steps) {
	double start = now();
	for (long i = 0; i < steps; i++) work.step(work.subject);
	if (work.wait) work.wait(work.subject);
	return (now() - start) / steps;
}

long batch_length(double seconds) {
	return ceil(BATCH_SECONDS / seconds);
}

double time_median(Work work) {
	double samples[SAMPLES];
	int taken = 0;
	for (long steps = 1; taken < SAMPLES;) {
		double seconds = samples[taken++] = time_batch(work, steps);
		if (steps * seconds < BATCH_SECONDS / 2) {
			steps = batch_length(seconds);
			taken = 0;
		} else if (taken >= 2 && taken * median(samples, taken) >= ENOUGH_SECONDS) {
			break;
		}
	}
	return median(samples, taken);
}

double time_steady(Work work, double settling_seconds) {
	/* One compile in the background can outlast a few. */
	enum { ROUNDS = 9 };
	time_batch(work, 1);
	for (double settled = now() + settling_seconds; now() < settled;) time_median(work);
	double rounds[ROUNDS];
	for (int i = 0; i < ROUNDS; i++) rounds[i] = time_median(work);
	return median(rounds, ROUNDS);
}

void record_begin(const char *name, long size) {
	printf("{\"size\": %ld", size);
	record_text("name", name);
}

void record_number(const char *key, double value) {
	printf(", \"%s\": %.12g", key, value);
}

void record_text(const char *key, const char *text) {
	printf(", \"%s\": \"", key);
	for (const unsigned char *c = (const unsigned char *)text; *c; c++)
		printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
	putchar('"');
}

void record_list(const char *key, const uint32_t *values, int count) {
	printf(", \"%s\": [", key);
	for (int i = 0; i < count; i++) printf("%s%u", i ? ", " : "", values[i]);
	putchar(']');
}

FILE *record_file(const char *folder, int side, const char *name) {
	char path[4096];
	snprintf(path, sizeof path, "%s/%d.%s", folder, side, name);
	FILE *file = fopen(path, "wb");
	if (!file) die("cannot create %s", path);
	record_text("file", path);
	return file;
}

void close_file(FILE *file) {
	if (ferror(file) || fclose(file) != 0) die("cannot write a file for the suite");
}

void record_end(void) {
	puts("}");
	fflush(stdout); /* so that a later crash does not lose it */
}

void record(const char *name, long size, const char *key, double value) {
	record_begin(name, size);
	record_number(key, value);
	record_end();
}
