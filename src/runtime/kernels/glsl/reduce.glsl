// Combines the box into the cell extra.zw. An invocation takes extra.xy terms.
// A fragment shader gets no further than a cell for each invocation's terms, from extra.zw on.
// From a volume into a 2D array, it makes a row that has the total of each slice.

TERM four_terms(ivec2 cell)
{
    ivec2 end = box.xy + box.zw, down = ivec2(0, 1);
    TERM upper = combine(term(cell, end), term(cell + down, end));
    return combine(upper, combine(term(cell + 2 * down, end), term(cell + 3 * down, end)));
}

// The total of the ROWS cells from this one down. A fused launch combines them in the same order.
TERM run(ivec2 cell)
{
#if HAS_RUNS
    return term(ivec2(cell.x, cell.y / ROWS), ivec2(box.z, (box.w + ROWS - 1) / ROWS));
#elif ROWS == 8
    return combine(four_terms(cell), four_terms(cell + ivec2(0, 4)));
#else
    return four_terms(cell);
#endif
}

TERM own_terms(ivec2 first, ivec2 stride)
{
    TERM total = IDENTITY;
    for (int j = 0; j < extra.y; j += ROWS)
        for (int i = 0; i < extra.x; i++)
            total = combine(total, run(box.xy + first + ivec2(i, j) * stride));
    return total;
}

#if COMPUTE
// Each group leaves its tile's total here. The one that finishes last combines them, always in the same order.
layout(std430, binding = 1) coherent buffer Tiles {
    uint finished;
    TERM totals[];
};

shared TERM parts[256];
shared bool is_last;

TERM sixteen_parts(uint first, uint stride)
{
    TERM total = parts[first];
    for (uint i = 1u; i < uint(TURNS(16)); i++)
        total = combine(total, parts[first + i * stride]);
    return total;
}

// Combines a part from each invocation. Only the first one gets the answer.
TERM group_total(TERM part)
{
    uint self = gl_LocalInvocationIndex;
    parts[self] = part;
    barrier();
    if (self < 16u)
        parts[self] = sixteen_parts(self, 16u);
    barrier();
    return self == 0u ? sixteen_parts(0u, 1u) : part;
}

void main()
{
    find_slices();
    ivec2 tile = ivec2(gl_WorkGroupID.xy), group = ivec2(gl_WorkGroupSize.xy);
    uint self = gl_LocalInvocationIndex, tiles = gl_NumWorkGroups.x * gl_NumWorkGroups.y * gl_NumWorkGroups.z;
    TERM total = group_total(own_terms(tile * group * extra.xy + ivec2(gl_LocalInvocationID.xy) * ivec2(1, ROWS), group));
    if (tiles > 1u) {
        if (self == 0u) {
            uint row = gl_WorkGroupID.z * gl_NumWorkGroups.y + gl_WorkGroupID.y;
            totals[row * gl_NumWorkGroups.x + gl_WorkGroupID.x] = total;
            memoryBarrierBuffer();
            is_last = atomicAdd(finished, 1u) == tiles - 1u;
        }
        barrier();
        if (!is_last)
            return;
#if READER_FENCES
        memoryBarrierBuffer();
#endif
        total = IDENTITY;
        for (uint i = self; i < tiles; i += 512u) {
            TERM own = totals[i], next = totals[min(i + 256u, tiles - 1u)];
            total = combine(total, combine(own, i + 256u < tiles ? next : IDENTITY));
        }
        total = group_total(total);
        if (self == 0u)
            finished = 0u;
    }
    output_slice = slices.x;
    if (self == 0u)
        WRITE(extra.zw, SETTLED(total));
}
#else
void main()
{
    find_slices();
    ivec2 tile = ivec2(gl_FragCoord.xy) - extra.zw;
#if input0_IS_VOLUME && !output0_IS_VOLUME
    input_slice += tile.x;
    tile.x = 0;
#endif
    WRITE(_, own_terms(tile * extra.xy, ivec2(1)));
}
#endif
