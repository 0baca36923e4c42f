/* Linked into the sanitized topics with --wrap. Tests leave their own memory and builders to the end of the
   process. This frees them there, so that what LeakSanitizer still finds belongs to the library or the driver. */
#include <pthread.h>
#include <search.h>
#include <sys/resource.h>

#include "../harness/harness.h"

void *__real_malloc(size_t bytes);
void __real_free(void *memory);
gpcogl_builder_t *__real_gpcogl_builder_new(void);
gpcogl_builder_t *__real_gpcogl_builder_clone(const gpcogl_builder_t *b);
void __real_gpcogl_builder_free(gpcogl_builder_t *b);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *blocks, *builders;

static int by_address(const void *a, const void *b)
{
	return (a > b) - (a < b);
}

static void *note(void **set, void *object, int is_live)
{
	pthread_mutex_lock(&lock);
	if (is_live)
		tsearch(object, set, by_address);
	else
		tdelete(object, set, by_address);
	pthread_mutex_unlock(&lock);
	return object;
}

void *__wrap_malloc(size_t bytes)
{
	return note(&blocks, __real_malloc(bytes), 1);
}

void __wrap_free(void *memory)
{
	__real_free(note(&blocks, memory, 0));
}

gpcogl_builder_t *__wrap_gpcogl_builder_new(void)
{
	return note(&builders, __real_gpcogl_builder_new(), 1);
}

gpcogl_builder_t *__wrap_gpcogl_builder_clone(const gpcogl_builder_t *b)
{
	return note(&builders, __real_gpcogl_builder_clone(b), 1);
}

void __wrap_gpcogl_builder_free(gpcogl_builder_t *b)
{
	__real_gpcogl_builder_free(note(&builders, b, 0));
}

/* The sanitizer's shadow memory alone is past any cap. */
int __wrap_setrlimit(int resource, const struct rlimit *limit)
{
	(void)resource, (void)limit;
	return 0;
}

static void free_builder(void *b)
{
	__real_gpcogl_builder_free(b);
}

static __attribute__((destructor)) void free_leftovers(void)
{
	tdestroy(builders, free_builder);
	tdestroy(blocks, __real_free);
}
