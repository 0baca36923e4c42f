// Control flow on which the cells of one invocation disagree.

== border_returns_before_a_loop 130 o:float a:float size:ivec2=W,H r:int=1|2
if (CELL.x < r || CELL.y < r || CELL.x >= size.x - r || CELL.y >= size.y - r) { o = -1.0; return; }
o = 0.0;
for (int i = -r; i <= r; i++) o += texelFetch(a, CELL + ivec2(i, -i)).x;

== discard_before_inside_and_after_a_loop o:ivec2 a:ivec2 n:int=3|5|0
o = texture(a, XY).yx;
if (NOISE(9) > 230) discard;
for (int i = 0; i < n; i++) { if (NOISE(i) < 12) discard; o.y += texture(a, XY + vec2(i, 1)).x; }
if ((o.y & 7) == 0) discard;

== escape_time o:int turns:int=24|5
// Fixed point, so that no rounding decides when a cell leaves.
ivec2 c = CELL % ivec2(96, 64) * 8 - ivec2(512, 256), z = ivec2(0);
for (o = 0; o < turns; o++) {
    if (z.x * z.x + z.y * z.y > 4 << 16) break;
    z = (ivec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) >> 8) + c;
}

== bound_depends_on_x_or_y_alone o:ivec2 a:ivec2
o = ivec2(0);
for (int i = 0; i < CELL.x % 5; i++) o.x += texelFetch(a, ivec2(i, CELL.y)).x;
for (int i = CELL.y & 3; i < 4; i++) o.y += texelFetch(a, ivec2(CELL.x, i)).y + o.x;

== conditional_reads o:float a:float b:float@8,8 size:ivec2=W,H
o = CELL.x + 1 < size.x && texelFetch(a, CELL + ivec2(1, 0)).x > 0.0 ? texture(b, XY).x : 0.5;
if (CELL.y > 0) o += texelFetch(a, CELL - ivec2(0, 1)).x; else o -= texelFetch(a, CELL + ivec2(1, 0)).x;

== shared_loop_under_a_divergent_branch o:int a:int n:int=3|0|4
o = texture(a, XY).x;
if (NOISE(0) > 128) for (int i = 0; i < n; i++) o += texture(a, XY + vec2(i, 0)).x;
else for (int i = n; i > 0; i--) o ^= texture(a, XY - vec2(0, i)).x;

== divergent_loop_inside_a_shared_one o:uint a:uint n:int=3|1
o = 0u;
for (int i = 0; i < n; i++) {
    int bits = NOISE(i);
    if ((bits & 3) == 0) continue;
    do { o = o * 3u + texture(a, XY + vec2(i, 0)).x; bits >>= 2; } while ((bits & 1) == 1);
}

== bound_set_under_a_divergent_branch o:int a:int n:int=2|3
// Both values of `end` are the same for all cells. The choice between them is not.
int end = n;
if (NOISE(0) > 128) end = n + 2;
o = 0;
for (int i = 0; i < end; i++) o += texelFetch(a, ivec2(i, 0)).x;

== counter_of_a_divergent_loop_bounds_the_next o:ivec2 a:ivec2 n:int=5|2
int i = 0;
while (i < n && NOISE(i) < 180) i++;
o = ivec2(i, texelFetch(a, ivec2(i, 0)).y);
for (int j = 0; j < i; j++) o.y += j + n;

== return_from_shared_loops o:ivec2 a:int n:int=3|2
for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
        switch (NOISE(x + 3 * y) & 15) { case 0: o = ivec2(x, texture(a, XY + vec2(x, y)).x); return; case 1: x++; }
o = ivec2(-1);

== endless_for_cells_that_have_left o:int a:int size:ivec2=W,H
// Run for a cell that has returned or that lies outside the array, these loops would not end.
int v = NOISE(0) - 128;
o = texelFetch(a, CELL).x;
if (v <= 0) return;
for (int sum = 0; sum < 100; sum += v + 20 * sign(v)) o++;
for (int x = CELL.x; x != size.x && (x & 7) != 7; x++) o += 100;

== loops_that_end_on_data o:int a:int n:int=4|2
o = 0;
for (int i = 0; i < n; i++) {
    int v = texture(a, XY + vec2(i, 0)).x;
    if (v < -90) discard;
    while (v > 0) { o += v; v -= 30; }
}
