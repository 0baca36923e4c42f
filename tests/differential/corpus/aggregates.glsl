// Structs, arrays, vectors and matrices.

== struct_fields 130,450 o:vec4 a:vec4
struct Body { vec2 place; float mass; int kind; };
void main() {
    vec4 v = texture(a, XY);
    Body b = Body(v.xy, v.z, int(v.w));
    b.place.y += b.mass;
    o = vec4(b.place, b.mass, b.kind);
}

== struct_in_and_out_of_functions o:vec2 a:vec4
struct Complex { float re, im; };
Complex times(Complex x, Complex y) { return Complex(x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re); }
void conjugate(inout Complex z) { z.im = -z.im; }
void main() {
    vec4 v = texture(a, XY);
    Complex z = times(Complex(v.x, v.y), Complex(v.z, v.w));
    conjugate(z);
    o = vec2(z.re, z.im);
}

== nested_structs o:ivec4 a:ivec4
struct Range { int low, high; };
struct Box { Range x, y; bool flipped; };
void main() {
    ivec4 v = texture(a, XY);
    Box b = Box(Range(v.x, v.y), Range(v.z, v.w), v.x > v.y);
    if (b.flipped) { Range t = b.x; b.x = b.y; b.y = t; }
    o = ivec4(b.x.low, b.x.high, b.y.low, b.y.high);
}

== struct_equality o:int a:ivec4
struct Key { int id; bvec2 flags; };
void main() {
    ivec4 v = texture(a, XY) & 1;
    Key x = Key(v.x, bvec2(v.yz)), y = Key(v.w, bvec2(true, v.x));
    o = int(x == y) + 2 * int(x != Key(0, bvec2(false)));
}

== struct_ternary o:vec3 a:vec3
struct Hit { float depth; vec2 at; };
void main() {
    vec3 v = texture(a, XY).xyz, w = texture(a, XY + 1.0).xyz;
    Hit x = Hit(v.x, v.yz), y = Hit(w.x, w.yz);
    Hit nearer = x.depth < y.depth ? x : y;
    o = vec3(nearer.at, nearer.depth);
}

== struct_carried_through_a_loop o:ivec3 a:int n:int=4|0|7
struct Stats { int least, most, sum; };
Stats add(Stats s, int v) { return Stats(min(s.least, v), max(s.most, v), s.sum + v); }
void main() {
    Stats s = Stats(999, -999, 0);
    for (int i = 0; i < n; i++) s = add(s, texture(a, XY + vec2(i, -i)).x);
    o = ivec3(s.least, s.most, s.sum);
}

== struct_declared_locally o:ivec2 a:int
struct Pair { int x, y; } p;
p.x = texture(a, XY).x;
p.y = CELL.y;
{ struct Pair { float y; } q = Pair(2.5); p.y += int(q.y); }
o = ivec2(p.x, p.y);

== struct_holding_an_array o:int a:int
struct Stack { int items[4]; int size; };
void push(inout Stack s, int v) { s.items[s.size++] = v; }
void main() {
    Stack s = Stack(int[4](0, 0, 0, 0), 0);
    for (int i = 0; i < 4; i++) { int v = texture(a, XY + vec2(i, 0)).x; if (v > 0) push(s, v); }
    o = 0;
    while (s.size > 0) o = o * 3 + s.items[--s.size];
}

== array_of_structs o:vec2 a:vec2
struct Tap { vec2 offset; float weight; };
const Tap taps[3] = Tap[3](Tap(vec2(-1, 0), 0.25), Tap(vec2(0, 2), 0.5), Tap(vec2(3, -1), -1.0));
void main() {
    o = vec2(0.0);
    for (int i = 0; i <= CELL.x % 3; i++) o += taps[i].weight * texture(a, XY + taps[i].offset).xy;
}

== constant_table 130,330 o:int a:int
const int primes[8] = int[8](2, 3, 5, 7, 11, 13, 17, 19);
void main() { o = primes[texture(a, XY).x & 7] * primes[CELL.y & 7]; }

== dynamic_store_and_load o:int a:ivec2
int v[8];
for (int i = 0; i < v.length(); i++) v[i] = i * i;
ivec2 r = texture(a, XY).xy;
v[r.x & 7] = r.y;
o = v[r.y & 7] + v[CELL.x & 7];

== histogram o:ivec4 a:int
int bins[4] = int[](0, 0, 0, 0);
for (int i = 0; i < 9; i++) bins[texture(a, XY + vec2(i % 3, i / 3)).x & 3]++;
o = ivec4(bins[0], bins[1], bins[2], bins[3]);

== insertion_sort o:vec2 a:float
float v[5];
for (int i = 0; i < 5; i++) {
    float x = texture(a, XY + vec2(i - 2, 0)).x;
    int j = i;
    for (; j > 0; j--) { if (v[j - 1] <= x) break; v[j] = v[j - 1]; }
    v[j] = x;
}
o = vec2(v[2], v[4] - v[0]);

== array_copy_and_equality o:ivec2 a:ivec3
ivec3 v = texture(a, XY).xyz & 1;
int x[3] = int[3](v.x, v.y, v.z), y[3] = x;
y[CELL.x % 3] = 1;
o = ivec2(x == y, x != int[3](0, 1, 0));

== array_parameter_and_result o:vec3 a:vec3
float[3] reversed(float v[3]) { v[1] *= 2.0; return float[3](v[2], v[1], v[0]); }
void negate(inout float v[3], int at) { v[at] = -v[at]; }
void main() {
    vec3 v = texture(a, XY).xyz;
    float x[3] = float[3](v.x, v.y, v.z), y[3] = reversed(x);
    negate(y, CELL.y % 3);
    o = vec3(y[0], y[1] + x[1], reversed(y)[0]);
}

== implicitly_sized_array 130 o:float a:float
float v[];
v[0] = texture(a, XY).x;
v[2] = XY.y;
o = v[0] - v[2];

== index_with_side_effect o:ivec4 a:int
int v[4] = int[4](1, 2, 3, 4), i = CELL.x & 1;
v[i++] += texture(a, XY).x;
v[++i] *= 2;
o = ivec4(v[0] + i, v[1], v[2], v[3]);

== index_of_an_index o:int a:int
const int next[5] = int[5](3, 0, 4, 2, 1);
o = next[next[next[abs(texture(a, XY).x) % 5]]];

== large_local_array o:uint a:uint
uint v[40];
v[0] = texture(a, XY).x;
for (int i = 1; i < 40; i++) v[i] = v[i - 1] * 69069u + 1u;
o = v[v[0] % 40u] ^ v[CELL.x % 40];

== bool_array o:int a:int
bool seen[4] = bool[4](false, false, false, false);
for (int i = 0; i < 3; i++) seen[texture(a, XY + vec2(0, i)).x & 3] = true;
o = int(seen[0]) + 2 * int(seen[1] && !seen[2]) + 4 * int(seen[CELL.x & 3]);

== arrays_of_arrays 430,310es o:int a:int:2d
int v[2][3];
for (int y = 0; y < v.length(); y++)
    for (int x = 0; x < v[0].length(); x++) v[y][x] = texelFetch(a, CELL + ivec2(x, y), 0).x;
v[CELL.x & 1][CELL.y % 3] += 1000;
o = v[CELL.y & 1][CELL.x % 3];

== arrays_of_arrays_by_extension GL_ARB_arrays_of_arrays o:float a:float
const float w[2][2] = float[2][2](float[2](1.0, 2.0), float[2](-0.5, 4.0));
float row[2] = w[CELL.y & 1];
o = row[CELL.x & 1] * texture(a, XY).x;

== initialiser_lists 420 o:vec2 a:vec2
struct Map { mat2 turn; vec2 shifts[2]; };
void main() {
    Map m = { { {0.0, 1.0}, {-1.0, 0.0} }, { {1.0, 2.0}, XY } };
    o = m.turn * texture(a, XY).xy + m.shifts[CELL.x & 1];
}

== swizzles 130,330 o:vec4 a:vec4
vec4 v = texture(a, XY);
o.wzyx = v.xxzy;
o.rb += v.ab;
o.ts = o.pq.yx * v.stpq.zw;

== scalar_swizzle_and_vector_length 420 o:vec3 a:float
float v = texture(a, XY).x;
o = v.xxx * vec3(1.0, o.length(), mat2x4(1.0).length());

== vector_indexed_dynamically o:ivec4 a:ivec4
o = texture(a, XY);
o[CELL.x & 3] = o[CELL.y & 3] + 1000;

== constructors_convert o:vec4 a:vec4
vec4 v = texture(a, XY);
o = vec4(ivec2(v), bvec2(v.zw)) + vec4(uvec3(abs(v)), true) + vec4(mat2(v.x));

== vector_comparisons o:ivec4 a:ivec4 b:ivec4
ivec4 x = texture(a, XY) >> 6, y = texture(b, XY) >> 6;
o = ivec4(lessThan(x, y)) + 2 * ivec4(not(greaterThanEqual(x, -y))) + 4 * ivec4(equal(x, y));
o += 8 * ivec4(any(notEqual(x, y)), all(lessThanEqual(x, y)), x == y, x.xy != y.zw);

== matrix_times_vector 130,330 o:vec4 a:vec4
mat2 m = mat2(texture(a, XY));
vec2 v = texture(a, XY + 1.0).xy;
o = vec4(m * v, v * m);

== matrix_times_matrix o:vec3 a:vec3
mat3 m = mat3(texture(a, XY).xyz, texture(a, XY + 1.0).xyz, texture(a, XY - 1.0).xyz);
m *= transpose(m);
o = m[CELL.x % 3];

== matrix_4x4 o:vec4 a:vec4
mat4 m;
for (int i = 0; i < 4; i++) m[i] = texture(a, XY + vec2(i, 0));
o = (m * m + m * 2.0 - mat4(1.0)) * vec4(1.0, -1.0, 0.5, 2.0);

== non_square_matrices o:vec4 a:vec4
vec4 v = texture(a, XY), w = texture(a, XY + 2.0);
mat2x3 x = mat2x3(v.xyz, w.xyz);
mat4x2 y = mat4x2(v, w);
o = vec3(1.0, 2.0, -1.0) * (x * y);

== matrix_indexed_dynamically o:vec3 a:float
mat3 m = mat3(2.0);
m[CELL.x % 3][CELL.y % 3] = texture(a, XY).x;
m[CELL.y % 3].zx += 1.0;
o = m * vec3(1.0, 4.0, 16.0);

== matrix_resizing o:vec4 a:vec4
mat2 small = mat2(texture(a, XY));
mat4 large = mat4(small);
o = large * vec4(1.0, 2.0, 3.0, 4.0) + vec4(mat3x2(large)[1], mat2(mat3(large))[0]);

== matrix_builtins 150 o:vec4 a:vec4
vec4 v = texture(a, XY);
mat2 m = matrixCompMult(outerProduct(v.xy, v.zw), mat2(v));
m++;
o = vec4(-m[0], m[1].x, determinant(mat2(v))) + float(m == transpose(m));

== matrix_inverse ~1e-5 o:vec3 a:vec3
vec3 v = texture(a, XY).xyz;
o = inverse(mat3(v, v.yzx, v.zxy) + mat3(40.0)) * vec3(10.0, 20.0, 30.0);

== array_of_matrices o:vec2 a:vec2
mat2 turns[3] = mat2[3](mat2(1.0), mat2(0.0, 1.0, -1.0, 0.0), mat2(0.5, 0.0, 1.0, 2.0));
o = texture(a, XY).xy;
for (int i = 0; i < (CELL.x & 3); i++) o = turns[(i + CELL.y) % 3] * o;
