// Moves an array's cells to or from a buffer, in which they lie as in host memory from word given.x on, or clears it.
// given.y is the number of words or cells to write, and given.z that of the cells' bytes.
// Cells move in pieces of PIECE bytes, which lie within one word and within one of a texel's integers of LANE bytes.
layout(std430, binding = 1) buffer Packed { uint words[]; };

const uint MASK = ~0u >> 32u - 8u * PIECE;

#if WRITES_ARRAY
uvec4 item(uint index)
{
    uvec4 texel = PADDING;
    for (uint own = 0u; own < CELL_BYTES; own += PIECE) {
        uint byte = index * CELL_BYTES + own;
        texel[own / LANE] |= (words[given.x + byte / 4u] >> 8u * (byte % 4u) & MASK) << 8u * (own % LANE);
    }
    return texel;
}
#else
uvec4 texel_with(uint byte)
{
    return uvec4(texelFetch(input0, AT(cell_at(byte / CELL_BYTES)), 0));
}

uvec4 item(uint index)
{
    uint word = 0u;
#if READS_ARRAY
    // Unless cells are single bytes, a word has pieces of at most two.
    uint first_byte = 4u * index, last_byte = min(first_byte + 4u, given.z) - PIECE;
    uvec4 first = texel_with(first_byte), last = CELL_BYTES % 4u == 0u ? first : texel_with(last_byte);
    for (uint own = 0u; own < 4u; own += PIECE) {
        uint byte = min(first_byte + own, last_byte), within = byte % CELL_BYTES;
        uvec4 texel = CELL_BYTES == 1u ? texel_with(byte) : within >= own ? first : last;
        word |= (texel[within / LANE] >> 8u * (within % LANE) & MASK) << 8u * own;
    }
    // The cells may end within the last word.
    if (CELL_BYTES % 4u != 0u && index == given.z / 4u)
        word = bitfieldInsert(words[given.x + index], word, 0, 8 * int(given.z % 4u));
#endif
    return uvec4(word);
}
#endif

void main()
{
    uint first = GROUP * EACH * gl_WorkGroupSize.x + SELF;
    uvec4 items[EACH];
    for (uint i = 0u; i < EACH; i++)
        items[i] = item(min(first + i * gl_WorkGroupSize.x, given.y - 1u));
    for (uint i = 0u; i < EACH; i++) {
        uint index = first + i * gl_WorkGroupSize.x;
        if (index < given.y)
#if WRITES_ARRAY
            // The shifts spread a narrow integer's sign.
            imageStore(output0, AT(cell_at(index)), TEXEL(items[i]) << 32u - 8u * LANE >> 32u - 8u * LANE);
#else
            words[given.x + index] = items[i].x;
#endif
    }
}
