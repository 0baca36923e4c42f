/* An adopted context gives right results whatever state the application left set, and leaves that state as it was. */
#include "harness/own_gl.h"
#include "harness/volumes.h"

#define STEP(statement) \
	do { \
		statement; \
		check_gl_state(__FILE__, __LINE__); \
	} while (0)

enum { UNITS = 32, SLOTS = 8 };

/* The application's texture, which it also has bound, and what it holds. */
static GLuint texture;
static cells_t texels;

static void spoil_drawing(void)
{
	static const GLenum switches[] = {
		GL_BLEND, GL_SCISSOR_TEST, GL_CULL_FACE, GL_RASTERIZER_DISCARD, GL_DEPTH_TEST, GL_STENCIL_TEST,
		GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_FRAMEBUFFER_SRGB,
		GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE5
	};
	int i;

	for (i = 0; i < COUNT(switches); i++)
		GL(Enable)(switches[i]);
	GL(Disablei)(GL_BLEND, 3);
	GL(BlendFunc)(GL_ZERO, GL_ONE);
	GL(Scissor)(1, 1, 2, 2);
	GL(Viewport)(3, 4, 5, 6);
	GL(CullFace)(GL_FRONT_AND_BACK);
	GL(PolygonMode)(GL_FRONT_AND_BACK, GL_POINT);
	GL(DepthFunc)(GL_NEVER);
	GL(StencilFunc)(GL_NEVER, 0, 0);
	GL(SampleCoverage)(0, GL_FALSE);
	GL(LogicOp)(GL_INVERT);
	GL(ColorMask)(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
	GL(ColorMaski)(1, GL_FALSE, GL_FALSE, GL_TRUE, GL_FALSE);
	GL(ClearColor)(0.25f, 0.5f, 0.75f, 1);
	if (has_opengl(3, 1)) {
		GL(Enable)(GL_PRIMITIVE_RESTART);
		GL(PrimitiveRestartIndex)(1);
	}
	if (has_opengl(4, 1))
		GL(ViewportIndexedf)(2, 7, 8, 9, 10);
	if (has_opengl(4, 5))
		GL(ClipControl)(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
}

static void spoil_transfers(void)
{
	static const GLenum parameters[][2] = {
		{GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT}, {GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH},
		{GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_ROWS}, {GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS},
		{GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES}, {GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT},
		{GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES}
	};
	int i;

	for (i = 0; i < 2 * COUNT(parameters); i++)
		GL(PixelStorei)(parameters[i / 2][i % 2], 8);
	GL(ClampColor)(GL_CLAMP_READ_COLOR, GL_TRUE);
}

static void spoil_fixed_function(void)
{
	static const GLubyte no_dots[1024];

	GL(PolygonStipple)(no_dots);
	GL(Enable)(GL_POLYGON_STIPPLE);
	GL(Enable)(GL_ALPHA_TEST);
	GL(AlphaFunc)(GL_NEVER, 0);
	GL(Enable)(GL_FOG);
	GL(ClampColor)(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
	GL(PixelTransferf)(GL_RED_SCALE, 2);
	GL(PixelTransferf)(GL_GREEN_BIAS, 3);
	GL(PixelTransferi)(GL_MAP_COLOR, GL_TRUE);
}

static void bind_buffers(void)
{
	static const struct {
		GLenum target;
		int major, minor, is_indexed;
	} targets[] = {
		{GL_ARRAY_BUFFER, 3, 0, 0}, {GL_ELEMENT_ARRAY_BUFFER, 3, 0, 0}, {GL_PIXEL_PACK_BUFFER, 3, 0, 0},
		{GL_PIXEL_UNPACK_BUFFER, 3, 0, 0}, {GL_COPY_READ_BUFFER, 3, 1, 0}, {GL_COPY_WRITE_BUFFER, 3, 1, 0},
		{GL_TEXTURE_BUFFER, 3, 1, 0}, {GL_UNIFORM_BUFFER, 3, 1, 1}, {GL_ATOMIC_COUNTER_BUFFER, 4, 2, 1},
		{GL_SHADER_STORAGE_BUFFER, 4, 3, 1}, {GL_DISPATCH_INDIRECT_BUFFER, 4, 3, 0}, {GL_QUERY_BUFFER, 4, 4, 0}
	};
	GLuint buffers[2], vertices;
	int i, slot;

	GL(GenVertexArrays)(1, &vertices);
	GL(BindVertexArray)(vertices);
	for (i = 0; i < COUNT(targets); i++) {
		if (!has_opengl(targets[i].major, targets[i].minor))
			continue;
		GL(GenBuffers)(2, buffers);
		GL(BindBuffer)(targets[i].target, buffers[0]);
		GL(BufferData)(targets[i].target, 4096, NULL, GL_STATIC_DRAW);
		for (slot = 0; targets[i].is_indexed && slot < SLOTS; slot += 2) {
			GL(BindBufferRange)(targets[i].target, slot, buffers[0], 256 * (slot + 1), 64);
			GL(BindBufferBase)(targets[i].target, slot + 1, buffers[0]);
		}
		GL(BindBuffer)(targets[i].target, buffers[1]);
	}
}

static void bind_textures_and_framebuffers(void)
{
	GLuint sampler, layers, framebuffers[2];
	int i;

	GL(GenTextures)(1, &layers);
	GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
	GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
	GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
	if (has_opengl(3, 3)) {
		GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_ONE);
		GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_RED);
		GL(GenSamplers)(1, &sampler);
		for (i = 0; i < UNITS; i++)
			GL(BindSampler)(i, sampler);
	}
	for (i = UNITS; i-- > 0;) {
		GL(ActiveTexture)(GL_TEXTURE0 + i);
		GL(BindTexture)(GL_TEXTURE_2D, texture);
		GL(BindTexture)(GL_TEXTURE_2D_ARRAY, layers);
	}
	GL(ActiveTexture)(GL_TEXTURE5);
	for (i = 0; has_opengl(4, 2) && i < SLOTS; i++)
		GL(BindImageTexture)(i, texture, 1, GL_FALSE, 0, GL_READ_ONLY, GL_RG32I);
	GL(GenFramebuffers)(2, framebuffers);
	GL(BindFramebuffer)(GL_DRAW_FRAMEBUFFER, framebuffers[0]);
	GL(BindFramebuffer)(GL_READ_FRAMEBUFFER, framebuffers[1]);
}

static void use_a_program(void)
{
	const char *source = has_opengl(3, 2)
		? "#version 150\nvoid main() { gl_Position = vec4(0); }"
		: "#version 130\nvoid main() { gl_Position = vec4(0); }";
	GLuint program = GL(CreateProgram)();

	attach_shader(program, GL_VERTEX_SHADER, source);
	GL(LinkProgram)(program);
	GL(UseProgram)(program);
}

static void use_transfers(gpcogl_cell_type_t type, int sx, int sy)
{
	cells_t model = random_cells(type, sx, sy), patch = random_cells(type, 5, 3), got = random_cells(type, sx, sy);
	gpcogl_array_id_t array;
	gpcogl_ticket_t ticket;

	STEP(array = upload(model));
	STEP(OK(gpcogl_array_put_box(ctx, array, patch.data, 1, 2, patch.sx, patch.sy)));
	STEP(OK(gpcogl_array_copy_box(ctx, array, 2, 3, array, 1, 2, patch.sx, patch.sy)));
	paste(model, 1, 2, patch);
	paste(model, 2, 3, patch);
	STEP(EXPECT_SAME(array, model));
	STEP(OK(gpcogl_array_get_box(ctx, patch.data, array, 7, 1, patch.sx, patch.sy)));
	CHECK(are_identical(patch, cut(model, 7, 1, patch.sx, patch.sy)));
	STEP(OK(gpcogl_array_clear(ctx, array)));
	STEP(EXPECT_CELLS(array, 0));

	STEP(got.data = gpcogl_host_alloc(ctx, size_in_bytes(got)));
	STEP(ticket = gpcogl_array_put_async(ctx, array, model.data, WHOLE));
	STEP(OK(gpcogl_wait(ctx, ticket)));
	STEP(ticket = gpcogl_array_get_async(ctx, got.data, array, WHOLE));
	STEP(OK(gpcogl_wait(ctx, ticket)));
	CHECK(are_identical(got, model));
	STEP(gpcogl_host_free(ctx, got.data));
	STEP(OK(gpcogl_array_free(ctx, array)));
}

static void use_programs_on_the_texture(void)
{
	gpcogl_array_id_t wrapped, sums = patterned(GPCOGL_CT_2_FLOAT32, W, H), rows = blank(GPCOGL_CT_1_INT32, W, H);
	gpcogl_prog_id_t program;
	double seconds;
	int32_t total;

	STEP(wrapped = gpcogl_array_wrap(ctx, texture));
	STEP(program = compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN_2_FLOAT32(a)
		GPCOGL_IN_2_FLOAT32(b)
		GPCOGL_OUT_2_FLOAT32(sum)
		GPCOGL_OUT_1_INT32(row)
		"void main() { vec2 p = gl_FragCoord.xy; sum = (texture(a, p) + texture(b, p)).xy; row = int(p.y); }\n"));
	STEP(OK(gpcogl_timer_start(ctx)));
	STEP(OK(gpcogl_vcompute(ctx, program, sums, "a", wrapped, "b", sums, "row", rows, NULL)));
	STEP(OK(gpcogl_vcompute_box(ctx, program, wrapped, 3, 1, 20, 9, "a", sums, "b", wrapped, NULL)));
	STEP(OK(gpcogl_timer_stop(ctx, &seconds)));
	STEP(EXPECT_CELLS(sums, value_at(&texels, x, y, c) + pattern(x, y, c)));
	STEP(EXPECT_CELLS(wrapped, value_at(&texels, x, y, c)
		+ in_box(x, y, 3, 1, 20, 9) * (value_at(&texels, x, y, c) + pattern(x, y, c))));
	STEP(OK(gpcogl_array_put(ctx, wrapped, texels.data)));

	STEP(OK(gpcogl_array_reduce(ctx, &total, rows, GPCOGL_SUM, WHOLE)));
	CHECK(total == W * H * (H - 1) / 2);
	STEP(OK(gpcogl_array_scan(ctx, rows, rows, GPCOGL_SUM)));
	STEP(OK(gpcogl_array_reduce_to(ctx, rows, 0, 0, rows, GPCOGL_SUM, W - 1, H - 1, 1, 1)));
	STEP(EXPECT_CELLS(rows, x + y == 0 ? total : W * y * (y - 1) / 2 + (x + 1) * y));

	STEP(CHECK(gpcogl_array_texture(ctx, sums)));
	STEP(CHECK(gpcogl_prog_explain(ctx, program)));
	STEP(REFUSED(is_no_array(gpcogl_array_wrap(ctx, 123456)), GPCOGL_E_ARGUMENT, "GL_TEXTURE_2D"));
	STEP(OK(gpcogl_prog_free(ctx, program)));
	STEP(OK(gpcogl_array_free(ctx, wrapped)));
}

static void use_a_volume(void)
{
	volume_t model = volume_of(random_cells, GPCOGL_CT_3_FLOAT32, W, H, D);
	gpcogl_array_id_t volume;

	STEP(volume = upload_volume(model));
	STEP(OK(gpcogl_vcompute_box3(ctx, compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_IN3D_3_FLOAT32(a)
		GPCOGL_OUT_3_FLOAT32(o)
		DEFINE_P
		"void main() { o = texelFetch(a, P - ivec3(0, 0, 1), 0).rgb; }\n"), volume, 0, 0, 2, 0, 0, 0, "a", volume, NULL)));
	STEP(EXPECT_VOLUME(volume, voxel(&model, x, y, z - (z >= 2), c)));
	STEP(OK(gpcogl_array_clear(ctx, volume)));
	STEP(EXPECT_VOLUME(volume, 0));
}

static void use_a_counter(void)
{
	STEP(CHECK(gpcogl_actr_init(ctx, 0, 1)));
	STEP(OK(gpcogl_actr_set(ctx, 0, 7)));
	STEP(OK(gpcogl_vcompute_box(ctx, compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_ACTR(cells, 0)
		"void main() { atomicCounterIncrement(cells); }\n"), gpcogl_no_array, 0, 0, W, H, NULL)));
	STEP(CHECK(gpcogl_actr_get(ctx, 0) == 7 + W * H));
	STEP(gpcogl_actr_free(ctx, 0));
}

static void use_buffers(void)
{
	gpcogl_buffer_id_t steps, total;
	int32_t word = 3;

	STEP(steps = gpcogl_buffer_init(ctx, 0, NULL, 4));
	STEP(total = gpcogl_buffer_init(ctx, 1, &word, 4));
	STEP(OK(gpcogl_buffer_put(ctx, steps, &word, 0, 4)));
	STEP(OK(gpcogl_vcompute_box(ctx, compile(
		GPCOGL_SHADER_PROG(130)
		GPCOGL_BUFFER(steps, 0) "{ int step; };\n"
		GPCOGL_BUFFER(totals, 1) "{ int total; };\n"
		"void main() { atomicAdd(total, step); }\n"), gpcogl_no_array, 0, 0, W, H, NULL)));
	STEP(CHECK(gpcogl_buffer_get(ctx, total, &word, 0, 4) == 0 && word == 3 + 3 * W * H));
	STEP(gpcogl_buffer_free(ctx, total));
}

/* No program is there yet, whose needs would widen what the library saves. The wrapped texture has no view. */
static void use_primitives(void)
{
	gpcogl_array_id_t wrapped, keys = patterned(GPCOGL_CT_1_INT32, W, H), copy = blank(GPCOGL_CT_2_FLOAT32, W, H);
	gpcogl_buffer_id_t buffer = gpcogl_buffer_init(ctx, GPCOGL_NO_BINDING, NULL, size_in_bytes(texels));
	cells_t falling = new_cells(GPCOGL_CT_1_INT32, W, H);
	float sums[H][2], firsts[H][2];
	int i;

	for (i = 0; i < W * H; i++)
		((int32_t *)falling.data)[i] = -i;
	STEP(wrapped = gpcogl_array_wrap(ctx, texture));
	STEP(OK(gpcogl_array_to_buffer(ctx, buffer, 0, wrapped)));
	STEP(OK(gpcogl_array_put(ctx, keys, falling.data)));
	STEP(OK(gpcogl_array_sort(ctx, keys, wrapped)));
	STEP(EXPECT_CELLS(wrapped, value_at(&texels, W - 1 - x, H - 1 - y, c)));
	STEP(OK(gpcogl_array_reduce_along(ctx, sums, wrapped, GPCOGL_SUM, GPCOGL_AXIS_X)));
	STEP(OK(gpcogl_array_fft(ctx, wrapped, wrapped, GPCOGL_AXIS_X, GPCOGL_FORWARD)));
	STEP(OK(gpcogl_array_get_box(ctx, firsts, wrapped, 0, 0, 1, H)));
	for (i = 0; i < H; i++)
		CHECK(firsts[i][0] > sums[i][0] - 0.5 && firsts[i][0] < sums[i][0] + 0.5);
	STEP(OK(gpcogl_array_from_buffer(ctx, wrapped, buffer, 0)));
	STEP(OK(gpcogl_array_copy_box(ctx, copy, 0, 0, wrapped, WHOLE)));
	STEP(EXPECT_SAME(copy, texels));
	STEP(OK(gpcogl_buffer_clear(ctx, buffer)));
	STEP(OK(gpcogl_array_free(ctx, wrapped)));
}

static void make_every_kind_of_call(void)
{
	note_gl_state();
	STEP(adopt());
	use_transfers(GPCOGL_CT_1_FLOAT32, W, H);
	use_transfers(GPCOGL_CT_3_UINT32, W, H);
	use_transfers(GPCOGL_CT_2_FLOAT32, LARGE_W, LARGE_H);
	if (has_opengl(4, 3))
		use_primitives();
	use_programs_on_the_texture();
	use_a_volume();
	if (has_opengl(4, 2))
		use_a_counter();
	if (has_opengl(4, 3))
		use_buffers();
	STEP(gpcogl_flush(ctx));
	STEP(gpcogl_finish(ctx));
	STEP(gpcogl_gli_destroy_context(ctx));
}

static void start_the_application(profile_t profile)
{
	static gpcogl_t version;

	make_own_context_current(profile);
	texels = random_cells(GPCOGL_CT_2_FLOAT32, W, H);
	texture = new_texture(texels);
	/* has_opengl reads `ctx`, and the state is set before there is one. */
	GL(GetIntegerv)(GL_MAJOR_VERSION, &version.glver_major);
	GL(GetIntegerv)(GL_MINOR_VERSION, &version.glver_minor);
	ctx = &version;
}

static void spoil_what_both_profiles_have(void)
{
	spoil_drawing();
	spoil_transfers();
	bind_buffers();
	bind_textures_and_framebuffers();
	use_a_program();
}

static void the_default_state_is_kept(void)
{
	start_the_application(CORE);
	make_every_kind_of_call();
}

static void hostile_state_in_a_core_context_does_no_harm(void)
{
	start_the_application(CORE);
	spoil_what_both_profiles_have();
	make_every_kind_of_call();
}

static void hostile_state_in_a_compatibility_context_does_no_harm(void)
{
	start_the_application(COMPATIBILITY);
	spoil_fixed_function();
	spoil_what_both_profiles_have();
	GL(PolygonMode)(GL_BACK, GL_LINE);
	make_every_kind_of_call();
}

static void start_with_a_query_running(void)
{
	GLuint query;

	start_the_application(CORE);
	GL(GenQueries)(1, &query);
	GL(BeginQuery)(GL_SAMPLES_PASSED, query);
}

/* This is an error if the library ended the query. */
static void end_the_query(void)
{
	GL(EndQuery)(GL_SAMPLES_PASSED);
	CHECK(GL(GetError)() == GL_NO_ERROR);
}

static void the_applications_occlusion_query_may_be_running(void)
{
	start_with_a_query_running();
	make_every_kind_of_call();
	end_the_query();
}

static void checked_programs_work_while_that_query_runs(void)
{
	const char *shader =
		"#version 140\n"
		"uniform sampler2DRect a;\n"
		"out float o;\n"
		"void main() { o = texelFetch(a, ivec2(gl_FragCoord.xy)).x; }\n";
	gpcogl_array_id_t too_wide;

	start_with_a_query_running();
	OK(setenv("GPCOGL_CHECKED", "1", 1));
	note_gl_state();
	STEP(adopt());
	STEP(EXPECT_CELLS(result_of(shader, GPCOGL_CT_1_FLOAT32, "a"), pattern(x, y, c)));
	too_wide = blank(GPCOGL_CT_1_FLOAT32, 2, 1);
	STEP(OK(gpcogl_vcompute(ctx, compile(shader), too_wide, "a", blank(GPCOGL_CT_1_FLOAT32, 1, 1), NULL)));
	STEP(FAILS(gpcogl_array_get(ctx, texels.data, too_wide), GPCOGL_E_BOUNDS, "cell 1, 0"));
	end_the_query();
}

const test_t tests[] = {
	BARE_TEST(the_default_state_is_kept),
	BARE_TEST(hostile_state_in_a_core_context_does_no_harm),
	BARE_TEST(hostile_state_in_a_compatibility_context_does_no_harm),
	BARE_TEST(the_applications_occlusion_query_may_be_running),
	BARE_TEST(checked_programs_work_while_that_query_runs),
	END_OF_TESTS
};
