// exp, log, pow, sin and cos of doubles, within 4 ulp for every argument. Zeros, infinities and NaNs give what C's do.
//
// A dvec2 here is one number of twice the precision: a double, and what that lacks. Nothing relies on fma, which a
// driver may round twice.
#pragma once
#ifdef GL_ES
#error GLSL ES has no doubles
#endif
#if __VERSION__ < 130
#extension GL_EXT_gpu_shader4 : enable
#endif

// The first part has 32 bits, so its product with an exponent is exact.
const dvec2 gpcogl_ln2 = dvec2(0.6931471803691238lf, 1.9082149292705877e-10lf);

double gpcogl_of_high_word(uint high)
{
    return packDouble2x32(uvec2(0u, high));
}

dvec2 gpcogl_exact_sum(double a, double b)
{
    precise double sum = a + b, of_b = sum - a, rest = (a - (sum - of_b)) + (b - of_b);
    return dvec2(sum, rest);
}

// Two parts that are short enough to be multiplied exactly.
dvec2 gpcogl_halves(double x)
{
    precise double high = packDouble2x32(unpackDouble2x32(x) & uvec2(0xf8000000u, 0xffffffffu)), low = x - high;
    return dvec2(high, low);
}

dvec2 gpcogl_long_product(dvec2 a, dvec2 b)
{
    dvec2 p = gpcogl_halves(a.x), q = gpcogl_halves(b.x);
    precise double product = a.x * b.x, rest = ((p.x * q.x - product) + p.x * q.y + p.y * q.x) + p.y * q.y;
    return dvec2(product, rest + (a.x * b.y + a.y * b.x));
}

double gpcogl_long_exp(dvec2 x)
{
    double within = clamp(x.x, -750.0lf, 720.0lf);
    int twos = int(within * 1.4426950408889634lf + 2048.5lf) - 2048;
    precise double near = within - double(twos) * gpcogl_ln2.x;
    precise double r = near + ((within == x.x ? x.y : 0.0lf) - double(twos) * gpcogl_ln2.y);
    double series = 1.0lf / 6227020800.0lf, factorial = 479001600.0lf;
    for (int power = 12; power >= 0; power--) {
        series = series * r + 1.0lf / factorial;
        factorial /= double(power);
    }
    // One power of two could be out of range where the result is not.
    precise double scaled = series * gpcogl_of_high_word(uint(1023 + (twos >> 1)) << 20);
    precise double result = scaled * gpcogl_of_high_word(uint(1023 + twos - (twos >> 1)) << 20);
    return isnan(x.x) ? x.x : result;
}

// For a finite x above 0. With x = 2^twos * m and s = (m - 1) / (m + 1), log(m) is 2s + 2s^3/3 + 2s^5/5 + ...
dvec2 gpcogl_long_log(double x)
{
    bool is_subnormal = unpackDouble2x32(x).y < 0x100000u;
    uvec2 words = unpackDouble2x32(is_subnormal ? x * 18014398509481984.0lf : x);
    int twos = int(words.y - 0x3fe6a09eu) >> 20;
    double m = packDouble2x32(uvec2(words.x, words.y - (uint(twos) << 20)));
    twos -= is_subnormal ? 54 : 0;

    dvec2 above = gpcogl_exact_sum(m, 1.0lf);
    double inverse = 1.0lf / above.x;
    precise double below = m - 1.0lf, rough = below * inverse;
    dvec2 back = gpcogl_long_product(dvec2(rough, 0.0lf), above);
    precise double missed = (below - back.x) - back.y;
    dvec2 s = dvec2(rough, missed * inverse), square = gpcogl_long_product(s, s);

    double series = 2.0lf / 25.0lf;
    for (int power = 23; power >= 5; power -= 2)
        series = series * square.x + 2.0lf / double(power);
    // These two make 2/3, and a driver's rounding of the small one cannot matter.
    dvec2 factor = gpcogl_exact_sum(0.6640625lf, 1.0lf / 384.0lf + series * square.x);
    dvec2 higher = gpcogl_long_product(gpcogl_long_product(square, s), factor);
    dvec2 first = gpcogl_exact_sum(double(twos) * gpcogl_ln2.x, 2.0lf * s.x), all = gpcogl_exact_sum(first.x, higher.x);
    return gpcogl_exact_sum(all.x, all.y + first.y + higher.y + 2.0lf * s.y + double(twos) * gpcogl_ln2.y);
}

// The logarithm of any x, given that of a usual one.
double gpcogl_any_log(double x, double usual)
{
    double special = x == 0.0lf ? gpcogl_of_high_word(0xfff00000u) : x > 0.0lf ? x : gpcogl_of_high_word(0x7ff80000u);
    return x > 0.0lf && !isinf(x) ? usual : special;
}

double exp(double x)
{
    return gpcogl_long_exp(dvec2(x, 0.0lf));
}

double log(double x)
{
    return gpcogl_any_log(x, gpcogl_long_log(x).x);
}

double pow(double x, double y)
{
    dvec2 logarithm = gpcogl_long_log(abs(x));
    logarithm.x = gpcogl_any_log(abs(x), logarithm.x);
    double size = abs(x) == 1.0lf && !isnan(y) ? 1.0lf : gpcogl_long_exp(gpcogl_long_product(logarithm, dvec2(y, 0.0lf)));
    bool is_whole = floor(y) == y, is_odd = is_whole && floor(0.5lf * y) != 0.5lf * y;
    uint sign_bit = is_odd ? unpackDouble2x32(x).y & 0x80000000u : 0u;
    double power = packDouble2x32(unpackDouble2x32(size) | uvec2(0u, sign_bit));
    bool is_complex = x < 0.0lf && !isinf(x) && !is_whole;
    return y == 0.0lf || x == 1.0lf ? 1.0lf : is_complex ? gpcogl_of_high_word(0x7ff80000u) : power;
}

// Returns what is left of x after the nearest whole number of quarter turns, for an x from 2^20 on.
// It multiplies by just those bits of 2/pi that can reach the last two bits of that number, or the rest.
double gpcogl_far_rest(double x, out uint quarters)
{
    const uint two_over_pi[39] = uint[39](
        0u, 0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu, 0xdebbc561u,
        0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu, 0xfe1deb1cu, 0xb129a73eu, 0xe88235f5u, 0x2ebb4484u,
        0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu, 0xbdf9283bu, 0x1ff897ffu, 0xde05980fu,
        0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u, 0x9e5fea2du, 0x7527bac7u, 0xebe5f17bu,
        0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u, 0x56033046u);
    uvec2 words = unpackDouble2x32(x), mantissa = uvec2(words.x, (words.y & 0xfffffu) | 0x100000u), carry = uvec2(0u);
    uint start = (words.y >> 20) - 1013u, shift = start & 31u, product[6];
    for (int i = 5; i >= 0; i--) {
        uint at = (start >> 5) + uint(i), first, second, third;
        uint window = two_over_pi[at] << shift | two_over_pi[at + 1u] >> 1 >> (31u - shift);
        uvec2 high, low;
        umulExtended(uvec2(window), mantissa, high, low);
        product[i] = uaddCarry(low.x, carry.x, first);
        carry.x = uaddCarry(uaddCarry(high.x + first, low.y, second), carry.y, third);
        carry.y = high.y + second + third;
    }
    quarters = (product[0] + 0x20000000u) >> 30;
    precise double rest = double(int(product[0] - (quarters << 30)));
    for (int i = 1; i < 5; i++)
        rest = rest * 4294967296.0lf + double(product[i]);
    return rest * (1.5707963267948966lf * gpcogl_of_high_word(uint(1023 - 158) << 20));
}

// The sine of an x that is not negative, and `more` quarter turns.
double gpcogl_sine(double x, uint more)
{
    uint quarters = uint(min(x, 1048576.0lf) * 0.6366197723675814lf + 0.5lf);
    // pi/2 is in four parts. The first three have 33 bits, so their products are exact.
    precise double count = double(quarters), near = x - count * 1.5707963267341256lf;
    dvec2 nearer = gpcogl_exact_sum(near, count * -6.077100506303966e-11lf);
    precise double r = (nearer.x - count * 2.0222662487111665e-21lf) + (nearer.y - count * 8.4784276603689e-32lf);
    if (x >= 1048576.0lf)
        r = gpcogl_far_rest(x, quarters);
    quarters += more;

    bool is_cosine = (quarters & 1u) == 1u;
    double series = 0.0lf, square = r * r, factorial = 20922789888000.0lf;
    for (int power = 16; power >= 2; power -= 2) {
        series = (is_cosine ? 1.0lf / factorial : 1.0lf / (factorial * double(power + 1))) - series * square;
        factorial /= double(power * (power - 1));
    }
    double lead = is_cosine ? 1.0lf : r, value = lead - lead * square * series;
    return isinf(x) || isnan(x) ? gpcogl_of_high_word(0x7ff80000u) : (quarters & 2u) == 0u ? value : -value;
}

double sin(double x)
{
    uvec2 sign_bit = unpackDouble2x32(x) & uvec2(0u, 0x80000000u);
    return packDouble2x32(unpackDouble2x32(gpcogl_sine(abs(x), 0u)) ^ sign_bit);
}

double cos(double x)
{
    return gpcogl_sine(abs(x), 1u);
}

#define GPCOGL_OF_VECTORS(f) \
    dvec2 f(dvec2 x) { return dvec2(f(x.x), f(x.y)); } \
    dvec3 f(dvec3 x) { return dvec3(f(x.xy), f(x.z)); } \
    dvec4 f(dvec4 x) { return dvec4(f(x.xy), f(x.zw)); }
GPCOGL_OF_VECTORS(exp)
GPCOGL_OF_VECTORS(log)
GPCOGL_OF_VECTORS(sin)
GPCOGL_OF_VECTORS(cos)
#undef GPCOGL_OF_VECTORS

dvec2 pow(dvec2 x, dvec2 y) { return dvec2(pow(x.x, y.x), pow(x.y, y.y)); }
dvec3 pow(dvec3 x, dvec3 y) { return dvec3(pow(x.xy, y.xy), pow(x.z, y.z)); }
dvec4 pow(dvec4 x, dvec4 y) { return dvec4(pow(x.xy, y.xy), pow(x.zw, y.zw)); }
