// The start of every kernel that is launched as a grid.
uniform uvec4 size; // of the arrays: their sides, and then their cells
uniform uvec4 reciprocals;
uniform uvec4 given;

#define SELF gl_LocalInvocationIndex
// A long row of groups is folded, so a few more may run than were asked for.
#define GROUP (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)

// It is exact below 2^31.
uint quotient(uint dividend, uvec2 reciprocal)
{
    uint high, low;
    umulExtended(dividend << 1, reciprocal.x, high, low);
    return high >> reciprocal.y;
}

// The cell with this index in memory order.
ivec3 cell_at(uint index)
{
    uint row = quotient(index, reciprocals.xy), slice = quotient(row, reciprocals.zw);
    return ivec3(index - row * size.x, row - slice * size.y, slice);
}

