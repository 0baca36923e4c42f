// Random numbers with no state: the same counter and key give the same bits, on every device.
#pragma once
#if __VERSION__ < 130
#extension GL_EXT_gpu_shader4 : enable
#endif

// The high word of each product.
highp uvec2 gpcogl_high_words(highp uvec2 a, highp uvec2 b)
{
#if __VERSION__ >= 400 || (defined(GL_ES) && __VERSION__ >= 310)
    highp uvec2 high, low;
    umulExtended(a, b, high, low);
    return high;
#else
    highp uvec2 a0 = a & 0xffffu, a1 = a >> 16u, b0 = b & 0xffffu, b1 = b >> 16u;
    highp uvec2 middle = a1 * b0 + (a0 * b0 >> 16u), other = a0 * b1 + (middle & 0xffffu);
    return a1 * b1 + (middle >> 16u) + (other >> 16u);
#endif
}

// 128 random bits, by Philox 4x32-10 of Salmon, Moraes, Dror and Shaw (2011).
highp uvec4 philox(highp uvec4 counter, highp uvec2 key)
{
    const highp uvec2 factors = uvec2(0xcd9e8d57u, 0xd2511f53u), stride = uvec2(0x9e3779b9u, 0xbb67ae85u);
    for (int turn = 0; turn < 10; turn++) {
        highp uvec2 mixed = gpcogl_high_words(counter.zx, factors) ^ counter.yw ^ key, low = counter.zx * factors;
        counter = uvec4(mixed.x, low.x, mixed.y, low.y);
        key += stride;
    }
    return counter;
}

// Four numbers from 0 up to, but never, 1. Each is a multiple of 2^-24.
highp vec4 random_uniform(highp uvec4 counter, highp uvec2 key)
{
    return vec4(philox(counter, key) >> 8u) * (1.0 / 16777216.0);
}

// Four independent numbers with mean 0 and variance 1, by Box and Muller's method. None is beyond 6.8.
highp vec4 random_normal(highp uvec4 counter, highp uvec2 key)
{
    highp uvec4 bits = philox(counter, key);
    // A driver's logarithm may be a little above 0 at 1, and its sine is best between -pi and pi.
    highp vec2 radius = sqrt(max(-2.0 * log((vec2(bits.xz) + 0.5) * (1.0 / 4294967296.0)), 0.0));
    highp vec2 angle = (vec2(bits.yw >> 8u) * (1.0 / 8388608.0) - 1.0) * 3.14159265358979;
    return radius.xxyy * vec4(cos(angle), sin(angle)).xzyw;
}
