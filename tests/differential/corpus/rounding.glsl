// Places where a driver would round one variant otherwise than another, if it were free to.

== a_factor_that_a_constant_makes_zero o:vec2 a:float on:bool=0|1
float gain = on ? 0.5 : 0.0, v = texture(a, XY).x;
o = vec2(1.0 + gain * v, v - (on ? 1.0 : v));

== a_function_of_a_chosen_literal o:vec4 a:float mode:int=0|1 ~1e-5
float angle = 0.3, divisor = 3.0;
if (mode == 1) { angle = 1.1; divisor = 7.0; }
float v = texture(a, XY).x;
o = vec4(v * sin(angle), v / divisor, pow(abs(v) + 1.0, angle), exp(float(mode + 2) * angle));

== weights_of_a_loop_counter o:float a:float radius:int=2|1 ~1e-5
const float TABLE[3] = float[3](0.7, 0.3, 0.1);
o = 0.0;
for (int i = -radius; i <= radius; i++)
    o += exp(-0.3 * float(i * i)) * log(1.0 + TABLE[abs(i)]) * (texture(a, XY + vec2(i, 0)).x - texture(a, XY).x);

== products_that_neighbours_share o:vec2 a:float b:float ~1e-5
#define AT(array, i, j) texture(array, XY + vec2(i, j)).x
float u = AT(a, 0, 0);
o = vec2(AT(a, 0, -1) * AT(b, 0, -1) + u * AT(b, 0, 0) - AT(a, 0, 1) * AT(b, 0, 1), u);
if (u > 1.0) o.y = mix(AT(a, 0, 1), u, 0.3) + mix(u, AT(a, 0, -1), 0.3);

== extremes_in_either_order o:vec4 a:float
float up = texture(a, XY + vec2(0, 1)).x, own = texture(a, XY).x, down = texture(a, XY - vec2(0, 1)).x;
o = vec4(min(own, up), min(own, down), max(own, up) + max(own, down), clamp(own, min(up, down), max(up, down)));

== comparisons_with_a_nan o:ivec2 a:float
float own = texture(a, XY).x, next = texture(a, XY + vec2(0, 1)).x;
o = ivec2(0);
if (own < next) o.x = 1; else o.y = texture(a, XY - vec2(0, 1)).x >= own ? 2 : 3;
if (!(own + 1.0 > 2.0)) o.x += 4;

== a_product_that_underflows o:float a:float
float p = 1.0, v = 0.125 * texture(a, XY).x;
for (int i = 0; i < 4 && p != 0.0; i++) p *= v;
o = p;

== geometry o:vec4 a:vec3 ~1e-4
vec3 p = texture(a, XY).xyz + vec3(0.125), q = texture(a, XY + vec2(0, 1)).xyz + vec3(0.125), n = normalize(q);
o = vec4(cross(p, q) + reflect(p, n) + refract(normalize(p), n, 0.6), distance(p, q) + smoothstep(-2.0, 9.0, length(p)));

== the_missing_components_of_a_read o:vec3 a:float ~1e-5
vec4 v = texture(a, XY) + texture(a, XY + vec2(1, 0)) + texture(a, XY + vec2(0, 1)) + texture(a, XY + 1.0);
o = vec3(v.x * v.y, v.x * sin(v.w), v.x / (v.w - 1.0));
