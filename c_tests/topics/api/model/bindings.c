/* Moves on buffers and counters. A device that has none must refuse to make them. */
#include "world.h"

enum { BINDINGS = 2, NO_SUCH_BINDING = 4096, MOST_WORDS = 8, WORDS_TALLIED = 3 };

/* A counter is like a buffer of one word. */
typedef struct {
	GLuint id;
	int is_live, length;
	uint32_t words[MOST_WORDS];
} store_t;

typedef struct {
	store_t stores[3], *bound[BINDINGS];
} family_t;

static family_t buffers, counters;
static gpcogl_prog_id_t tally;

static GLuint pick_binding(void)
{
	return require(!rarely(), GPCOGL_E_ARGUMENT) ? below(BINDINGS) : NO_SUCH_BINDING;
}

static store_t random_store(int length)
{
	store_t store = {0};
	int i;

	store.is_live = 1;
	store.length = length;
	for (i = 0; i < length; i++)
		store.words[i] = (uint32_t)between(-500, 500);
	return store;
}

static void judge_new(family_t *family, GLuint binding, store_t *place, store_t made)
{
	if (SUCCEEDS(made.id == 0)) {
		*place = made;
		family->bound[binding] = place;
	}
}

static void judge_free(family_t *family, store_t *store)
{
	int i;

	if (!SUCCEEDS(COMPLAINED))
		return;
	store->is_live = 0;
	for (i = 0; i < BINDINGS; i++)
		if (family->bound[i] == store)
			family->bound[i] = NULL;
}

static void use_a_range(store_t *buffer)
{
	store_t other = random_store(MOST_WORDS);
	int size = buffer->is_live ? 4 * buffer->length : 4, offset = below(size);
	int bytes = between(1, size - offset) + rarely();
	char *range = (char *)buffer->words + offset;

	require(offset + bytes <= size, GPCOGL_E_ARGUMENT);
	if (below(3) == 0) {
		if (SUCCEEDS(gpcogl_buffer_put(ctx, buffer->id, other.words, offset, bytes) != 0))
			memcpy(range, other.words, bytes);
	} else if (SUCCEEDS(gpcogl_buffer_get(ctx, buffer->id, other.words, offset, bytes) != 0)) {
		OK(memcmp(range, other.words, bytes));
	}
}

void move_buffer(void)
{
	store_t *buffer = &buffers.stores[below(COUNT(buffers.stores))], made = random_store(between(1, MOST_WORDS - 1));
	GLuint binding;

	if (!buffer->is_live && !rarely()) {
		require(has_opengl(4, 3), GPCOGL_E_UNSUPPORTED);
		binding = pick_binding();
		made.id = gpcogl_buffer_init(ctx, binding, made.words, 4 * made.length);
		judge_new(&buffers, binding, buffer, made);
		return;
	}
	require(buffer->is_live, GPCOGL_E_HANDLE);
	switch (below(8)) {
	case 0:
		gpcogl_buffer_free(ctx, buffer->id);
		judge_free(&buffers, buffer);
		break;
	case 1:
		binding = pick_binding();
		if (SUCCEEDS(gpcogl_buffer_bind(ctx, buffer->id, binding) != 0))
			buffers.bound[binding] = buffer;
		break;
	default:
		use_a_range(buffer);
	}
}

void move_counter(void)
{
	store_t *counter = &counters.stores[below(COUNT(counters.stores))], made = random_store(1);
	GLuint name = counter->id, value;

	if (!counter->is_live && !rarely()) {
		require(has_opengl(4, 2), GPCOGL_E_UNSUPPORTED);
		name = pick_binding();
		made.id = gpcogl_actr_init(ctx, name, made.words[0]);
		judge_new(&counters, name, counter, made);
		return;
	}
	if (name == 0 || below(2)) {
		name = below(BINDINGS);
		counter = counters.bound[name];
	}
	if (require(counter != NULL, GPCOGL_E_BINDING))
		require(counter->is_live, GPCOGL_E_HANDLE);
	switch (below(8)) {
	case 0:
		gpcogl_actr_free(ctx, name);
		judge_free(&counters, counter);
		break;
	case 1:
		if (SUCCEEDS(gpcogl_actr_set(ctx, name, made.words[0]) != 0))
			counter->words[0] = made.words[0];
		break;
	default:
		if (SUCCEEDS(gpcogl_actr_read(ctx, name, &value) != 0))
			CHECK(value == counter->words[0]);
	}
}

void move_tally(void)
{
	store_t *buffer = buffers.bound[1], *counter = counters.bound[1];
	int w = between(1, LONGEST_SIDE), h = between(1, LONGEST_SIDE), x;

	if (require(tally != 0, GPCOGL_E_HANDLE))
		require(counter && buffer && buffer->length >= WORDS_TALLIED, GPCOGL_E_BINDING);
	if (!SUCCEEDS(gpcogl_vcompute_box(ctx, tally, gpcogl_no_array, 0, 0, w, h, NULL) != 0))
		return;
	counter->words[0] += w * h;
	for (x = 0; x < w; x++)
		buffer->words[x % WORDS_TALLIED] += h;
}

static void forget(family_t *family)
{
	int i;

	for (i = 0; i < COUNT(family->stores); i++)
		family->stores[i].is_live = 0;
	for (i = 0; i < BINDINGS; i++)
		family->bound[i] = NULL;
}

void forget_bindings(void)
{
	forget(&buffers);
	forget(&counters);
	if (has_opengl(4, 3))
		tally = compile(
			GPCOGL_SHADER_PROG(130)
			GPCOGL_BUFFER(block, 1) "{ uint words[3]; };\n"
			GPCOGL_ACTR(counter, 1)
			"void main() { atomicAdd(words[int(gl_FragCoord.x) % 3], 1u); atomicCounterIncrement(counter); }\n");
}
