// What input0_READ, STORED and CONVERTED may call. Each gives what a user's shader would: see compiler/lower/formats.rs.

// The zero, which a driver cannot see, keeps it from taking the count out of both products.
vec4 from_unorm(vec4 texel, float steps, float high, float low)
{
    vec4 count = roundEven(texel * steps);
    return count * high + (count + float(starts.z)) * low;
}

vec4 to_unorm(vec4 value, float steps)
{
    return roundEven(mix(vec4(0.0), min(value, 1.0), greaterThan(value, vec4(0.0))) * steps) * (1.0 / steps);
}

#if STORES_HALVES
float to_half(float value)
{
    uint bits = floatBitsToUint(value), size = bits & 0x7fffffffu;
    uint normal = (size + 0xfffu + (size >> 13 & 1u)) & ~0x1fffu;
    uint subnormal = floatBitsToUint(roundEven(uintBitsToFloat(size) * 16777216.0) * (1.0 / 16777216.0));
    uint rounded = size < 0x38800000u ? subnormal : size < 0x477ff000u ? normal : 0x7f800000u;
    return uintBitsToFloat(size > 0x7f800000u ? 0x7fc00000u : rounded | (bits ^ size));
}

vec4 to_half(vec4 value)
{
    return vec4(to_half(value.x), to_half(value.y), to_half(value.z), to_half(value.w));
}
#endif

// GLSL leaves a conversion open where the number does not fit.
#define FOUR(convert, v) (convert(v.x), convert(v.y), convert(v.z), convert(v.w))
#define AS_INT(x) (x >= 2147483648.0 ? 0x7fffffff : x > -2147483648.0 ? int(x) : x < 0.0 ? ~0x7fffffff : 0)
#define AS_UINT(x) (x >= 4294967296.0 ? 0xffffffffu : x > 0.0 ? uint(x) : 0u)

#define TO_INT(type) ivec4 to_int(type value) { return ivec4 FOUR(AS_INT, value); }
#define TO_UINT(type) uvec4 to_uint(type value) { return uvec4 FOUR(AS_UINT, value); }
TO_INT(vec4)
TO_UINT(vec4)

#if HAS_DOUBLES
TO_INT(dvec4)
TO_UINT(dvec4)

dvec4 from_words(uvec4 texel, int count)
{
    return dvec4(packDouble2x32(texel.xy), packDouble2x32(count == 2 ? texel.zw : uvec2(0u)), 0, 1);
}

uvec4 to_words(dvec4 value)
{
    return uvec4(unpackDouble2x32(value.x), unpackDouble2x32(value.y));
}
#endif

