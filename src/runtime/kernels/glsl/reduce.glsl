// Combines the box into the cell extra.zw. An invocation takes extra.xy terms.
// A fragment shader gets no further than a cell for each invocation's terms, from extra.zw on.

TERM four_terms(ivec2 cell, ivec2 down)
{
    ivec2 end = box.xy + box.zw;
    TERM upper = combine(term(cell, end), term(cell + down, end));
    return combine(upper, combine(term(cell + 2 * down, end), term(cell + 3 * down, end)));
}

TERM own_terms(ivec2 first, ivec2 stride)
{
    ivec2 down = ivec2(0, stride.y);
    TERM total = IDENTITY;
    for (int j = 0; j < extra.y; j += ROWS) {
        for (int i = 0; i < extra.x; i++) {
            ivec2 cell = box.xy + first + ivec2(i, j) * stride;
            TERM terms = four_terms(cell, down);
#if ROWS == 8
            terms = combine(terms, four_terms(cell + 4 * down, down));
#endif
            total = combine(total, terms);
        }
    }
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
    ivec2 tile = ivec2(gl_WorkGroupID.xy), group = ivec2(gl_WorkGroupSize.xy);
    uint self = gl_LocalInvocationIndex, tiles = gl_NumWorkGroups.x * gl_NumWorkGroups.y;
    TERM total = group_total(own_terms(tile * group * extra.xy + ivec2(gl_LocalInvocationID.xy), group));
    if (tiles > 1u) {
        if (self == 0u) {
            totals[gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x] = total;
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
    if (self == 0u)
        WRITE(extra.zw, total);
}
#else
void main()
{
    WRITE(_, own_terms((ivec2(gl_FragCoord.xy) - extra.zw) * extra.xy, ivec2(1)));
}
#endif
