/* Moves that compile and run programs, reduce and scan. The model rounds as they do, so it is exact. */
#include <math.h>

#include "world.h"

typedef union {
	float f[4];
	int32_t i[4];
	uint32_t u[4];
	double d[4];
} vector_t;

typedef struct {
	gpcogl_prog_id_t id;
	int is_live;
	int32_t shift[2];
	vector_t k;
} program_t;

/* For each base type, one program whose `a` is a 2D array, and then one whose `a` is a volume. */
static program_t programs[8];
static const char SHADER[] =
	"#version 140\n"
	"#ifdef VOLUME\n"
	"uniform SLICES a;\n"
	"#define FETCH(p) texelFetch(a, ivec3(p, gl_Layer + shift.y / 2), 0)\n"
	"#else\n"
	"uniform SAMPLER a;\n"
	"#define FETCH(p) texelFetch(a, p)\n"
	"#endif\n"
	"uniform SAMPLER b;\n"
	"uniform ivec2 shift = ivec2(1, 0);\n"
	"uniform VECTOR k;\n"
	"out VECTOR o;\n"
	"void main() {\n"
	"	ivec2 p = ivec2(gl_FragCoord.xy);\n"
	"	if (p.x - p.y + gl_Layer == shift.x) discard;\n"
	"	o = k + ((p.x & 1) == 0 ? FETCH(p + shift) : texture(b, gl_FragCoord.xy - vec2(shift) + vec2(0.25, 0)));\n"
	"}\n";

static void build(program_t *program)
{
	static const char *const options[] = {
		"-DSAMPLER=sampler2DRect -DSLICES=sampler3D -DVECTOR=vec4", "-DSAMPLER=isampler2DRect -DSLICES=isampler3D -DVECTOR=ivec4",
		"-DSAMPLER=usampler2DRect -DSLICES=usampler3D -DVECTOR=uvec4", "-DSAMPLER=dsampler2DRect -DSLICES=dsampler3D -DVECTOR=dvec4"
	};
	gpcogl_builder_t *b = gpcogl_builder_new();
	gpcogl_prog_id_t id;

	if (require(!rarely(), GPCOGL_E_COMPILE))
		OK(gpcogl_builder_options(b, options[(program - programs) / 2]));
	if ((program - programs) % 2)
		OK(gpcogl_builder_options(b, "-DVOLUME"));
	OK(gpcogl_builder_source(b, SHADER));
	id = gpcogl_builder_build(b, ctx);
	gpcogl_builder_free(b);
	if (SUCCEEDS(id == 0)) {
		memset(program, 0, sizeof *program);
		program->id = id;
		program->is_live = 1;
		program->shift[0] = 1;
	}
}

void move_program(void)
{
	program_t *program = &programs[below(base_type(last_usable_type()) == FLOAT64 ? 8 : 6)];

	if (!program->is_live && !rarely()) {
		build(program);
		return;
	}
	require(program->is_live, GPCOGL_E_HANDLE);
	/* Each new program costs the driver a compile. */
	if (below(1000) == 0)
		program->is_live &= !SUCCEEDS(gpcogl_prog_free(ctx, program->id) != 0);
	else if (below(2))
		SUCCEEDS(gpcogl_prog_explain(ctx, program->id) == NULL);
	else
		SUCCEEDS(gpcogl_prog_resource_count(ctx, program->id) == -1);
}

static void set_component(vector_t *vector, base_type_t base, int c, int value)
{
	if (base == FLOAT32)
		vector->f[c] = (float)value;
	else if (base == FLOAT64)
		vector->d[c] = value;
	else
		vector->i[c] = value;
}

static double read_number(const array_t *array, int x, int y, int z, int c, gpcogl_edge_t by_default)
{
	volume_t body = body_of(array);

	if (c >= components(array->cells.type))
		return c == 3;
	return voxel_by(array->edge == GPCOGL_EDGE_DEFAULT ? by_default : array->edge, &body, x, y, array->sz ? z : 0, c);
}

/* A quarter of a cell to the right of a centre. The second product is exact, so it does not matter whether it is fused. */
static double sampled(const array_t *array, int x, int y, int c)
{
	double own = read_number(array, x, y, 0, c, GPCOGL_EDGE_CLAMP), next = read_number(array, x + 1, y, 0, c, GPCOGL_EDGE_CLAMP);

	if (array->filter == GPCOGL_FILTER_NEAREST || own == next)
		return own;
	return (base_type(array->cells.type) == FLOAT32 ? (float)(0.75 * own) : 0.75 * own) + 0.25 * next;
}

static double sum_of(base_type_t base, vector_t k, int c, double read)
{
	if (base == FLOAT32 || base == FLOAT64)
		return base == FLOAT32 ? (float)(k.f[c] + (float)read) : k.d[c] + read;
	k.u[c] += (uint32_t)(int64_t)read;
	return base == INT32 ? (double)k.i[c] : (double)k.u[c];
}

static void run_on_cpu(const program_t *program, array_t *dst, box3_t box, const array_t *a, const array_t *b)
{
	cells_t after = cut(dst->cells, WHOLE);
	int dx = program->shift[0], dy = program->shift[1], i, c;

	for (i = 0; i < after.sx * after.sy; i++) {
		int x = i % after.sx, y = i / after.sx % dst->sy, z = i / after.sx / dst->sy;

		for (c = 0; c < components(after.type) && in_box3(x, y, z, box) && x - y + z != dx; c++)
			store_number(after.type, component_at(after, i, 0, c), sum_of(base_type(after.type), program->k, c,
				x % 2 == 0 ? read_number(a, x + dx, y + dy, z + dy / 2, c, GPCOGL_EDGE_ZERO)
				: sampled(b, x - dx, y - dy, c)));
	}
	free(dst->cells.data);
	dst->cells = after;
}

void move_compute(void)
{
	const char *const tags[] = {GPCOGL_C_4F, GPCOGL_C_4I, GPCOGL_C_4U, GPCOGL_C_4D};
	array_t *dst = pick_array(), *a = pick_partner(dst, 0, (dst->sz > 0) != (below(4) == 0)), *b = pick_partner(dst, 0, 0);
	base_type_t base = rarely() ? (base_type_t)below(4) : base_type(dst->cells.type);
	int reads_volume = (a->sz > 0) != rarely();
	program_t next = programs[2 * base + reads_volume];
	box3_t box = pick_box(dst);
	const char *inputs[] = {"a", "b", NULL}, *types[] = {NULL, NULL, NULL}, *names[] = {"shift", "k"};
	const void *values[2];
	gpcogl_array_id_t ids[2];
	int constants = below(3), is_listed = below(2), status, c;

	require(next.is_live, GPCOGL_E_HANDLE);
	require(base == base_type(dst->cells.type) && base == base_type(a->cells.type) && base == base_type(b->cells.type),
		GPCOGL_E_BINDING);
	require(reads_volume == (a->sz > 0) && b->sz == 0, GPCOGL_E_BINDING);
	if (!require(!rarely(), GPCOGL_E_BINDING))
		inputs[1] = below(2) ? "c" : NULL;
	if (constants > 0) {
		types[0] = GPCOGL_C_2I;
		next.shift[0] = between(-LONGEST_SIDE, LONGEST_SIDE) / 3;
		next.shift[1] = between(-2, 2);
	}
	if (constants > 1) {
		types[1] = require(!rarely(), GPCOGL_E_BINDING) ? tags[base] : GPCOGL_C_3F;
		for (c = 0; c < 4; c++)
			set_component(&next.k, base, c, below(2) * between(-9, 9));
	}
	ids[0] = a->id;
	ids[1] = b->id;
	values[0] = next.shift;
	values[1] = &next.k;
#define LISTS inputs, ids, types, names, values
#define PAIRS inputs[0], ids[0], inputs[1], ids[1], types[0], names[0], values[0], types[1], names[1], values[1], NULL
	if (takes_2d_form(box))
		status = is_listed ? gpcogl_acompute_box(ctx, next.id, dst->id, BOX(box), LISTS)
			: gpcogl_vcompute_box(ctx, next.id, dst->id, BOX(box), PAIRS);
	else
		status = is_listed ? gpcogl_acompute_box3(ctx, next.id, dst->id, BOX3(box), LISTS)
			: gpcogl_vcompute_box3(ctx, next.id, dst->id, BOX3(box), PAIRS);
	if (SUCCEEDS(status != 0)) {
		programs[2 * base + reads_volume] = next;
		run_on_cpu(&next, dst, box, a, b);
	}
}

/* A float sum is only predictable while it is exact in any order. */
static gpcogl_op_t pick_operation(cells_t cells)
{
	gpcogl_op_t op = (gpcogl_op_t)(require(!rarely(), GPCOGL_E_ARGUMENT) ? below(3) : 3);
	int count = cells.sx * cells.sy * components(cells.type), i;
	double total = 0;

	for (i = 0; !is_integer(cells.type) && !is_unorm(cells.type) && i < count; i++) {
		double value = value_at(&cells, 0, 0, i);

		total += value == floor(value) ? fabs(value) : 1 << 24;
	}
	return op == GPCOGL_SUM && total >= 1 << 24 ? GPCOGL_MAX : op;
}

static void scan(array_t *src, gpcogl_op_t op)
{
	array_t *dst = pick_partner(src, 1, src->sz > 0);
	cells_t result;

	require(dst->cells.type == src->cells.type && dst->cells.sx == src->cells.sx && dst->sy == src->sy && dst->sz == src->sz,
		GPCOGL_E_ARGUMENT);
	if (SUCCEEDS(gpcogl_array_scan(ctx, dst->id, src->id, op) != 0)) {
		result = scanned(src->cells, op);
		free(dst->cells.data);
		dst->cells = result;
	}
}

/* Into a cell of `dst`, or to the host if that is NULL. */
static void reduce(array_t *dst, array_t *src, gpcogl_op_t op)
{
	box3_t box = pick_box(src);
	int dx = dst ? below(dst->cells.sx) + rarely() : 0, dy = dst ? below(dst->sy) : 0;
	int is_2d = takes_2d_form(box), dz = dst && !is_2d ? below(slice_count(dst->sz)) : 0, status;
	double cell[2];
	cells_t part, total;

	require(!dst || (dst->cells.type == src->cells.type && dx < dst->cells.sx), GPCOGL_E_ARGUMENT);
	require(!dst || !is_2d || slice_count(dst->sz) == 1, GPCOGL_E_ARGUMENT);
	if (is_2d)
		status = dst ? gpcogl_array_reduce_to(ctx, dst->id, dx, dy, src->id, op, BOX(box))
			: gpcogl_array_reduce(ctx, cell, src->id, op, BOX(box));
	else
		status = dst ? gpcogl_array_reduce_to_box3(ctx, dst->id, dx, dy, dz, src->id, op, BOX3(box))
			: gpcogl_array_reduce_box3(ctx, cell, src->id, op, BOX3(box));
	if (!SUCCEEDS(status != 0))
		return;
	part = cut3(body_of(src), BOX3(box)).rows;
	total = reduced(part, op);
	if (dst)
		paste(dst->cells, dx, dz * dst->sy + dy, total);
	else
		CHECK(has_cells(cell, total));
	free(part.data);
	free(total.data);
}

void move_reduction(void)
{
	array_t *src = pick_array();
	gpcogl_op_t op = pick_operation(src->cells);

	if (below(3) == 0)
		scan(src, op);
	else
		reduce(below(2) ? pick_partner(src, 1, below(3) == 0) : NULL, src, op);
}

void forget_programs(void)
{
	int i;

	for (i = 0; i < COUNT(programs); i++)
		programs[i].is_live = 0;
}
