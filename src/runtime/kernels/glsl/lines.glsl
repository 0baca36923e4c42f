// Reduces or scans each line of input0 along AXIS. A group takes a few lines from end to end, with PARTS invocations for
// each. box.zw and slices.z are the size of input0. With extra.x, a scan is exclusive.
// APART neighbouring invocations take neighbouring lines, and the next ones the next part of those.
const int LINES = int(gl_WorkGroupSize.x) / PARTS, STEP = PARTS * EACH;

int self, line, part, cells;
// The line's first cell.
ivec2 first;
bool is_real;

void find_line()
{
    find_slices();
    self = int(gl_LocalInvocationIndex);
    part = self / APART % PARTS;
    cells = ivec3(box.zw, slices.z)[AXIS];
    line = self % APART + self / (APART * PARTS) * APART;
    int number = int(gl_WorkGroupID.x) * LINES + line, rows = 2 * int(gl_WorkGroupID.y);
    // A GPU stores rows in pairs.
    ivec2 own = AXIS == 0 ? ivec2(0, number) : AXIS == 1 ? ivec2(number, 0) : ivec2(number / 2, rows + number % 2);
    first = min(own, box.zw - 1);
    is_real = first == own;
}

// Along z, this moves to the cell's slice.
ivec2 seek(int position)
{
    if (AXIS == 2)
        input_slice = output_slice = position;
    return first + position * ivec2(AXIS == 0, AXIS == 1);
}

TERM term_at(int position)
{
    ivec2 cell = seek(min(position, cells - 1));
    TERM value = READ(input0, cell);
    return position < cells ? value : IDENTITY;
}

#if !SCANS
shared TERM parts[LINES * PARTS];

#if IS_WIDE
layout(std430, binding = 1) writeonly buffer Totals { uvec2 totals[]; };
#endif

TERM four_terms(int position)
{
    TERM earlier = combine(term_at(position), term_at(position + PARTS));
    return combine(earlier, combine(term_at(position + 2 * PARTS), term_at(position + 3 * PARTS)));
}

void main()
{
    find_line();
    TERM total = IDENTITY;
    for (int position = part; position < cells; position += 8 * PARTS)
        total = combine(total, combine(four_terms(position), four_terms(position + 4 * PARTS)));
    for (int left = PARTS / 2; left > 0; left /= 2) {
        if (part >= left && part < 2 * left)
            parts[self] = total;
        barrier();
        if (part < left)
            total = combine(total, parts[self + left * APART]);
    }
    ivec2 cell = seek(0);
    if (part > 0 || !is_real)
        return;
#if IS_WIDE
    ivec2 size = box.zw * ivec2(AXIS != 0, AXIS != 1) + ivec2(AXIS == 0, AXIS == 1);
    for (int c = 0; c < COUNT; c++)
        totals[((output_slice * size.y + cell.y) * size.x + cell.x) * COUNT + c] = words_of(total, c);
#else
    WRITE(cell, SETTLED(total));
#endif
}

#else
// In each step an invocation scans EACH neighbouring cells, and the parts then scan their totals.
shared TERM parts[2][LINES * PARTS];

// Within a slice, neighbouring invocations must store neighbouring cells. The padding keeps them on different banks.
#define RELAYS (AXIS < 2 && PARTS > 1 && ON_GPU == 1)
#if RELAYS
#define PADDED(i) ((i) + (i) / 32)
shared TERM relayed[PADDED(LINES * STEP)];
#endif

void main()
{
    find_line();
    TERM carry = extra.x == 0 ? IDENTITY : EMPTY;
    for (int start = 0; start < cells; start += STEP) {
        TERM running[EACH + 1];
        running[0] = IDENTITY;
        for (int i = 0; i < EACH; i++)
            running[i + 1] = combine(running[i], term_at(start + part * EACH + i));

        TERM total = running[EACH];
        int side = 0;
        parts[side][self] = total;
        barrier();
        for (int reach = 1; reach < PARTS; reach *= 2) {
            TERM other = parts[side][self - min(reach, part) * APART];
            total = part >= reach ? combine(other, total) : total;
            side = 1 - side;
            parts[side][self] = total;
            barrier();
        }
        TERM earlier = parts[side][self - min(1, part) * APART];
        earlier = part > 0 ? combine(carry, earlier) : carry;
        carry = combine(carry, parts[side][self + (PARTS - 1 - part) * APART]);

        for (int i = 0; i < EACH; i++)
            running[i] = combine(earlier, extra.x == 0 ? running[i + 1] : running[i]);
#if RELAYS
        for (int i = 0; i < EACH; i++)
            relayed[PADDED(line * STEP + part * EACH + i)] = running[i];
#endif
        barrier();
        for (int i = 0; i < EACH; i++) {
#if RELAYS
            int position = start + part + i * PARTS;
            TERM result = relayed[PADDED(line * STEP + part + i * PARTS)];
#else
            int position = start + part * EACH + i;
            TERM result = running[i];
#endif
            ivec2 cell = seek(position);
            if (is_real && position < cells)
                WRITE(cell, result);
        }
    }
}
#endif
