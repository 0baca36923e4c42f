// if, switch and discard.

== else_if_chain 130,450 o:int a:int
int v = texture(a, XY).x;
if (v < -60) o = 1; else if (v < -20) o = 2; else if (v < 20) o = v; else if (v < 60) o = 4; else o = 5;

== dangling_else o:int a:ivec2
ivec2 v = texture(a, XY).xy;
o = 0;
if (v.x > 0) if (v.y > 0) o = 1; else o = 2;

== uniform_branch_around_divergent o:float a:float mode:int=0|1|2
float v = texture(a, XY).x;
if (mode == 0) { if (v > 0.0) o = v; else o = XY.x; } else if (mode == 1) o = -v; else o = v > 1.0 ? 1.0 : XY.y;

== divergent_branch_around_uniform o:float a:float mode:int=0|1
o = texture(a, XY).x;
if (o > 0.0) { if (mode == 0) o *= 2.0; else o = texture(a, XY - 1.0).x; }

== empty_branches o:int a:int
o = texture(a, XY).x;
if (o > 0) {} else {}
if (o++ > 5);
if (o < 0); else o *= 2;

== constant_conditions o:int a:int
const bool debug = false;
o = texture(a, XY).x;
if (debug) discard;
if (!debug || o > 0) o += 1; else o = 0;
while (debug) o++;

== both_sides_return o:int a:int
int v = texture(a, XY).x;
if (v > 0) { o = v * 2; return; } else { o = CELL.x; return; }

== code_after_return o:int a:int
o = texture(a, XY).x + 1;
return;
o = 0;

== bool_variables o:ivec2 a:ivec2
ivec2 v = texture(a, XY).xy;
bool x = v.x > 0, y = bool(v.y & 1);
if (x != y) x = !x; else y = x && v.x > 50;
o = ivec2(x, y);

== switch_plain 130,330,300es o:int a:int:2d
switch (texelFetch(a, CELL, 0).x & 3) { case 0: o = 10; break; case 1: o = 20; break; default: o = CELL.x; }

== switch_falls_through 130,450 o:int a:int
o = 0;
switch (texture(a, XY).x & 7) { case 0: o += 1; case 1: o += 2; case 2: o += 4; break; case 5: o += 8; case 6: o += 16; }

== switch_default_in_the_middle o:int a:int
o = 0;
switch (texture(a, XY).x & 7) { case 1: o += 1; default: o += 2; case 4: o += 4; break; case 6: o += 8; }

== switch_default_first o:int a:int
o = 1;
switch (texture(a, XY).x & 3) { default: o *= 3; case 2: o += 5; break; case 0: o = -1; }

== switch_default_alone o:int a:int
o = texture(a, XY).x;
switch (o) { default: if (o < 0) break; o *= 2; }

== switch_shared_labels o:int a:int
switch (texture(a, XY).x >> 4) { case -3: case -1: case 2: o = 1; break; case 0: default: case 5: o = 2; break; case -7: o = 3; }

== switch_on_uint o:uint a:uint
o = texture(a, XY).x;
switch (o & 0xC0000000u) { case 0u: o = 1u; break; case 0x80000000u: o >>= 4; break; case 0xC0000000u: o = ~o; }

== switch_on_a_constant o:float a:float mode:int=0|2|7
o = texture(a, XY).x;
switch (mode) { case 0: o += texture(a, XY + 1.0).x; case 1: o *= 2.0; break; case 2: if (o < 0.0) discard; default: o -= 1.0; }

== switch_labels_are_expressions o:int a:int
const int base = 2;
switch (texture(a, XY).x & 7) { case base: o = 1; break; case base * 2 + 1: o = 2; break; case 1 << base: o = 3; break; default: o = 4; }

== switch_selector_runs_once o:ivec2 a:int
int v = texture(a, XY).x & 3;
switch (v++) { case 0: o.x = 5; break; case 1: v *= 2; case 2: o.x = 6; break; default: o.x = 7; }
o.y = v;

== switch_conditional_break o:int a:ivec2
ivec2 v = texture(a, XY).xy;
o = 0;
switch (v.x & 3) { case 0: if (v.y > 0) break; o += 1; case 1: if (v.y < -50) { o += 2; break; } default: o += 4; }

== switch_declares_variables o:int a:int
int v = texture(a, XY).x;
switch (v & 3) { case 0: { int t = v * v; o = t; break; } case 1: o = 0; int u; u = v + 1; o += u; break; default: o = 9; }

== switch_nested o:int a:ivec2
ivec2 v = texture(a, XY).xy & 3;
o = 0;
switch (v.x) {
case 0: switch (v.y) { case 0: o = 1; break; case 1: o = 2; default: o += 3; } o *= 10;
case 1: o += 100; break;
default: switch (v.y) { case 2: return; case 3: o = 7; } o -= 50;
}

== switch_continues_a_loop 130,330 o:int a:int n:int=5|2|0
o = 0;
for (int i = 0; i < n; i++) {
    switch (texture(a, XY + vec2(i, 0)).x & 3) { case 0: continue; case 1: o += 1; break; case 2: o += 10; continue; }
    o *= 2;
}

== switch_nested_in_a_loop o:int a:ivec2
// Only the outer switch continues the loop: from the inner one, Mesa would never get there.
o = 0;
for (int i = 0; i < 4; i++) {
    ivec2 v = texture(a, XY + vec2(0, i)).xy & 1;
    switch (v.x) { case 0: switch (v.y) { case 0: break; default: o += 3; } continue; default: o += 1; }
    o *= 2;
}

== switch_on_the_loop_counter o:float a:float n:int=4|6|1
o = 0.0;
for (int i = 0; i < n; i++)
    switch (i) { case 0: o += texture(a, XY).x; break; case 2: o *= 2.0; case 3: o -= XY.x; break; default: continue; }

== loop_inside_a_switch o:int a:int
int v = texture(a, XY).x;
o = 0;
switch (v & 3) {
case 0: for (int i = 0; i < 9; i++) { if (i * 20 > v) break; o += i; }
case 1: o += 100; break;
default: while (v > 0) { v -= 17; if ((v & 1) == 0) continue; o++; }
}

== state_machine o:ivec2 a:uint
uint tape = texture(a, XY).x;
o = ivec2(0);
for (; o.x != 3 && o.y < 16; o.y++, tape >>= 1)
    switch (o.x) {
    case 0: o.x = int(tape & 1u); break;
    case 1: o.x = (tape & 1u) == 0u ? 2 : 1; break;
    case 2: o.x = (tape & 1u) == 1u ? 3 : 0; break;
    }

== discard_by_data 130,450,300es o:vec4 a:vec4:2d
o = texelFetch(a, CELL, 0).wzyx;
if (o.x < 0.0) discard;

== discard_everything o:float a:float
o = texture(a, XY).x + 1.0;
discard;

== discard_by_constant o:int a:int keep:bool=1|0|0
if (!keep) discard;
o = texture(a, XY).x + 1;

== discard_in_else o:uvec3 a:uvec3
uvec3 v = texture(a, XY).xyz;
if (v.x > v.y) o = v.zxy; else discard;

== discard_in_switch o:int a:int
o = texture(a, XY).x;
switch (o & 3) { case 0: o++; case 1: if (o > 0) discard; break; case 2: discard; default: o = 0; }

== discard_or_return o:ivec2 a:ivec2
o = texture(a, XY).yx;
if (o.x > 50) return;
if (o.y > 0) discard;
o *= 2;

== discard_in_loop o:float a:float n:int=4|1|0
o = 0.0;
for (int i = 0; i < n; i++) { float v = texture(a, XY + vec2(i, 1)).x; if (v > 6.0) discard; o += v; }

== discard_in_for_increment o:int a:int
void advance(inout int i) { if (texture(a, XY + vec2(i, 0)).x > 80) discard; i++; }
void main() { o = 0; for (int i = 0; i < 4; advance(i)) { if (i == 1) continue; o += i + CELL.x; } }

== discard_in_loop_condition o:int a:int
bool more(int i) { if (i > 2 && texture(a, XY).x < -40) discard; return i < (CELL.x & 7); }
void main() { o = 0; do o++; while (more(o)); }

== derivatives 130,450,300es o:vec4 a:vec2:2d
// Linear in x and y, so coarse and fine derivatives agree.
float v = 3.0 * XY.x - 0.5 * XY.y;
o = vec4(dFdx(v), dFdy(v), fwidth(v), texelFetch(a, CELL, 0).y);

== derivatives_of_data o:vec2 a:vec2 b:float@W,1 c:float@1,H
o = texture(a, XY).xy + vec2(dFdx(texture(b, XY).x), dFdy(texture(c, XY).x));

== derivatives_fine_and_coarse 450 o:vec4 a:vec4
float v = texture(a, XY).x, w = XY.x * 2.0 + XY.y;
o = vec4(dFdxFine(v), dFdyFine(v), fwidthFine(v), dFdxCoarse(w) + fwidthCoarse(w));

== derivatives_by_extension 400 GL_ARB_derivative_control o:float a:float
o = dFdxFine(texture(a, XY).x) + dFdyCoarse(XY.y);

== derivative_in_function_then_discard o:float a:float n:int=2|3
float slope(float v) { return dFdx(v); }
void main() {
    o = 0.0;
    for (int i = 0; i < n; i++) o += slope(XY.x * XY.x + float(i));
    if (texture(a, XY).x > 4.0) discard;
}

== long_arm_that_only_moves_components o:vec4 a:vec4 k:int=0|1
vec4 v = texture(a, XY);
float x = v.x, y = v.y, z = v.z, w = v.w, t;
#define TURN t = x; x = y; y = z; z = w; w = t;
if (k == 0) { TURN TURN TURN TURN TURN TURN TURN }
o = vec4(x, y, z, w);
