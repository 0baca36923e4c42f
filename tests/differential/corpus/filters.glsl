// Inputs that are blended, at points that are whole quarters of a cell.

== blur_of_four_blends 130 o:float a:float:linear
for (int i = 0; i < 4; i++) o = (i == 0 ? 0.0 : o) + texture(a, XY + vec2(i % 2, i / 2) - 0.5).x;

== doubled_in_size o:vec3 a:vec3:linear@13,7|W,H b:vec3:2d:linear@16,8
o = texture(a, 0.5 * XY).xyz + texture(b, XY / vec2(32.0, 16.0)).xyz + texelFetch(b, CELL % 8, 0).xyz;

== warp_by_an_array o:vec2:float16 a:vec2:float16:linear flow:vec2
o = textureOffset(a, XY + texture(flow, XY).xy, ivec2(1, -2)).xy;

== photograph_moved_aside o:vec4:unorm8 a:vec4:unorm8:linear k:vec2=0.25,-0.5|3.75,0 ~0.004
o = texture(a, XY + k);

== advected_doubles 400 o:float:float64 a:float:float64:linear k:vec2=0.75,0.25|-1.5,0
o = texture(a, XY - k).x;
