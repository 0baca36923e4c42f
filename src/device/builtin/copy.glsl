// Copies the box of input0 to extra.xy, or with CLEAR fills a box of that size with zeros.
void main()
{
    ivec2 first = ivec2(gl_GlobalInvocationID.xy) * ivec2(1, 2), last = box.zw - 1;
    ivec2 upper = min(first, last), lower = min(first + ivec2(0, 1), last);
#if CLEAR
    T above = T(0), below = T(0);
#else
    T above = FETCH(input0, box.xy + upper), below = FETCH(input0, box.xy + lower);
#endif
    STORE(extra.xy + upper, above);
    STORE(extra.xy + lower, below);
}
