// What the stages of one pass of an FFT call. They follow as main(), and fft/plan.rs has the words.
// The pass takes given.y lines along AXIS, from line given.x on. With given.z, the transform is the inverse.
const uint STRANDS = PADDED / LENGTH;

layout(std430, binding = 1) restrict readonly buffer Table { STORED table[]; };
layout(std430, binding = 2) restrict readonly buffer Source { STORED source[]; };
layout(std430, binding = 3) restrict writeonly buffer Target { STORED target[]; };

// Doubles are kept as words wherever an index is not a constant, since NVIDIA's compiler may round them there.
#if IS_DOUBLE
#define WORDS uvec4
#define WORDS_OF(z) uvec4(unpackDouble2x32((z).x), unpackDouble2x32((z).y))
#define OF_WORDS(words) dvec2(packDouble2x32((words).xy), packDouble2x32((words).zw))
#define TEXEL uvec4
#define STORED_OF WORDS_OF
C of_stored(uvec4 words) { return OF_WORDS(words); }
TEXEL texel_of(C z) { return WORDS_OF(z); }
#else
#define WORDS uvec2
#define WORDS_OF floatBitsToUint
#define OF_WORDS uintBitsToFloat
#define TEXEL vec4
#define STORED_OF
C of_stored(vec2 z) { return z; }
TEXEL texel_of(C z) { return vec4(z, 0.0, 1.0); }
#endif

C times(C a, C b)
{
    return C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

C conjugate(C z)
{
    return C(z.x, -z.y);
}

C tabled(uint index)
{
    return of_stored(table[index]);
}

// An invocation's part in the group. It may change between two stages.
struct Seat {
    uint member; // among those that share the strand
    uint room;   // where the strand starts in shared memory
    uint line, strand;
    ivec3 first_cell;
    bool is_real;
};

// So many neighbouring invocations get neighbouring strands. The next ones get the next points of those.
// Strands are counted through a RIBBON of lines first, then along those lines, and then from ribbon to ribbon.
Seat seat(uint across)
{
    uint own = SELF % across + SELF / (across * MEMBERS) * across, strands = GROUP * BUNDLE + own;
    uint wanted = strands / (RIBBON * STRANDS) * RIBBON + strands % RIBBON, line = min(wanted, given.y - 1u);
    uint number = given.x + line;
#if AXIS == 0
    uint slice = quotient(number, reciprocals.zw);
    ivec3 first_cell = ivec3(0, number - slice * size.y, slice);
#elif AXIS == 1
    uint slice = quotient(number, reciprocals.xy);
    ivec3 first_cell = ivec3(number - slice * size.x, 0, slice);
#else
    // Rows go in pairs, as a GPU stores them. An odd last one is by itself.
    uint row = quotient(number, reciprocals.xy) & ~1u, rest = number - row * size.x, shift = uint(row + 1u < size.y);
    ivec3 first_cell = ivec3(rest >> shift, row + (rest & shift), 0);
#endif
    return Seat(SELF / across % MEMBERS, own * ROOM, line, strands / RIBBON % STRANDS, first_cell, wanted == line);
}

ivec3 cell_of(Seat seat, uint position)
{
    return seat.first_cell + int(position) * ivec3(AXIS == 0, AXIS == 1, AXIS == 2);
}

uint index_of(Seat seat, uint position)
{
    return (seat.line / RIBBON * PADDED + position) * RIBBON + seat.line % RIBBON;
}

// The point `point + ahead` of the strand. `ahead` is a constant, so most of the padding's zeros are known as such.
C load(Seat seat, uint point, uint ahead)
{
    uint position = seat.strand + (point + ahead) * STRANDS;
#if IS_FIRST
    if (ahead * STRANDS >= POINTS)
        return C(0.0);
    uint within = PADDED == POINTS ? position : min(position, POINTS - 1u);
    C z = of_stored(STORED(texelFetch(input0, AT(cell_of(seat, within)), 0)));
    // The inverse is the conjugate of the transform of the conjugate.
    z.y *= given.z == 0u ? 1.0 : -1.0;
    return PADDED == POINTS ? z : position == within ? times(z, tabled(CHIRP + within)) : C(0.0);
#else
    return of_stored(source[index_of(seat, position)]);
#endif
}

// Between the two transforms of a convolution.
C filtered(Seat seat, uint point, C z)
{
    return conjugate(times(z, tabled(FILTER + seat.strand + point * STRANDS)));
}

void store(Seat seat, uint point, uint ahead, C z)
{
#if IS_LAST
    uint position = seat.strand + (point + ahead) * STRANDS;
    if (PADDED != POINTS) {
        if (ahead * STRANDS >= POINTS || position >= POINTS)
            return;
        z = times(conjugate(z), tabled(CHIRP + position));
    }
    z *= given.z == 0u ? C(1.0) : C(SCALE, -SCALE);
    imageStore(output0, AT(cell_of(seat, position)), texel_of(z));
#else
    target[index_of(seat, seat.strand * LENGTH + point + ahead)] = STORED_OF(z);
#endif
}

