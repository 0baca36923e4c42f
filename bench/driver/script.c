#include "script.h"

#include <stdlib.h>
#include <string.h>

#include "catalogue.h"
#include "support.h"

enum { MAX_ARGUMENTS = 16 };

typedef struct {
	Shape shape;
	gpcogl_array_id_t id;
	Word *cells; /* NULL: it starts with zeros */
} ScriptArray;

typedef struct {
	gpcogl_array_id_t target;
	int shader, x, y, width, height; /* a width of 0: the whole array */
	const char *array_names[MAX_ARGUMENTS + 1], *tags[MAX_ARGUMENTS + 1], *constant_names[MAX_ARGUMENTS];
	gpcogl_array_id_t arrays[MAX_ARGUMENTS];
	float constants[MAX_ARGUMENTS];
	const void *values[MAX_ARGUMENTS];
} ScriptCall;

struct Script {
	gpcogl_t *ctx;
	int shader_count, array_count, steps, calls_per_step, checked_runs, row_count;
	char **shaders;
	gpcogl_prog_id_t *programs;
	ScriptArray *arrays, *result;
	ScriptCall *calls;
	int *rows;
};

/* Also takes the one space or newline after the number, so that raw bytes may follow. */
static int read_number(FILE *file) {
	int number;
	MUST(fscanf(file, "%d%*c", &number) == 1);
	return number;
}

static char *read_name(FILE *file) {
	char *name;
	MUST(fscanf(file, "%ms", &name) == 1);
	return name;
}

/* With a NUL after them. */
static void *read_bytes(FILE *file, size_t count) {
	void *bytes = allocate(count + 1);
	MUST(fread(bytes, 1, count, file) == count);
	return bytes;
}

static Word *read_repeated_tile(FILE *file, Shape shape, int period) {
	const Shape tile_shape = {shape.type, period, period};
	const size_t width = row_words(shape), tile_width = row_words(tile_shape);
	Word *tile = read_bytes(file, shape_bytes(tile_shape)), *cells = allocate(shape_bytes(shape));
	for (int y = 0; y < shape.height; y++)
		for (size_t x = 0; x < width; x += tile_width)
			memcpy(cells + y * width + x, tile + y % period * tile_width,
			       (width - x < tile_width ? width - x : tile_width) * sizeof(Word));
	free(tile);
	return cells;
}

static void read_array(Script *script, FILE *file, ScriptArray *array) {
	array->shape.type = read_number(file);
	array->shape.width = array->shape.height = read_number(file);
	array->id = gpcogl_array_create(script->ctx, array->shape.type, array->shape.width, array->shape.height);
	MUST(gpcogl_array_set_edge(script->ctx, array->id, read_number(file)) == 0);
	int period = read_number(file);
	if (period) array->cells = read_repeated_tile(file, array->shape, period);
}

static int read_argument_count(FILE *file) {
	int count = read_number(file);
	MUST(count <= MAX_ARGUMENTS);
	return count;
}

static void read_call(Script *script, FILE *file, ScriptCall *call) {
	call->target = script->arrays[read_number(file)].id;
	call->shader = read_number(file);
	call->x = read_number(file);
	call->y = read_number(file);
	call->width = read_number(file);
	call->height = read_number(file);
	for (int i = 0, count = read_argument_count(file); i < count; i++) {
		call->array_names[i] = read_name(file);
		call->arrays[i] = script->arrays[read_number(file)].id;
	}
	for (int i = 0, count = read_argument_count(file); i < count; i++) {
		call->tags[i] = GPCOGL_C_1F;
		call->constant_names[i] = read_name(file);
		MUST(fscanf(file, "%f", &call->constants[i]) == 1);
		call->values[i] = &call->constants[i];
	}
}

static void load(Script *script) {
	for (ScriptArray *array = script->arrays; array < script->arrays + script->array_count; array++)
		MUST((array->cells ? gpcogl_array_put(script->ctx, array->id, array->cells)
		                   : gpcogl_array_clear(script->ctx, array->id)) == 0);
	gpcogl_finish(script->ctx);
}

Script *script_open(gpcogl_t *ctx, const char *path) {
	FILE *file = fopen(path, "rb");
	if (!file) die("cannot open %s", path);
	Script *script = allocate(sizeof *script);
	script->ctx = ctx;

	script->shader_count = read_number(file);
	script->shaders = allocate(script->shader_count * sizeof *script->shaders);
	script->programs = allocate(script->shader_count * sizeof *script->programs);
	for (int i = 0; i < script->shader_count; i++) script->shaders[i] = read_bytes(file, read_number(file));

	script->array_count = read_number(file);
	script->arrays = allocate(script->array_count * sizeof *script->arrays);
	for (int i = 0; i < script->array_count; i++) read_array(script, file, &script->arrays[i]);

	script->steps = read_number(file);
	script->calls_per_step = read_number(file);
	script->calls = allocate(script->steps * script->calls_per_step * sizeof *script->calls);
	for (int i = 0; i < script->steps * script->calls_per_step; i++) read_call(script, file, &script->calls[i]);

	script->result = &script->arrays[read_number(file)];
	script->checked_runs = read_number(file);
	script->row_count = read_number(file);
	script->rows = allocate(script->row_count * sizeof *script->rows);
	for (int i = 0; i < script->row_count; i++) script->rows[i] = read_number(file);
	fclose(file);
	load(script);
	return script;
}

void script_compile(Script *script) {
	for (int i = 0; i < script->shader_count; i++)
		MUST((script->programs[i] = gpcogl_compile(script->ctx, script->shaders[i])) != 0);
}

void script_free(Script *script) {
	for (ScriptCall *call = script->calls; call < script->calls + script->steps * script->calls_per_step; call++)
		for (int i = 0; i < MAX_ARGUMENTS; i++) {
			free((char *)call->array_names[i]);
			free((char *)call->constant_names[i]);
		}
	for (int i = 0; i < script->shader_count; i++) free(script->shaders[i]);
	for (int i = 0; i < script->array_count; i++) free(script->arrays[i].cells);
	free(script->shaders);
	free(script->programs);
	free(script->arrays);
	free(script->calls);
	free(script->rows);
	free(script);
}

long script_steps(const Script *script) {
	return script->steps;
}

static int make_call(Script *script, ScriptCall *c) {
	gpcogl_t *ctx = script->ctx;
	gpcogl_prog_id_t program = script->programs[c->shader];
	if (c->width == 0)
		return gpcogl_acompute(ctx, program, c->target, c->array_names, c->arrays, c->tags, c->constant_names, c->values);
	return gpcogl_acompute_box(ctx, program, c->target, c->x, c->y, c->width, c->height, c->array_names, c->arrays,
	                           c->tags, c->constant_names, c->values);
}

void script_play(Script *script, long steps) {
	for (long step = 0; step < steps; step++) {
		ScriptCall *calls = script->calls + step % script->steps * script->calls_per_step;
		for (int i = 0; i < script->calls_per_step; i++) MUST(make_call(script, &calls[i]) == 0);
	}
}

void script_play_for_check(Script *script) {
	load(script);
	script_play(script, (long)script->checked_runs * script->steps);
}

void script_await(Script *script) {
	Word cell[4];
	MUST(gpcogl_array_get_box(script->ctx, cell, script->result->id, 0, 0, 1, 1) == 0);
}

void script_save_rows(Script *script, const char *path) {
	FILE *file = fopen(path, "wb");
	if (!file) die("cannot create %s", path);
	const size_t words = row_words(script->result->shape);
	Word *row = allocate(words * sizeof *row);
	for (int i = 0; i < script->row_count; i++) {
		MUST(gpcogl_array_get_box(script->ctx, row, script->result->id, 0, script->rows[i], 0, 1) == 0);
		fwrite(row, sizeof *row, words, file);
	}
	free(row);
	close_file(file);
}

void script_record_fusion(Script *script) {
	const char *explanation = gpcogl_prog_explain(script->ctx, script->programs[0]);
	MUST(explanation);
	const char *line = strstr(explanation, "\nfused with");
	if (!line) line = strstr(explanation, "\nnot fused:");
	char *words = line ? strndup(line + 1, strcspn(line + 1, "\n")) : NULL;
	record_text("fusion", words ? words : "");
	free(words);
}
