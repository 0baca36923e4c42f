// The start of every built-in kernel. T is the cell type, and T4 the four components that are stored.
uniform SAMPLER input0;
uniform SAMPLER input1;
uniform ivec4 box;
uniform ivec4 extra;
uniform T4 identity;
uniform ivec4 starts;

#if COMPUTE
layout(binding = 0) writeonly uniform IMAGE output0;
#define STORE(cell, value) imageStore(output0, cell, WIDEN(value))
#else
out T4 output0;
#define STORE(cell, value) output0 = WIDEN(value)
#endif

#define FETCH(array, cell) texelFetch(array, cell, 0).COMPONENTS
#define IDENTITY identity.COMPONENTS

#ifdef OPERATION
T combine(T a, T b)
{
#if SPREADS_NAN
    return mix(mix(OPERATION(a, b), b, isnan(b)), a, isnan(a));
#else
    return OPERATION(a, b);
#endif
}

// A cell of input0, or the identity beyond `end`. The fetch is unconditional, so that several can be in flight.
T term(ivec2 cell, ivec2 end)
{
    T value = FETCH(input0, min(cell, end - 1));
    return all(lessThan(cell, end)) ? value : IDENTITY;
}
#endif
