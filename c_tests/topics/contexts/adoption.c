/* Working inside the application's GL context, on its textures. */
#include <pthread.h>

#include "harness/own_gl.h"
#include "harness/volumes.h"

static void check_array_textures(profile_t profile)
{
	int type;

	adopt_a_new_context(profile);
	FOR_EACH_TYPE(type) {
		cells_t model = random_cells(type, W, H);
		int n = components(type);
		cells_t seen = texture_cells(gpcogl_array_texture(ctx, upload(model)),
			base_type(type) == FLOAT64 ? GPCOGL_CT_4_UINT32 : type + 4 - n);

		if (base_type(type) == FLOAT64)
			seen.type = GPCOGL_CT_2_FLOAT64, seen = converted(seen, type);
		EXPECT_CELLS(upload(seen), c < n ? value_at(&model, x, y, c) : c == 3);
	}
	gpcogl_gli_destroy_context(ctx);
}

static void the_application_reads_an_array_of_any_type_through_its_texture(void)
{
	check_array_textures(CORE);
	check_array_textures(COMPATIBILITY);
}

static void a_texture_shows_the_latest_result_with_alpha_one(void)
{
	gpcogl_prog_id_t program;
	gpcogl_array_id_t array, cleared;
	int i;

	adopt_a_new_context(CORE);
	program = compile(ADD_SHADER);
	array = patterned(GPCOGL_CT_3_FLOAT32, W, H);
	for (i = 1; i <= 3; i++) {
		OK(add(program, array, array, 5));
		EXPECT_CELLS(upload(texture_cells(gpcogl_array_texture(ctx, array), GPCOGL_CT_4_FLOAT32)),
			c < 3 ? pattern(x, y, c) + 5 * i : 1);
	}
	cleared = blank(GPCOGL_CT_3_FLOAT32, W, H);
	EXPECT_CELLS(upload(texture_cells(gpcogl_array_texture(ctx, cleared), GPCOGL_CT_4_FLOAT32)), c == 3);
}

static void check_wrap(gpcogl_cell_type_t type, int sx, int sy)
{
	cells_t model = random_cells(type, sx, sy), patch = random_cells(type, sx / 2 + 1, sy / 2 + 1);
	GLuint texture = new_texture(model);
	gpcogl_array_id_t array = gpcogl_array_wrap(ctx, texture);

	CHECK(are_identical(download(array), model) && gpcogl_array_texture(ctx, array) == texture);
	OK(gpcogl_array_copy_box(ctx, array, sx - patch.sx, 0, upload(patch), WHOLE));
	paste(model, sx - patch.sx, 0, patch);
	if (base_type(type) == FLOAT32 && sx == W) {
		OK(add(compile(ADD_SHADER), array, array, 0));
		OK(gpcogl_array_scan(ctx, array, array, GPCOGL_MIN));
		model = scanned(model, GPCOGL_MIN);
	}
	OK(gpcogl_array_free(ctx, array));
	CHECK(are_identical(texture_cells(texture, type), model));
}

static void check_wraps(profile_t profile)
{
	int type;

	adopt_a_new_context(profile);
	FOR_EACH_TYPE(type)
		if (components(type) != 3 && base_type(type) != FLOAT64)
			check_wrap(type, W, H);
	check_wrap(GPCOGL_CT_1_FLOAT32, 1, 1);
	check_wrap(GPCOGL_CT_2_INT32, ctx->array_max_size, 1);
	check_wrap(GPCOGL_CT_4_UINT32, 1, ctx->array_max_size);
	gpcogl_gli_destroy_context(ctx);
}

static void a_wrapped_texture_is_the_array_and_outlives_it(void)
{
	check_wraps(CORE);
	check_wraps(COMPATIBILITY);
}

static void in_place_calls_and_the_applications_own_writes_meet_in_a_wrapped_texture(void)
{
	gpcogl_prog_id_t program;
	gpcogl_array_id_t array;
	cells_t model = random_cells(GPCOGL_CT_1_FLOAT32, W, H);
	float *values = model.data;
	GLuint texture;
	int round, i;

	adopt_a_new_context(CORE);
	program = compile(ADD_SHADER);
	texture = new_texture(model);
	array = gpcogl_array_wrap(ctx, texture);
	for (round = 0; round < 5; round++) {
		values[round] = 5000;
		GL(TexSubImage2D)(GL_TEXTURE_2D, 0, round, 0, 1, 1, GL_RED, GL_FLOAT, values + round);
		OK(add(program, array, array, 1));
		for (i = 0; i < W * H; i++)
			values[i] += 1;
		CHECK(are_identical(texture_cells(texture, model.type), model));
	}
	OK(gpcogl_array_scan(ctx, array, array, GPCOGL_MAX));
	gpcogl_gli_destroy_context(ctx);
	model = texture_cells(texture, model.type);
	for (i = 0; i < W * H; i++)
		CHECK(((float *)model.data)[i] == 5005);
}

static void expect_wrap_refused(GLuint texture, gpcogl_error_t code, const char *message)
{
	REFUSED(is_no_array(gpcogl_array_wrap(ctx, texture)), code, message);
	CHECK(GL(GetError)() == GL_NO_ERROR);
}

/* It is large enough to be copied by other threads on a GPU's route. */
static void a_download_is_done_when_its_call_returns(void)
{
	cells_t model = random_cells(GPCOGL_CT_4_FLOAT32, 1000, 600), got = random_cells(model.type, model.sx, model.sy);
	gpcogl_ticket_t ticket;

	adopt_a_new_context(CORE);
	ticket = gpcogl_array_get_async(ctx, got.data, upload(model), WHOLE);
	CHECK(gpcogl_poll(ctx, ticket) == 1 && are_identical(got, model));
	OK(gpcogl_wait(ctx, ticket));
}

static void a_texture_that_cannot_be_an_array_is_refused(void)
{
	GLuint names[3], texture;

	adopt_a_new_context(CORE);
	GL(GenTextures)(COUNT(names), names);
	expect_wrap_refused(0, GPCOGL_E_ARGUMENT, "texture");
	expect_wrap_refused(names[0], GPCOGL_E_ARGUMENT, "GL_TEXTURE_2D");
	CHECK(!GL(IsTexture)(names[0]));
	GL(BindTexture)(GL_TEXTURE_3D, names[1]);
	GL(TexImage3D)(GL_TEXTURE_3D, 0, GL_R32F, 2, 2, 2, 0, GL_RED, GL_FLOAT, NULL);
	expect_wrap_refused(names[1], GPCOGL_E_ARGUMENT, "GL_TEXTURE_2D");
	GL(BindTexture)(GL_TEXTURE_2D, names[2]);
	expect_wrap_refused(names[2], GPCOGL_E_ARGUMENT, "image");
	GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
	expect_wrap_refused(names[2], GPCOGL_E_UNSUPPORTED, "format is GL_SRGB8_ALPHA8,");
	expect_wrap_refused(new_texture(random_cells(GPCOGL_CT_3_FLOAT32, W, H)), GPCOGL_E_UNSUPPORTED, "format is GL_RGB32F,");

	texture = new_texture(random_cells(GPCOGL_CT_1_FLOAT32, W, H));
	OK(gpcogl_array_free(ctx, gpcogl_array_wrap(ctx, texture)));
	CHECK(!is_no_array(gpcogl_array_wrap(ctx, texture)));
	expect_wrap_refused(texture, GPCOGL_E_ARGUMENT, "already");
}

static void an_array_texture_is_a_volume(void)
{
	volume_t model = volume_of(random_cells, GPCOGL_CT_1_FLOAT32, W, H, D), seen = cut3(model, WHOLE3);
	gpcogl_array_id_t wrapped, own;
	GLuint texture;

	adopt_a_new_context(CORE);
	GL(GenTextures)(1, &texture);
	GL(BindTexture)(GL_TEXTURE_2D_ARRAY, texture);
	GL(TexImage3D)(GL_TEXTURE_2D_ARRAY, 0, GL_R32F, W, H, D, 0, GL_RED, GL_FLOAT, model.rows.data);
	wrapped = gpcogl_array_wrap(ctx, texture);
	CHECK(holds(wrapped, model));
	OK(gpcogl_vcompute(ctx, compile("#version 130\nuniform sampler3D a;\nout float o;\n" DEFINE_P
		"void main() { o = texelFetch(a, P, 0).r + gl_Layer; }\n"), wrapped, "a", wrapped, NULL));
	GL(GetTexImage)(GL_TEXTURE_2D_ARRAY, 0, GL_RED, GL_FLOAT, seen.rows.data);
	EXPECT_VOLUME(upload_volume(seen), voxel(&model, x, y, z, c) + z);

	own = upload_volume(model);
	GL(TexImage3D)(GL_TEXTURE_2D_ARRAY, 0, GL_R32F, W, H, D + 1, 0, GL_RED, GL_FLOAT, NULL);
	FAILS(gpcogl_array_get(ctx, seen.rows.data, wrapped), GPCOGL_E_HANDLE, "resized");
	GL(BindTexture)(GL_TEXTURE_2D_ARRAY, gpcogl_array_texture(ctx, own));
	GL(GetTexImage)(GL_TEXTURE_2D_ARRAY, 0, GL_RED, GL_FLOAT, seen.rows.data);
	CHECK(are_identical(seen.rows, model.rows) && GL(GetError)() == GL_NO_ERROR);
}

static void only_an_adopted_context_shares_textures(void)
{
	open_context();
	REFUSED(gpcogl_array_texture(ctx, blank(GPCOGL_CT_1_FLOAT32, W, H)) == 0, GPCOGL_E_UNSUPPORTED, "adopted");
	REFUSED(is_no_array(gpcogl_array_wrap(ctx, 1)), GPCOGL_E_UNSUPPORTED, "adopted");
}

static void a_wrapped_texture_that_was_deleted_or_resized_fails_what_depends_on_it(void)
{
	cells_t cells = random_cells(GPCOGL_CT_1_FLOAT32, W, H);
	gpcogl_array_id_t arrays[2];
	GLuint doomed;
	int i;

	adopt_a_new_context(COMPATIBILITY);
	doomed = new_texture(cells);
	arrays[0] = gpcogl_array_wrap(ctx, doomed);
	arrays[1] = gpcogl_array_wrap(ctx, new_texture(cells));
	GL(TexImage2D)(GL_TEXTURE_2D, 0, GL_R32F, 2 * W, H, 0, GL_RED, GL_FLOAT, NULL);
	GL(DeleteTextures)(1, &doomed);
	for (i = 0; i < COUNT(arrays); i++) {
		gpcogl_array_id_t heir = upload(cells);

		FAILS(gpcogl_array_get(ctx, cells.data, arrays[i]), GPCOGL_E_HANDLE, "deleted or resized");
		OK(add(compile(ADD_SHADER), heir, arrays[i], 1));
		FAILS(gpcogl_array_get(ctx, cells.data, heir), GPCOGL_E_HANDLE, "deleted or resized");
		OK(gpcogl_array_free(ctx, arrays[i]));
	}
	CHECK(GL(GetError)() == GL_NO_ERROR);
	EXPECT_SAME(upload(cells), cells);
}

static void *clear_from_another_thread(void *array)
{
	FAILS(gpcogl_array_clear(ctx, *(gpcogl_array_id_t *)array), GPCOGL_E_DEVICE, "thread");
	return NULL;
}

static void calls_need_the_adopting_thread_and_its_context(void)
{
	gpcogl_array_id_t array;
	pthread_t thread;

	adopt_a_new_context(CORE);
	array = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	OK(pthread_create(&thread, NULL, clear_from_another_thread, &array));
	OK(pthread_join(thread, NULL));
	make_current(EGL_NO_CONTEXT);
	FAILS(gpcogl_array_clear(ctx, array), GPCOGL_E_DEVICE, "not current");
	make_current(eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL));
	FAILS(gpcogl_array_clear(ctx, array), GPCOGL_E_DEVICE, "not current");
	CHECK(GL(GetError)() == GL_NO_ERROR);
	make_current(own_context);
	EXPECT_CELLS(array, pattern(x, y, c));
}

/* As many of each kind as we could have, so that every name of ours is also one of these. */
static void make_objects_of_every_kind(GLuint *textures, int count, cells_t cells)
{
	GLuint name;
	int i;

	for (i = 0; i < count; i++) {
		textures[i] = new_texture(cells);
		GL(GenVertexArrays)(1, &name);
		GL(BindVertexArray)(name);
		GL(GenBuffers)(1, &name);
		GL(BindBuffer)(GL_ARRAY_BUFFER, name);
		GL(GenQueries)(1, &name);
		GL(BeginQuery)(GL_SAMPLES_PASSED, name);
		GL(EndQuery)(GL_SAMPLES_PASSED);
	}
}

static void another_context_is_refused_whatever_objects_it_has_or_shares(void)
{
	cells_t theirs = random_cells(GPCOGL_CT_1_FLOAT32, W, H), ours = random_cells(theirs.type, W, H);
	gpcogl_array_id_t array;
	GLuint textures[16];
	GLint before, after;
	int shares, i;

	adopt_a_new_context(COMPATIBILITY);
	array = patterned(theirs.type, W, H);
	for (shares = 0; shares <= 1; shares++) {
		make_current(eglCreateContext(display, EGL_NO_CONFIG_KHR, shares ? own_context : EGL_NO_CONTEXT, NULL));
		make_objects_of_every_kind(textures, COUNT(textures), theirs);
		GL(GetIntegerv)(GL_VERTEX_ARRAY_BINDING, &before);
		FAILS(gpcogl_array_put(ctx, array, ours.data), GPCOGL_E_DEVICE, "not current");
		GL(GetIntegerv)(GL_VERTEX_ARRAY_BINDING, &after);
		CHECK(after == before && GL(GetError)() == GL_NO_ERROR);
		for (i = 0; i < COUNT(textures); i++)
			CHECK(are_identical(texture_cells(textures[i], theirs.type), theirs));
	}
	make_current(own_context);
	EXPECT_CELLS(array, pattern(x, y, c));
}

static void two_adopted_contexts_are_told_apart(void)
{
	gpcogl_t first;
	gpcogl_array_id_t array;

	adopt_a_new_context(CORE);
	array = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	first = *ctx;
	adopt_a_new_context(CORE);
	EXPECT_CELLS(patterned(GPCOGL_CT_1_FLOAT32, W, H), pattern(x, y, c));
	FAILS(gpcogl_array_clear(&first, array), GPCOGL_E_DEVICE, "not current");
}

static void adopting_needs_a_current_context_and_its_functions(void)
{
	gpcogl_t storage;

	FAILS(gpcogl_adopt_context(&storage, find_gl_function), GPCOGL_E_DEVICE, "current");
	make_own_context_current(CORE);
	FAILS(gpcogl_adopt_context(&storage, NULL), GPCOGL_E_ARGUMENT, "NULL");
	FAILS(gpcogl_adopt_context(NULL, find_gl_function), GPCOGL_E_ARGUMENT, "NULL");
}

/* The application asked for no robust access. */
static void an_index_past_a_buffer_does_no_harm(void)
{
	int32_t words[] = {5, 6, 7}, kept[3];
	gpcogl_buffer_id_t buffer;

	adopt_a_new_context(CORE);
	buffer = gpcogl_buffer_init(ctx, 0, words, sizeof words);
	if (!has_opengl(4, 3)) {
		REFUSED(!buffer, GPCOGL_E_UNSUPPORTED, "4\\.3");
		return;
	}
	EXPECT_CELLS(result_of(
		"#version 430\n"
		"layout(std430, binding = 0) buffer B { int first; int rest[]; };\n"
		"out int o;\n"
		"void main() {\n"
		"	int at = (int(gl_FragCoord.x) - 1) << int(gl_FragCoord.y);\n"
		"	if (at != 0 && at != 1) { rest[at] = 9; atomicAdd(rest[at], 1); }\n"
		"	o = rest[at];\n"
		"}\n", GPCOGL_CT_1_INT32, NULL), x == 1 ? 6 : x == 2 && y == 0 ? 7 : 0);
	OK(gpcogl_buffer_get(ctx, buffer, kept, 0, sizeof kept));
	CHECK(memcmp(kept, words, sizeof words) == 0);
}

const test_t tests[] = {
	BARE_TEST(an_index_past_a_buffer_does_no_harm),
	BARE_TEST(the_application_reads_an_array_of_any_type_through_its_texture),
	BARE_TEST(a_texture_shows_the_latest_result_with_alpha_one),
	BARE_TEST(a_wrapped_texture_is_the_array_and_outlives_it),
	BARE_TEST(in_place_calls_and_the_applications_own_writes_meet_in_a_wrapped_texture),
	BARE_TEST(a_download_is_done_when_its_call_returns),
	BARE_TEST(a_texture_that_cannot_be_an_array_is_refused),
	BARE_TEST(an_array_texture_is_a_volume),
	BARE_TEST(only_an_adopted_context_shares_textures),
	BARE_TEST(a_wrapped_texture_that_was_deleted_or_resized_fails_what_depends_on_it),
	BARE_TEST(calls_need_the_adopting_thread_and_its_context),
	BARE_TEST(another_context_is_refused_whatever_objects_it_has_or_shares),
	BARE_TEST(two_adopted_contexts_are_told_apart),
	BARE_TEST(adopting_needs_a_current_context_and_its_functions),
	END_OF_TESTS
};
