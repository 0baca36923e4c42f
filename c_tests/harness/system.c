/* Clocks, threads, files and memory, as the tests need them. */
#include <ftw.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"

double seconds_on(clockid_t clock)
{
	struct timespec time;

	OK(clock_gettime(clock, &time));
	return time.tv_sec + 1e-9 * time.tv_nsec;
}

double seconds_now(void)
{
	return seconds_on(CLOCK_MONOTONIC);
}

void cap_memory(int gib)
{
	struct rlimit cap;

	cap.rlim_cur = cap.rlim_max = (rlim_t)gib << 30;
	OK(setrlimit(RLIMIT_DATA, &cap));
}

typedef struct {
	pthread_t thread;
	void (*work)(int number);
	int number;
} worker_t;

static pthread_barrier_t all_here;

void meet_the_other_threads(void)
{
	pthread_barrier_wait(&all_here);
}

static void *start_worker(void *argument)
{
	const worker_t *worker = argument;

	meet_the_other_threads();
	worker->work(worker->number);
	return NULL;
}

void on_threads(int count, void (*work)(int number))
{
	worker_t *workers = allocate(count * sizeof *workers);
	int i;

	OK(pthread_barrier_init(&all_here, NULL, count));
	for (i = 0; i < count; i++) {
		workers[i].work = work;
		workers[i].number = i + 1;
		OK(pthread_create(&workers[i].thread, NULL, start_worker, &workers[i]));
	}
	for (i = 0; i < count; i++)
		OK(pthread_join(workers[i].thread, NULL));
	OK(pthread_barrier_destroy(&all_here));
	free(workers);
}

#define FOLDER_TEMPLATE P_tmpdir "/gpcogl-test-XXXXXX"

static char folder[sizeof FOLDER_TEMPLATE];

void make_own_folder(void)
{
	CHECK(mkdtemp(strcpy(folder, FOLDER_TEMPLATE)));
}

const char *enter_own_folder(void)
{
	OK(chdir(folder));
	return folder;
}

static int make_writable(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)place;
	return kind == FTW_D ? chmod(path, 0700) : 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	return remove(path);
}

void remove_own_folder(void)
{
	OK(nftw(folder, make_writable, 8, FTW_PHYS));
	OK(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
}

void write_bytes(const char *path, const char *bytes, size_t count)
{
	char parent[PATH_MAX];
	FILE *file;

	enter_own_folder();
	if (strchr(path, '/')) {
		sprintf(parent, "%.*s", (int)strcspn(path, "/"), path);
		mkdir(parent, 0700);
	}
	file = fopen(path, "wb");
	CHECK(file && fwrite(bytes, 1, count, file) == count);
	OK(fclose(file));
}

void write_file(const char *path, const char *text)
{
	write_bytes(path, text, strlen(text));
}
