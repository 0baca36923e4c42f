// Copies the box of input0 to extra.xy, or with CLEAR fills a box of that size with zeros.
void main()
{
    ivec2 apart = ivec2(gl_WorkGroupSize.x, 0), last = box.zw - 1;
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) + ivec2(gl_WorkGroupID.xy) * apart;
    ivec2 left = min(first, last), right = min(first + apart, last);
#if CLEAR
    T one = T(0), other = T(0);
#else
    T one = FETCH(input0, box.xy + left), other = FETCH(input0, box.xy + right);
#endif
    STORE(extra.xy + left, one);
    STORE(extra.xy + right, other);
}
