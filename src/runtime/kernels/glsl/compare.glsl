// Stores 1 to the output's first cell if the inputs differ in any bit within the box.
void main()
{
    find_slices();
    ivec2 cell = box.xy + min(ivec2(gl_GlobalInvocationID.xy), box.zw - 1);
    if (BITS(FETCH(input0, cell)) != BITS(FETCH(input1, cell)))
        STORE(ivec2(0), 1);
}
