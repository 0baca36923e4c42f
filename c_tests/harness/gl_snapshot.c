/* A snapshot of the GL state. It tries every name that GL has room for and keeps those that the driver answers,
   so it also covers what the library's own list forgot. */
#include "own_gl.h"

enum { LAST_NAME = 0x9400, INDICES = 40, VALUES_KEPT = 4, LONGEST_ANSWER = 4096 };

typedef enum { GLOBAL, INDEXED, OF_UNIT, OF_TEXTURE } scope_t;

typedef struct {
	scope_t scope;
	GLenum name;
	GLuint index;
	GLint values[VALUES_KEPT];
} item_t;

static item_t items[1 << 15];
static int item_count;

/* Looked up once, because they are called many thousands of times. */
static __typeof__(&glGetError) get_error;
static __typeof__(&glGetIntegerv) get_global;
static __typeof__(&glGetIntegeri_v) get_indexed;
static __typeof__(&glGetTexParameteriv) get_of_texture;
static __typeof__(&glActiveTexture) set_unit;

/* Returns whether the driver knows the item. */
static int read_item(item_t *item)
{
	GLint answer[LONGEST_ANSWER], unit;

	memset(answer, 0, sizeof item->values);
	switch (item->scope) {
	case GLOBAL:
		get_global(item->name, answer);
		break;
	case INDEXED:
		get_indexed(item->name, item->index, answer);
		break;
	case OF_UNIT:
		get_global(GL_ACTIVE_TEXTURE, &unit);
		set_unit(GL_TEXTURE0 + item->index);
		get_global(item->name, answer);
		set_unit(unit);
		break;
	case OF_TEXTURE:
		get_of_texture(GL_TEXTURE_2D, item->name, answer);
	}
	memcpy(item->values, answer, sizeof item->values);
	return get_error() == GL_NO_ERROR;
}

static void note(scope_t scope, GLenum name, GLuint indices)
{
	GLuint index;

	for (index = 0; index < indices; index++, item_count++) {
		CHECK(item_count < COUNT(items));
		items[item_count].scope = scope;
		items[item_count].name = name;
		items[item_count].index = index;
		if (!read_item(&items[item_count]))
			return;
	}
}

/* Readings that the driver keeps by itself. */
static int is_not_the_applications(GLenum name)
{
	return name == GL_TIMESTAMP || name == GL_TEXTURE_RESIDENT || name == GL_OCCLUSION_TEST_RESULT_HP
		|| (name >= GL_GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX && name <= GL_GPU_MEMORY_INFO_EVICTED_MEMORY_NVX)
		|| (name >= GL_VBO_FREE_MEMORY_ATI && name <= GL_RENDERBUFFER_FREE_MEMORY_ATI);
}

void note_gl_state(void)
{
	static const GLenum of_unit[] = {
		GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY, GL_TEXTURE_BINDING_RECTANGLE, GL_TEXTURE_BINDING_BUFFER,
		GL_SAMPLER_BINDING
	};
	GLenum name;
	int i;

	get_error = GL(GetError);
	get_global = GL(GetIntegerv);
	get_indexed = GL(GetIntegeri_v);
	get_of_texture = GL(GetTexParameteriv);
	set_unit = GL(ActiveTexture);
	CHECK(get_error() == GL_NO_ERROR);
	item_count = 0;
	for (name = 1; name <= LAST_NAME; name++) {
		if (is_not_the_applications(name))
			continue;
		note(GLOBAL, name, 1);
		note(INDEXED, name, INDICES);
		note(OF_TEXTURE, name, 1);
	}
	for (i = 0; i < COUNT(of_unit); i++)
		note(OF_UNIT, of_unit[i], INDICES);
	CHECK(item_count > 300);
}

void check_gl_state(const char *file, int line)
{
	static const char *const scopes[] = {"global", "indexed", "texture unit", "texture"};
	GLenum error = get_error();
	int i, j;

	if (error != GL_NO_ERROR)
		fail(file, line, "the call left the GL error %#x", error);
	for (i = 0; i < item_count; i++) {
		item_t now = items[i];

		CHECK(read_item(&now));
		for (j = 0; j < VALUES_KEPT; j++)
			if (now.values[j] != items[i].values[j])
				fail(file, line, "value %d of the %s state %#x, index %u, went from %d to %d",
					j, scopes[now.scope], now.name, now.index, items[i].values[j], now.values[j]);
	}
}
