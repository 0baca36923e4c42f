/* Shaders that read and write volumes, against the CPU's answers. */
#include <math.h>

#include "harness/builder.h"
#include "harness/volumes.h"

static const box3_t INSIDE = {3, 1, 1, 30, 17, 3};

/* Its weights tell each of the seven cells apart. */
static const char STENCIL[] =
	GPCOGL_SHADER_PROG(130)
	GPCOGL_IN3D_1_FLOAT32(a)
	GPCOGL_OUT_1_FLOAT32(o)
	DEFINE_P
	"float at(int x, int y, int z) { return texelFetch(a, P + ivec3(x, y, z), 0).r; }\n"
	"void main() {\n"
	"    o = at(0, 0, 0) + 2.0 * at(-1, 0, 0) + 3.0 * at(1, 0, 0) + 4.0 * at(0, -1, 0) + 5.0 * at(0, 1, 0)\n"
	"        + 6.0 * at(0, 0, -1) + 7.0 * at(0, 0, 1);\n"
	"}\n";

static double stencil(gpcogl_edge_t edge, const volume_t *a, int x, int y, int z)
{
	static const int steps[7][3] = {{0, 0, 0}, {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
	double sum = 0;
	int i;

	for (i = 0; i < 7; i++)
		sum += (i + 1) * voxel_by(edge, a, x + steps[i][0], y + steps[i][1], z + steps[i][2], 0);
	return sum;
}

static gpcogl_array_id_t computed(gpcogl_prog_id_t program, gpcogl_cell_type_t type, gpcogl_array_id_t a)
{
	gpcogl_array_id_t dst = blank_volume(type, W, H, D);

	OK(gpcogl_vcompute(ctx, program, dst, "a", a, NULL));
	return dst;
}

static void gl_layer_is_the_slice_in_every_version_and_0_in_2d(void)
{
	static const char *const shaders[] = {
		"void main() { gl_FragColor = vec4(gl_Layer); }\n",
		"#version 130\nout float o;\nvoid main() { o = float(gl_Layer); }\n",
		"#version 460\nout float o;\nint slice() { return gl_Layer; }\nvoid main() { o = slice(); }\n",
		"#version 300 es\nout highp float o;\nvoid main() { o = float(gl_Layer); }\n"
	};
	int i;

	for (i = 0; i < COUNT(shaders); i++) {
		gpcogl_prog_id_t program = i == 2 ? build(through_spirv(builder_of("", shaders[i]))) : compile(shaders[i]);
		gpcogl_array_id_t volume = blank_volume(GPCOGL_CT_1_FLOAT32, W, H, D), flat = patterned(GPCOGL_CT_1_FLOAT32, W, H);

		OK(gpcogl_vcompute(ctx, program, volume, NULL));
		OK(gpcogl_vcompute(ctx, program, flat, NULL));
		EXPECT_VOLUME(volume, z);
		EXPECT_CELLS(flat, 0);
	}
}

static void every_type_is_read_and_stored(void)
{
	int type;

	FOR_EACH_TYPE(type) {
		const char *prefix = glsl_prefix(base_type(type));
		volume_t model = volume_of(random_cells, type, W, H, D);
		char shader[300];

		sprintf(shader, "#version %d\nuniform %ssampler3D a;\nout %svec4 o;\n" DEFINE_P
			"void main() { o = texelFetch(a, textureSize(a, 0) - 1 - P, 0); }\n", *prefix == 'd' ? 400 : 130, prefix, prefix);
		EXPECT_VOLUME(computed(compile(shader), type, upload_volume(model)), voxel(&model, W - 1 - x, H - 1 - y, D - 1 - z, c));
	}
}

#define READS(prefix, read) \
	"#version 400\nuniform " prefix "sampler3D a;\nout " prefix "vec4 o;\n" DEFINE_P \
	"void main() { ivec3 p = P - ivec3(15, 8, 3); p.z *= 3; vec3 size = vec3(textureSize(a, 0)); o = " read "; }\n"

static void check_reads(const char *shader, gpcogl_cell_type_t type, gpcogl_edge_t usual)
{
	gpcogl_prog_id_t program = compile(shader);
	gpcogl_edge_t edge;

	for (edge = GPCOGL_EDGE_DEFAULT; edge <= GPCOGL_EDGE_REFLECT101; edge++) {
		volume_t model = volume_of(random_cells, type, 7, 4, edge % 2 ? 3 : 2);
		gpcogl_array_id_t array = upload_volume(model);

		OK(gpcogl_array_set_edge(ctx, array, edge));
		EXPECT_VOLUME(computed(program, type, array), voxel_by(edge ? edge : usual, &model, x - 15, y - 8, 3 * (z - 3), c));
	}
}

static void every_edge_mode_applies_on_every_axis(void)
{
	check_reads(READS("", "texelFetch(a, p, 0)"), GPCOGL_CT_2_FLOAT32, GPCOGL_EDGE_ZERO);
	check_reads(READS("i", "texture(a, (vec3(p) + 0.5) / size)"), GPCOGL_CT_1_INT16, GPCOGL_EDGE_CLAMP);
	if (has_opengl(4, 0))
		check_reads(READS("d", "textureLodOffset(a, (vec3(p) - 0.5) / size, 0.0, ivec3(1))"), GPCOGL_CT_2_FLOAT64, GPCOGL_EDGE_CLAMP);
}

static void every_texture_function_takes_a_volume(void)
{
	static const char *const shaders[] = {
		READS("", "texelFetchOffset(a, p - ivec3(1, 2, 3), 0, ivec3(1, 2, 3))"),
		READS("", "textureOffset(a, (vec3(p) + vec3(0.5, 1.5, -1.5)) / size, ivec3(0, -1, 2))"),
		READS("", "textureLod(a, (vec3(p) + 0.5) / size, 0.0)"),
		READS("", "textureLodOffset(a, (vec3(p) - 0.5) / size, 0.0, ivec3(1))"),
		READS("", "textureProj(a, vec4((2.0 * vec3(p) + 1.0) / size, 2))"),
		READS("", "textureGrad(a, (vec3(p) + 0.5) / size, vec3(9), vec3(9))"),
		"uniform sampler3D a;\nvoid main() {\n"
		"gl_FragColor = texture3D(a, vec3(gl_FragCoord.xy - vec2(15, 8), 3.0 * float(gl_Layer) - 8.5) / vec3(7, 4, 3)); }\n"
	};
	volume_t model = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, 7, 4, 3);
	gpcogl_array_id_t array = upload_volume(model);
	int i;

	OK(gpcogl_array_set_edge(ctx, array, GPCOGL_EDGE_MIRROR));
	for (i = 0; i < COUNT(shaders); i++)
		EXPECT_VOLUME(computed(compile(shaders[i]), GPCOGL_CT_1_FLOAT32, array),
			voxel_by(GPCOGL_EDGE_MIRROR, &model, x - 15, y - 8, 3 * (z - 3), c));
}

/* The sizes are powers of two, so that each point and each weight is exact. */
#define WARP(prefix) \
	"#version 400\nuniform " prefix "sampler3D a;\nout " prefix "vec4 o;\n" DEFINE_P \
	"void main() { o = texture(a, (vec3(P) * vec3(0.8125, 0.71875, 1.8125) - 3.0009765625) / vec3(8, 4, 2)); }\n"

static void check_trilinear(gpcogl_prog_id_t program, gpcogl_cell_type_t type, gpcogl_edge_t edge)
{
	volume_t model = volume_of(random_cells, type, 8, 4, 2), got;
	gpcogl_array_id_t array = upload_volume(model);
	int is_double = base_type(type) == FLOAT64, i, corner, c;

	OK(gpcogl_array_set_edge(ctx, array, edge));
	OK(gpcogl_array_set_filter(ctx, array, GPCOGL_FILTER_LINEAR));
	got = download_volume(computed(program, is_double ? type : components(type) - 1u, array));
	for (i = 0; i < W * H * D; i++)
		for (c = 0; c < components(type); c++) {
			double u = i % W * 0.8125 - 3.5009765625, v = i / W % H * 0.71875 - 3.5009765625;
			double w = i / W / H * 1.8125 - 3.5009765625, sum = 0;

			for (corner = 0; corner < 8; corner++) {
				int x = (int)floor(u) + corner % 2, y = (int)floor(v) + corner / 2 % 2, z = (int)floor(w) + corner / 4;

				sum += (1 - fabs(u - x)) * (1 - fabs(v - y)) * (1 - fabs(w - z))
					* voxel_by(edge ? edge : GPCOGL_EDGE_CLAMP, &model, x, y, z, c);
			}
			if (!(fabs(value_at(&got.rows, i, 0, c) - sum) <= (is_unorm(type) ? 1 : 1000) * (is_double ? 1e-15 : 1e-6)))
				check_cell(__FILE__, __LINE__, &got.rows, i % W, i / W, c, sum);
		}
}

static void the_linear_filter_blends_eight_cells(void)
{
	gpcogl_prog_id_t program = compile(WARP(""));
	gpcogl_edge_t edge;

	for (edge = GPCOGL_EDGE_DEFAULT; edge <= GPCOGL_EDGE_REFLECT101; edge++)
		check_trilinear(program, edge == GPCOGL_EDGE_ZERO ? GPCOGL_CT_3_UNORM8 : GPCOGL_CT_1_FLOAT32, edge);
	if (has_opengl(4, 0))
		check_trilinear(compile(WARP("d")), GPCOGL_CT_1_FLOAT64, GPCOGL_EDGE_DEFAULT);
}

static void a_call_in_place_reads_the_cells_as_they_were(void)
{
	static const box3_t others[] = {{WHOLE3}, {0, 0, 3, 0, 0, 1}, {5, 3, 0, 2, 2, 0}};
	gpcogl_prog_id_t program = compile(STENCIL);
	int i;

	for (i = 0; i <= COUNT(others); i++) {
		box3_t box = i < COUNT(others) ? others[i] : INSIDE;
		volume_t model = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, W, H, D);
		gpcogl_array_id_t array = upload_volume(model), apart = blank_volume(GPCOGL_CT_1_FLOAT32, W, H, D);

		OK(gpcogl_vcompute_box3(ctx, program, apart, BOX3(box), "a", array, NULL));
		OK(box.z0 ? gpcogl_vcompute_box3(ctx, program, array, BOX3(box), "a", array, NULL)
			: gpcogl_vcompute_box(ctx, program, array, box.x0, box.y0, box.w, box.h, "a", array, NULL));
		EXPECT_VOLUME(apart, in_box3(x, y, z, box) ? stencil(GPCOGL_EDGE_ZERO, &model, x, y, z) : 0);
		EXPECT_VOLUME(array, in_box3(x, y, z, box) ? stencil(GPCOGL_EDGE_ZERO, &model, x, y, z) : voxel(&model, x, y, z, c));
	}
}

static void several_outputs_keep_the_cells_that_are_discarded(void)
{
	gpcogl_prog_id_t program = compile("#version 130\nuniform sampler3D a;\nout float o;\nout ivec3 place;\n" DEFINE_P
		"void main() { if ((P.x + P.z) % 3 == 0) discard; o = -texelFetch(a, P, 0).r; place = P; }\n");
	int i;

	for (i = 0; i < 2; i++) {
		volume_t model = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, W, H, D);
		volume_t places = volume_of(random_cells, GPCOGL_CT_3_INT32, W, H, D);
		gpcogl_array_id_t array = upload_volume(model), second = upload_volume(places);
		box3_t box = {WHOLE3};

		box = i ? INSIDE : box;
		OK(gpcogl_vcompute_box3(ctx, program, array, BOX3(box), "a", array, "place", second, NULL));
		EXPECT_VOLUME(array, (in_box3(x, y, z, box) && (x + z) % 3 ? -1 : 1) * voxel(&model, x, y, z, c));
		EXPECT_VOLUME(second, in_box3(x, y, z, box) && (x + z) % 3 ? (c == 0 ? x : c == 1 ? y : z) : voxel(&places, x, y, z, c));
	}
}

static void volumes_and_2d_arrays_mix_either_way(void)
{
	volume_t model = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, W, H, D);
	gpcogl_array_id_t volume = upload_volume(model), flat = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	gpcogl_prog_id_t project = compile("#version 130\nuniform sampler3D a;\nuniform sampler2DRect b;\nout float o;\n"
		"void main() {\n"
		"    o = texture(b, gl_FragCoord.xy).r;\n"
		"    for (int z = 0; z < textureSize(a, 0).z; z++) o += texelFetch(a, ivec3(gl_FragCoord.xy, z), 0).r;\n"
		"}\n");
	gpcogl_prog_id_t extrude = compile("#version 130\nuniform sampler2DRect a;\nout float o;\n"
		"void main() { o = texture(a, gl_FragCoord.xy).r + gl_Layer; }\n");
	double sums[W][H] = {{0}};
	int i;

	EXPECT_VOLUME(computed(extrude, GPCOGL_CT_1_FLOAT32, flat), pattern(x, y, c) + z);
	for (i = 0; i < 20; i++)
		OK(gpcogl_vcompute(ctx, project, flat, "a", volume, "b", flat, NULL));
	for (i = 0; i < W * H * D; i++)
		sums[i % W][i / W % H] += value_at(&model.rows, i, 0, 0);
	EXPECT_CELLS(flat, pattern(x, y, c) + 20 * sums[x][y]);
}

static void derivatives_work_within_each_slice(void)
{
	gpcogl_array_id_t volume = blank_volume(GPCOGL_CT_1_FLOAT32, W, H, D);

	OK(gpcogl_vcompute(ctx, compile("#version 130\nout float o;\nvoid main() { o = dFdx(gl_FragCoord.x * gl_Layer); }\n"), volume, NULL));
	EXPECT_VOLUME(volume, z);
}

static void a_recording_replays_calls_on_volumes(void)
{
	volume_t model = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, W, H, D);
	gpcogl_array_id_t array = upload_volume(model);
	gpcogl_prog_id_t program = compile("#version 130\nuniform sampler3D a;\nout float o;\n" DEFINE_P
		"void main() { o = texelFetch(a, P + ivec3(0, 0, 1), 0).r + 1.0; }\n");
	gpcogl_recording_t recording;

	OK(gpcogl_array_set_edge(ctx, array, GPCOGL_EDGE_WRAP));
	OK(gpcogl_record(ctx));
	OK(gpcogl_vcompute(ctx, program, array, "a", array, NULL));
	recording = gpcogl_record_end(ctx);
	OK(gpcogl_replay(ctx, recording, 103));
	EXPECT_VOLUME(array, voxel(&model, x, y, (z + 103) % D, c) + 103);
}

/* It runs until the tuner has held a trial. */
static void a_tuned_stencil_stays_right(void)
{
	volume_t model = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, 261, 131, 9);
	gpcogl_array_id_t array = upload_volume(model), dst = blank_volume(GPCOGL_CT_1_FLOAT32, 261, 131, 9);
	gpcogl_prog_id_t program = compile(STENCIL);

	OK(gpcogl_array_set_edge(ctx, array, GPCOGL_EDGE_CLAMP));
	do
		OK(gpcogl_vcompute(ctx, program, dst, "a", array, NULL));
	while (!explains(program, "tried:|path: fragment"));
	CHECK(!explains(program, "not bit-identical"));
	OK(gpcogl_array_clear(ctx, dst));
	OK(gpcogl_vcompute(ctx, program, dst, "a", array, NULL));
	EXPECT_VOLUME(dst, stencil(GPCOGL_EDGE_CLAMP, &model, x, y, z));
}

static void a_watchdog_gets_bands_of_slices_and_of_rows(void)
{
	static const int sizes[][3] = {{W, H, 90}, {301, 203, 3}};
	int i;

	setenv("GPCOGL_WATCHDOG", "1", 1);
	open_context();
	for (i = 0; i < COUNT(sizes); i++) {
		gpcogl_array_id_t volume = blank_volume(GPCOGL_CT_1_UINT32, sizes[i][0], sizes[i][1], sizes[i][2]);
		gpcogl_prog_id_t program = compile("#version 130\nuniform usampler3D a;\nout uint o;\n" DEFINE_P
			"void main() { o = texelFetch(a, P, 0).r + uint(P.y); for (int i = 0; i < P.z + P.x % 2; i++) " TURN(o) " }\n");

		OK(gpcogl_vcompute_box3(ctx, program, volume, 0, 1, 1, 0, 0, 0, "a", volume, NULL));
		EXPECT_VOLUME(volume, y && z ? after_turns(y, z + x % 2) : 0);
	}
}

static void a_checked_program_names_the_first_stray_cell(void)
{
	gpcogl_array_id_t volume = blank_volume(GPCOGL_CT_1_FLOAT32, W, H, D), flat = blank(GPCOGL_CT_1_FLOAT32, W, H);
	gpcogl_array_id_t dst = blank_volume(GPCOGL_CT_1_FLOAT32, W, H, D);
	gpcogl_prog_id_t program = compile_checked("#version 130\nuniform sampler3D a;\nout float o;\n" DEFINE_P
		"void main() { o = texelFetch(a, P + ivec3(0, 0, P.x > 8 && P.y > 5 ? 2 + P.x / 30 * 5 * (1 - min(P.z, 1)) : 0), 0).r; }\n");
	float cells[W * H * D];

	OK(gpcogl_vcompute_box3(ctx, program, dst, 0, 0, 1, 0, 0, 2, "a", volume, NULL));
	OK(gpcogl_array_get(ctx, cells, dst));
	OK(gpcogl_vcompute_box3(ctx, program, dst, 2, 1, 1, 0, 0, 0, "a", volume, NULL));
	FAILS(gpcogl_array_get(ctx, cells, dst), GPCOGL_E_BOUNDS, "cell 9, 6, 3 read 'a' at 9, 6, 5, outside its 37 x 21 x 5 cells");
	OK(gpcogl_vcompute(ctx, program, flat, "a", volume, NULL));
	FAILS(gpcogl_array_get(ctx, cells, flat), GPCOGL_E_BOUNDS, "cell 30, 6 read 'a' at 30, 6, 7, outside");
}

static void a_call_with_no_destination_may_have_slices(void)
{
	gpcogl_prog_id_t program = compile("#version 430\nlayout(std430, binding = 0) buffer B { int counts[6]; };\n"
		"void main() { atomicAdd(counts[gl_Layer], 1); }\n");
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, 0, NULL, 24);
	int32_t counts[6], z;

	OK(gpcogl_vcompute_box3(ctx, program, gpcogl_no_array, 1, 1, 2, W, H, 3, NULL));
	OK(gpcogl_buffer_get(ctx, buffer, counts, 0, 24));
	for (z = 0; z < 6; z++)
		CHECK(counts[z] == (z >= 2 && z < 5 ? W * H : 0));
	FAILS(gpcogl_vcompute_box3(ctx, program, gpcogl_no_array, 0, 0, 1, W, H, 0, NULL), GPCOGL_E_ARGUMENT, "explicit depth");
}

static void mismatches_are_refused(void)
{
	gpcogl_array_id_t volume = blank_volume(GPCOGL_CT_1_FLOAT32, W, H, 1), flat = blank(GPCOGL_CT_1_FLOAT32, W, H);
	gpcogl_prog_id_t two = compile("#version 130\nout float o, p;\nvoid main() { o = p = 1.0; }\n");

	FAILS(gpcogl_vcompute(ctx, compile(STENCIL), volume, "a", flat, NULL), GPCOGL_E_BINDING, "'a' was given a 2D array.*3D sampler");
	FAILS(add(compile(ADD_SHADER), flat, volume, 1), GPCOGL_E_BINDING, "'source' was given a volume of 37 x 21 x 1.*2D sampler");
	FAILS(gpcogl_vcompute(ctx, two, volume, "p", flat, NULL), GPCOGL_E_BINDING, "37 x 21, but the first output has 37 x 21 x 1");
	REFUSED(!gpcogl_compile(ctx, READS("", "texelFetch(a, p.xy, 0)")), GPCOGL_E_COMPILE, "three components");
	REFUSED(!gpcogl_compile(ctx, READS("", "texelFetch(a, p)")), GPCOGL_E_COMPILE, "3D sampler needs a level");
	REFUSED(!gpcogl_compile(ctx, READS("", "textureQueryLod(a, size).xyxy")), GPCOGL_E_UNSUPPORTED, "on a volume");
}

static void a_volume_shader_is_reflected_and_exported(void)
{
	static const char *const options[] = {"", "--target-env opengl4.0", "--target-env vulkan1.0", "-O2"};
	volume_t model = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, W, H, D);
	int i;

	for (i = 0; i < COUNT(options); i++) {
		gpcogl_prog_id_t programs[2];
		gpcogl_resource_t resource;
		int j;

		programs[0] = compile(emitted(options[i], STENCIL, GPCOGL_GLSL));
		programs[1] = build(through_spirv(builder_of(options[i], STENCIL)));
		for (j = 0; j < 2; j++)
			EXPECT_VOLUME(computed(programs[j], GPCOGL_CT_1_FLOAT32, upload_volume(model)), stencil(GPCOGL_EDGE_ZERO, &model, x, y, z));
		j = 0;
		do
			OK(gpcogl_prog_resource(ctx, programs[0], j++, &resource));
		while (strcmp(resource.name, "a") != 0);
		CHECK(strcmp(resource.type, "sampler3D") == 0);
	}
	CHECK(matches(emitted("--target-env opengl4.0", STENCIL, GPCOGL_GLSL), "GL_ARB_fragment_layer_viewport : require"));
	CHECK(matches(emitted("--precision-qualifiers", STENCIL, GPCOGL_GLSL), "GL_EXT_geometry_shader : require"));
}

const test_t tests[] = {
	TEST(gl_layer_is_the_slice_in_every_version_and_0_in_2d),
	TEST(every_type_is_read_and_stored),
	TEST(every_edge_mode_applies_on_every_axis),
	TEST(every_texture_function_takes_a_volume),
	TEST(the_linear_filter_blends_eight_cells),
	TEST(a_call_in_place_reads_the_cells_as_they_were),
	TEST(several_outputs_keep_the_cells_that_are_discarded),
	TEST(volumes_and_2d_arrays_mix_either_way),
	TEST(derivatives_work_within_each_slice),
	TEST(a_recording_replays_calls_on_volumes),
	TEST(a_tuned_stencil_stays_right),
	BARE_TEST(a_watchdog_gets_bands_of_slices_and_of_rows),
	TEST(a_checked_program_names_the_first_stray_cell),
	BUFFER_TEST(a_call_with_no_destination_may_have_slices),
	TEST(mismatches_are_refused),
	TEST(a_volume_shader_is_reflected_and_exported),
	END_OF_TESTS
};
