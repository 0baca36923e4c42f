// The start of every built-in kernel. T and OUTPUT are the types of its cells, and T4 the four components that are stored.
// BITS gives an input's cell as integers, and FROM_BITS makes an output's cell of those.
uniform input0_TYPE input0;
uniform input1_TYPE input1;
uniform ivec4 box;
uniform ivec4 extra;
uniform IDENTITY4 identity;
uniform ivec4 starts;
// The output's first slice, how far the input's lies from that, the slices of `box`, and those of a second box.
uniform ivec4 slices;

// Cells have two coordinates. In a volume, they lie in these slices.
int input_slice, output_slice;

// A draw has one slice, and so has each layer of work groups.
void find_slices()
{
#if COMPUTE
    output_slice = slices.x + int(gl_WorkGroupID.z);
#else
    output_slice = slices.x;
#endif
    input_slice = output_slice + slices.y;
}

#if COMPUTE
layout(binding = 0) writeonly uniform output0_TYPE output0;
#define STORE(cell, value) imageStore(output0, output0_AT(cell), STORED(WIDEN(value)))
#else
out TEXEL output0;
#define STORE(cell, value) output0 = STORED(WIDEN(value))
#endif

#define FETCH4(array, cell) array##_READ(texelFetch(array, array##_AT(cell), 0))
#define FETCH(array, cell) FETCH4(array, cell).COMPONENTS

