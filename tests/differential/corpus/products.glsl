// Long loops that all cells share, with reads that depend on the row, the column or neither.

== matrix_product 130 o:float a:float@13,H|7,H|1,H b:float@W,13|W,7|W,1 n:int=13|7|1
o = 0.0;
for (int i = 0; i < n; i++) o += texture(a, vec2(float(i) + 0.5, XY.y)).x * texture(b, vec2(XY.x, float(i) + 0.5)).x;

== matrix_product_past_its_inputs o:int c:int a:int@9,H|33,5 b:int@W,9|6,30 n:int=11|33|0
o = 2 * texelFetch(c, CELL).x;
for (int i = 0; i < n; i++) o += texelFetch(a, ivec2(i, CELL.y)).x * texelFetch(b, ivec2(CELL.x, i)).x;

== product_with_a_transpose o:float a:vec4:2d@5,H|3,H b:vec4:2d@5,W|3,W
o = 0.0;
for (int i = 0; i < textureSize(a, 0).x; i++) o += dot(texelFetch(a, ivec2(i, CELL.y), 0), texelFetch(b, ivec2(i, CELL.x), 0));

== shortest_path_with_its_step o:vec2 a:float n:float=9|4.5
o = vec2(1000.0, -1.0);
for (float i = 0.5; i < n; i += 1.0) {
    float through = texture(a, vec2(i, XY.y)).x + texture(a, vec2(XY.x, i)).x;
    if (through < o.x) o = vec2(through, i);
}

== all_pairs o:vec3 a:vec3 side:ivec2=5,3|2,7
vec3 mine = texture(a, XY).xyz;
o = vec3(0.0);
for (int y = 0; y < side.y; y++)
    for (int x = 0; x < side.x; x++) {
        if (ivec2(x, y) == CELL) continue;
        vec3 d = texelFetch(a, ivec2(x, y)).xyz - mine;
        o += d * dot(d, d);
    }

== shared_loop_fills_an_array o:int a:int n:int=7|3
int bins[4] = int[4](0, 0, 0, 0);
for (int i = 0; i < n; i++) bins[texelFetch(a, ivec2(i, CELL.y)).x & 3] += texelFetch(a, ivec2(CELL.x, i)).x;
o = bins[CELL.x & 3] - bins[n & 3];

== product_of_several_stages o:int a:int@70,H b:int@W,70 n:int=70|64|16|17
o = 0;
for (int i = 0; i < n; i++) o = 3 * o + texelFetch(a, ivec2(i, CELL.y)).x * texelFetch(b, ivec2(CELL.x, i)).x;

== stages_that_count_down_and_test_last o:ivec2 a:ivec2@70,H b:ivec3@W,70 n:int=69|48|-5
o = ivec2(0);
int i = n;
do {
    o = o.yx + texelFetch(a, ivec2(i, CELL.y - 1)).yx * texelFetch(b, ivec2(2 * CELL.x, i + 1)).z;
    i -= 3;
} while (i > -9);
o.x += i;

== stages_under_a_branch_and_behind_a_read o:int a:int@70,H b:int@W,70 n:int=45|32
o = 0;
for (int j = 0; j < n / 16; j++)
    for (int i = j; i < n; i++) {
        int place = texelFetch(a, ivec2(i, j)).x & 63;
        if ((o + CELL.x) % 3 != 0) o += texelFetch(b, ivec2(CELL.x, place)).x;
        o = (o ^ texelFetch(a, ivec2(i, CELL.y)).x + texelFetch(b, CELL + i).x) & 0xffff;
    }

== stages_whose_counter_wraps_or_must_meet_its_bound o:ivec2 a:int@70,H n:int=37|8|2
o = ivec2(0);
for (uint i = uint(-n); i >= 3u; i++) o.x = (3 * o.x + texelFetch(a, ivec2(int(i & 63u), CELL.y)).x) & 0xffff;
for (int i = -n; i != n; i += 2) o.y = (3 * o.y + texelFetch(a, ivec2(i, CELL.y)).x) & 0xffff;
