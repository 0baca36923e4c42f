// Every form of loop.

== for_with_literal_bound 130,450 o:int a:int
o = 0;
for (int i = 0; i < 5; i++) o = o * 2 + texture(a, XY + vec2(i, 0)).x;

== for_with_constant_bound 130,330 o:int a:int n:int=5|0|1
o = 7;
for (int i = 0; i < n; ++i) o = o * 2 + texture(a, XY + vec2(0, i)).x;

== for_counts_down o:float a:float n:int=6|-1|3
o = 0.0;
for (int i = n; i >= 0; i -= 2) o = 0.5 * o + texture(a, XY - vec2(i)).x;

== for_with_uint_counter o:uint a:uint n:uint=4|9
o = 0u;
for (uint i = n; i-- > 0u;) o = o * 33u ^ texelFetch(a, ivec2(uvec2(XY) + uvec2(i, 0u))).x;

== for_doubles_its_counter o:int a:int n:int=16|5
o = 0;
for (int stride = 1; stride <= n; stride <<= 1) o += texture(a, XY - vec2(stride, 0)).x;

== for_with_two_counters o:int a:int n:int=7|4
o = 0;
for (int i = 0, j = n; i < j; i++, j--) o += texture(a, XY + vec2(i, j)).x * (j - i);

== for_with_vector_counter o:float a:float
o = 0.0;
for (vec2 p = XY; p.x < XY.x + 4.0; p += vec2(1.0, -1.0)) o += texture(a, p).x;

== for_without_parts o:int a:int
o = texture(a, XY).x;
for (;;) { o += 13; if (o > 40) break; }

== for_without_body o:int a:uint
uint v = texture(a, XY).x >> 20;
for (o = 0; v != 0u; v &= v - 1u, o++);

== counter_changed_in_the_body o:int a:int
o = 0;
for (int i = 0; i < 8; i++) { if (texture(a, XY + vec2(i, 0)).x > 30) i += 2; o += i; }

== bound_changed_in_the_body o:int a:int n:int=6|3
int end = n;
for (o = 0; o < end; o++) if (texture(a, XY + vec2(0, o)).x < -50) end--;

== counter_used_after_the_loop o:int a:int n:int=6|2|0
int i;
for (i = 0; i < n; i++) if (texture(a, XY + vec2(i)).x > 50) break;
o = i * 1000 + texture(a, XY + vec2(i, 0)).x;

== while_collatz 130,330 o:int a:uint
uint v = (texture(a, XY).x & 15u) + 1u;
o = 0;
while (v != 1u) { v = (v & 1u) == 0u ? v / 2u : 3u * v + 1u; o++; }

== while_with_continue o:int a:int
int i = 0;
o = 0;
while (i < 6) { i++; if (((texture(a, XY).x >> i) & 1) == 0) continue; o += i; }

== while_true_with_two_exits o:ivec2 a:int
int v = texture(a, XY).x;
o = ivec2(0);
while (true) { if (v > 90) { o.y = 1; break; } v += 23; o.x++; if ((v & 7) == 0) { o.y = 2; break; } }

== while_condition_has_side_effects o:ivec2 a:int
o = ivec2(texture(a, XY).x, 0);
while ((o.x += 30) < 60 && ++o.y < 4);

== do_runs_at_least_once 130,330 o:int a:int n:int=0|3
int i = 0;
o = 0;
do o += texture(a, XY + vec2(i, 0)).x; while (++i < n);

== do_with_continue_tests_its_condition o:int a:int
int i = 0, v = texture(a, XY).x;
o = 0;
do { if (((v >> i) & 1) == 1) continue; o += 1 << i; } while (++i < 5);

== do_while_false_as_a_jump o:int a:int
o = texture(a, XY).x;
do { if (o < 0) break; o *= 2; if (o > 100) continue; o += 1000; } while (false);

== loop_that_never_repeats o:int a:int n:int=3|0
o = -1;
for (int i = 0; i < n; i++) { o = texture(a, XY).x; break; }

== break_leaves_the_inner_loop_only o:int a:int n:int=3|4
o = 0;
for (int y = 0; y < n; y++) {
    for (int x = 0; x < n; x++) { int v = texture(a, XY + vec2(x, y)).x; if (v < -30) break; o += v; }
    o += 1000;
}

== flag_leaves_both_loops o:ivec2 a:ivec2
bool found = false;
o = ivec2(-1);
for (int y = 0; y < 3 && !found; y++)
    for (int x = 0; x < 3; x++) if (texture(a, XY + vec2(x, y)).y > 70) { o = ivec2(x, y); found = true; break; }

== continue_at_both_levels o:int a:int
o = 0;
for (int y = 0; y < 3; y++) {
    if (((CELL.x + y) & 3) == 0) continue;
    for (int x = 0; x < 3; x++) { if (x == y) continue; o += texture(a, XY + vec2(x, y)).x; }
    o *= 2;
}

== triangular_loops o:float a:float n:int=4|2
o = 0.0;
for (int y = 0; y < n; y++) for (int x = y; x < n; x++) o += texture(a, XY + vec2(x, -y)).x;

== three_forms_nested o:uint a:uint n:int=2|3
o = texture(a, XY).x;
for (int i = 0; i < n; i++) {
    int j = int(o & 3u);
    while (j-- > 0) { int k = 0; do o = o * 5u + uint(i + j); while (++k < n); }
}

== loops_in_sequence o:vec2 a:float n:int=4|8
o = vec2(0.0);
for (int i = 0; i < n; i++) o.x += texture(a, XY + vec2(i, 0)).x;
for (int i = 0; i < n; i++) o.y += abs(float(n) * texture(a, XY + vec2(i, 0)).x - o.x);

== variables_swap_every_turn o:ivec3 a:ivec3 n:int=5|4|0
ivec3 v = texture(a, XY).xyz;
int x = v.x, y = v.y, z = v.z;
for (int i = 0; i < n; i++) { int t = x; x = y; y = z; z = t; }
o = ivec3(x, y, z);

== value_of_the_turn_before o:ivec2 a:int
int before = -1, now = 0;
do { before = now; now += 1 + (texture(a, XY + vec2(now, 0)).x & 3); } while (now < 7);
o = ivec2(before, now);

== fibonacci o:uint a:uint
uint x = 0u, y = 1u;
for (uint i = texture(a, XY).x & 31u; i > 0u; i--) { uint sum = x + y; x = y; y = sum; }
o = x;

== binary_search o:int a:int
int low = 0, high = 11, v = abs(texture(a, XY).x);
while (high - low > 1) { int middle = (low + high) / 2; if (middle * middle <= v) low = middle; else high = middle; }
o = low;

== pointer_chase o:ivec2 a:ivec2 size:ivec2=W,H
o = CELL;
for (int i = 0; i < 4; i++) o = abs(o + texelFetch(a, o).xy) % size;

== uniform_break_and_continue o:float a:float n:int=5|2|9
o = 0.0;
for (int i = 0; i < 8; i++) { if (i == 1) continue; if (i == n) break; o += texture(a, XY + vec2(i, 0)).x; }

== bound_read_from_one_cell o:int a:int b:int@1,1
o = 0;
for (int i = 0; i <= (texelFetch(b, ivec2(0)).x & 7); i++) o += texture(a, XY + vec2(i, 0)).x;

== bound_is_an_input_size o:float a:float b:float@5,1|9,2|1,1
o = 0.0;
for (int i = 0; i < textureSize(b).x; i++) o += texelFetch(b, ivec2(i, 0)).x * texture(a, XY + vec2(i, 0)).x;

== loop_with_pragmas o:int a:int
#pragma optimize(off)
#pragma debug(on)
void main() { o = 0; for (int i = 0; i < 3; i++) o -= texture(a, XY - float(i)).x; }
