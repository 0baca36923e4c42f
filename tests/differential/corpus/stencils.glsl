// Neighbourhoods, where the cells of one invocation share reads.

== five_point 130 o:float a:float k:float=0.25|-2
o = texture(a, XY).x + k * (texture(a, XY + vec2(1, 0)).x + texture(a, XY - vec2(1, 0)).x
    + texture(a, XY + vec2(0, 1)).x + texture(a, XY - vec2(0, 1)).x);

== literal_radius 130 o:float a:float
o = 0.0;
for (int y = -2; y <= 2; y++) for (int x = -2; x <= 2; x++) o += float(3 * x + y + 9) * texture(a, XY + vec2(x, y)).x;

== constant_radius o:vec3 a:vec3 r:int=1|2|0
o = vec3(0.0);
for (int y = -r; y <= r; y++) for (int x = -r; x <= r; x++) o += float(x - 2 * y + 1) * texture(a, XY + vec2(x, y)).xyz;

== constant_direction o:int a:int step:vec2=1,0|0,-2|0.5,1.25
o = 0;
for (int i = -1; i <= 2; i++) o = o * 3 + texture(a, XY + float(i) * step).x;

== float_counters o:float a:float r:float=1|1.5|0.25
o = 0.0;
for (float y = -1.0; y <= 1.0; y += 1.0) for (float x = -r; x <= r; x++) o += (x + 2.0 * y) * texture(a, XY + vec2(x, y)).x;

== fetch_past_the_edges o:ivec2 a:ivec2
o = ivec2(0);
for (int y = -1; y <= 1; y++) for (int x = -1; x <= 1; x++) o = o * 2 + texelFetch(a, CELL + ivec2(x, y)).xy;

== loop_over_absolute_coordinates o:int a:int r:int=1|2
o = 0;
for (int y = CELL.y - r; y <= CELL.y + r; y++)
    for (int x = max(CELL.x - r, 0); x <= CELL.x + r; x++) o += (x - y) * texelFetch(a, ivec2(x, y)).x;

== life_on_a_torus 130 o:uint a:uint size:ivec2=W,H
uint alive = 0u;
for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++) if (x != 0 || y != 0) alive += texelFetch(a, (CELL + ivec2(x, y) + size) % size).x & 1u;
o = uint(alive == 3u || alive == 2u && (texelFetch(a, CELL).x & 1u) == 1u);

== normalised_stencil o:vec4 a:vec4:2d size:vec2=W,H
o = vec4(0.0);
for (int i = -1; i <= 1; i++) o = o * 2.0 + texture(a, (XY + vec2(i, -i)) / size);

== weights_from_an_input o:float a:float w:float@3,3|2,1|1,4
o = 0.0;
for (int y = 0; y < textureSize(w).y; y++)
    for (int x = 0; x < textureSize(w).x; x++) o += texelFetch(w, ivec2(x, y)).x * texture(a, XY + vec2(x - 1, y - 1)).x;

== stencil_on_a_smaller_input o:float a:float@W,H|19,6|1,1
o = texture(a, XY + vec2(1, 0)).x - 2.0 * texture(a, XY + vec2(0, 1)).x + 4.0 * texelFetch(a, CELL - 1).x;
