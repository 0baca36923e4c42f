/* A large asynchronous upload next to a download. On a GPU's route one kernel makes both. */
#include "harness/harness.h"

/* Each transfer has a little over 1 MiB, the least that is paired, or twice that, the least that threads copy. */
enum { BYTES = 1080000, GUARD_BYTES = 512, GUARD = 0x5A };

typedef struct {
	gpcogl_cell_type_t type;
	int width, scale;
	/* Where its cells start in gpcogl_host_alloc memory, or ORDINARY. */
	int offset;
} side_t;

enum { ORDINARY = -1 };

/* A box's cells, between guards, in the memory that `side` asks for. */
static cells_t host_cells(side_t side)
{
	int cell_bytes = components(side.type) * component_bytes(side.type);
	cells_t cells = random_bits(side.type, side.width, side.scale * BYTES / cell_bytes / side.width + 1);
	size_t start = GUARD_BYTES + (side.offset == ORDINARY ? 4 : side.offset);
	size_t bytes = start + size_in_bytes(cells) + GUARD_BYTES;
	char *memory = side.offset == ORDINARY ? allocate(bytes) : gpcogl_host_alloc(ctx, bytes);

	CHECK(memory);
	memset(memory, GUARD, bytes);
	cells.data = memcpy(memory + start, cells.data, size_in_bytes(cells));
	return cells;
}

static void check_guards(cells_t cells)
{
	const char *start = cells.data, *end = start + size_in_bytes(cells);
	int i;

	for (i = 0; i < GUARD_BYTES; i++)
		CHECK(start[-1 - i] == GUARD && end[i] == GUARD);
}

/* Gives the device something to do, so that the transfers which follow are all waiting when it gets to them. */
static gpcogl_ticket_t keep_busy(void)
{
	static gpcogl_array_id_t array;
	static cells_t cells;

	if (!cells.data) {
		cells = random_cells(GPCOGL_CT_4_FLOAT32, 1000, 1000);
		array = upload(cells);
	}
	return gpcogl_array_put_async(ctx, array, cells.data, WHOLE);
}

static void check_pair(side_t up, side_t down, int upload_first)
{
	cells_t sent = host_cells(up), got = host_cells(down);
	cells_t target = random_bits(up.type, sent.sx + 3, sent.sy + 2), source = random_bits(down.type, got.sx + 2, got.sy + 5);
	gpcogl_array_id_t dst = upload(target), src = upload(source);
	gpcogl_ticket_t tickets[3];
	int i;

	tickets[0] = keep_busy();
	for (i = 1; i < 3; i++)
		tickets[i] = (i == 1) == upload_first
			? gpcogl_array_put_async(ctx, dst, sent.data, 2, 1, sent.sx, sent.sy)
			: gpcogl_array_get_async(ctx, got.data, src, 1, 3, got.sx, got.sy);
	for (i = 3; i-- > 0;)
		OK(gpcogl_wait(ctx, tickets[i]));
	paste(target, 2, 1, sent);
	CHECK(are_identical(download(dst), target));
	CHECK(are_identical(got, cut(source, 1, 3, got.sx, got.sy)));
	check_guards(got);
}

static void every_cell_type_goes_each_way_bit_for_bit(void)
{
	int type;

	FOR_EACH_TYPE(type) {
		side_t up = {0, 517, 1, 0}, down = {0, 311, 1, 0};

		up.type = type;
		down.type = type < GPCOGL_CT_max ? (5 * type + 1) % GPCOGL_CT_max : GPCOGL_CT_1_UNORM8 + LAST_TYPE - type;
		up.offset = type % 3 == 1 ? ORDINARY : 0;
		down.offset = type % 3 == 2 ? ORDINARY : 0;
		check_pair(up, down, type % 3 == 0);
	}
}

static void the_two_may_differ_in_size_shape_and_alignment(void)
{
	static const side_t sides[][2] = {
		{{GPCOGL_CT_1_FLOAT32, 1024, 1, 4}, {GPCOGL_CT_1_FLOAT32, 333, 5, 124}},
		{{GPCOGL_CT_1_FLOAT32, 16000, 5, 68}, {GPCOGL_CT_1_FLOAT32, 19, 1, 4}},
		{{GPCOGL_CT_1_FLOAT32, 701, 2, ORDINARY}, {GPCOGL_CT_1_FLOAT32, 703, 3, ORDINARY}},
		{{GPCOGL_CT_4_INT32, 5, 1, 48}, {GPCOGL_CT_2_FLOAT32, 9001, 2, 8}},
		{{GPCOGL_CT_4_INT32, 300, 1, 4}, {GPCOGL_CT_2_FLOAT32, 300, 1, 0}},
		{{GPCOGL_CT_4_INT32, 300, 1, 0}, {GPCOGL_CT_2_FLOAT32, 300, 1, 4}},
		{{GPCOGL_CT_3_FLOAT32, 409, 2, ORDINARY}, {GPCOGL_CT_3_UINT32, 401, 2, 12}}
	};
	int i;

	for (i = 0; i < 2 * COUNT(sides); i++)
		check_pair(sides[i / 2][0], sides[i / 2][1], i % 2);
}

static void transfers_of_one_array_keep_their_order(void)
{
	side_t side = {GPCOGL_CT_1_UINT32, 600, 1, 0};

	for (; side.offset >= ORDINARY; side.offset--) {
		cells_t sent = host_cells(side), before = host_cells(side), after = host_cells(side);
		cells_t old = random_bits(side.type, sent.sx, sent.sy);
		gpcogl_array_id_t array = upload(old);
		gpcogl_ticket_t tickets[4];
		int i;

		tickets[0] = keep_busy();
		tickets[1] = gpcogl_array_get_async(ctx, before.data, array, WHOLE);
		tickets[2] = gpcogl_array_put_async(ctx, array, sent.data, WHOLE);
		tickets[3] = gpcogl_array_get_async(ctx, after.data, array, WHOLE);
		for (i = 0; i < COUNT(tickets); i++)
			OK(gpcogl_wait(ctx, tickets[i]));
		CHECK(are_identical(before, old) && are_identical(after, sent));
	}
}

/* The header forbids sharing memory like this. Still, pairing and the copying threads must not turn it into a race. */
static void transfers_through_one_memory_keep_their_order(void)
{
	side_t side = {GPCOGL_CT_1_UINT32, 600, 4, 0};

	for (; side.offset >= ORDINARY; side.offset--) {
		cells_t memory = host_cells(side), first = random_bits(side.type, memory.sx, memory.sy);
		cells_t second = random_bits(side.type, memory.sx, memory.sy);
		gpcogl_array_id_t a = upload(first), b = upload(second), copy = blank(side.type, memory.sx, memory.sy);
		gpcogl_ticket_t tickets[4];
		int i, count = 0;

		tickets[count++] = keep_busy();
		tickets[count++] = gpcogl_array_get_async(ctx, memory.data, a, WHOLE);
		if (side.offset != ORDINARY)
			tickets[count++] = gpcogl_array_put_async(ctx, copy, memory.data, WHOLE);
		tickets[count++] = gpcogl_array_get_async(ctx, memory.data, b, WHOLE);
		for (i = 0; i < count; i++)
			OK(gpcogl_wait(ctx, tickets[i]));
		CHECK(are_identical(memory, second) && (side.offset == ORDINARY || are_identical(download(copy), first)));
	}
}

/* The same memory and arrays serve again and again, so nothing stale may be left in a cache. */
static void check_stream(int offset, int depth)
{
	enum { FRAMES = 20, MAX_DEPTH = 3, SIDE = 730 };
	side_t side = {GPCOGL_CT_1_FLOAT32, SIDE, 2, 0};
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	cells_t sent[MAX_DEPTH], got[MAX_DEPTH];
	gpcogl_ticket_t puts[MAX_DEPTH], gets[MAX_DEPTH];
	gpcogl_array_id_t input, output;
	int frame, i, cells;

	CHECK(depth > 0 && depth <= MAX_DEPTH);
	side.offset = offset;
	for (i = 0; i < depth; i++) {
		sent[i] = host_cells(side);
		got[i] = host_cells(side);
	}
	cells = SIDE * sent[0].sy;
	input = blank(side.type, SIDE, sent[0].sy);
	output = blank(side.type, SIDE, sent[0].sy);
	for (frame = 0; frame < FRAMES + depth; frame++) {
		int slot = frame % depth;

		if (frame >= depth) {
			CHECK(gpcogl_wait(ctx, puts[slot]) == 0 && gpcogl_wait(ctx, gets[slot]) == 0);
			for (i = 0; i < cells; i++)
				CHECK(((float *)got[slot].data)[i] == i + 3 * (frame - depth));
		}
		if (frame < FRAMES) {
			for (i = 0; i < cells; i++)
				((float *)sent[slot].data)[i] = i + frame;
			puts[slot] = gpcogl_array_put_async(ctx, input, sent[slot].data, WHOLE);
			OK(add(program, output, input, 2 * frame));
			gets[slot] = gpcogl_array_get_async(ctx, got[slot].data, output, WHOLE);
		}
	}
}

static void a_stream_of_frames_reuses_its_memory(void)
{
	int depth;

	for (depth = 1; depth <= 3; depth++) {
		check_stream(0, depth);
		check_stream(ORDINARY, depth);
	}
}

const test_t tests[] = {
	TEST(every_cell_type_goes_each_way_bit_for_bit),
	TEST(the_two_may_differ_in_size_shape_and_alignment),
	TEST(transfers_of_one_array_keep_their_order),
	TEST(transfers_through_one_memory_keep_their_order),
	TEST(a_stream_of_frames_reuses_its_memory),
	END_OF_TESTS
};
