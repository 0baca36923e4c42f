// Combines each tile of the box into one cell. An invocation takes extra.xy terms, and results start at extra.zw.

T own_terms(ivec2 first, ivec2 stride)
{
    ivec2 end = box.xy + box.zw, down = ivec2(0, stride.y);
    T total = IDENTITY;
    for (int j = 0; j < extra.y; j += 4) {
        for (int i = 0; i < extra.x; i++) {
            ivec2 cell = box.xy + first + ivec2(i, j) * stride;
            T upper = combine(term(cell, end), term(cell + down, end));
            T lower = combine(term(cell + 2 * down, end), term(cell + 3 * down, end));
            total = combine(total, combine(upper, lower));
        }
    }
    return total;
}

#if COMPUTE
shared T parts[256];

T sixteen_parts(uint first, uint stride)
{
    T total = parts[first];
    for (uint i = 1u; i < 16u; i++)
        total = combine(total, parts[first + i * stride]);
    return total;
}

void main()
{
    ivec2 tile = ivec2(gl_WorkGroupID.xy), group = ivec2(gl_WorkGroupSize.xy);
    uint self = gl_LocalInvocationIndex;
    parts[self] = own_terms(tile * group * extra.xy + ivec2(gl_LocalInvocationID.xy), group);
    barrier();
    if (self < 16u)
        parts[self] = sixteen_parts(self, 16u);
    barrier();
    if (self == 0u)
        STORE(extra.zw + tile, sixteen_parts(0u, 1u));
}
#else
void main()
{
    STORE(_, own_terms((ivec2(gl_FragCoord.xy) - extra.zw) * extra.xy, ivec2(1)));
}
#endif
