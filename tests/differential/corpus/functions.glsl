// Functions, parameters, globals and the order of side effects.

== in_parameter_is_a_copy 130,450 o:ivec2 a:ivec2
int twice(int x) { x *= 2; return x; }
void main() { int v = texture(a, XY).x; int w = twice(v); o = ivec2(v, w); }

== out_parameters o:ivec3 a:int
void split(int v, out int low, out int high) { low = v & 7; high = v >> 3; }
void main() { split(texture(a, XY).x, o.x, o.z); o.y = CELL.y; }

== inout_swap 130,330 o:vec2 a:vec2
void order(inout float x, inout float y) { if (x > y) { float t = x; x = y; y = t; } }
void main() { o = texture(a, XY).xy; order(o.x, o.y); }

== inout_swizzle o:vec4 a:vec4
void turn(inout vec2 v) { v = vec2(-v.y, v.x); }
void main() { o = texture(a, XY); turn(o.wx); turn(o.yw); }

== inout_array_element o:ivec4 a:int
void bump(inout int x, int by) { x += by; }
void main() {
    int v[4] = int[4](1, 2, 3, 4);
    bump(v[CELL.x & 3], texture(a, XY).x);
    bump(v[CELL.y & 3], v[0]);
    o = ivec4(v[0], v[1], v[2], v[3]);
}

== out_parameter_converts 400 o:vec2 a:int
void fetch(out int v) { v = texture(a, XY).x; }
void main() { float f; fetch(f); o = vec2(f, XY.x); }

== const_parameter o:float a:float
float scale(const in float x, const float by) { return x * by; }
void main() { o = scale(texture(a, XY).x, 0.5) + scale(XY.y, 2.0); }

== overloads 130,460 o:vec4 a:vec4
float f(float x) { return x + 1.0; }
float f(int x) { return float(x) * 2.0; }
float f(vec2 v) { return v.x - v.y; }
float f(uint x, bool negate) { return negate ? -float(x) : float(x); }
void main() { vec4 v = texture(a, XY); o = vec4(f(v.x), f(CELL.x), f(v.zw), f(3u, v.y > 0.0)); }

== prototype_before_definition o:int a:int
int outer(int);
int inner(int x);
void main(void) { o = outer(texture(a, XY).x); }
int outer(int x) { return inner(x) + inner(x + CELL.x); }
int inner(int x) { return x * x; }

== call_chain o:uint a:uint
uint f0(uint x) { return x * 747796405u + 1u; }
uint f1(uint x) { return f0(x) ^ f0(x >> 7); }
uint f2(uint x) { return f1(x) + f1(~x); }
uint f3(uint x) { return f2(f2(x)); }
void main() { o = f3(texture(a, XY).x); }

== unused_function_reads_unbound_input o:float a:float
uniform sampler2DRect never;
float unused() { return texture(never, XY).x; }
void main() { o = -texture(a, XY).x; }

== sampler_parameter 130,330 o:float a:float b:float@9,5
float left(sampler2DRect s) { return texture(s, XY - vec2(1.0, 0.0)).x; }
void main() { o = left(a) - 2.0 * left(b); }

== sampler_parameter_passed_on o:vec2 a:vec2 b:vec3@H,W
vec2 at(sampler2DRect s, ivec2 p) { return texelFetch(s, min(p, textureSize(s) - 1)).xy; }
vec2 pair(sampler2DRect s, sampler2DRect t) { return at(s, CELL + 1) + 2.0 * at(t, CELL); }
void main() { o = pair(a, b) - 4.0 * pair(b, a); }

== sampler_overloads o:vec4 a:vec4 b:int c:uint d:float:2d
float at(sampler2DRect s) { return texture(s, XY).w; }
float at(isampler2DRect s) { return float(texture(s, XY).x); }
float at(usampler2DRect s) { return float(texture(s, XY).x >> 16); }
float at(sampler2D s) { return texelFetch(s, CELL, 0).x; }
void main() { o = vec4(at(a), at(b), at(c), at(d)); }

== sampler_chosen_by_branch o:float a:float b:float
float at(sampler2DRect s) { return texture(s, XY + 1.0).x; }
void main() { o = (CELL.x + CELL.y) % 3 == 0 ? at(a) : at(b); }

== frag_coord_in_helper o:vec4
vec2 here() { return gl_FragCoord.xy; }
vec2 moved(vec4 c) { c.x += 2.0; return c.yx; }
void main() { o = vec4(here(), moved(gl_FragCoord)); }

== output_written_in_helper o:ivec2 a:ivec2
void emit(int v) { o.x = v; }
void adjust() { o.y = o.x * 3; }
void main() { emit(texture(a, XY).y); adjust(); o.x++; }

== early_returns 130,330 o:int a:int
int grade(int v) { if (v < -50) return 0; if (v < 0) return 1; else if (v < 50) return 2; return v; }
void main() { o = grade(texture(a, XY).x); }

== return_inside_loop o:int a:int n:int=6|1|0
int first_positive() {
    for (int i = 0; i < n; i++) if (texture(a, XY + vec2(i, 0)).x > 0) return i;
    return -1;
}
void main() { o = first_positive(); }

== return_inside_nested_loops o:ivec2 a:ivec2
ivec2 find(int least) {
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            if (x == 0 && y == 0) continue;
            if (texture(a, XY + vec2(x, y)).x > least) return ivec2(x, y);
        }
    return ivec2(9);
}
void main() { o = find(60) + 3 * find(90); }

== return_inside_switch_inside_loop o:int a:int
int walk(int v) {
    for (int i = 0; i < 5; i++) switch ((v + i) & 7) { case 0: return i; case 3: v += 2; break; case 5: return -v; }
    return 1000;
}
void main() { o = walk(texture(a, XY).x); }

== void_return_skips_the_rest o:ivec2 a:int
void fill(int v, inout ivec2 r) { r.x = v; if (v < 0) return; r.y = 7; }
void main() { o = ivec2(-1); fill(texture(a, XY).x, o); }

== main_returns_from_a_loop o:int a:int
o = 0;
for (int i = 0; i < 6; i++) { o += texture(a, XY + vec2(0, i)).x; if (o > 70) return; }
o = -o;

== looping_helper_called_in_a_loop o:uint a:uint n:int=3|2|4
uint gcd(uint x, uint y) { while (y != 0u) { uint t = x % y; x = y; y = t; } return x; }
void main() {
    o = 0u;
    for (int i = 0; i < n; i++) o += gcd(texture(a, XY + vec2(i)).x & 255u, 60u + uint(i));
}

== arguments_go_left_to_right o:ivec2 a:int
int digits(int x, int y, int z) { return x * 10000 + y * 100 + z; }
void main() { int v = texture(a, XY).x; o.x = digits(v++, v++, v++); o.y = v; }

== global_counter 130,450 o:ivec2 a:int
int calls = 0;
int next() { return ++calls; }
void main() { for (int i = 0; i < (texture(a, XY).x & 3); i++) next(); o.x = next(); o.y = calls; }

== global_random_state o:uvec2 seed:uint=1|99
uint state;
uint random() { state = state * 1664525u + 1013904223u; return state >> 8; }
void main() { state = seed + uint(CELL.x + 1000 * CELL.y); o.x = random(); o.y = random(); }

== global_initialised_from_the_cell o:vec2 a:vec2 k:float=2|-1
vec2 here = gl_FragCoord.xy;
float twice = k * 2.0;
void main() { here.x += 1.0; o = texture(a, here).xy * twice; }

== global_array_starts_afresh o:ivec3 a:int
int tally[3] = int[3](1, 2, 3);
void count(int v) { tally[abs(v) % 3] += v; }
void main() { count(texture(a, XY).x); count(CELL.x); o = ivec3(tally[0], tally[1], tally[2]); }

== shadowing o:ivec3 a:int
int v = 5;
int global() { return v; }
void main() { int v = texture(a, XY).x; { int v = CELL.x; o.x = v; } o.y = v; o.z = global(); }

== and_short_circuits 130,330 o:ivec2 a:ivec2
int calls = 0;
bool positive(int v) { calls++; return v > 0; }
void main() { ivec2 v = texture(a, XY).xy; o.x = int(positive(v.x) && positive(v.y)); o.y = calls; }

== or_short_circuits o:ivec3 a:ivec3
o = texture(a, XY).xyz;
if (o.x++ > 0 || o.y++ > 0 || (o.z = 7) < 0) o.x = -o.x;

== xor_evaluates_both_sides o:ivec2 a:ivec2
o = texture(a, XY).xy;
if ((o.x++ > 0) ^^ (--o.y > 0)) o = o.yx;

== ternary_runs_one_side o:ivec3 a:ivec3
o = texture(a, XY).xyz;
int picked = o.x > 0 ? o.y++ : o.x < -50 ? o.z-- : (o.y = 3);
o.x = picked;

== ternary_calls_one_side o:ivec2 a:int
int seen = 0;
int mark(int bit) { seen |= bit; return bit * 3; }
void main() { int v = texture(a, XY).x; o.x = v > 0 ? mark(1) : v < -30 ? mark(2) : mark(4); o.y = seen; }

== comma_and_chained_assignment o:ivec3 a:int
int x, y = texture(a, XY).x;
o.x = (x = y + 1, y *= 2, x + y);
o.y = o.z = x -= 3;

== discard_in_function 130,330 o:float a:float
float checked(float v) { if (v < -2.0) discard; return v * 2.0; }
void main() { o = checked(texture(a, XY).x) + checked(texture(a, XY + 1.0).x); }

== discard_behind_short_circuit o:int a:int
bool stop() { discard; return true; }
void main() { o = texture(a, XY).x + 1; if (o > 40 && stop()) o = 0; }

== discard_two_calls_deep o:ivec2 a:ivec2
void require(bool holds) { if (!holds) discard; }
int odd(int v) { require((v & 1) == 1); return v >> 1; }
void main() { o.x = 5; o.y = odd(texture(a, XY).x); }

== precise_globals_are_shared_by_functions 400 o:vec2 a:float
precise float sum = 1.0, step;
void advance() { step = texture(a, XY).x; sum += step; }
void main() { advance(); advance(); o = vec2(sum, step); }

== a_function_that_only_discards_ends_a_loop o:int a:int
void give_up() { discard; }
void main() {
    o = 0;
    for (int i = 0; i < NOISE(0) % 5; i++) {
        if (texture(a, XY + vec2(i, 1)).x > 60) { give_up(); o = 7; }
        o += i;
    }
}
