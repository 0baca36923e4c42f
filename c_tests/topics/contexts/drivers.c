/* What the library does on drivers that are not here. An adopted context gets its GL functions from the test, which
   gives the real driver another name or a fault, and watches the calls. */
#include "harness/own_gl.h"

static const char *posed_vendor, *posed_renderer, *posed_version;
static int launches;
static GLbitfield barriers;

static const GLubyte *get_string(GLenum name)
{
	const char *posed = name == GL_VENDOR ? posed_vendor
		: name == GL_RENDERER ? posed_renderer
		: name == GL_VERSION ? posed_version : NULL;

	return posed ? (const GLubyte *)posed : GL(GetString)(name);
}

static void dispatch_compute(GLuint x, GLuint y, GLuint z)
{
	launches++;
	GL(DispatchCompute)(x, y, z);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count)
{
	launches++;
	GL(DrawArrays)(mode, first, count);
}

/* Notes the barriers that order fetches alone, or fetches and stores. */
static void memory_barrier(GLbitfield bits)
{
	barriers |= bits == GL_ALL_BARRIER_BITS ? 0 : bits;
	GL(MemoryBarrier)(bits);
}

static void *find_watched(const char *name)
{
	uintptr_t watched = !strcmp(name, "glGetString") ? (uintptr_t)get_string
		: !strcmp(name, "glDispatchCompute") ? (uintptr_t)dispatch_compute
		: !strcmp(name, "glDrawArrays") ? (uintptr_t)draw_arrays
		: !strcmp(name, "glMemoryBarrier") ? (uintptr_t)memory_barrier : 0;

	return watched ? (void *)watched : find_gl_function(name);
}

static int adopt_as(const char *vendor, const char *renderer)
{
	static gpcogl_t storage;

	if (!own_context)
		make_own_context_current(CORE);
	posed_vendor = vendor;
	posed_renderer = renderer;
	ctx = &storage;
	return gpcogl_adopt_context(ctx, find_watched);
}

/* Only column 0 walks. */
static const char WALK[] =
	"#version 130\n"
	"uniform float length;\n"
	"uniform uint seed;\n"
	"out uint o;\n"
	"void main() {\n"
	"	o = seed;\n"
	"	for (float at = 0.0; at < (gl_FragCoord.x < 1.0 ? length : 0.0); at++) " TURN(o) "\n"
	"}\n";

static uint32_t walked(int x, int turns, uint32_t state)
{
	return after_turns(state, x == 0 ? turns : 0);
}

/* Returns the launches that it took. */
static int walk(gpcogl_prog_id_t program, gpcogl_array_id_t dst, float length, uint32_t seed)
{
	launches = 0;
	OK(gpcogl_vcompute(ctx, program, dst, GPCOGL_C_1F, "length", &length, GPCOGL_C_1U, "seed", &seed, NULL));
	return launches;
}

static void a_long_loop_is_exact_or_fails_whatever_the_driver_is_called(void)
{
	static const char *const names[] = {"Unheard-of 3000", "llvmpipe"};
	int is_cut, i;
	uint32_t cell;

	open_context();
	is_cut = driver_cuts_loops();
	make_own_context_current(CORE);
	for (i = 0; i < COUNT(names); i++) {
		gpcogl_array_id_t dst;

		OK(adopt_as("Nobody", names[i]));
		dst = blank(GPCOGL_CT_1_UINT32, 1, 1);
		walk(compile(WALK), dst, 70000, 1);
		if (is_cut)
			FAILS(gpcogl_array_get(ctx, &cell, dst), GPCOGL_E_LIMIT, "loop");
		else
			EXPECT_CELLS(dst, walked(x, 70000, 1));
		gpcogl_gli_destroy_context(ctx);
	}
}

static void bands_follow_a_float_that_ends_a_loop_and_not_a_seed(void)
{
	gpcogl_prog_id_t program;
	gpcogl_array_id_t dst;
	int whole, tries = 0;

	/* There the tuner adds no launches of its own. */
	OK(setenv("GPCOGL_PATH", "fragment", 1));
	OK(adopt_as("Microsoft Corporation", "D3D12 (NVIDIA GeForce RTX 4070)"));
	program = compile(WALK);
	whole = walk(program, blank(GPCOGL_CT_1_UINT32, 1, 1), 2, 0);
	/* A little more than a first band. It is launched whole once a band was quick. */
	dst = blank(GPCOGL_CT_1_UINT32, 32, 560);
	while (walk(program, dst, 2, 0) > whole)
		CHECK(++tries < 200);
	CHECK(walk(program, dst, 2, 77) == whole);
	EXPECT_CELLS(dst, walked(x, 2, 77));
	CHECK(walk(program, dst, 9, 77) > whole);
	EXPECT_CELLS(dst, walked(x, 9, 77));
	CHECK(walk(program, dst, 2, 78) == whole);
}

static GLbitfield barriers_between_stores_as(const char *vendor, const char *renderer)
{
	gpcogl_prog_id_t program;
	gpcogl_array_id_t array;

	OK(adopt_as(vendor, renderer));
	program = compile(ADD_SHADER);
	array = patterned(GPCOGL_CT_1_FLOAT32, 300, 200);
	barriers = 0;
	OK(gpcogl_array_scan(ctx, array, array, GPCOGL_MAX));
	OK(add(program, array, array, 1));
	gpcogl_gli_destroy_context(ctx);
	return barriers;
}

static void only_a_tested_chip_goes_without_the_barrier_for_stores(void)
{
	static const char *const untested[] = {"NVIDIA GeForce RTX 4090/PCIe/SSE2", "NVIDIA GH200 480GB/PCIe"};
	int i;

	OK(unsetenv("GPCOGL_PATH"));
	CHECK(!(barriers_between_stores_as("NVIDIA Corporation", "NVIDIA H200/PCIe/SSE2") & GL_SHADER_IMAGE_ACCESS_BARRIER_BIT));
	for (i = 0; i < COUNT(untested) && has_opengl(4, 3); i++)
		CHECK(barriers_between_stores_as("NVIDIA Corporation", untested[i]) & GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

static void an_old_opengl_is_named_in_the_refusal(void)
{
	posed_version = "2.1 Old";
	make_own_context_current(COMPATIBILITY);
	FAILS(adopt_as(NULL, NULL), GPCOGL_E_DEVICE, "has OpenGL 2\\.1.*needs.* 3\\.0");
}

/* Mesa's software device takes its name from this variable. No other driver lists a device that is no GPU. */
static void a_gpu_behind_the_software_device_is_a_gpu(void)
{
	gpcogl_device_t last;

	OK(setenv("force_gl_renderer", "D3D12 (Intel(R) UHD Graphics)", 1));
	OK(gpcogl_device_info(gpcogl_device_count() - 1, &last));
	CHECK(last.is_gpu && (ctx = gpcogl_new("gpu")));
	EXPECT_CELLS(patterned(GPCOGL_CT_1_INT32, W, H), pattern(x, y, c));
	REFUSED(!gpcogl_new("cpu"), GPCOGL_E_DEVICE, "cpu");
}

const test_t tests[] = {
	BARE_TEST(a_long_loop_is_exact_or_fails_whatever_the_driver_is_called),
	BARE_TEST(bands_follow_a_float_that_ends_a_loop_and_not_a_seed),
	BARE_TEST(only_a_tested_chip_goes_without_the_barrier_for_stores),
	BARE_TEST(an_old_opengl_is_named_in_the_refusal),
	BARE_TEST(a_gpu_behind_the_software_device_is_a_gpu),
	END_OF_TESTS
};
