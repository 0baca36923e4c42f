// Coordinates that look like the cell plus a whole number, and some that only nearly are.

== floor_against_truncation o:vec4 a:float
// At x = 0 the first two are -0.5: ivec2() makes that cell 0, and floor() puts it outside.
o.x = texelFetch(a, ivec2(XY - 1.0)).x;
o.y = texelFetch(a, ivec2(floor(XY - 1.0))).x;
o.z = texelFetch(a, CELL - 1).x;
o.w = texture(a, XY - 3.0).x + float(int(XY.x - 3.0));

== truncation_by_a_constant o:ivec3 a:int shift:vec2=-2,-1|-0.75,0.5|3,-40
ivec2 p = ivec2(XY + shift);
o = ivec3(p, texelFetch(a, p).x + 1000 * texture(a, XY + shift).x);

== fractional_offsets o:ivec4 a:int
o = ivec4(texture(a, XY + 0.5).x, texture(a, XY - 0.5).x, texture(a, XY + vec2(0.25, -0.75)).x, texture(a, XY + 0.25 + 0.25 - vec2(1.5, 2.0)).x);

== whole_number_coordinates o:vec3 a:float
o = vec3(texture(a, vec2(CELL)).x, texture(a, floor(XY) - 0.25).x, texture(a, ceil(XY) + fract(XY)).x);

== scaled_coordinates o:vec4 a:float b:float@H,W
o = vec4(texture(a, XY * 2.0).x, texture(a, XY * 0.5 + 1.0).x, texelFetch(b, CELL / 3).x, texelFetch(b, CELL * 2 + ivec2(1, 0)).x);

== transposed o:vec2 a:vec2@H,W b:vec2
o = texture(a, XY.yx).xy + 2.0 * texelFetch(b, CELL.yx + ivec2(1, -1)).xy;

== mirrored_and_sheared o:uvec3 a:uint size:vec2=W,H
o = uvec3(texture(a, size - XY).x, texture(a, vec2(XY.x + XY.y, XY.y)).x, texture(a, vec2(XY.x - XY.y, -XY.y + 5.0)).x);

== clamped_and_wrapped_by_the_user o:ivec4 a:int size:ivec2=W,H|7,5
o.x = texelFetch(a, clamp(CELL + ivec2(2, -2), ivec2(0), size - 1)).x;
o.y = texture(a, mod(XY + vec2(-1.0, 3.0), vec2(size))).x;
o.z = texelFetch(a, abs(CELL - 2)).x;
o.w = texture(a, min(max(XY - 1.0, 2.0), vec2(size) - 3.0)).x;

== far_outside o:vec4 a:float far:int=1000000|-70000|65536
o = vec4(texture(a, XY + float(far)).x, texture(a, XY - vec2(far, 0)).x, texelFetch(a, CELL + far).x, texelFetch(a, CELL - ivec2(0, far)).x);

== unsigned_and_linear_indices o:int a:int@11,13 width:int=W
int index = (CELL.y * width + CELL.x) % 143;
o = texelFetch(a, ivec2(index % 11, index / 11)).x + texelFetch(a, ivec2(uvec2(XY) - 1u)).x;

== coordinates_from_data o:vec2 a:vec2 b:ivec2
o = texture(a, XY + texture(a, XY).xy).xy + texelFetch(a, CELL + texture(b, XY).xy / 16).yx;

== coordinate_chosen_by_a_branch o:float a:float mode:int=0|1
vec2 p = XY;
if (texture(a, p).x > 0.0) p.x -= 1.5; else if (mode == 1) p = p.yx;
o = texture(a, p + vec2(0.0, 1.0)).x + p.x;
