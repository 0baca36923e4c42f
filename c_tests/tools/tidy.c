/* Linked into the sanitized topics with --wrap. Tests leave their own memory to the end of the process.
   This frees it there, so that what LeakSanitizer still finds belongs to the library or the driver. */
#include <pthread.h>
#include <search.h>
#include <sys/resource.h>

#include "harness/harness.h"

void *__real_malloc(size_t bytes);
void __real_free(void *memory);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks;

static int by_address(const void *a, const void *b)
{
	return (a > b) - (a < b);
}

static void *note(void *object, int is_live)
{
	pthread_mutex_lock(&lock);
	if (is_live)
		tsearch(object, &blocks, by_address);
	else
		tdelete(object, &blocks, by_address);
	pthread_mutex_unlock(&lock);
	return object;
}

void *__wrap_malloc(size_t bytes)
{
	return note(__real_malloc(bytes), 1);
}

char *__wrap_strdup(const char *text)
{
	return strcpy(__wrap_malloc(strlen(text) + 1), text);
}

void __wrap_free(void *memory)
{
	__real_free(note(memory, 0));
}

/* The sanitizer's shadow memory alone is past any cap. */
int __wrap_setrlimit(int resource, const struct rlimit *limit)
{
	(void)resource, (void)limit;
	return 0;
}

static int generation;

static void count_generation(void)
{
	generation++;
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(NULL, NULL, count_generation);
}

/* Each test is a child of the runner. A child of a test has lost the threads whose stacks lead to what it inherited.
   And Mesa leaks the name that this variable replaces. */
int __lsan_is_turned_off(void)
{
	return generation > 1 || getenv("force_gl_renderer");
}

static __attribute__((destructor)) void free_leftovers(void)
{
	tdestroy(blocks, __real_free);
}
