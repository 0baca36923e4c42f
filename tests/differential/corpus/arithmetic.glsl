// Operators and built-in functions.

== int_operators 130,450 o:ivec4 a:ivec4
ivec4 v = texture(a, XY);
o = ivec4(v.x * v.y - v.z, abs(v.x) / (abs(v.y) + 1), abs(v.z) % (abs(v.w) + 1), -(-v.w) - - -v.x);

== uint_operators_wrap o:uvec4 a:uvec4
uvec4 v = texture(a, XY);
o = uvec4(v.x + v.y, v.x - v.z, v.y * v.w, -v.x) + v / ((v.yzwx >> 20) + 1u) + v % 1000u;

== compound_assignments o:uvec2 a:uvec2
uvec2 v = texture(a, XY).xy;
o = v;
o += 3u; o *= v.yx; o -= v; o /= 3u; o <<= 2; o ^= v; o >>= uvec2(1, 5); o |= 16u; o &= ~v.yx; o %= 99991u;

== increments o:vec4 a:vec4
vec4 v = texture(a, XY);
o.x = v.x++; o.y = --v.x; o.zw = v.zw--; o.w += -(--v.y); o += ++v;

== shifts o:ivec4 a:int b:uint
int v = texture(a, XY).x;
uint u = texture(b, XY).x;
o = ivec4(v >> (u & 7u), v << (CELL.x & 15), u >> (CELL.y & 31), int(u) >> 31);

== signed_and_unsigned_comparisons o:ivec4 a:uvec2
uvec2 u = texture(a, XY).xy;
ivec2 s = ivec2(u);
o = ivec4(u.x < u.y, s.x < s.y, min(u.x, u.y), min(s.x, s.y));

== literals o:uvec4 a:uint
o = uvec4(0xFFFFFFFFu, 0777, 0x7fffffff, 4294967295U) ^ texture(a, XY).x;
o += uvec4(1e2, .5e1, 3.f, 25.E-1 * 2.);

== precedence o:ivec3 a:ivec3
ivec3 v = texture(a, XY).xyz;
o = ivec3(v.x + v.y * v.z << 1 & 0xff | v.x ^ v.y, v.x - (v.y - v.z), v.x > 0 == v.y > 0 ? 1 : v.z < 0 ? 2 : 3);

== integer_hash o:uint seed:uint=0|4000000000
uint h = uint(CELL.x) * 0x9E3779B1u ^ uint(CELL.y) * 0x85EBCA77u ^ seed;
h ^= h >> 15; h *= 0x2C1B3C6Du; h ^= h >> 12;
o = h << 7 | h >> 25;

== int_builtins o:ivec4 a:ivec4
ivec4 v = texture(a, XY);
o = sign(v) * 1000 + clamp(v, -20, 30) + max(abs(v.yzwx), 50) + min(v, v.wzyx);

== conversions o:ivec4 a:vec2 b:uint
vec2 v = texture(a, XY).xy;
o = ivec4(v.x, uint(abs(v.y)), float(texture(b, XY).x >> 8) * 0.5, bool(v.x));

== implicit_conversions 400 o:vec3 a:int
int v = texture(a, XY).x;
uint u = abs(v);
o = vec3(v * 0.5, u + 1, v > 2.5 ? v : 2.5) + CELL.xyx;

== rounding_functions 130,330 o:vec4 a:vec4
vec4 v = texture(a, XY);
o = vec4(floor(v.x), ceil(v.y), trunc(v.z), roundEven(v.w)) * 16.0 + fract(v) + round(v + 0.125);

== mod_of_negatives o:vec3 a:vec3
vec3 v = texture(a, XY).xyz;
o = mod(v, 2.0) + 16.0 * mod(v.yzx, vec3(0.5, -4.0, 8.0));

== clamp_step_mix o:vec4 a:vec4
vec4 v = texture(a, XY);
o = mix(v, v.yzwx, 0.25) + clamp(v, -1.0, 2.5) * sign(v.w) + step(0.0, v) + step(v.zwxy, v);

== mix_selects_by_bool 450 o:vec4 a:vec2 b:ivec2
vec2 v = texture(a, XY).xy;
ivec2 w = texture(b, XY).xy;
o = vec4(mix(v, v.yx, greaterThan(w, ivec2(0))), mix(w, -w.yx, lessThan(v, vec2(1.0))));

== exact_geometry o:vec3 a:vec3
vec3 v = texture(a, XY).xyz, w = texture(a, XY + 1.0).xyz;
o = cross(v, w) + dot(v, w) + reflect(v, vec3(0.0, 1.0, 0.0)) + faceforward(v, w, v.zxy);

== lengths ~1e-5 o:vec4 a:vec4
vec4 v = texture(a, XY);
vec2 unit = normalize(abs(v.xy) + 1.0);
o = vec4(length(v), distance(v.xy, v.zw), unit.x, refract(-unit, vec2(0.0, 1.0), 0.5).y);

== division_and_roots ~1e-6 o:vec4 a:vec4
vec4 v = abs(texture(a, XY)) + 0.75;
o = vec4(v.x / v.y, sqrt(v.z), inversesqrt(v.w), smoothstep(0.5, 7.0, v.x));

== trigonometry ~1e-5 o:vec4 a:vec4
vec4 v = texture(a, XY) / 8.0;
o = vec4(sin(v.x) + cos(v.y), tan(v.z), asin(v.w * 0.5) + acos(v.x * 0.5), atan(v.y, v.z + 2.0) + atan(v.w));

== exponentials ~1e-5 o:vec4 a:vec4
vec4 v = texture(a, XY) / 4.0, w = abs(v) + 0.5;
o = vec4(exp(v.x) + exp2(v.y), log(w.x) + log2(w.y), pow(w.z, v.w), radians(v.z) + degrees(w.w));

== hyperbolics ~1e-5 o:vec4 a:vec4
vec4 v = texture(a, XY) / 4.0;
o = vec4(sinh(v.x) + cosh(v.y), tanh(v.z), asinh(v.w) + acosh(abs(v.x) + 1.5), atanh(v.y / 4.0));

== small_literals_keep_their_digits o:vec4 a:int
// A power of two scales exactly, so each literal has to arrive bit for bit.
float scale = float(1 << (texture(a, XY).x & 7));
o = vec4(1e-30, 0.1, 16777215.0, 3.14159274) * scale;

== infinities_and_nans o:ivec4 a:uint
uint bits = texture(a, XY).x;
float v = uintBitsToFloat((bits & 0x80400000u) | ((bits & 1u) == 0u ? 0x7f800000u : 0x3f800000u));
o = ivec4(isnan(v), isinf(v), isinf(vec2(v, 1.0)));

== float_bits 330,300es o:uvec3 a:float:2d
float v = abs(texelFetch(a, CELL, 0).x) + 0.25;
o = uvec3(floatBitsToUint(v), floatBitsToInt(-v), intBitsToFloat(floatBitsToInt(v) + (3 << 23)));

== bit_counts 400,310es o:ivec4 a:uint:2d
uint v = texelFetch(a, CELL, 0).x >> uint(CELL.x & 31);
o = ivec4(bitCount(v), findLSB(v), findMSB(v), findMSB(-int(v >> 1)));

== bit_fields 400 o:uvec4 a:uvec2
uvec2 v = texture(a, XY).xy;
int at = CELL.x & 15, bits = (CELL.y & 7) + 1;
o = uvec4(bitfieldExtract(v.x, at, bits), bitfieldExtract(int(v.x), at, bits), bitfieldInsert(v.x, v.y, at, bits), bitfieldReverse(v.y));

== bit_fields_by_extension 150 GL_ARB_gpu_shader5 o:ivec2 a:uint
uint v = texture(a, XY).x;
o = ivec2(bitCount(v), bitfieldExtract(v, 4, 9));

== carry_and_borrow 400,310es o:uvec4 a:uvec2:2d
uvec2 v = texelFetch(a, CELL, 0).xy;
uint carry, borrow;
o.x = uaddCarry(v.x, v.y, carry);
o.y = usubBorrow(v.x, v.y, borrow);
o.zw = uvec2(carry, borrow);

== wide_products 400 o:uvec4 a:uvec2
uvec2 v = texture(a, XY).xy;
int high, low;
umulExtended(v.x, v.y, o.x, o.y);
imulExtended(int(v.x), int(v.y), high, low);
o.zw = uvec2(high, low);

== long_sum_in_a_loop 400 o:uvec2 a:uint n:int=6|2
o = uvec2(0u);
for (int i = 0; i < n; i++) { uint carry; o.x = uaddCarry(o.x, texture(a, XY + vec2(i, 0)).x, carry); o.y += carry; }

== modf_splits 130,450 o:vec4 a:vec2
vec2 whole;
o.xy = modf(texture(a, XY).xy, whole);
o.zw = whole;

== modf_into_an_array o:vec3 a:float
float whole[2] = float[2](9.0, 9.0);
float part = modf(texture(a, XY).x, whole[CELL.x & 1]);
o = vec3(part, whole[0], whole[1]);

== frexp_and_ldexp 400,310es o:vec3 a:float:2d
int exponent;
float v = texelFetch(a, CELL, 0).x + 0.125, mantissa = frexp(v, exponent);
o = vec3(mantissa, exponent, ldexp(v, CELL.x % 9 - 4));

== pack_halves 420,300es o:uvec2 a:vec2:2d
uint both = packHalf2x16(texelFetch(a, CELL, 0).xy);
o = uvec2(both, unpackHalf2x16(both).y * 4.0 + 32.0);

== pack_normalised 420 o:uvec4 a:vec4
// Odd eighths never scale to a tie, whose rounding is open.
vec4 v = texture(a, XY) + 0.125;
o = uvec4(packUnorm4x8(v), packSnorm4x8(v), packUnorm2x16(v.xy), packSnorm2x16(v.zw));

== unpack_normalised 420 ~1e-6 o:vec4 a:uvec4
uvec4 v = texture(a, XY);
o = unpackUnorm4x8(v.x) + vec4(unpackUnorm2x16(v.z), unpackSnorm2x16(v.w));

== fused_multiply_add 400,320es o:vec2 a:vec4:2d
vec4 v = texelFetch(a, CELL, 0);
o = fma(v.xy, v.zw, v.yx);

== precise_sum_keeps_its_rounding 400,320es o:float a:float:2d big:float=16777216|4194304
precise float rounded = (texelFetch(a, CELL, 0).x + big) - big;
o = rounded;

== precise_product_is_not_fused 400 o:float a:uvec3
vec3 v = uintBitsToFloat(texture(a, XY).xyz >> 9 | 0x3f800000u);
precise float result = v.x * v.y - v.z;
o = result;

== precise_compensated_sum 400 o:vec2 a:uint n:int=6|3
precise float sum = 0.0, lost = 0.0;
for (int i = 0; i < n; i++) {
    precise float term = uintBitsToFloat(texture(a, XY + vec2(i, 0)).x >> 6 | 0x40000000u) - lost;
    precise float next = sum + term;
    lost = (next - sum) - term;
    sum = next;
}
o = vec2(sum, lost);

== precise_output 450 (o:float) a:uvec2
precise out float o;
void main() { vec2 v = uintBitsToFloat(texture(a, XY).xy >> 9 | 0x3f800000u); o = v.x * v.x - v.y * v.y; }

== precise_by_extension GL_ARB_gpu_shader5 o:float a:float
precise float rounded = (texture(a, XY).x + 8388608.0) - 8388608.0;
o = rounded;

== double_holds_53_bits 400,460 o:uvec2 a:uvec2
uvec2 v = texture(a, XY).xy >> 6;
o = unpackDouble2x32(double(v.x) * double(v.y) + 1.0lf);

== double_by_extension GL_ARB_gpu_shader_fp64 o:float a:uint
double v = double(texture(a, XY).x);
o = float(v - floor(v / 1024.0lf) * 1024.0lf);

== long_literals 450 GL_ARB_gpu_shader_int64 o:uvec2 a:uint
o = unpackUint2x32(uint64_t(texture(a, XY).x) * 6364136223846793005UL + 1442695040888963407UL);

== double_literals 400 o:uvec4 a:int
double scale = double(1 << (texture(a, XY).x & 3));
o = uvec4(unpackDouble2x32(16777217.25lf * scale), unpackDouble2x32(1.2345678901234567e-200lf * scale));

== double_vectors_and_matrices 400 o:vec4 a:vec4
dvec4 v = dvec4(texture(a, XY));
dmat2 m = dmat2(v.xy, v.zw);
o = vec4(m * m * v.wx, dot(v, v), fma(v.x, v.y, abs(v.z))) + vec4(clamp(fract(v) + trunc(v), -2.0lf, 3.0lf));

== double_sum_in_a_loop 400 o:uvec2 a:uint n:int=5|9
double sum = 0.0lf;
for (int i = 0; i < n; i++) { double v = double(texture(a, XY + vec2(i, 0)).x); if (v > 1e9lf) sum += v; }
o = unpackDouble2x32(sum);

== double_from_bits 400 ~1e-6 o:vec2 a:uvec2
uvec2 v = texture(a, XY).xy;
double d = packDouble2x32(uvec2(v.x, v.y >> 12 | 0x40000000u));
o = vec2(sqrt(d), 1.0lf / d);
