// One round of a radix sort, by the byte from bit given.x on. The items are cut into given.y tiles, a group for each.
// COUNT tallies each tile's digits, and OFFSETS sums the tallies over the tiles. SCATTER then moves each item to its place.
// An ITEM is a key, or a key and a word of cargo: its value, or where that is wider, the index that it started at.
const uint DIGITS = 256u, TILE = DIGITS * EACH;

layout(std430, binding = 1) buffer Tallies { uint tallies[]; };
layout(std430, binding = 2) restrict readonly buffer Source { ITEM source[]; };
layout(std430, binding = 3) restrict writeonly buffer Target { ITEM target[]; };

// Keys keep their bits. Floats that NumPy takes as equal get one rank: both zeros, and all NaNs.
uint digit_of(uint key)
{
#if KEYS == FLOATS
    uint magnitude = key & 0x7fffffffu;
    uint rank = magnitude > 0x7f800000u ? ~0u : key == magnitude ? 0x80000000u + magnitude : 0x80000000u - magnitude;
#else
    uint rank = KEYS == INTS ? key ^ 0x80000000u : key;
#endif
    return rank >> given.x & (DIGITS - 1u);
}

// The last tile is filled up with the greatest key, which stays behind all others.
uvec2 item_at(uint index)
{
    uint within = min(index, size.w - 1u);
#if IS_FIRST
    uvec2 item = uvec2(KEY_BITS(texelFetch(input0, AT(cell_at(within)), 0).r), within);
#if CARRIES_VALUES
    item.y = uint(texelFetch(input1, AT(cell_at(within)), 0).r);
#endif
#else
    uvec2 item = uvec2(source[within]);
#endif
    return uvec2(index == within ? item.x : KEYS == UINTS ? ~0u : 0x7fffffffu, item.y);
}

#if STAGE == COUNT
shared uint tally[DIGITS];

void main()
{
    uint keys[EACH];
    for (uint i = 0u; i < EACH; i++)
        keys[i] = item_at(GROUP * TILE + i * DIGITS + SELF).x;
    tally[SELF] = 0u;
    barrier();
    for (uint i = 0u; i < EACH; i++)
        atomicAdd(tally[digit_of(keys[i])], 1u);
    barrier();
    if (GROUP < given.y)
        tallies[GROUP * DIGITS + SELF] = tally[SELF];
}

#elif STAGE == OFFSETS
// Each tally becomes the sum of those of earlier tiles, and a last row gets the totals.
const uint PARTS = gl_WorkGroupSize.x / COLUMNS, AT_ONCE = 8u;
shared uint parts[PARTS][COLUMNS];

void main()
{
    uint column = SELF % COLUMNS, part = SELF / COLUMNS, digit = GROUP * COLUMNS + column;
    uint tiles = (given.y + PARTS - 1u) / PARTS, first = part * tiles, end = min(first + tiles, given.y), sum = 0u;
    for (uint tile = first; tile < end; tile += AT_ONCE)
        for (uint i = 0u; i < AT_ONCE; i++)
            sum += tallies[min(tile + i, end - 1u) * DIGITS + digit] * uint(tile + i < end);
    parts[part][column] = sum;
    barrier();
    sum = 0u;
    for (uint earlier = 0u; earlier < part; earlier++)
        sum += parts[earlier][column];
    for (uint tile = first; tile < end; tile += AT_ONCE) {
        uint counts[AT_ONCE];
        for (uint i = 0u; i < AT_ONCE; i++)
            counts[i] = tallies[min(tile + i, end - 1u) * DIGITS + digit];
        for (uint i = 0u; i < AT_ONCE; i++)
            if (tile + i < end) {
                tallies[(tile + i) * DIGITS + digit] = sum;
                sum += counts[i];
            }
    }
    if (part == PARTS - 1u)
        tallies[given.y * DIGITS + digit] = sum;
}

#else
// A team of 32 invocations takes a run of the tile, 32 items at a time.
const uint LANES = 32u, TEAMS = DIGITS / LANES, TEAM_TALLIES = TEAMS * DIGITS;
const uint TALLY_WORDS = TEAM_TALLIES * (HAS_BALLOTS == 1 ? 1u : 2u);
// First the teams' tallies, and then the tile in its new order, so that neighbours write to neighbouring places.
shared uint room[TILE > TALLY_WORDS ? TILE : TALLY_WORDS];
// For each digit: from a place in the tile to that in the array.
shared uint shifts[DIGITS];
#define TALLY(digit) room[SELF / LANES * DIGITS + (digit)]

#if HAS_BALLOTS
// The number of the team's items so far that have this digit.
uint take_turn(uint digit)
{
    uint peers = ~0u, earlier = 0u;
    for (uint bit = 1u; bit < DIGITS; bit <<= 1) {
        bool is_set = (digit & bit) != 0u;
        peers &= subgroupBallot(is_set).x ^ (is_set ? 0u : ~0u);
    }
    uint leader = uint(findMSB(peers));
    if (SELF % LANES == leader)
        earlier = atomicAdd(TALLY(digit), uint(bitCount(peers)));
    return subgroupShuffle(earlier, leader) + uint(bitCount(peers & gl_SubgroupLtMask.x));
}

// The sum of what the invocations before this one give.
uvec2 sum_before(uvec2 own)
{
    uvec2 sum = subgroupInclusiveAdd(own);
    if (SELF % LANES == LANES - 1u) {
        shifts[SELF / LANES] = sum.x;
        shifts[SELF / LANES + TEAMS] = sum.y;
    }
    barrier();
    for (uint team = 0u; team < TEAMS - 1u; team++)
        sum += team < SELF / LANES ? uvec2(shifts[team], shifts[team + TEAMS]) : uvec2(0u);
    barrier();
    return sum - own;
}
#else
uint take_turn(uint digit)
{
    uint lane = 1u << SELF % LANES;
    atomicOr(TALLY(TEAM_TALLIES + digit), lane);
    barrier();
    uint peers = TALLY(TEAM_TALLIES + digit), earlier = TALLY(digit) + uint(bitCount(peers & (lane - 1u)));
    barrier();
    if (peers >> SELF % LANES == 1u) {
        TALLY(TEAM_TALLIES + digit) = 0u;
        TALLY(digit) = earlier + 1u;
    }
    barrier();
    return earlier;
}

uvec2 sum_before(uvec2 own)
{
    uvec2 sum = own;
    for (uint apart = 1u; apart < DIGITS; apart <<= 1) {
        shifts[SELF] = sum.x;
        room[TEAM_TALLIES + SELF] = sum.y;
        barrier();
        uint other = (SELF - apart) % DIGITS;
        sum += uvec2(shifts[other], room[TEAM_TALLIES + other]) * uint(SELF >= apart);
        barrier();
    }
    return sum - own;
}
#endif

// Of the items whose digit is SELF: those in earlier tiles, and all. With given.z, there were too few tiles for OFFSETS.
uvec2 earlier_and_all(uint tile, uint own)
{
    if (given.z == 0u)
        return uvec2(tallies[tile * DIGITS + SELF], tallies[given.y * DIGITS + SELF]);
    uvec2 sums = uvec2(0u, own);
    for (uint other = 0u; other < given.y; other++)
        sums += tallies[other * DIGITS + SELF] * uvec2(other < tile, other != tile);
    return sums;
}

void put(uint index, uvec2 item)
{
#if IS_LAST
    imageStore(output0, AT(cell_at(index)), KEY_TEXEL(item.x));
#if CARRIES_VALUES
    imageStore(output1, AT(cell_at(index)), VALUE_TEXEL(item.y));
#elif HAS_CARGO
    imageStore(output1, AT(cell_at(index)), texelFetch(input1, AT(cell_at(item.y)), 0));
#endif
#else
    target[index] = ITEM(item);
#endif
}

void main()
{
    uint tile = min(GROUP, given.y - 1u), places[EACH];
    uvec2 items[EACH];
    for (uint i = 0u; i < EACH; i++)
        items[i] = item_at(tile * TILE + (SELF / LANES * EACH + i) * LANES + SELF % LANES);
    for (uint word = 0u; word < TALLY_WORDS; word += DIGITS)
        room[word + SELF] = 0u;
    barrier();
    for (uint i = 0u; i < EACH; i++)
        places[i] = take_turn(digit_of(items[i].x));
    barrier();

    // Here an invocation stands for a digit.
    uint starts[TEAMS], own = 0u;
    for (uint team = 0u; team < TEAMS; team++) {
        starts[team] = own;
        own += room[team * DIGITS + SELF];
    }
    uvec2 elsewhere = earlier_and_all(tile, own), lesser = sum_before(uvec2(own, elsewhere.y));
    for (uint team = 0u; team < TEAMS; team++)
        room[team * DIGITS + SELF] = lesser.x + starts[team];
    shifts[SELF] = lesser.y + elsewhere.x - lesser.x;
    barrier();
    for (uint i = 0u; i < EACH; i++)
        places[i] += TALLY(digit_of(items[i].x));

    for (int word = 0; word <= HAS_CARGO; word++) {
        barrier();
        for (uint i = 0u; i < EACH; i++)
            room[places[i]] = items[i][word];
        barrier();
        for (uint i = 0u; i < EACH; i++)
            items[i][word] = room[i * DIGITS + SELF];
    }
    for (uint i = 0u; i < EACH; i++) {
        uint place = i * DIGITS + SELF;
        if (GROUP * TILE + place < size.w)
            put(shifts[digit_of(items[i].x)] + place, items[i]);
    }
}
#endif
