// Stretches input0, whose size is extra.xy, over a window whose size is box.zw. Row 0 is at the top.
void main()
{
    find_slices();
    ivec2 pixel = ivec2(gl_FragCoord.x, box.w - 1 - int(gl_FragCoord.y));
    vec3 colour = vec3(FETCH4(input0, pixel * extra.xy / box.zw).rgb) / WHITE;
    output0 = vec4(IS_GREY ? colour.rrr : colour, 1.0);
}
