/* Moves that make, free, read, write and copy arrays. */
#include <math.h>

#include "world.h"

/* A transfer in flight, or one that has ended. */
typedef struct {
	gpcogl_ticket_t id;
	int is_open;
	void *memory;
	cells_t expected;
} ticket_t;

static array_t arrays[12];
static ticket_t tickets[4];

/* The driver compiles anew for each mix of cell types and edges, so a context sticks to a few. */
static int usual_types[4], usual_edge;

int has_cells(const void *memory, cells_t expected)
{
	int bytes = component_bytes(expected.type), i;

	for (i = 0; i < expected.sx * expected.sy * components(expected.type); i++) {
		double got = number_in(expected.type, (const char *)memory + i * bytes), wanted = value_at(&expected, 0, 0, i);

		if (got != wanted && !(isnan(got) && isnan(wanted)))
			return 0;
	}
	return 1;
}

volume_t body_of(const array_t *array)
{
	volume_t body;

	body.rows = array->cells, body.sy = array->sy, body.sz = array->sz;
	return body;
}

box3_t resolved(box3_t box, const array_t *in)
{
	box.w = box.w ? box.w : in->cells.sx - box.x0;
	box.h = box.h ? box.h : in->sy - box.y0;
	box.d = box.d ? box.d : slice_count(in->sz) - box.z0;
	return box;
}

int takes_2d_form(box3_t box)
{
	return box.z0 == 0 && box.d == 0 && below(4) > 0;
}

static array_t *any_array(void)
{
	return &arrays[below(COUNT(arrays))];
}

static array_t *require_live(array_t *array)
{
	require(array->is_live, GPCOGL_E_HANDLE);
	return array;
}

array_t *pick_array(void)
{
	return require_live(any_array());
}

array_t *pick_partner(const array_t *of, int must_match_components, int is_volume)
{
	array_t *array;

	do
		array = any_array();
	while (((array->sz > 0) != is_volume || (must_match_components ? array->cells.type != of->cells.type
		: base_type(array->cells.type) != base_type(of->cells.type))) && below(60) > 0);
	return require_live(array);
}

static void pick_span(int *start, int *length, int side)
{
	*start = below(2) ? 0 : below(side);
	*length = below(2) ? 0 : between(1, side - *start);
	if (rarely()) {
		*start = between(-1, side);
		*length = between(-1, side + 1);
	}
	require(*start >= 0 && *start < side && *length >= 0 && *start + *length <= side, GPCOGL_E_ARGUMENT);
}

box3_t pick_box(const array_t *of)
{
	box3_t box;

	pick_span(&box.x0, &box.w, of->cells.sx);
	pick_span(&box.y0, &box.h, of->sy);
	pick_span(&box.z0, &box.d, slice_count(of->sz));
	return box;
}

/* Fresh cells for a box, which need not be valid. */
static volume_t cells_for(box3_t box, const array_t *of)
{
	box = resolved(box, of);
	return volume_of(random_cells, of->cells.type, clamp(box.w, 1, LONGEST_SIDE), clamp(box.h, 1, LONGEST_SIDE),
		clamp(box.d, 1, MOST_SLICES));
}

/* Some sizes are common, so that textures are reused and arrays can be scanned into each other. */
static void create(array_t *array)
{
	int type = rarely() ? GPCOGL_CT_max : ANY_OF(usual_types), has_data = below(2);
	int sx = below(2) ? 9 : between(0, LONGEST_SIDE), sy = sx == 9 ? 5 : between(0, LONGEST_SIDE);
	int is_volume = below(3) == 0, sz = !is_volume ? 0 : sx == 9 ? 3 : between(0, MOST_SLICES);
	cells_t cells = volume_of(random_cells, type == GPCOGL_CT_max ? 0 : type, sx ? sx : 1, sy ? sy : 1, sz).rows;
	gpcogl_array_id_t id;

	require(type != GPCOGL_CT_max && sx > 0 && sy > 0 && (sz > 0 || !is_volume), GPCOGL_E_ARGUMENT);
	if (has_data) {
		id = is_volume ? gpcogl_array_init_3d(ctx, type, cells.data, sx, sy, sz) : gpcogl_array_init(ctx, type, cells.data, sx, sy);
	} else {
		id = is_volume ? gpcogl_array_create_3d(ctx, type, sx, sy, sz) : gpcogl_array_create(ctx, type, sx, sy);
		memset(cells.data, 0, size_in_bytes(cells));
	}
	if (!SUCCEEDS(is_no_array(id))) {
		free(cells.data);
		return;
	}
	free(array->cells.data);
	array->id = id;
	array->is_live = 1;
	array->edge = GPCOGL_EDGE_DEFAULT;
	array->filter = GPCOGL_FILTER_NEAREST;
	array->cells = cells;
	array->sy = sy;
	array->sz = sz;
}

void move_array(void)
{
	array_t *array = any_array();
	gpcogl_edge_t edge = (gpcogl_edge_t)(rarely() ? GPCOGL_EDGE_REFLECT101 + 1 : below(2) * usual_edge);
	gpcogl_filter_t filter = (gpcogl_filter_t)(rarely() ? 2 : below(3) > 0);
	GLint sx, sy;

	CHECK(gpcogl_array_is_valid(ctx, array->id) == array->is_live);
	if (!array->is_live && !rarely()) {
		create(array);
		return;
	}
	require_live(array);
	switch (below(6)) {
	case 0:
		if (SUCCEEDS(gpcogl_array_free(ctx, array->id) != 0))
			array->is_live = 0;
		break;
	case 1:
		if (SUCCEEDS(gpcogl_array_clear(ctx, array->id) != 0))
			memset(array->cells.data, 0, size_in_bytes(array->cells));
		break;
	case 2:
		if (SUCCEEDS(gpcogl_array_get_size(ctx, &sx, &sy, array->id) != 0))
			CHECK(sx == array->cells.sx && sy == array->sy && gpcogl_array_get_depth(ctx, array->id) == array->sz);
		break;
	case 3:
		require(filter == GPCOGL_FILTER_NEAREST || (filter == GPCOGL_FILTER_LINEAR && !is_integer(array->cells.type)),
			GPCOGL_E_ARGUMENT);
		if (SUCCEEDS(gpcogl_array_set_filter(ctx, array->id, filter) != 0))
			array->filter = filter;
		break;
	default:
		require(edge <= GPCOGL_EDGE_REFLECT101, GPCOGL_E_ARGUMENT);
		if (SUCCEEDS(gpcogl_array_set_edge(ctx, array->id, edge) != 0))
			array->edge = edge;
	}
}

void move_cells(void)
{
	array_t *array = pick_array();
	box3_t box = pick_box(array);
	volume_t cells = cells_for(box, array);
	cells_t expected;
	void *data = require(!rarely(), GPCOGL_E_ARGUMENT) ? cells.rows.data : NULL;

	if (below(3) == 0) {
		if (SUCCEEDS(takes_2d_form(box) ? gpcogl_array_put_box(ctx, array->id, data, BOX(box)) != 0
			: gpcogl_array_put_box3(ctx, array->id, data, BOX3(box)) != 0))
			paste3(body_of(array), box.x0, box.y0, box.z0, cells);
	} else if (SUCCEEDS(takes_2d_form(box) ? gpcogl_array_get_box(ctx, data, array->id, BOX(box)) != 0
		: gpcogl_array_get_box3(ctx, data, array->id, BOX3(box)) != 0)) {
		expected = cut3(body_of(array), BOX3(box)).rows;
		CHECK(has_cells(cells.rows.data, expected));
		free(expected.data);
	}
	free(cells.rows.data);
}

/* In both directions the ticket's memory must end up holding `expected`. */
static void start_transfer(ticket_t *ticket)
{
	array_t *array = pick_array();
	box3_t box = pick_box(array);
	volume_t cells = cells_for(box, array);
	int is_upload = below(2);
	gpcogl_ticket_t id;

	memcpy(ticket->memory, cells.rows.data, size_in_bytes(cells.rows));
	if (takes_2d_form(box))
		id = is_upload ? gpcogl_array_put_async(ctx, array->id, ticket->memory, BOX(box))
			: gpcogl_array_get_async(ctx, ticket->memory, array->id, BOX(box));
	else
		id = is_upload ? gpcogl_array_put_async_box3(ctx, array->id, ticket->memory, BOX3(box))
			: gpcogl_array_get_async_box3(ctx, ticket->memory, array->id, BOX3(box));
	if (SUCCEEDS(id == 0)) {
		if (is_upload)
			paste3(body_of(array), box.x0, box.y0, box.z0, cells);
		free(ticket->expected.data);
		ticket->expected = cut3(body_of(array), BOX3(box)).rows;
		ticket->id = id;
		ticket->is_open = 1;
	}
	free(cells.rows.data);
}

void move_ticket(void)
{
	ticket_t *ticket = &tickets[below(COUNT(tickets))];
	int waits = below(2), result;

	if (!ticket->is_open && !rarely()) {
		start_transfer(ticket);
		return;
	}
	require(ticket->is_open, GPCOGL_E_HANDLE);
	result = waits ? gpcogl_wait(ctx, ticket->id) : gpcogl_poll(ctx, ticket->id);
	if (SUCCEEDS(result == -1) && (waits || result == 1))
		CHECK(has_cells(ticket->memory, ticket->expected));
	ticket->is_open &= !waits;
}

void move_copy(void)
{
	array_t *dst = pick_array(), *src = below(2) ? pick_partner(dst, 1, dst->sz > 0) : pick_array();
	box3_t box = pick_box(src), from = resolved(box, src);
	int dx = between(0, clamp(dst->cells.sx - from.w, 0, LONGEST_SIDE)) - rarely();
	int dy = between(0, clamp(dst->sy - from.h, 0, LONGEST_SIDE)) + rarely();
	int is_2d = takes_2d_form(box), dz = is_2d ? 0 : between(0, clamp(slice_count(dst->sz) - from.d, 0, MOST_SLICES)) + rarely();
	volume_t part, cells;

	require(dx >= 0 && dx + from.w <= dst->cells.sx && dy + from.h <= dst->sy, GPCOGL_E_ARGUMENT);
	require(is_2d ? from.d == slice_count(dst->sz) : dz + from.d <= slice_count(dst->sz), GPCOGL_E_ARGUMENT);
	if (SUCCEEDS(is_2d ? gpcogl_array_copy_box(ctx, dst->id, dx, dy, src->id, BOX(box)) != 0
		: gpcogl_array_copy_box3(ctx, dst->id, dx, dy, dz, src->id, BOX3(box)) != 0)) {
		cells = part = cut3(body_of(src), BOX3(box));
		cells.rows = converted(part.rows, dst->cells.type);
		paste3(body_of(dst), dx, dy, dz, cells);
		free(cells.rows.data);
		free(part.rows.data);
	}
}

void check_arrays(void)
{
	const array_t *array;

	for (array = arrays; array < arrays + COUNT(arrays); array++)
		if (array->is_live)
			EXPECT_VOLUME(array->id, value_at(&array->cells, x, z * array->sy + y, c));
}

void forget_arrays(void)
{
	static uint64_t ordinary[COUNT(tickets)][MOST_BYTES / 8];
	int i;

	for (i = 0; i < COUNT(usual_types); i++)
		do
			usual_types[i] = i == 0 ? below(GPCOGL_CT_max) : between(i == 1 ? 0 : GPCOGL_CT_1_UNORM8, last_usable_type());
		while (!format_name(usual_types[i]) || (i == 1 && base_type(usual_types[1]) != base_type(usual_types[0])));
	usual_edge = between(GPCOGL_EDGE_CLAMP, GPCOGL_EDGE_REFLECT101);
	for (i = 0; i < COUNT(arrays); i++) {
		arrays[i].is_live = 0;
		if (!arrays[i].cells.data) {
			memset(&arrays[i].id, 0x5A, sizeof arrays[i].id);
			arrays[i].cells = random_cells(GPCOGL_CT_1_FLOAT32, 1, 1);
			arrays[i].sy = 1;
		}
	}
	for (i = 0; i < COUNT(tickets); i++) {
		tickets[i].is_open = 0;
		tickets[i].memory = i % 2 ? gpcogl_host_alloc(ctx, MOST_BYTES) : ordinary[i];
		CHECK(tickets[i].memory);
	}
}
