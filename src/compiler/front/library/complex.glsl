// Complex numbers as vec2(real, imaginary), with C's names. Sums, differences and real factors need no function.
#pragma once

// Parts are scaled to about 1 before they are squared, so that no square overflows or vanishes. Large ones are first
// shrunk, since their sum could overflow, and GLSL lets a division by more than 2^126 give anything.
#define GPCOGL_COMPLEX_ARITHMETIC(REAL, COMPLEX) \
    highp REAL gpcogl_shrink(highp COMPLEX z) { return REAL(max(abs(z.x), abs(z.y)) > 1e20 ? 0.25 : 1.0); } \
    highp COMPLEX conj(highp COMPLEX z) { return COMPLEX(z.x, -z.y); } \
    highp COMPLEX cmul(highp COMPLEX a, highp COMPLEX b) { \
        return COMPLEX(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); \
    } \
    highp COMPLEX cdiv(highp COMPLEX a, highp COMPLEX b) { \
        highp REAL shrink = gpcogl_shrink(b), scale = shrink * max(abs(b.x), abs(b.y)); \
        highp COMPLEX unit = shrink * b / scale; \
        return cmul(shrink * a / scale, conj(unit) / dot(unit, unit)); \
    } \
    highp REAL cabs(highp COMPLEX z) { \
        highp REAL large = max(abs(z.x), abs(z.y)), small = min(abs(z.x), abs(z.y)), sum = abs(z.x) + abs(z.y); \
        highp REAL shrink = gpcogl_shrink(z), ratio = large == small ? 1.0 : shrink * small / (shrink * large); \
        return sum > 0.0 ? large * sqrt(1.0 + ratio * ratio) : sum; \
    }

GPCOGL_COMPLEX_ARITHMETIC(float, vec2)
#ifndef GL_ES
GPCOGL_COMPLEX_ARITHMETIC(double, dvec2)
#endif
#undef GPCOGL_COMPLEX_ARITHMETIC

// The angle, from -pi to pi. That of 0 is 0, and that of a negative number is pi.
highp float carg(highp vec2 z)
{
    return z.y != 0.0 ? atan(z.y, z.x) : z.x < 0.0 ? 3.14159265358979 : 0.0;
}

// The number with this angle on the unit circle.
highp vec2 cis(highp float angle)
{
    return vec2(cos(angle), sin(angle));
}

highp vec2 cexp(highp vec2 z)
{
    return exp(z.x) * cis(z.y);
}

highp vec2 clog(highp vec2 z)
{
    highp float shrink = gpcogl_shrink(z);
    return vec2(log(cabs(shrink * z)) + (shrink < 1.0 ? log(4.0) : 0.0), carg(z));
}

// The root whose real part is not negative.
highp vec2 csqrt(highp vec2 z)
{
    highp float shrink = gpcogl_shrink(z);
    highp float large = sqrt(0.5 * abs(shrink * z.x) + 0.5 * cabs(shrink * z)) * (shrink < 1.0 ? 2.0 : 1.0);
    highp float small = large == 0.0 ? 0.0 : 0.5 * z.y / large;
    return z.x >= 0.0 ? vec2(large, small) : vec2(abs(small), z.y < 0.0 ? -large : large);
}

highp vec2 cpow(highp vec2 z, highp vec2 exponent)
{
    return z != vec2(0.0) ? cexp(cmul(exponent, clog(z))) : vec2(exponent == vec2(0.0), 0.0);
}
