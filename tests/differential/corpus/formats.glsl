// The cell types that do not have 32 bits. A result that is near a tie may land one step from the driver's.

== sharpened_photograph 130 o:vec3:unorm8 a:vec3:unorm8 ~0.004
#define A(x, y) texture(a, XY + vec2(x, y)).rgb
o = 5.0 * A(0, 0) - A(-1, 0) - A(1, 0) - A(0, -1) - A(0, 1);

== grey_extremes o:float:unorm16 a:float:unorm16 b:float:unorm8
o = texture(b, XY).x;
for (int i = 0; i < 9; i++) o = min(o, 2.0 * texture(a, XY + vec2(i % 3, i / 3)).x);

== halves_round_and_overflow o:vec2:float16 a:vec2:float16 k:vec2=9001,0.00000095367431640625
if ((CELL.x + CELL.y) % 7 == 0) discard;
o = k * (texture(a, XY - 1.0).xy + texelFetch(a, CELL).yx);

== bytes_saturate o:uint:uint8 a:uint:uint8
o = 0u;
for (int i = 0; i < 6; i++) o += texture(a, XY + vec2(i % 3, i / 3)).x / 3u;

== shorts_saturate o:ivec3:int16 a:ivec3:int16 b:uvec4:uint16:2d
o = texture(a, XY + 1.0).xyz * 400 + ivec3(texelFetch(b, CELL, 0).yzw) - 32768;

== heat_in_doubles 400 o:float:float64 a:float:float64 k:float=0.25|0.5
#define A(i, j) texture(a, XY + vec2(i, j)).x
o = A(0, 0) + k * (A(-1, 0) + A(1, 0) + A(0, -1) + A(0, 1) - 4.0 * A(0, 0));

== complex_doubles 400 o:vec2:float64 a:vec2:float64:2d b:float:float16
if (texture(b, XY).x > 7.0) discard;
o = texelFetch(a, CELL, 0).xy * texture(b, XY + 1.0).x;
o += texelFetch(a, CELL + 1, 0).yx;
