// Uploads `sent` to the box `extra` of output0, and downloads `box` of input0 to `got`, from the texels starts.xy on.
// Every invocation moves 16 bytes each way in a turn, so neither direction can crowd the other off the bus.
layout(std430, binding = 1) coherent readonly buffer Sent { OUTPUT sent[]; };
layout(std430, binding = 2) coherent writeonly buffer Got { T got[]; };

const int GROUP = int(gl_WorkGroupSize.x);

// Turns start at a multiple of 32 texels of the buffer. The bus moves a part of a cache line no faster than all of it.
int first_texel(int turn, int per_turn, int start)
{
    return turn * per_turn * GROUP + int(gl_LocalInvocationIndex) - start % 32;
}

bool is_in(int texels, int texel)
{
    return texel >= 0 && texel < texels;
}

// Its z counts from the box's first slice.
ivec3 cell_in(ivec4 rect, int texel, int is_volume)
{
    int row = texel / rect.z, slice = is_volume == 1 ? row / rect.w : 0;
    return ivec3(rect.xy + ivec2(texel % rect.z, row - slice * rect.w), slice);
}

T download(int texel)
{
    ivec3 cell = cell_in(box, texel, input0_IS_VOLUME);
    input_slice = slices.x + slices.y + cell.z;
    return FETCH(input0, cell.xy);
}

void upload(int texel, OUTPUT value)
{
    ivec3 cell = cell_in(extra, texel, output0_IS_VOLUME);
    output_slice = slices.x + cell.z;
    STORE(cell.xy, value);
}

void main()
{
    int ups = extra.z * extra.w * slices.w, downs = box.z * box.w * slices.z;
    for (int turn = int(gl_WorkGroupID.x);; turn += int(gl_NumWorkGroups.x)) {
        int up = first_texel(turn, UP_PER_TURN, starts.x), down = first_texel(turn, DOWN_PER_TURN, starts.y);
        if (up >= ups && down >= downs)
            break;
        // The download goes out while the reads are under way.
        OUTPUT arriving[UP_PER_TURN];
        for (int i = 0; i < UP_PER_TURN; i++)
            if (is_in(ups, up + i * GROUP))
                arriving[i] = sent[starts.x + up + i * GROUP];
        for (int i = 0; i < DOWN_PER_TURN; i++)
            if (is_in(downs, down + i * GROUP))
                got[starts.y + down + i * GROUP] = download(down + i * GROUP);
        for (int i = 0; i < UP_PER_TURN; i++)
            if (is_in(ups, up + i * GROUP))
                upload(up + i * GROUP, arriving[i]);
    }
}
