// What reduce and scan share. They READ cells as terms of type TERM, `combine` those, and WRITE a result.

// A compute loop's bound. No volume is so deep that the shift leaves anything.
// It keeps a CPU's compiler from unrolling the loop, which takes it seconds.
#define TURNS(count) (count + (ON_GPU == 1 ? 0 : int(gl_WorkGroupID.z >> 15)))

#if LOCATES
// A cell that equals the one of input1 counts as its index in the array, and the least of those wins.
#define TERM uint
#define IDENTITY 0xffffffffu
#define READ(array, cell) index_if_wanted(cell)
#define WRITE STORE

// As NumPy has it, both zeros are one value, and so are all NaNs. GLSL's own comparison may flush a subnormal.
#if HAS_DOUBLES || IS_RANKED
uvec2 likeness(T value)
{
#if HAS_DOUBLES
    uvec2 words = unpackDouble2x32(value);
#else
    uvec2 words = uvec2(0u, BITS(value));
#endif
    uint size = (words.y & 0x7fffffffu) + min(words.x, 1u);
    return size == 0u ? uvec2(0u) : size > (HAS_DOUBLES == 1 ? 0x7ff00000u : 0x7f800000u) ? uvec2(IDENTITY) : words;
}
#define ARE_ALIKE(a, b) likeness(a) == likeness(b)
#elif IS_FLOAT
#define ARE_ALIKE(a, b) (isnan(b) ? isnan(a) : a == b)
#else
#define ARE_ALIKE(a, b) a == b
#endif

TERM index_if_wanted(ivec2 cell)
{
    ivec2 size = textureSize(input0, 0).xy;
    T own = FETCH(input0, cell), wanted = FETCH(input1, ivec2(0));
    return ARE_ALIKE(own, wanted) ? uint((input_slice * size.y + cell.y) * size.x + cell.x) : IDENTITY;
}

TERM combine(TERM a, TERM b)
{
    return min(a, b);
}

#elif IS_WIDE
// Sums of 64 bits. The four components of a total go to the four cells of the output, each as two words.
#if IS_FLOAT
#define TERM DOUBLES
#define IDENTITY TERM(packDouble2x32(uvec2(0u, 0x80000000u)))
#define READ(array, cell) as_doubles(ivec4(BITS(FETCH(array, cell)) PADDING)).COMPONENTS

// GLSL may flush a subnormal float, so that is converted as a count of the least one.
dvec4 as_doubles(ivec4 bits)
{
    ivec4 size = bits & 0x7fffffff, sign = bits >> 31;
    double least = packDouble2x32(uvec2(0u, (1023u - 149u) << 20));
    bvec4 is_subnormal = lessThan(uvec4(size - 1), uvec4(0x7fffffu));
    return mix(dvec4(intBitsToFloat(bits)), dvec4((size ^ sign) - sign) * least, is_subnormal);
}

TERM combine(TERM a, TERM b)
{
    return a + b;
}

uvec2 words_of(TERM total, int component)
{
    return unpackDouble2x32(dvec4(total PADDING)[component]);
}
#else
struct TERM { WORDS low, high; };
#define IDENTITY TERM(WORDS(0u), WORDS(0u))
#define READ(array, cell) extended(FETCH(array, cell))

// The shift repeats the sign of an int, and leaves nothing of a uint.
TERM extended(T value)
{
    return TERM(WORDS(value), WORDS(value >> 31 >> 1));
}

TERM combine(TERM a, TERM b)
{
    WORDS carry, low = uaddCarry(a.low, b.low, carry);
    return TERM(low, a.high + b.high + carry);
}

uvec2 words_of(TERM total, int component)
{
    return uvec2(uvec4(total.low PADDING)[component], uvec4(total.high PADDING)[component]);
}
#endif
#define WRITE(cell, total) for (int c = 0; c < 4; c++) STORE(ivec2(c, 0), words_of(total, c))

#elif IS_RANKED
// GLSL's min and max may flush a subnormal or drop a NaN. So floats are compared as integers in the same order.
#define TERM RANKS
#define IDENTITY identity.COMPONENTS
#define READ(array, cell) rank(BITS(FETCH(array, cell)))
#define WRITE(cell, total) STORE(cell, FROM_BITS(flipped(total)))

TERM flipped(TERM bits)
{
    return bits ^ (bits >> 31 & 0x7fffffff);
}

// A NaN gets the sign that puts it beyond the infinity that wins.
TERM rank(TERM bits)
{
    TERM nan_sign = (0x7f800000 - (bits & 0x7fffffff)) & (1 << 31);
    return flipped(OPERATION(0, 1) == 0 ? bits | nan_sign : bits & ~nan_sign);
}

TERM combine(TERM a, TERM b)
{
    return OPERATION(a, b);
}

#elif HAS_DOUBLES
#define TERM T
#define IDENTITY TERM(packDouble2x32(uvec2(0u, identity.x)))
#define READ FETCH
#define WRITE STORE

// As with floats, these are compared as integers in the same order, in which a NaN lies beyond the infinity that wins.
uvec2 rank(double value)
{
    uvec2 words = unpackDouble2x32(value);
    bool is_nan = (words.y & 0x7fffffffu) + min(words.x, 1u) > 0x7ff00000u;
    bool is_low = is_nan ? OPERATION(0, 1) == 0 : words.y >= 0x80000000u;
    words.y |= 0x80000000u;
    return is_low ? ~words : words;
}

double extreme(double a, double b)
{
    uvec2 first = rank(a), second = rank(b);
    bool is_less = first.y < second.y || (first.y == second.y && first.x < second.x);
    return is_less == (OPERATION(0, 1) == 0) ? a : b;
}

dvec2 extreme(dvec2 a, dvec2 b)
{
    return dvec2(extreme(a.x, b.x), extreme(a.y, b.y));
}

TERM combine(TERM a, TERM b)
{
#if COMPUTE
    precise
#endif
    TERM both = OPERATION(1, 1) == 2 ? a + b : extreme(a, b);
    return both;
}

#else
#define TERM T
#define IDENTITY identity.COMPONENTS
#define READ FETCH
#define WRITE STORE

TERM combine(TERM a, TERM b)
{
#if SPREADS_NAN
    return mix(mix(OPERATION(a, b), b, isnan(b)), a, isnan(a));
#elif COMPUTE
    precise TERM both = OPERATION(a, b);
    return both;
#else
    return OPERATION(a, b);
#endif
}
#endif

// Which NaN a sum gives can depend on the order of its operands, which a driver may swap.
#if IS_FLOAT && !IS_WIDE && !IS_RANKED
#define SETTLED(total) mix(total, TERM(uintBitsToFloat(0x7fc00000u)), isnan(total))
#else
#define SETTLED(total) total
#endif

// The total of no cells, with which an exclusive scan starts. Unlike the identity, it is a number that a user expects.
#if IS_RANKED
#define EMPTY TERM(OPERATION(0, 1) == 0 ? 0x7f800000 : ~0x7f800000)
#else
#define EMPTY (OPERATION(1, 1) == 2 ? TERM(0) : IDENTITY)
#endif

// A cell of input0, or the identity beyond `end`. The fetch is unconditional, so that several can be in flight.
TERM term(ivec2 cell, ivec2 end)
{
    TERM value = READ(input0, min(cell, max(end - 1, 0)));
    return all(lessThan(cell, end)) ? value : IDENTITY;
}
