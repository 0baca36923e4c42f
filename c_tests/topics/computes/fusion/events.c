/* The arrays, and every call but the computes. */
#include "sequence.h"

enum { WILDEST = 3 };

array_t arrays[ARRAYS];
int reads_may_fail;
static int wildness, has_extremes, timer_runs;
static gpcogl_buffer_id_t tallies;

/* One transfer may be under way while the calls go on. */
static struct {
	gpcogl_ticket_t ticket;
	cells_t cells;
} transfer;

int is_wild(int odds)
{
	return below(odds * WILDEST) < wildness;
}

static uint32_t any_word(base_type_t base, int is_extreme)
{
	/* Zeros, subnormals, the least and the greatest numbers, infinities, and NaNs with payloads. */
	static const uint32_t extremes[] = {
		0, 0x80000000, 1, 0x807FFFFF, 0x00800000, 0x0DA24260, 0x7149F2CA, 0x7F7FFFFF, 0xFF7FFFFF, 0x7F800000,
		0xFF800000, 0x7FC00000, 0xFFC01234, 0x7F800001, 0x7FFFFFFF, 0xFFFFFFFF
	};
	uint32_t word = (uint32_t)below(1 << 16) << 16;
	float number;

	word |= below(1 << 16);
	if (is_extreme)
		return ANY_OF(extremes);
	if (base == FLOAT32) {
		number = (int32_t)word / 1073741824.0f;
		memcpy(&word, &number, sizeof word);
	}
	return word;
}

static void set_any_number(gpcogl_cell_type_t type, void *component, int is_extreme)
{
	uint32_t word = any_word(is_integer(type) ? UINT32 : FLOAT32, is_extreme);
	double number = number_in(GPCOGL_CT_1_FLOAT32, &word);

	if (base_type(type) == FLOAT64)
		store_number(type, component, number / 3);
	else if (is_integer(type) || is_unorm(type) || component_bytes(type) == 4)
		store_wrapped(type, component, is_unorm(type) ? word >> 4 : word);
	else if (is_extreme)
		store_wrapped(type, component, word >> 16 | (word & 0xFF));
	else
		store_number(type, component, number);
}

/* Extremes are few, or a stencil would soon spread NaN over everything. */
static cells_t any_cells(gpcogl_cell_type_t type, int sx, int sy)
{
	cells_t cells = new_cells(type, sx, sy);
	int count = sx * sy * components(type), i;

	for (i = 0; i < count; i++)
		set_any_number(type, component_at(cells, 0, 0, i), has_extremes && below(count / 6 + 8) == 0);
	return cells;
}

static void set_edge(int index)
{
	static const char *const names[] = {"default", "clamp", "zero", "wrap", "mirror", "reflect101"};
	int edge = below(COUNT(names)), is_linear = !is_integer(arrays[index].type) && below(4) == 0;

	tell("  %c's edge is %s%s\n", LETTER(index), names[edge], is_linear ? ", and it is blended" : "");
	OK(gpcogl_array_set_filter(ctx, arrays[index].id, is_linear ? GPCOGL_FILTER_LINEAR : GPCOGL_FILTER_NEAREST));
	OK(gpcogl_array_set_edge(ctx, arrays[index].id, (gpcogl_edge_t)edge));
}

static void create(int index)
{
	array_t *array = &arrays[index];
	cells_t cells = any_cells(array->type, array->sx, array->sy * slice_count(array->sz));
	int is_blank = below(8) == 0;

	tell("  %c is new: %d by %d by %d, %d x %s, %s\n", LETTER(index), array->sx, array->sy, array->sz,
		components(array->type), format_name(array->type), is_blank ? "zeros" : has_extremes ? "random with extremes" : "random");
	array->id = blank_volume(array->type, array->sx, array->sy, array->sz);
	if (!is_blank)
		OK(gpcogl_array_put(ctx, array->id, cells.data));
	free(cells.data);
	if (is_wild(2))
		set_edge(index);
}

static int any_side(int longest)
{
	static const int near_tiles[] = {31, 32, 33, 63, 64, 65, 127, 128, 129};

	switch (below(10)) {
	case 0:
		return between(1, 4);
	case 1:
	case 2:
		return ANY_OF(near_tiles);
	default:
		return between(5, longest);
	}
}

static gpcogl_cell_type_t any_type(void)
{
	if (below(3) == 0)
		return (gpcogl_cell_type_t)between(below(4) || !has_opengl(4, 0) ? GPCOGL_CT_1_UNORM8 : GPCOGL_CT_1_FLOAT64,
			last_usable_type());
	return (gpcogl_cell_type_t)below(below(2) ? GPCOGL_CT_4_FLOAT32 + 1 : GPCOGL_CT_4_UINT32 + 1);
}

void make_arrays(int volumes)
{
	int i;

	wildness = between(0, WILDEST);
	has_extremes = below(3) == 0;
	reads_may_fail = timer_runs = 0;
	arrays[0].type = below(3) ? any_type() : GPCOGL_CT_1_FLOAT32;
	arrays[0].sx = any_side(volumes ? 70 : 300);
	arrays[0].sy = any_side(volumes ? 40 : 200);
	arrays[0].sz = volumes ? between(1, below(3) ? 20 : 4) : 0;
	for (i = 0; i < ARRAYS; i++) {
		arrays[i] = arrays[0];
		if (i >= ALIKE_ARRAYS && is_wild(1))
			arrays[i].type = any_type();
		if (i >= EQUAL_ARRAYS) {
			arrays[i].sx = below(2) ? (arrays[0].sx + 1) / 2 : below(3) ? any_side(300) : 1;
			arrays[i].sy = arrays[i].sx == 1 ? 1 : below(2) ? (arrays[0].sy + 1) / 2 : arrays[0].sy + 1;
			arrays[i].sz = volumes && below(2) ? (arrays[0].sz + 1) / 2 : arrays[0].sz;
		}
		create(i);
	}
	if (has_opengl(4, 3)) {
		CHECK((tallies = gpcogl_buffer_init(ctx, 0, NULL, TALLIES * sizeof(uint32_t))) != 0);
		CHECK(gpcogl_actr_init(ctx, 0, 0) != 0);
	}
}

/* All of an axis, all but a rim, one cell at either end, or any part. */
static void any_span(int size, int *start, int *length)
{
	int kind = below(6), rim = between(1, 2);

	*start = kind == 0 ? below(size) : kind == 1 ? below(2) * (size - 1) : kind < 4 && size > 2 * rim ? rim : 0;
	*length = kind == 0 ? between(1, size - *start) : kind == 1 ? 1 : size - 2 * *start;
}

box3_t any_box(const array_t *of)
{
	box3_t box = {0, 0, 0, 0, 0, 1};

	any_span(of->sx, &box.x0, &box.w);
	any_span(of->sy, &box.y0, &box.h);
	if (of->sz)
		any_span(of->sz, &box.z0, &box.d);
	return box;
}

void tell_box(box3_t box)
{
	tell("(%d, %d, %d, %d by %d by %d)", BOX3(box));
}

/* Tells what is done, and picks where. */
static box3_t whole_or_box(const char *verb, int index)
{
	box3_t box = {WHOLE3};

	box.w = arrays[index].sx;
	box.h = arrays[index].sy;
	box.d = slice_count(arrays[index].sz);
	if (below(2))
		box = any_box(&arrays[index]);
	tell("  %s %c", verb, LETTER(index));
	tell_box(box);
	return box;
}

static void see_read(int status, cells_t cells)
{
	if (status != 0 && !reads_may_fail)
		fail(__FILE__, __LINE__, "%s", gpcogl_error_message());
	see(status, cells);
}

static void get(int index)
{
	box3_t box = whole_or_box("get", index);
	cells_t cells = new_cells(arrays[index].type, box.w, box.h * box.d);

	see_read(gpcogl_array_get_box3(ctx, cells.data, arrays[index].id, BOX3(box)), cells);
}

static void put(int index)
{
	box3_t box = whole_or_box("put", index);
	cells_t cells = any_cells(arrays[index].type, box.w, box.h * box.d);

	tell("\n");
	OK(gpcogl_array_put_box3(ctx, arrays[index].id, cells.data, BOX3(box)));
	free(cells.data);
}

static void end_transfer(void)
{
	if (transfer.ticket == 0)
		return;
	tell("  wait for the transfer");
	see_read(gpcogl_wait(ctx, transfer.ticket), transfer.cells);
	transfer.ticket = 0;
}

static void start_transfer(int index)
{
	int is_upload = below(2);
	box3_t box;

	end_transfer();
	box = whole_or_box(is_upload ? "start to put" : "start to get", index);
	tell("\n");
	transfer.cells = any_cells(arrays[index].type, box.w, box.h * box.d);
	transfer.ticket = is_upload ? gpcogl_array_put_async_box3(ctx, arrays[index].id, transfer.cells.data, BOX3(box))
		: gpcogl_array_get_async_box3(ctx, transfer.cells.data, arrays[index].id, BOX3(box));
	CHECK(transfer.ticket != 0);
}

static void clear(int index)
{
	tell("  clear %c\n", LETTER(index));
	OK(gpcogl_array_clear(ctx, arrays[index].id));
}

static void renew(int index)
{
	tell("  free %c\n", LETTER(index));
	OK(gpcogl_array_free(ctx, arrays[index].id));
	create(index);
}

/* An array of the same type and size, which may be the same one. */
static int twin_of(int index)
{
	int other = below(EQUAL_ARRAYS);

	return index < EQUAL_ARRAYS && arrays[other].type == arrays[index].type ? other : index;
}

static void copy(int index)
{
	int twin = twin_of(index), from = below(2) ? index : twin, to = index + twin - from;
	box3_t box = whole_or_box("copy", from);
	int x = between(0, arrays[to].sx - box.w), y = between(0, arrays[to].sy - box.h);

	tell(" to %c at %d, %d\n", LETTER(to), x, y);
	OK(gpcogl_array_copy_box3(ctx, arrays[to].id, x, y, box.z0, arrays[from].id, BOX3(box)));
}

static const char *const OPERATIONS[] = {"sum", "min", "max"};

static void reduce(int index)
{
	gpcogl_op_t op = below(2) ? GPCOGL_SUM : (gpcogl_op_t)below(COUNT(OPERATIONS));
	box3_t box = whole_or_box(OPERATIONS[op], index);
	int to = twin_of(index);
	cells_t cell;

	if (below(2)) {
		tell(" to the first cell of %c\n", LETTER(to));
		OK(gpcogl_array_reduce_to_box3(ctx, arrays[to].id, 0, 0, 0, arrays[index].id, op, BOX3(box)));
	} else {
		cell = new_cells(arrays[index].type, 1, 1);
		see_read(gpcogl_array_reduce_box3(ctx, cell.data, arrays[index].id, op, BOX3(box)), cell);
	}
}

static void scan(int index)
{
	int op = below(COUNT(OPERATIONS)), to = twin_of(index);

	tell("  scan %c to %c, by %s\n", LETTER(index), LETTER(to), OPERATIONS[op]);
	OK(gpcogl_array_scan(ctx, arrays[to].id, arrays[index].id, (gpcogl_op_t)op));
}

static void read_bindings(void)
{
	cells_t words, count;

	if (!has_opengl(4, 3))
		return;
	words = new_cells(GPCOGL_CT_1_UINT32, TALLIES, 1);
	count = new_cells(GPCOGL_CT_1_UINT32, 1, 1);
	tell("  get the buffer");
	see_read(gpcogl_buffer_get(ctx, tallies, words.data, 0, size_in_bytes(words)), words);
	tell("  read the counter");
	see_read(gpcogl_actr_read(ctx, 0, count.data), count);
}

static void write_bindings(void)
{
	cells_t words = any_cells(GPCOGL_CT_1_UINT32, TALLIES, 1);

	if (has_opengl(4, 3)) {
		tell("  put the buffer, and set the counter\n");
		OK(gpcogl_buffer_put(ctx, tallies, words.data, 0, size_in_bytes(words)));
		OK(gpcogl_actr_set(ctx, 0, 7));
	}
	free(words.data);
}

static void switch_timer(void)
{
	double seconds = -1;

	tell("  %s the timer\n", timer_runs ? "stop" : "start");
	if (timer_runs)
		CHECK(gpcogl_timer_stop(ctx, &seconds) == 0 && seconds >= 0);
	else
		OK(gpcogl_timer_start(ctx));
	timer_runs = !timer_runs;
}

static void flush_or_finish(void)
{
	int waits = below(2);

	tell("  %s\n", waits ? "finish" : "flush");
	(waits ? gpcogl_finish : gpcogl_flush)(ctx);
}

void make_event(int near)
{
	static void (*const on_an_array[])(int) = {
		get, get, get, put, put, start_transfer, start_transfer, clear, renew, renew, copy, set_edge, set_edge,
		reduce, reduce, reduce, scan
	};
	static void (*const on_the_context[])(void) = {
		read_bindings, write_bindings, switch_timer, switch_timer, flush_or_finish, flush_or_finish
	};
	int index = below(5) ? near : below(ARRAYS);

	if (below(5))
		ANY_OF(on_an_array)(index);
	else
		ANY_OF(on_the_context)();
}

void read_everything(void)
{
	int first = below(ARRAYS), i;

	for (i = first; i < first + ARRAYS; i++) {
		const array_t *array = &arrays[i % ARRAYS];
		cells_t cells = new_cells(array->type, array->sx, array->sy * slice_count(array->sz));

		tell("  get %c", LETTER(i % ARRAYS));
		see_read(gpcogl_array_get(ctx, cells.data, array->id), cells);
	}
	end_transfer();
	read_bindings();
}
