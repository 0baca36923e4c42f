/* Asynchronous transfers. On a GPU, large ones take another route, so most tests run at two sizes. */
#include <sched.h>

#include "harness/harness.h"

static void at_both_sizes(void (*check)(int sx, int sy))
{
	check(W, H);
	check(LARGE_W, LARGE_H);
}

static gpcogl_ticket_t start_put(gpcogl_array_id_t array, int x0, int y0, cells_t cells)
{
	gpcogl_ticket_t ticket = gpcogl_array_put_async(ctx, array, cells.data, x0, y0, cells.sx, cells.sy);

	CHECK(ticket);
	return ticket;
}

static gpcogl_ticket_t start_get(cells_t cells, gpcogl_array_id_t array, int x0, int y0)
{
	gpcogl_ticket_t ticket = gpcogl_array_get_async(ctx, cells.data, array, x0, y0, cells.sx, cells.sy);

	CHECK(ticket);
	return ticket;
}

static cells_t random_floats(int sx, int sy)
{
	return random_cells(GPCOGL_CT_1_FLOAT32, sx, sy);
}

static cells_t in_ordinary_memory(cells_t cells)
{
	return cells;
}

/* Writes all of an array and then a box of it, and reads all and another box, with no wait in between. */
static void check_round_trip(gpcogl_cell_type_t type, int sx, int sy, cells_t (*place)(cells_t))
{
	int mx = sx > 2, my = sy > 2, i;
	cells_t model = random_cells(type, sx, sy), sent = place(cut(model, WHOLE));
	cells_t patch = place(random_cells(type, sx - 2 * mx, sy - 2 * my));
	cells_t got = place(random_cells(type, sx, sy)), corner = place(cut(got, mx, my, 0, 0));
	gpcogl_array_id_t array = blank(type, sx, sy);
	gpcogl_ticket_t tickets[4];

	tickets[0] = gpcogl_array_put_async(ctx, array, sent.data, WHOLE);
	tickets[1] = start_put(array, mx, my, patch);
	tickets[2] = gpcogl_array_get_async(ctx, got.data, array, WHOLE);
	tickets[3] = gpcogl_array_get_async(ctx, corner.data, array, mx, my, 0, 0);
	for (i = COUNT(tickets); i-- > 0;)
		OK(gpcogl_wait(ctx, tickets[i]));
	paste(model, mx, my, patch);
	EXPECT_SAME(array, model);
	CHECK(are_identical(got, model) && are_identical(corner, cut(model, mx, my, 0, 0)));
}

static void check_every_shape(cells_t (*place)(cells_t))
{
	int type;

	FOR_EACH_TYPE(type) {
		check_round_trip(type, 1, 1, place);
		check_round_trip(type, W, H, place);
		check_round_trip(type, LARGE_W, LARGE_H / components(type), place);
	}
	check_round_trip(GPCOGL_CT_1_INT32, 512, 256, place);
	check_round_trip(GPCOGL_CT_3_FLOAT32, ctx->array_max_size, 5, place);
	check_round_trip(GPCOGL_CT_4_UINT32, 5, ctx->array_max_size, place);
}

static void every_type_and_shape_moves_through_ordinary_memory(void)
{
	check_every_shape(in_ordinary_memory);
}

static void every_type_and_shape_moves_through_host_alloc_memory(void)
{
	check_every_shape(in_host_memory);
}

enum { PUT, PUT_ASYNC, COMPUTE, COMPUTE_IN_PLACE, COPY, CLEAR, WAYS_TO_WRITE };

/* Writes an array in one way while a download from it, or an upload to it, is under way. */
static void check_write_after(int is_upload, int way, gpcogl_prog_id_t program, int sx, int sy)
{
	cells_t before = random_floats(sx, sy), later = random_floats(sx, sy), got = random_floats(sx, sy);
	gpcogl_array_id_t array = upload(is_upload ? got : before), source = upload(later);
	gpcogl_ticket_t ticket = is_upload ? start_put(array, 0, 0, before) : start_get(got, array, 0, 0);

	switch (way) {
	case PUT:
		OK(gpcogl_array_put(ctx, array, later.data));
		break;
	case PUT_ASYNC:
		OK(gpcogl_wait(ctx, start_put(array, 0, 0, later)));
		break;
	case COMPUTE:
		OK(add(program, array, source, 0));
		break;
	case COMPUTE_IN_PLACE:
		/* The second call writes where the cells were at first. */
		OK(add(program, array, array, 1));
		OK(add(program, array, array, 2));
		break;
	case COPY:
		OK(gpcogl_array_copy_box(ctx, array, 0, 0, source, WHOLE));
		break;
	default:
		OK(gpcogl_array_clear(ctx, array));
	}
	OK(gpcogl_wait(ctx, ticket));
	CHECK(is_upload || are_identical(got, before));
	EXPECT_CELLS(array,
		way == CLEAR ? 0 : way == COMPUTE_IN_PLACE ? value_at(&before, x, y, c) + 3 : value_at(&later, x, y, c));
}

static void check_every_write_after(int is_upload)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	int way;

	for (way = 0; way < WAYS_TO_WRITE; way++) {
		check_write_after(is_upload, way, program, W, H);
		check_write_after(is_upload, way, program, LARGE_W, LARGE_H);
	}
}

static void a_download_delivers_the_array_as_it_was_at_the_call(void)
{
	check_every_write_after(0);
}

static void an_upload_lands_before_later_writes(void)
{
	check_every_write_after(1);
}

static void check_reads_around_an_upload(int sx, int sy)
{
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	cells_t old = random_floats(sx, sy), fresh = random_floats(sx, sy);
	gpcogl_array_id_t array = upload(old), before = upload(fresh), after = upload(old), copy = upload(old);
	gpcogl_ticket_t ticket;

	OK(add(program, before, array, 1));
	ticket = start_put(array, 0, 0, fresh);
	OK(gpcogl_array_copy_box(ctx, copy, 0, 0, array, WHOLE));
	OK(add(program, after, array, 2));
	EXPECT_CELLS(after, value_at(&fresh, x, y, c) + 2);
	EXPECT_CELLS(before, value_at(&old, x, y, c) + 1);
	EXPECT_SAME(copy, fresh);
	OK(gpcogl_wait(ctx, ticket));
}

static void only_later_calls_see_an_upload(void)
{
	at_both_sizes(check_reads_around_an_upload);
}

static void check_stream(int sx, int sy, int depth, cells_t (*place)(cells_t))
{
	enum { FRAMES = 24 };
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_array_id_t input = blank(GPCOGL_CT_1_FLOAT32, sx, sy), output = blank(GPCOGL_CT_1_FLOAT32, sx, sy);
	cells_t sent[FRAMES], got[FRAMES];
	gpcogl_ticket_t puts[FRAMES], gets[FRAMES];
	int frame, i;

	for (frame = 0; frame < FRAMES; frame++) {
		sent[frame] = place(random_floats(sx, sy));
		got[frame] = place(cut(sent[frame], WHOLE));
	}
	for (frame = 0; frame < FRAMES + depth; frame++) {
		int oldest = frame - depth;

		if (frame < FRAMES) {
			puts[frame] = start_put(input, 0, 0, sent[frame]);
			OK(add(program, output, input, frame + 1));
			gets[frame] = start_get(got[frame], output, 0, 0);
		}
		if (oldest >= 0) {
			OK(gpcogl_wait(ctx, puts[oldest]));
			OK(gpcogl_wait(ctx, gets[oldest]));
			for (i = 0; i < sx * sy; i++)
				CHECK(((float *)got[oldest].data)[i] == ((float *)sent[oldest].data)[i] + oldest + 1);
		}
	}
}

static void check_streams(int sx, int sy)
{
	check_stream(sx, sy, 2, in_host_memory);
	check_stream(sx, sy, 24, in_ordinary_memory);
}

static void frames_stream_through_two_arrays_with_few_or_all_in_flight(void)
{
	at_both_sizes(check_streams);
}

static void check_polling(int sx, int sy)
{
	cells_t sent = random_floats(sx, sy), model = cut(sent, WHOLE), got = random_floats(sx, sy);
	gpcogl_array_id_t array = blank(sent.type, sx, sy);
	gpcogl_ticket_t put = start_put(array, 0, 0, sent), get;

	while (gpcogl_poll(ctx, put) == 0)
		sched_yield();
	/* Done means that the memory is the caller's again. */
	memset(sent.data, 0, size_in_bytes(sent));
	get = start_get(got, array, 0, 0);
	while (gpcogl_poll(ctx, get) == 0)
		sched_yield();
	CHECK(are_identical(got, model) && gpcogl_poll(ctx, get) == 1 && gpcogl_poll(ctx, put) == 1);
	OK(gpcogl_wait(ctx, get));
	OK(gpcogl_wait(ctx, put));

	get = start_get(sent, array, 0, 0);
	gpcogl_finish(ctx);
	CHECK(gpcogl_poll(ctx, get) == 1 && are_identical(sent, model));
	OK(gpcogl_wait(ctx, get));
}

static void polling_or_finishing_gets_a_transfer_done(void)
{
	at_both_sizes(check_polling);
}

static void check_free_in_flight(int sx, int sy)
{
	cells_t model = random_floats(sx, sy), sent = in_host_memory(model), got = random_floats(sx, sy);
	gpcogl_array_id_t array = blank(model.type, sx, sy), successor;
	gpcogl_ticket_t put = start_put(array, 0, 0, sent), get = start_get(got, array, 0, 0);

	OK(gpcogl_array_free(ctx, array));
	/* This may be given the freed array's storage. */
	successor = blank(model.type, sx, sy);
	gpcogl_host_free(ctx, sent.data);
	OK(gpcogl_wait(ctx, get));
	OK(gpcogl_wait(ctx, put));
	CHECK(are_identical(got, model));
	EXPECT_CELLS(successor, 0);
}

static void an_array_or_host_memory_may_be_freed_in_flight(void)
{
	at_both_sizes(check_free_in_flight);
}

static cells_t last_sent, last_got;

static void leave_in_flight(int sx, int sy)
{
	gpcogl_array_id_t array = blank(GPCOGL_CT_1_FLOAT32, sx, sy);
	cells_t pinned = in_host_memory(random_floats(sx, sy));
	int i;

	last_sent = random_floats(sx, sy);
	last_got = random_floats(sx, sy);
	for (i = 0; i < 8; i++)
		start_put(array, 0, 0, last_sent);
	start_get(pinned, array, 0, 0);
	start_get(last_got, array, 0, 0);
}

static void check_destroy_in_flight(int sx, int sy)
{
	open_context();
	leave_in_flight(sx, sy);
	gpcogl_gli_destroy_context(ctx);
	CHECK(are_identical(last_got, last_sent) && gpcogl_error() == GPCOGL_OK);
}

static void destroying_a_context_completes_its_transfers(void)
{
	at_both_sizes(check_destroy_in_flight);
}

static void a_program_may_exit_in_flight(void)
{
	open_context();
	at_both_sizes(leave_in_flight);
}

static void a_ticket_serves_one_wait_in_one_context(void)
{
	gpcogl_t *other = gpcogl_new(NULL);
	cells_t cells = random_floats(W, H);
	gpcogl_array_id_t array = upload(cells), theirs = gpcogl_array_create(other, cells.type, W, H);
	gpcogl_ticket_t own = gpcogl_array_put_async(other, theirs, cells.data, WHOLE);
	gpcogl_ticket_t ticket = start_put(array, 0, 0, cells), next;

	FAILS(gpcogl_poll(other, ticket), GPCOGL_E_HANDLE, "ticket");
	FAILS(gpcogl_wait(other, ticket), GPCOGL_E_HANDLE, "ticket");
	OK(gpcogl_wait(ctx, ticket));
	next = start_put(array, 0, 0, cells);
	FAILS(gpcogl_wait(ctx, ticket), GPCOGL_E_HANDLE, "ticket");
	FAILS(gpcogl_poll(ctx, ticket), GPCOGL_E_HANDLE, "ticket");
	FAILS(gpcogl_wait(ctx, 0), GPCOGL_E_HANDLE, "ticket");
	OK(gpcogl_wait(ctx, next));
	OK(gpcogl_wait(other, own));
	gpcogl_delete(other);
}

static void misuse_gets_no_ticket_and_changes_nothing(void)
{
	gpcogl_array_id_t array = patterned(GPCOGL_CT_1_FLOAT32, W, H);
	float cell = -7;

	REFUSED(!gpcogl_array_put_async(ctx, array, NULL, WHOLE), GPCOGL_E_ARGUMENT, "NULL");
	REFUSED(!gpcogl_array_get_async(ctx, NULL, array, WHOLE), GPCOGL_E_ARGUMENT, "NULL");
	REFUSED(!gpcogl_array_put_async(ctx, array, &cell, W, 0, 1, 1), GPCOGL_E_ARGUMENT, "outside");
	REFUSED(!gpcogl_array_get_async(ctx, &cell, array, 0, -1, 1, 1), GPCOGL_E_ARGUMENT, "negative");
	REFUSED(!gpcogl_array_put_async(ctx, gpcogl_no_array, &cell, WHOLE), GPCOGL_E_HANDLE, "array");
	REFUSED(!gpcogl_array_get_async(ctx, &cell, gpcogl_no_array, WHOLE), GPCOGL_E_HANDLE, "array");
	EXPECT_CELLS(array, pattern(x, y, c));
	CHECK(cell == -7);
}

const test_t tests[] = {
	TEST(every_type_and_shape_moves_through_ordinary_memory),
	TEST(every_type_and_shape_moves_through_host_alloc_memory),
	TEST(a_download_delivers_the_array_as_it_was_at_the_call),
	TEST(an_upload_lands_before_later_writes),
	TEST(only_later_calls_see_an_upload),
	TEST(frames_stream_through_two_arrays_with_few_or_all_in_flight),
	TEST(polling_or_finishing_gets_a_transfer_done),
	TEST(an_array_or_host_memory_may_be_freed_in_flight),
	BARE_TEST(destroying_a_context_completes_its_transfers),
	BARE_TEST(a_program_may_exit_in_flight),
	TEST(a_ticket_serves_one_wait_in_one_context),
	TEST(misuse_gets_no_ticket_and_changes_nothing),
	END_OF_TESTS
};
