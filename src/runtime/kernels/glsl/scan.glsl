// A scan cuts each row of input0 into segments. The TOTALS pass lists their totals in memory order, in rows of
// extra.y. Once that list is scanned itself, as input1, the other pass adds it to each segment's own running totals.
// box.zw is the size of a slice of input0, and extra.x is the number of segments in a row. With extra.z, a cell's
// total leaves out the cell itself.

ivec2 place_of(int segment)
{
    return ivec2(segment % extra.y, segment / extra.y);
}

TERM before(int segment)
{
    return segment > 0 ? READ(input1, place_of(segment - 1)) : extra.z == 0 ? IDENTITY : EMPTY;
}

#if COMPUTE
// Each row of the group takes one segment. The padding keeps its invocations on different banks.
const int LANES = 32, EACH = SEGMENT / LANES;
#define PADDED(i) ((i) + (i) / LANES)
shared TERM cells[gl_WorkGroupSize.y][PADDED(SEGMENT)];
shared TERM parts[gl_WorkGroupSize.y][LANES];

void main()
{
    find_slices();
    int lane = int(gl_LocalInvocationID.x), row = int(gl_LocalInvocationID.y);
    ivec2 first = ivec2(int(gl_WorkGroupID.x) * SEGMENT + lane, gl_GlobalInvocationID.y);
    int segment = (input_slice * box.w + min(first.y, box.w - 1)) * extra.x + int(gl_WorkGroupID.x);
    TERM total = IDENTITY;
#if TOTALS
    for (int i = 0; i < EACH; i++)
        total = combine(total, term(first + ivec2(i * LANES, 0), box.zw));
    parts[row][lane] = total;
    barrier();
    if (lane == 0 && first.y < box.w) {
        for (int i = 1; i < TURNS(LANES); i++)
            total = combine(total, parts[row][i]);
        WRITE(place_of(segment), total);
    }
#else
    // Neighbouring invocations load and store neighbouring cells, but each scans a run of its own.
    TERM carry = before(segment), running[EACH];
    for (int i = 0; i < EACH; i++)
        cells[row][PADDED(lane + i * LANES)] = term(first + ivec2(i * LANES, 0), box.zw);
    barrier();
    for (int i = 0; i < EACH; i++) {
        TERM with_own = combine(total, cells[row][PADDED(lane * EACH + i)]);
        running[i] = extra.z == 0 ? with_own : total;
        total = with_own;
    }
    parts[row][lane] = total;
    barrier();
    TERM earlier = IDENTITY;
    for (int i = 0; i < TURNS(LANES - 1); i++) {
        TERM part = parts[row][i];
        earlier = combine(earlier, i < lane ? part : IDENTITY);
    }
    for (int i = 0; i < EACH; i++)
        cells[row][PADDED(lane * EACH + i)] = combine(earlier, running[i]);
    barrier();
    for (int i = 0; i < EACH; i++) {
        ivec2 cell = first + ivec2(i * LANES, 0);
        if (all(lessThan(cell, box.zw)))
            WRITE(cell, combine(carry, cells[row][PADDED(lane + i * LANES)]));
    }
#endif
}
#else
// The total of a segment, up to the column before `end`.
TERM total_of(ivec2 first, int end)
{
    TERM total = IDENTITY;
    for (int i = 0; i < SEGMENT; i++)
        total = combine(total, term(first + ivec2(i, 0), ivec2(end, box.w)));
    return total;
}

void main()
{
    find_slices();
    ivec2 cell = ivec2(gl_FragCoord.xy);
#if TOTALS
    int segment = cell.y * extra.y + cell.x;
    int row = segment / extra.x;
#if input0_IS_VOLUME
    input_slice = min(row / box.w, slices.z - 1);
    row %= box.w;
#endif
    WRITE(_, total_of(ivec2(segment % extra.x * SEGMENT, row), box.z));
#else
    int across = cell.x / SEGMENT, row = input_slice * box.w + cell.y;
    WRITE(_, combine(before(row * extra.x + across), total_of(ivec2(across * SEGMENT, cell.y), cell.x + 1 - extra.z)));
#endif
}
#endif
