// Copies the box of input0 to extra.xy as cells of the output's type, or with CLEAR fills a box of that size with zeros.
#if CLEAR
#define CELL(at) T(0)
#else
#define CELL(at) CONVERTED(FETCH4(input0, box.xy + at))
#endif

void main()
{
    find_slices();
#if COMPUTE
    ivec2 apart = ivec2(gl_WorkGroupSize.x, 0), last = box.zw - 1;
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) + ivec2(gl_WorkGroupID.xy) * apart;
    ivec2 left = min(first, last), right = min(first + apart, last);
    OUTPUT one = CELL(left), other = CELL(right);
    STORE(extra.xy + left, one);
    STORE(extra.xy + right, other);
#else
    STORE(_, CELL(ivec2(gl_FragCoord.xy) - extra.xy));
#endif
}
