/* Target environments, and SPIR-V going out and coming in. */
#include "harness/builder.h"

/* Each name, with the minor version of SPIR-V 1 that it implies. */
static const struct { const char *name; uint32_t minor; } TARGETS[] = {
	{"spv1.0", 0}, {"spv1.1", 1}, {"spv1.2", 2}, {"spv1.3", 3}, {"spv1.4", 4}, {"spv1.5", 5},
	{"vulkan1.0", 0}, {"vulkan1.1", 3}, {"vulkan1.1spv1.4", 4}, {"vulkan1.2", 5},
	{"opengl4.0", 0}, {"opengl4.1", 0}, {"opengl4.2", 0}, {"opengl4.3", 0}, {"opengl4.5", 0},
	{"opencl1.2", 0}, {"opencl1.2embedded", 0}, {"opencl2.0", 0}, {"opencl2.0embedded", 0},
	{"opencl2.1", 0}, {"opencl2.1embedded", 0}, {"opencl2.2", 2}, {"opencl2.2embedded", 2},
	{"webgpu0", 3}
};
enum { FIRST_OPENCL = 15, WEBGPU = 23, VERSION_WORD = 1 };

#define VERSION(minor) (0x10000u | (minor) << 8)

static gpcogl_builder_t *builder_for(int target, const char *source)
{
	char options[64];

	sprintf(options, "--target-env %s", TARGETS[target].name);
	return builder_of(options, source);
}

static void all_targets_are_listed(void)
{
	int i;

	for (i = 0; i < COUNT(TARGETS); i++)
		OK(strcmp(gpcogl_target_env(i), TARGETS[i].name));
	CHECK(!gpcogl_target_env(COUNT(TARGETS)) && !gpcogl_target_env(-1));
}

static void each_target_emits_the_highest_version_that_it_allows(void)
{
	int i;

	for (i = 0; i < FIRST_OPENCL; i++) {
		size_t bytes;
		uint32_t *words = words_of(builder_for(i, ADD_SHADER), &bytes);

		CHECK(words[VERSION_WORD] == VERSION(TARGETS[i].minor));
		OK(gpcogl_validate(words, bytes, TARGETS[i].name));
		words[VERSION_WORD] = VERSION(TARGETS[i].minor + 1);
		FAILS(gpcogl_validate(words, bytes, TARGETS[i].name), GPCOGL_E_COMPILE, "version");
		free(words);
	}
}

static void check_adds(gpcogl_prog_id_t program)
{
	gpcogl_array_id_t dst = blank(GPCOGL_CT_4_FLOAT32, W, H);

	OK(add(program, dst, patterned(GPCOGL_CT_4_FLOAT32, W, H), 5));
	EXPECT_CELLS(dst, pattern(x, y, c) + 5);
}

static void what_each_target_emits_runs_like_its_source(void)
{
	const char *usual = gpcogl_prog_explain(ctx, compile(ADD_SHADER));
	int i;

	for (i = 0; i < FIRST_OPENCL; i++) {
		gpcogl_builder_t *b = builder_for(i, ADD_SHADER);
		gpcogl_prog_id_t from_spirv = build(through_spirv(b));

		OK(strncmp(gpcogl_prog_explain(ctx, from_spirv), usual, strcspn(usual, "\n")));
		check_adds(from_spirv);
		check_adds(build(b));
		check_adds(compile(gpcogl_builder_emit(b, GPCOGL_GLSL, NULL)));
	}
}

static void a_target_has_rules_of_its_own(void)
{
	gpcogl_builder_t *binary = through_spirv(builder_of("", ADD_SHADER));
	size_t bytes;
	uint32_t *words = words_of(binary, &bytes);

	OK(gpcogl_validate(words, bytes, NULL));
	FAILS(gpcogl_validate(words, bytes, "vulkan1.2"), GPCOGL_E_COMPILE, "invalid SPIR-V for vulkan1\\.2");
	FAILS(gpcogl_validate(words, bytes, "metal"), GPCOGL_E_ARGUMENT, "unknown target.*metal");
	OK(gpcogl_builder_options(binary, "--target-env vulkan1.2"));
	BUILD_FAILS(binary, GPCOGL_E_COMPILE, "invalid SPIR-V for vulkan1\\.2");
	CHECK(matches(emitted("--target-env opengl4.1", ADD_SHADER, GPCOGL_GLSL), "^#version 410\n"));
	free(words);
}

static void opencl_validates_kernels_and_emits_nothing(void)
{
	uint32_t kernel[] = {
		0x07230203, VERSION(0), 0, 5, 0,
		0x00020011, 4,                /* OpCapability Addresses */
		0x00020011, 6,                /* OpCapability Kernel */
		0x0003000E, 1, 2,             /* OpMemoryModel Physical32 OpenCL */
		0x0004000F, 6, 3, 'k',        /* OpEntryPoint Kernel %3 "k" */
		0x00020013, 1,                /* %1 = OpTypeVoid */
		0x00030021, 2, 1,             /* %2 = OpTypeFunction %1 */
		0x00050036, 1, 3, 0, 2,       /* %3 = OpFunction %1 None %2 */
		0x000200F8, 4,                /* %4 = OpLabel */
		0x000100FD, 0x00010038        /* OpReturn, OpFunctionEnd */
	};
	int i;

	for (i = FIRST_OPENCL; i < WEBGPU; i++) {
		EMIT_FAILS(builder_for(i, ADD_SHADER), GPCOGL_SPIRV, GPCOGL_E_UNSUPPORTED, "cannot hold a fragment shader");
		CHECK(strstr(gpcogl_error_message(), TARGETS[i].name));
		kernel[VERSION_WORD] = VERSION(TARGETS[i].minor + 1);
		FAILS(gpcogl_validate(kernel, sizeof kernel, TARGETS[i].name), GPCOGL_E_COMPILE, "version");
		kernel[VERSION_WORD] = VERSION(TARGETS[i].minor);
		OK(gpcogl_validate(kernel, sizeof kernel, TARGETS[i].name));
	}
	BUILD_FAILS(builder_of_binary(kernel, sizeof kernel), GPCOGL_E_UNSUPPORTED, "no fragment shader");
}

static void webgpu0_was_withdrawn(void)
{
	size_t bytes;
	uint32_t *words = words_of(builder_of("", ADD_SHADER), &bytes);

	EMIT_FAILS(builder_for(WEBGPU, ADD_SHADER), GPCOGL_SPIRV, GPCOGL_E_UNSUPPORTED, "webgpu0 was withdrawn");
	FAILS(gpcogl_validate(words, bytes, "webgpu0"), GPCOGL_E_UNSUPPORTED, "webgpu0 was withdrawn");
	free(words);
}

/* Some damage shows when the binary is given, and the rest when it is used. */
static int is_refused(const void *spirv, size_t bytes)
{
	gpcogl_builder_t *b = builder_of("", NULL);
	int refused = gpcogl_builder_binary(b, spirv, bytes) == -1 ||
		(!gpcogl_builder_emit(b, GPCOGL_RESOURCES_JSON, NULL) && !gpcogl_builder_build(b, ctx));

	gpcogl_builder_free(b);
	return refused;
}

static void every_truncation_is_named(void)
{
	size_t bytes, kept;
	uint32_t *words = words_of(builder_of("", WRITES("1")), &bytes);

	for (kept = 0; kept < bytes; kept += 2) {
		REFUSED(is_refused(words, kept), GPCOGL_E_COMPILE, "truncated");
		FAILS(gpcogl_validate(words, kept, NULL), GPCOGL_E_COMPILE, "truncated");
	}
	free(words);
}

static void invalid_spirv_is_named(void)
{
	size_t bytes;
	uint32_t *words = words_of(builder_of("", WRITES("1")), &bytes);

	REFUSED(is_refused(WRITES("1"), 40), GPCOGL_E_COMPILE, "magic number");
	/* The module ends with OpStore's value, OpReturn and OpFunctionEnd. Id 1 is no value. */
	words[bytes / 4 - 3] = 1;
	REFUSED(is_refused(words, bytes), GPCOGL_E_COMPILE, "invalid SPIR-V: .+");
	free(words);
}

static void a_binary_may_be_unaligned_and_byte_swapped(void)
{
	gpcogl_builder_t *b;
	size_t bytes, i;
	const char *spirv = gpcogl_builder_emit(builder_of("", ADD_SHADER), GPCOGL_SPIRV, &bytes);
	char *swapped = allocate(bytes + 1);

	for (i = 0; i < bytes; i++)
		swapped[1 + i] = spirv[i ^ 3];
	b = builder_of_binary(swapped + 1, bytes);
	free(swapped);
	check_adds(build(b));
}

const test_t tests[] = {
	BARE_TEST(all_targets_are_listed),
	BARE_TEST(each_target_emits_the_highest_version_that_it_allows),
	TEST(what_each_target_emits_runs_like_its_source),
	TEST(a_target_has_rules_of_its_own),
	TEST(opencl_validates_kernels_and_emits_nothing),
	BARE_TEST(webgpu0_was_withdrawn),
	TEST(every_truncation_is_named),
	TEST(invalid_spirv_is_named),
	TEST(a_binary_may_be_unaligned_and_byte_swapped),
	END_OF_TESTS
};
