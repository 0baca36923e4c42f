// Constants: their types, their parts, and the values that they start from and keep.

== constant_of_each_float_type 130,450 o:vec4 p:float=1.5|-2 q:vec2=1,2|3,4 r:vec3=0.25,0,8 s:vec4=1,2,3,4|0,0,0,-1
o = s * p + vec4(r, XY.x) + q.xyyx * XY.y;

== constant_of_each_int_type o:ivec4 p:int=-7|2147483647 q:ivec2=1,-2|3,4 r:ivec3=5,0,-8 s:ivec4=1,2,3,4|-2147483648,0,0,-1
o = s ^ p ^ ivec4(r, CELL.x) ^ q.xyyx * CELL.y;

== constant_of_each_uint_type o:uvec4 p:uint=4294967295|2 q:uvec2=1,2|3,4 r:uvec3=5,0,8 s:uvec4=1,2,3,2147483648|0,0,0,1
o = s * p + uvec4(r, CELL.x) + q.xyyx * uint(CELL.y);

== float_constant_arrives_bit_for_bit o:vec4 k:vec4=0.1,1e-30,-3.3333333,16777215|1e30,0.7,1.0000001,-1e-7
o = (CELL.x & 1) == 0 ? k : k.wzyx;

== bools 130,330 o:ivec4 a:ivec4 flip:bool=1|0|7 keep:bvec3=1,0,1|0,0,5
o = texture(a, XY) * ivec4(keep, true) + int(flip);
if (flip && any(keep.xy)) o = o.wzyx;

== bools_set_by_other_types o:ivec3 (flag:float=0.5|0|-2) (pair:uvec2=0,9|1,0)
uniform bool flag;
uniform bvec2 pair;
void main() { o = ivec3(flag, pair) + CELL.x; }

== unset_constants_are_zero o:vec4 a:vec4
uniform float k;
uniform ivec2 shift;
uniform bool flag;
uniform mat2 m;
void main() { o = texture(a, XY + vec2(shift)) + k + float(flag) + vec4(m) + 1.0; }

== constants_keep_their_last_value o:ivec2 p:int=3|-|9 q:int=-|5|-
o = CELL * ivec2(p, q) + 1;

== initialisers 120,330 (o:vec4) (k:float=-|3|-) (shift:vec2=-|-|1,1)
uniform float k = 2.5;
uniform vec2 shift = vec2(-1.0, 0.5) * 2.0;
uniform int count = 3;
uniform bool flag = true;
void main() { gl_FragColor = vec4(XY * k + shift, count, flag); }

== initialised_array o:float a:float (w[1]:float=-|8|-0.5)
uniform float w[3] = float[3](0.25, 0.5, -2.0);
void main() { o = 0.0; for (int i = 0; i < 3; i++) o += w[i] * texture(a, XY + vec2(i, 0)).x; }

== initialised_struct_and_matrix o:vec2 (s.gain:float=-|4)
struct Settings { float gain; ivec2 shift; bool on; };
uniform Settings s = Settings(0.5, ivec2(3, -4), true);
uniform mat2 m = mat2(1.0, 2.0, 3.0, 4.0);
void main() { o = m * (XY * s.gain + vec2(s.shift)) + float(s.on); }

== initialised_loop_bound o:int a:int (n:int=-|2|5)
uniform int n = 4;
void main() { o = 0; for (int i = 0; i < n; i++) o += texture(a, XY + vec2(i, 0)).x; }

== array_elements 130,330 o:vec2 (w[0]:vec2=1,2|0,1) (w[2]:vec2=3,4|-|5,6) (w[3]:vec2=-|7,8)
uniform vec2 w[4];
void main() { o = w[CELL.x & 3] + w[CELL.y & 3].yx * 16.0; }

== array_indexed_by_a_constant o:int (table[0]:int=5) (table[1]:int=6|60) (table[2]:int=7) at:int=1|1|2
uniform int table[3];
void main() { o = table[at] * CELL.x + table.length(); }

== array_of_offsets o:float a:float (taps[0]:ivec2=-1,0|2,2) (taps[1]:ivec2=0,3) (taps[2]:ivec2=1,-2|0,0) n:int=3|2
uniform ivec2 taps[3];
void main() { o = 0.0; for (int i = 0; i < n; i++) o = o * 2.0 + texture(a, XY + vec2(taps[i])).x; }

== array_of_bools o:int (on[0]:bool=1|0) (on[2]:bool=0|1|1)
uniform bool on[3];
void main() { o = on[CELL.x % 3] ? CELL.y : -1; }

== arrays_of_arrays_of_constants 430 o:float (w[0][1]:float=2|3) (w[1][2]:float=-1) (w[1][0]:float=-|0.5)
uniform float w[2][3];
void main() { o = w[CELL.y & 1][CELL.x % 3]; }

== struct_members 130,450 o:vec3 (light.colour:vec3=1,2,3|4,5,6) (light.power:float=0.5) (light.steps:int=2|3)
struct Light { vec3 colour; float power; int steps; };
uniform Light light;
vec3 shine(Light l) { return l.colour * l.power * float(l.steps); }
void main() { o = shine(light) + XY.xyx; }

== array_of_nested_structs o:ivec2 (s[0].inner.v[1]:int=4|5) (s[1].inner.v[0]:int=-3) (s[1].id:uint=9|-|2)
struct Inner { int v[2]; };
struct Outer { uint id; Inner inner; };
uniform Outer s[2];
void main() { Outer mine = s[CELL.x & 1]; o = ivec2(mine.id, mine.inner.v[CELL.y & 1]); }

== matrix_2x2 110,330 (o:vec4) m:mat2=1,2,3,4|0,-1,0.5,0
gl_FragColor = vec4(m * XY, XY * m);

== matrix_3x3_as_weights o:float a:float w:mat3=1,2,1,0,0,0,-1,-2,-1|0,1,0,1,-4,1,0,1,0.5
o = 0.0;
for (int y = 0; y < 3; y++) for (int x = 0; x < 3; x++) o += w[y][x] * texture(a, XY + vec2(x - 1, y - 1)).x;

== matrix_4x4_colours o:vec4 a:vec4 m:mat4=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16
o = m * texture(a, XY);

== matrix_3x2_moves_the_read o:float a:float m:mat3x2=0,1,1,0,2,-3|2,0,0,0.5,0.25,0.5
o = texture(a, m * vec3(XY, 1.0)).x;

== explicit_locations 430 (o:vec2) (k:float=2|3) (shift:vec2=1,-1)
layout(location = 7) uniform float k;
layout(location = 2) uniform vec2 shift;
layout(location = 0) out vec2 o;
void main() { o = XY * k + shift; }

== declared_but_unused o:float a:float spare:vec3 k:float=2 idle:ivec2=1,2
o = texture(a, XY).x * k;

== several_in_one_declaration o:vec3 (p:float=1|2) (q:float=3) (r[1]:float=5|6)
uniform float p, q, r[2];
void main() { o = vec3(p, q, r[1]) * XY.x; }

== names_of_built_in_functions o:float (length:float) (step:float=2|0.5) (distance:vec2=1,0) (mix:int=3)
uniform sampler2DRect length;
uniform float step;
uniform vec2 distance;
uniform int mix;
void main() { o = texture(length, XY + distance).x * step + float(mix); }

== names_that_a_translator_might_make o:ivec4 _12:int=1|2 _0:int=3 cell:ivec2=4,5 main_1:int=6 param:int=7
int _13 = CELL.x;
o = ivec4(_12 + _13, _0 + param, cell * main_1);

== compile_time_constants 130,330 o:vec4 a:float
const int count = 2 + 3 * 2;
const vec2 scale = vec2(count, count / 3) * 0.5;
const float table[count / 4] = float[](abs(-1.5), max(scale.x, 1.0));
const mat2 turn = transpose(mat2(1.0, 2.0, 3.0, 4.0));
void main() { o = vec4(turn * scale, table[CELL.x & 1], texture(a, XY).x); }

== const_with_run_time_value 420 o:float a:float k:float=2|-3
const float v = texture(a, XY).x * k;
o = v + v;
