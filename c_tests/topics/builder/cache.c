/* The cache on disk changes nothing but speed. Each test has a folder of its own, and runs the
   library in one child process after another. */
#include <ftw.h>
#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "harness/harness.h"

/* Two of these differ in one character. The initialiser and the names must come back from the
   cache along with the code. */
#define SCALE_BY(digit) \
	"#version 140\n" \
	"uniform sampler2DRect a;\n" \
	"uniform float factor = " #digit ".0;\n" \
	"out float o;\n" \
	"void main() { o = factor * texture(a, gl_FragCoord.xy).x + " #digit ".0; }\n"

static void compute_and_check(void)
{
	open_context();
	EXPECT_CELLS(result_of(SCALE_BY(2), GPCOGL_CT_1_FLOAT32, "a"), 2 * pattern(x, y, c) + 2);
	EXPECT_CELLS(result_of(SCALE_BY(3), GPCOGL_CT_1_FLOAT32, "a"), 3 * pattern(x, y, c) + 3);
	CHECK(gpcogl_error() == GPCOGL_OK);
	gpcogl_gli_destroy_context(ctx);
}

static void run_a_process(void)
{
	CHECK(passes_in_child(compute_and_check));
}

/* Makes the test's folder both the working directory and the value of `variable`. */
static void enter_new_folder(const char *variable)
{
	OK(unsetenv("GPCOGL_CACHE"));
	OK(unsetenv("XDG_CACHE_HOME"));
	OK(setenv(variable, enter_own_folder(), 1));
}

static void (*file_action)(const char *path, off_t size);
static int files_seen;

static int visit_file(const char *path, const struct stat *status, int kind)
{
	if (kind == FTW_F) {
		files_seen++;
		if (file_action)
			file_action(path, status->st_size);
	}
	return 0;
}

/* Returns how many there are. `action` may be NULL. */
static int each_file_in(const char *folder, void (*action)(const char *path, off_t size))
{
	file_action = action;
	files_seen = 0;
	OK(ftw(folder, visit_file, 8));
	return files_seen;
}

static void fill_a_new_cache(void)
{
	enter_new_folder("XDG_CACHE_HOME");
	run_a_process();
	CHECK(each_file_in("gpcogl", NULL) > 0);
}

static void a_second_process_gives_the_same_results_and_adds_nothing(void)
{
	int files;

	fill_a_new_cache();
	files = each_file_in("gpcogl", NULL);
	run_a_process();
	CHECK(each_file_in("gpcogl", NULL) == files);
}

static void read_across_a_wrapped_edge(void)
{
	gpcogl_array_id_t a;

	open_context();
	a = patterned(GPCOGL_CT_1_FLOAT32, 5, 5);
	OK(gpcogl_array_set_edge(ctx, a, GPCOGL_EDGE_WRAP));
	OK(gpcogl_vcompute(ctx, compile(SCALE_BY(2)), a, "a", a, NULL));
	EXPECT_CELLS(a, 2 * pattern(x, y, c) + 2);
}

static void the_shader_for_an_edge_mode_is_kept_too(void)
{
	int files;

	fill_a_new_cache();
	files = each_file_in("gpcogl", NULL);
	CHECK(passes_in_child(read_across_a_wrapped_edge) && each_file_in("gpcogl", NULL) == files + 1);
	CHECK(passes_in_child(read_across_a_wrapped_edge) && each_file_in("gpcogl", NULL) == files + 1);
}

static void without_xdg_cache_home_it_is_under_home(void)
{
	enter_new_folder("HOME");
	run_a_process();
	CHECK(each_file_in(".cache/gpcogl", NULL) > 0);
}

static void gpcogl_cache_0_writes_nothing(void)
{
	enter_new_folder("XDG_CACHE_HOME");
	OK(setenv("GPCOGL_CACHE", "0", 1));
	run_a_process();
	CHECK(access("gpcogl", F_OK) == -1);
}

static void cut_in_half(const char *path, off_t size)
{
	OK(truncate(path, size / 2));
}

static void empty(const char *path, off_t size)
{
	(void)size;
	OK(truncate(path, 0));
}

/* The start is spared, so that a look at the header alone does not find the damage. */
static void flip_bits(const char *path, off_t size)
{
	FILE *file = fopen(path, "r+b");
	off_t at;

	CHECK(file);
	for (at = size / 4; at < size; at += 41) {
		unsigned char byte;

		CHECK(pread(fileno(file), &byte, 1, at) == 1);
		byte ^= 1;
		CHECK(pwrite(fileno(file), &byte, 1, at) == 1);
	}
	OK(fclose(file));
}

static void replace_with_folder(const char *path, off_t size)
{
	(void)size;
	OK(unlink(path));
	OK(mkdir(path, 0700));
}

static void damaged_files_change_nothing(void)
{
	static void (*const damages[])(const char *, off_t) = {flip_bits, cut_in_half, empty, replace_with_folder};
	int i;

	fill_a_new_cache();
	for (i = 0; i < COUNT(damages); i++) {
		CHECK(each_file_in("gpcogl", damages[i]) > 0);
		run_a_process();
	}
}

/* Root writes whatever the mode says, until it gives up its capabilities. */
static void be_bound_by_file_modes(void)
{
	struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
	static struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3];

	OK(syscall(SYS_capset, &header, none));
}

static int make_read_only(const char *path, const struct stat *status, int kind)
{
	(void)kind;
	return chmod(path, status->st_mode & ~0222);
}

static void a_read_only_cache_changes_nothing(void)
{
	fill_a_new_cache();
	be_bound_by_file_modes();
	OK(ftw("gpcogl", make_read_only, 8));
	CHECK(mkdir("gpcogl/probe", 0700) == -1);
	run_a_process();

	/* And an empty one, where every lookup misses and every write fails. */
	OK(rename("gpcogl", "full"));
	OK(mkdir("gpcogl", 0500));
	run_a_process();
}

static void a_cache_folder_that_cannot_be_made_changes_nothing(void)
{
	enter_new_folder("XDG_CACHE_HOME");
	OK(mknod("gpcogl", S_IFREG | 0600, 0));
	run_a_process();
}

const test_t tests[] = {
	BARE_TEST(the_shader_for_an_edge_mode_is_kept_too),
	BARE_TEST(a_second_process_gives_the_same_results_and_adds_nothing),
	BARE_TEST(without_xdg_cache_home_it_is_under_home),
	BARE_TEST(gpcogl_cache_0_writes_nothing),
	BARE_TEST(damaged_files_change_nothing),
	BARE_TEST(a_read_only_cache_changes_nothing),
	BARE_TEST(a_cache_folder_that_cannot_be_made_changes_nothing),
	END_OF_TESTS
};
