/* Sorting. The answer is qsort's, with the first position as the last tie-break. */
#include "harness/volumes.h"

static cells_t compared;

static int by_key_then_position(const void *first, const void *second)
{
	int i = *(const int *)first, j = *(const int *)second;
	double a = number_in(compared.type, (uint32_t *)compared.data + i), b = number_in(compared.type, (uint32_t *)compared.data + j);

	return a < b || (a == a && b != b) ? -1 : a > b || (a != a && b == b) ? 1 : i - j;
}

static void check_sorted(gpcogl_array_id_t array, cells_t before, cells_t keys)
{
	int count = keys.sx * keys.sy, *order = allocate(count * sizeof *order), i;
	size_t bytes = size_in_bytes(before) / count;
	cells_t got = download_volume(array).rows;

	for (i = 0; i < count; i++)
		order[i] = i;
	compared = keys;
	qsort(order, count, sizeof *order, by_key_then_position);
	for (i = 0; i < count; i++)
		if (memcmp((char *)got.data + i * bytes, (char *)before.data + order[i] * bytes, bytes))
			fail(__FILE__, __LINE__, "cell %d of %d x %d %s is not the one from %d", i, keys.sx, keys.sy, format_name(got.type), order[i]);
	free(order);
	free(got.data);
}

/* A third are one of a few: both zeros, infinities, NaNs of both signs, subnormals, and the ends of the integers. */
static cells_t hard_keys(gpcogl_cell_type_t type, int sx, int sy)
{
	static const uint32_t few[] = {
		0, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00001, 0x7f800001, 1, 0x80000001, 0x7fffffff, 0xffffffff
	};
	cells_t keys = random_cells(GPCOGL_CT_1_UINT32, sx, sy);
	uint32_t *words = keys.data;
	int i;

	for (i = 0; i < sx * sy; i++)
		if (words[i] % 3 == 0)
			words[i] = few[words[i] / 3 % COUNT(few)];
	keys.type = type;
	return keys;
}

static void check_alone(cells_t keys)
{
	gpcogl_array_id_t array = upload(keys);

	OK(gpcogl_array_sort(ctx, array, gpcogl_no_array));
	check_sorted(array, keys, keys);
	OK(gpcogl_array_free(ctx, array));
}

static void check_with_values(cells_t keys, gpcogl_cell_type_t type)
{
	cells_t values = random_bits(type, keys.sx, keys.sy);
	gpcogl_array_id_t key_array = upload(keys), value_array = upload(values);

	OK(gpcogl_array_sort(ctx, key_array, value_array));
	check_sorted(key_array, keys, keys);
	check_sorted(value_array, values, keys);
}

/* A tile has 2048 or 3840 keys, and from 33 tiles on a round has a third launch. */
static void any_size_is_sorted(void)
{
	static const int sizes[][2] = {
		{1, 1}, {2, 1}, {1, 3}, {W, H}, {2048, 1}, {3, 683}, {15, 256}, {3841, 1}, {1, 4099}, {256, 256}, {257, 256},
		{480, 256}, {701, 523}
	};
	int i;

	for (i = 0; i < COUNT(sizes); i++)
		check_alone(hard_keys(GPCOGL_CT_1_FLOAT32, sizes[i][0], sizes[i][1]));
	check_alone(hard_keys(GPCOGL_CT_1_FLOAT32, ctx->array_max_size, is_software() ? 2 : 67));
}

static void integers_go_by_their_own_sign(void)
{
	check_alone(hard_keys(GPCOGL_CT_1_INT32, 131, 67));
	check_with_values(hard_keys(GPCOGL_CT_1_UINT32, 503, 307), GPCOGL_CT_1_FLOAT32);
}

static void values_of_any_width_keep_their_bits_and_their_order_among_equal_keys(void)
{
	static const gpcogl_cell_type_t types[] = {
		GPCOGL_CT_1_INT32, GPCOGL_CT_3_FLOAT32, GPCOGL_CT_2_FLOAT64, GPCOGL_CT_1_FLOAT16, GPCOGL_CT_2_UNORM8,
		GPCOGL_CT_3_UNORM8, GPCOGL_CT_4_INT16, GPCOGL_CT_1_INT16, GPCOGL_CT_1_UINT8
	};
	static const uint32_t greatest = 0xffffffff;
	int i;

	for (i = 0; i < COUNT(types); i++)
		check_with_values(hard_keys(GPCOGL_CT_1_UINT32, 131, 67), types[i]);
	check_with_values(filled_with(GPCOGL_CT_1_UINT32, 131, 67, &greatest, 1), GPCOGL_CT_1_UINT32);
}

static void a_volume_is_sorted_across_its_slices(void)
{
	volume_t keys = volume_of(hard_keys, GPCOGL_CT_1_FLOAT32, W, H, 11), values = volume_of(random_bits, GPCOGL_CT_2_INT32, W, H, 11);
	gpcogl_array_id_t key_array = upload_volume(keys), value_array = upload_volume(values);

	OK(gpcogl_array_sort(ctx, key_array, value_array));
	check_sorted(key_array, keys.rows, keys.rows);
	check_sorted(value_array, values.rows, keys.rows);
}

/* Fusion leaves `between` unstored, as a debt on `source`. Both are then sorted. */
static void a_recorded_sort_takes_its_place_among_fused_calls(void)
{
	cells_t keys = random_cells(GPCOGL_CT_1_FLOAT32, 131, 67), raised = cut(keys, WHOLE);
	gpcogl_array_id_t source = upload(keys), between = upload(keys), result = upload(keys);
	gpcogl_prog_id_t program = compile(ADD_SHADER);
	gpcogl_recording_t calls, sort;
	int i;

	OK(gpcogl_record(ctx));
	OK(add(program, between, source, 1));
	OK(add(program, result, between, 1));
	calls = gpcogl_record_end(ctx);
	OK(gpcogl_record(ctx));
	OK(gpcogl_array_sort(ctx, source, gpcogl_no_array));
	sort = gpcogl_record_end(ctx);
	EXPECT_SAME(source, keys);

	OK(gpcogl_replay(ctx, calls, 8));
	OK(gpcogl_replay(ctx, sort, 2));
	for (i = 0; i < keys.sx * keys.sy; i++)
		((float *)raised.data)[i]++;
	EXPECT_SAME(between, raised);
	check_sorted(source, keys, keys);
	OK(gpcogl_array_put(ctx, source, keys.data));
	OK(gpcogl_replay(ctx, calls, 8));
	OK(gpcogl_array_sort(ctx, between, source));
	check_sorted(between, raised, keys);
	check_sorted(source, keys, keys);

	OK(gpcogl_array_free(ctx, source));
	FAILS(gpcogl_replay(ctx, sort, 1), GPCOGL_E_HANDLE, "call 1 of the recording");
}

static void bad_input_is_refused_and_changes_nothing(void)
{
	gpcogl_array_id_t keys = patterned(GPCOGL_CT_1_INT32, W, H), freed = blank(GPCOGL_CT_1_INT32, W, H);

	if (!has_opengl(4, 3)) {
		FAILS(gpcogl_array_sort(ctx, keys, gpcogl_no_array), GPCOGL_E_UNSUPPORTED, "a sort needs OpenGL 4.3");
		return;
	}
	OK(gpcogl_array_free(ctx, freed));
	FAILS(gpcogl_array_sort(ctx, keys, freed), GPCOGL_E_HANDLE, "freed");
	FAILS(gpcogl_array_sort(ctx, gpcogl_no_array, keys), GPCOGL_E_HANDLE, "array");
	FAILS(gpcogl_array_sort(ctx, keys, keys), GPCOGL_E_ARGUMENT, "one array");
	FAILS(gpcogl_array_sort(ctx, keys, blank(GPCOGL_CT_1_INT32, H, W)), GPCOGL_E_ARGUMENT, "37 x 21, but the values have 21 x 37");
	FAILS(gpcogl_array_sort(ctx, blank(GPCOGL_CT_2_INT16, W, H), keys), GPCOGL_E_ARGUMENT, "32 bits, not ivec2");
	FAILS(gpcogl_array_sort(ctx, blank(GPCOGL_CT_1_FLOAT64, W, H), keys), GPCOGL_E_ARGUMENT, "32 bits, not double");
	EXPECT_CELLS(keys, pattern(x, y, c));
}

const test_t tests[] = {
	BUFFER_TEST(any_size_is_sorted),
	BUFFER_TEST(integers_go_by_their_own_sign),
	BUFFER_TEST(values_of_any_width_keep_their_bits_and_their_order_among_equal_keys),
	BUFFER_TEST(a_volume_is_sorted_across_its_slices),
	BUFFER_TEST(a_recorded_sort_takes_its_place_among_fused_calls),
	TEST(bad_input_is_refused_and_changes_nothing),
	END_OF_TESTS
};
