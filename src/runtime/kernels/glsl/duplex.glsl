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

bool is_in(ivec4 rect, int texel)
{
    return texel >= 0 && texel < rect.z * rect.w;
}

ivec2 cell_in(ivec4 rect, int texel)
{
    return rect.xy + ivec2(texel % rect.z, texel / rect.z);
}

void main()
{
    for (int turn = int(gl_WorkGroupID.x);; turn += int(gl_NumWorkGroups.x)) {
        int up = first_texel(turn, UP_PER_TURN, starts.x), down = first_texel(turn, DOWN_PER_TURN, starts.y);
        if (up >= extra.z * extra.w && down >= box.z * box.w)
            break;
        // The download goes out while the reads are under way.
        OUTPUT arriving[UP_PER_TURN];
        for (int i = 0; i < UP_PER_TURN; i++)
            if (is_in(extra, up + i * GROUP))
                arriving[i] = sent[starts.x + up + i * GROUP];
        for (int i = 0; i < DOWN_PER_TURN; i++)
            if (is_in(box, down + i * GROUP))
                got[starts.y + down + i * GROUP] = FETCH(input0, cell_in(box, down + i * GROUP));
        for (int i = 0; i < UP_PER_TURN; i++)
            if (is_in(extra, up + i * GROUP))
                STORE(cell_in(extra, up + i * GROUP), arriving[i]);
    }
}
