/* Asking a program what it takes. tests/command has a SPIR-V module for each kind of resource. */
#include "harness/builder.h"

#define VULKAN "--target-env vulkan1.2"

static gpcogl_resource_t resource_named(gpcogl_prog_id_t program, const char *name)
{
	gpcogl_resource_t resource;
	int i;

	for (i = 0; i < gpcogl_prog_resource_count(ctx, program); i++) {
		OK(gpcogl_prog_resource(ctx, program, i, &resource));
		if (strcmp(resource.name, name) == 0)
			return resource;
	}
	fail(__FILE__, __LINE__, "no resource is named %s", name);
}

/* The program's resources are those of `expected`, in any order. */
static void check_resources(gpcogl_prog_id_t program, const gpcogl_resource_t *expected, int count)
{
	CHECK(gpcogl_prog_resource_count(ctx, program) == count);
	for (; count--; expected++) {
		gpcogl_resource_t got = resource_named(program, expected->name);

		if (strcmp(got.kind, expected->kind) || strcmp(got.type, expected->type) ||
				got.binding != expected->binding || got.location != expected->location ||
				got.count != expected->count || got.size != expected->size || got.is_used != expected->is_used)
			fail(__FILE__, __LINE__, "got %s %s %s %d %d %d %d %d",
				got.kind, got.name, got.type, got.binding, got.location, got.count, got.size, got.is_used);
	}
}

static void inputs_constants_and_outputs_are_described(void)
{
	static const gpcogl_resource_t expected[] = {
		{"sampled_image", "cells", "usampler2DRect", 3, 0, 1, 0, 1},
		{"sampled_image", "spare", "sampler2D", 4, 1, 2, 0, 0},
		{"plain_uniform", "weights", "vec3", -1, 4, 5, 12, 1},
		{"plain_uniform", "turn", "mat2", -1, 10, 1, 16, 0},
		{"stage_output", "sum", "vec3", -1, 0, 1, 12, 1},
		{"stage_output", "flags", "ivec2", -1, 1, 1, 8, 0},
		{"builtin_input", "gl_FragCoord", "vec4", -1, -1, 1, 16, 1}
	};
	gpcogl_builder_t *b = builder_of("",
		"#version 430\n"
		"layout(location = 0, binding = 3) uniform usampler2DRect cells;\n"
		"layout(location = 1, binding = 4) uniform sampler2D spare[2];\n"
		"layout(location = 4) uniform vec3 weights[5];\n"
		"layout(location = 10) uniform mat2 turn;\n"
		"out vec3 sum;\n"
		"out ivec2 flags;\n"
		"void main() { sum = weights[4] * float(texture(cells, gl_FragCoord.xy).x); }\n");

	check_resources(build(b), expected, COUNT(expected));
	/* This one comes from the cache. */
	check_resources(build(b), expected, COUNT(expected));
	check_resources(build(through_spirv(b)), expected, COUNT(expected));
	OK(gpcogl_builder_options(b, "--minify-names -O2"));
	check_resources(build(b), expected, COUNT(expected));
}

static void buffers_and_counters_are_described(void)
{
	static const gpcogl_resource_t expected[] = {
		{"storage_buffer", "found", "found", 7, -1, 1, 24, 1},
		{"storage_buffer", "idle", "idle", 2, -1, 1, 4, 0},
		{"atomic_counter", "total", "atomic_uint", 9, -1, 1, 4, 1}
	};

	check_resources(compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_BUFFER(found, 7) "{ vec4 bounds; float scale, bias; vec2 points[]; };\n"
		GPCOGL_BUFFER(idle, 2) "{ int word; };\n"
		GPCOGL_ACTR(total, 9)
		"void main() { points[atomicCounterIncrement(total)] = vec2(scale); }\n"), expected, COUNT(expected));
}

static void a_bad_index_or_program_is_refused(void)
{
	gpcogl_prog_id_t program = compile(WRITES("1"));
	gpcogl_resource_t resource;

	FAILS(gpcogl_prog_resource(ctx, program, 1, &resource), GPCOGL_E_ARGUMENT, "1");
	FAILS(gpcogl_prog_resource(ctx, program, -1, &resource), GPCOGL_E_ARGUMENT, "-1");
	FAILS(gpcogl_prog_resource(ctx, program, 0, NULL), GPCOGL_E_ARGUMENT, "NULL");
	OK(gpcogl_prog_free(ctx, program));
	FAILS(gpcogl_prog_resource_count(ctx, program), GPCOGL_E_HANDLE, "program");
	FAILS(gpcogl_prog_resource(ctx, program, 0, &resource), GPCOGL_E_HANDLE, "program");
}

static void json_has_the_fields_of_the_struct(void)
{
	CHECK(matches(emitted("", WRITES("1"), GPCOGL_RESOURCES_JSON),
		"^\\[\\s*\\{\\s*\"kind\": \"stage_output\",\\s*\"name\": \"o\",\\s*\"type\": \"int\",\\s*\"binding\": -1,"
		"\\s*\"location\": 0,\\s*\"count\": 1,\\s*\"size\": 4,\\s*\"is_used\": true\\s*\\}\\s*\\]\n$"));
}

#define DECLARES(declaration, use) \
	"#version 460\n" declaration ";\nout vec4 o;\nvoid main() {\no = vec4(1);\n#ifdef USE\n" use ";\n#endif\n}\n"

static void a_kind_that_cannot_be_bound_is_refused_only_if_used(void)
{
	static const struct { const char *kind, *options, *source; } cases[] = {
		{"stage_input", "", DECLARES("in vec4 it", "o = it")},
		{"storage_image", "", DECLARES("layout(r32f) uniform image2D it", "o = imageLoad(it, ivec2(0))")},
		{"subpass_input", VULKAN,
			DECLARES("layout(input_attachment_index = 0) uniform subpassInput it", "o = subpassLoad(it)")},
		{"separate_image", VULKAN " --extension GL_EXT_samplerless_texture_functions=require",
			DECLARES("uniform texture2D it", "o = texelFetch(it, ivec2(0), 0)")}
	};
	int i;

	for (i = 0; i < COUNT(cases); i++) {
		gpcogl_builder_t *b = builder_of(cases[i].options, cases[i].source);
		gpcogl_resource_t it = resource_named(build(b), "it");

		CHECK(strcmp(it.kind, cases[i].kind) == 0 && !it.is_used);
		OK(gpcogl_builder_define(b, "USE", NULL));
		BUILD_FAILS(b, GPCOGL_E_UNSUPPORTED, cases[i].kind);
		CHECK(strstr(gpcogl_builder_emit(b, GPCOGL_RESOURCES_JSON, NULL), cases[i].kind));
	}
}

static void members_of_uniform_and_push_constant_blocks_are_constants(void)
{
	gpcogl_prog_id_t program = build(builder_of(VULKAN,
		"#version 450\n"
		"layout(std140, binding = 1) uniform Shape { int tens; int hundreds[2]; };\n"
		"layout(push_constant) uniform Push { int units; } push;\n"
		"out int o;\n"
		"void main() { o = 100 * hundreds[1] + 10 * tens + push.units; }\n"));
	int32_t digits[] = {4, 5, 6};

	OK(strcmp(resource_named(program, "Shape").kind, "uniform_buffer"));
	OK(strcmp(resource_named(program, "Push").kind, "push_constant_buffer"));
	OK(gpcogl_vcompute(ctx, program, blank(GPCOGL_CT_1_INT32, 1, 1), GPCOGL_C_1I, "hundreds[1]", digits,
		GPCOGL_C_1I, "tens", digits + 1, GPCOGL_C_1I, "push.units", digits + 2, NULL));
	CHECK(written_by(program) == 456);
}

const test_t tests[] = {
	TEST(inputs_constants_and_outputs_are_described),
	BUFFER_TEST(buffers_and_counters_are_described),
	TEST(a_bad_index_or_program_is_refused),
	BARE_TEST(json_has_the_fields_of_the_struct),
	TEST(a_kind_that_cannot_be_bound_is_refused_only_if_used),
	TEST(members_of_uniform_and_push_constant_blocks_are_constants),
	END_OF_TESTS
};
