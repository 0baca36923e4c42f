/* Failure, memory, clocks and output. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { SAMPLES = 5 };

__attribute__((format(printf, 1, 2))) _Noreturn void die(const char *format, ...);

/* For calls into the library, which has already said why one failed. */
#define MUST(condition) ((condition) ? (void)0 : die("%s:%d: not true: %s", __FILE__, __LINE__, #condition))

/* Zeroed memory. Large blocks ask for huge pages, as NumPy's do, so that all contenders copy from the same kind. */
void *allocate(size_t bytes);

double now(void);
/* Of an even count, the lower of the middle two. */
double median(double *samples, int count);

/* Something to time: `step` may only queue its work, and `wait`, if there is one, returns when all of it is done. */
typedef struct {
	void (*step)(void *subject);
	void (*wait)(void *subject);
	void *subject;
} Work;

/* Seconds per step, over `steps` steps and one wait. */
double time_batch(Work work, long steps);
/* How many steps make a batch that is long enough to time, given the seconds per step. */
long batch_length(double seconds);
/* The median of SAMPLES such batches, or of as few as two if the work is slow. It must have run before. */
double time_median(Work work);
/* The median of several of those, once the work has run for `settling_seconds`. */
double time_steady(Work work, double settling_seconds);

/* A record is one line of JSON on stdout. run.py merges those that have the same name and size. */
void record_begin(const char *name, long size);
void record_number(const char *key, double value);
void record_text(const char *key, const char *text);
void record_list(const char *key, const uint32_t *values, int count);
/* Creates a file in `folder`, and names it in the open record. */
FILE *record_file(const char *folder, int side, const char *name);
void close_file(FILE *file);
void record_end(void);
/* A whole record with one number. */
void record(const char *name, long size, const char *key, double value);

#endif
