// The start of every built-in kernel. T and OUTPUT are the types of its cells, and T4 the four components that are stored.
// BITS gives an input's cell as integers, and FROM_BITS makes an output's cell of those.
uniform SAMPLER input0;
uniform SAMPLER input1;
uniform ivec4 box;
uniform ivec4 extra;
uniform IDENTITY4 identity;
uniform ivec4 starts;

#if COMPUTE
layout(binding = 0) writeonly uniform IMAGE output0;
#define STORE(cell, value) imageStore(output0, cell, STORED(WIDEN(value)))
#else
out TEXEL output0;
#define STORE(cell, value) output0 = STORED(WIDEN(value))
#endif

#define FETCH4(array, cell) array##_READ(texelFetch(array, cell, 0))
#define FETCH(array, cell) FETCH4(array, cell).COMPONENTS

