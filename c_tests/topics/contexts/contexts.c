/* Making contexts, and choosing their device. */
#include "harness/harness.h"

#define ABSENT "no such device"

static const char *renderer(const gpcogl_t *context)
{
	return (const char *)context->renderer_vendor;
}

static gpcogl_device_t device(int index)
{
	gpcogl_device_t info;

	OK(gpcogl_device_info(index, &info));
	return info;
}

/* The first GPU or the first software renderer, else -1. */
static int first_device(int is_gpu)
{
	int i;

	for (i = 0; i < gpcogl_device_count(); i++)
		if (device(i).is_gpu == is_gpu)
			return i;
	return -1;
}

/* Which renderer `option` opens, or "" if it is refused. Good until the call after the next. */
static const char *opened_by(const char *option)
{
	static char names[2][256];
	static int turn;
	char *name = names[turn ^= 1];
	gpcogl_t context;

	if (gpcogl_gli_make_context(&context, option) != 0)
		return "";
	snprintf(name, sizeof *names, "%s", renderer(&context));
	gpcogl_gli_destroy_context(&context);
	return name;
}

static void expect_opens(const char *option, int index)
{
	char digits[16];
	const char *name = opened_by(option);

	sprintf(digits, "%d", index);
	CHECK(*name && strcmp(name, opened_by(digits)) == 0);
	CHECK(device(index).is_gpu == !matches(name, "llvmpipe|softpipe"));
}

static void expect_absent(const char *option, const char *asked_for)
{
	int i;

	REFUSED(!*opened_by(option), GPCOGL_E_DEVICE, asked_for);
	for (i = 0; i < gpcogl_device_count(); i++) {
		gpcogl_device_t present = device(i);

		CHECK(strstr(gpcogl_error_message(), present.name));
	}
}

static void forget_the_users_choice(void)
{
	OK(unsetenv("GPCOGL_NOXGL_DEVICE"));
	OK(unsetenv("GPCOGL_DEVICE"));
}

static void the_struct_describes_the_device(void)
{
	const char *cap = getenv("MESA_GL_VERSION_OVERRIDE");

	CHECK(ctx->array_max_active >= 16 && ctx->array_max_size >= 1024);
	CHECK(has_opengl(3, 0) && ctx->glver_minor < 10);
	CHECK(*ctx->gl_vendor && *ctx->renderer_vendor);
	if (cap)
		CHECK(ctx->glver_major == cap[0] - '0' && ctx->glver_minor == cap[2] - '0');
}

static void contexts_are_independent(void)
{
	gpcogl_t *contexts[3], on_stack;
	gpcogl_prog_id_t programs[3];
	gpcogl_array_id_t arrays[3];
	int i;

	OK(gpcogl_noxgl_make_context(&on_stack, NULL));
	contexts[0] = &on_stack;
	CHECK((contexts[1] = gpcogl_new(NULL)) && (contexts[2] = gpcogl_new(NULL)));
	for (i = 0; i < 3; i++) {
		ctx = contexts[i];
		programs[i] = compile(ADD_SHADER);
		arrays[i] = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	}
	for (i = 0; i < 30; i++) {
		ctx = contexts[i % 3];
		OK(add(programs[i % 3], arrays[i % 3], arrays[i % 3], (float)(i % 3)));
	}
	gpcogl_gli_destroy_context(&on_stack);
	for (i = 1; i < 3; i++) {
		ctx = contexts[i];
		EXPECT_CELLS(arrays[i], pattern(x, y, c) + 10 * i);
		gpcogl_delete(ctx);
	}
}

static void init_may_be_repeated_and_needs_no_display(void)
{
	char *argv[] = {"program", "-display", "nowhere", NULL};
	int round;

	for (round = 0; round < 2; round++) {
		OK(round ? gpcogl_gli_init(0, NULL) : gpcogl_gli_init(3, argv));
		open_context();
		EXPECT_CELLS(patterned(GPCOGL_CT_1_INT32, W, H), pattern(x, y, c));
		gpcogl_gli_destroy_context(ctx);
		gpcogl_gli_uninit();
	}
}

static void the_list_has_gpus_first(void)
{
	int count = gpcogl_device_count(), i;
	gpcogl_device_t info;

	CHECK(count > 0);
	for (i = 0; i < count; i++) {
		info = device(i);
		CHECK(info.name[0] && memchr(info.name, 0, sizeof info.name) && memchr(info.path, 0, sizeof info.path));
		CHECK(i == 0 || info.is_gpu <= device(i - 1).is_gpu);
	}
	FAILS(gpcogl_device_info(count, &info), GPCOGL_E_ARGUMENT, "device");
	FAILS(gpcogl_device_info(-1, &info), GPCOGL_E_ARGUMENT, "-1");
	FAILS(gpcogl_device_info(0, NULL), GPCOGL_E_ARGUMENT, "NULL");
}

static void an_option_is_a_kind_an_index_a_path_or_part_of_a_name(void)
{
	static const char *const kinds[] = {"cpu", "gpu"};
	gpcogl_device_t info = device(0);
	int is_gpu;

	for (is_gpu = 0; is_gpu <= 1; is_gpu++) {
		if (first_device(is_gpu) >= 0)
			expect_opens(kinds[is_gpu], first_device(is_gpu));
		else
			expect_absent(kinds[is_gpu], kinds[is_gpu]);
	}
	if (info.path[0])
		expect_opens(info.path, 0);
	info.name[strlen(info.name) - 1] = '\0';
	expect_opens(info.name + 1, 0);
}

static void an_absent_device_is_an_error_that_lists_those_present(void)
{
	gpcogl_t context;

	expect_absent(ABSENT, ABSENT);
	expect_absent("/dev/dri/absent", "/dev/dri/absent");
	/* Digits are an index, even where they are part of a name. */
	expect_absent("256", "256");
	expect_absent("99999999999999999999999", "9999");
	FAILS(gpcogl_noxgl_make_context(&context, ABSENT), GPCOGL_E_DEVICE, ABSENT);
	REFUSED(gpcogl_new(ABSENT) == NULL, GPCOGL_E_DEVICE, ABSENT);
}

static void null_asks_the_environment_then_takes_the_best_device(void)
{
	forget_the_users_choice();
	expect_opens(NULL, 0);

	OK(setenv("GPCOGL_DEVICE", "second choice", 1));
	expect_absent(NULL, "second choice");
	OK(setenv("GPCOGL_NOXGL_DEVICE", "first choice", 1));
	expect_absent(NULL, "first choice");
	OK(setenv("GPCOGL_NOXGL_DEVICE", "0", 1));
	expect_opens(NULL, 0);
}

static void an_option_and_the_noxgl_call_ignore_the_environment(void)
{
	gpcogl_t context;

	OK(setenv("GPCOGL_NOXGL_DEVICE", ABSENT, 1));
	OK(setenv("GPCOGL_DEVICE", ABSENT, 1));
	OK(gpcogl_noxgl_make_context(&context, NULL));
	OK(strcmp(renderer(&context), opened_by("0")));
	gpcogl_gli_destroy_context(&context);
}

static void no_driver_at_all_is_an_error(void)
{
	forget_the_users_choice();
	OK(setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/dev/null", 1));
	REFUSED(gpcogl_new(NULL) == NULL, GPCOGL_E_DEVICE, "device|EGL");
	CHECK(gpcogl_device_count() <= 0);
}

const test_t tests[] = {
	TEST(the_struct_describes_the_device),
	BARE_TEST(contexts_are_independent),
	BARE_TEST(init_may_be_repeated_and_needs_no_display),
	BARE_TEST(the_list_has_gpus_first),
	BARE_TEST(an_option_is_a_kind_an_index_a_path_or_part_of_a_name),
	BARE_TEST(an_absent_device_is_an_error_that_lists_those_present),
	BARE_TEST(null_asks_the_environment_then_takes_the_best_device),
	BARE_TEST(an_option_and_the_noxgl_call_ignore_the_environment),
	BARE_TEST(no_driver_at_all_is_an_error),
	END_OF_TESTS
};
