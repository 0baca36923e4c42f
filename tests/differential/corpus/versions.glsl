// Versions, profiles, the preprocessor, built-in variables and names that became keywords.

== every_desktop_version 130,140,150,330,400,410,420,430,440,450,460 o:vec2 a:vec2 k:float=2|-0.5
o = vec2(0.0);
for (int i = -1; i <= 1; i++) o += k * texture(a, XY + vec2(i, 0)).xy;

== every_es_version 300es,310es,320es o:ivec2 a:ivec2:2d n:int=3|1
o = ivec2(0);
for (int i = 0; i < n; i++) o += texelFetch(a, CELL + ivec2(i, 0), 0).xy;

== profiles 150core,150compatibility,330core,450compatibility o:float a:float
o = texture(a, XY.yx).x;

== version_macro 130,150,330,450,300es o:ivec2
#ifdef GL_ES
o = ivec2(__VERSION__, CELL.x);
#elif __VERSION__ >= 330
o = ivec2(CELL.y, __VERSION__);
#else
o = CELL + __VERSION__;
#endif

== frag_color 110,120,130,150compatibility,450compatibility (o:vec4) a:vec4:2d size:vec2=W,H
gl_FragColor = texture2D(a, XY / size) * 4.0;
gl_FragColor.a += gl_FragColor.r;

== frag_color_into_fewer_components 120 (o:vec3) a:vec3
if (XY.x > 2.0 * XY.y) discard;
gl_FragColor = texture2DRect(a, XY).zxyw;

== frag_data 110,130 (o:vec4) a:vec4
gl_FragData[0] = texture2DRect(a, XY + 1.0) - 20.0;

== frag_data_in_a_helper 120 (o:float) a:float
void emit(float v) { gl_FragData[0] = vec4(v); }
void main() { emit(texture2DRect(a, XY).x * XY.y); }

== old_loops_and_arrays 110 (o:vec4) a:vec4 n:int=3|4|0
vec4 v[4];
for (int i = 0; i < 4; i++) v[i] = texture2DRect(a, XY + vec2(float(i), 0.0));
vec4 sum = vec4(0.0);
for (int i = 0; i < n; i++) { if (v[i].x < -4.0) continue; sum += v[i]; }
gl_FragColor = sum;

== conversions_and_constructors_of_120 120 (o:vec4) a:vec2
float w[3] = float[](1, 2, 4);
mat3x2 m = mat3x2(texture2DRect(a, XY).xy, 1, 2, 3, 4);
gl_FragColor = vec4(m * vec3(w[0], w[1], w[2]), w.length() * XY / 2);

== frag_coord_depth_and_w o:vec4
o = gl_FragCoord;

== frag_coord_indexed_dynamically o:float n:int=0|1|3
o = gl_FragCoord[n] + 2.0 * gl_FragCoord[CELL.x & 1];

== pixel_center_integer 150 o:vec3 a:float
layout(pixel_center_integer) in vec4 gl_FragCoord;
void main() { o = vec3(XY, texture(a, XY - 0.25).x); }

== front_facing o:int
o = gl_FrontFacing ? CELL.x : -1;

== helper_invocation 450 o:int
o = gl_HelperInvocation ? -1 : CELL.y;

== frag_depth_is_ignored o:float a:float
gl_FragDepth = 0.25;
o = texture(a, XY).x + 1.0;

== precision_qualifiers_on_desktop 130,450 o:float a:float
precision mediump float;
lowp float halve(mediump float v) { return v * 0.5; }
void main() { highp float v = texture(a, XY).x; o = halve(v); }

== mediump_within_its_range 300es o:vec2 a:vec2:2d
mediump vec2 v = texelFetch(a, CELL, 0).xy;
lowp int small = CELL.x & 7;
o = v * 2.0 + float(small);

== es_structs_and_switch 300es,320es (o:uvec2) a:uvec2:2d
layout(location = 0) out uvec2 o;
struct Pair { uint x, y; };
void main() {
    uvec2 v = texelFetch(a, CELL, 0).xy;
    Pair p = Pair(v.x, v.y);
    switch (p.x & 3u) { case 0u: p.y = 1u; case 1u: p.x = 2u; break; case 2u: discard; }
    o = uvec2(p.y, p.x);
}

== sample_and_shared_are_names 130 o:float sample:float shared:float=2|3
o = texture(sample, XY).x * shared;

== buffer_and_patch_are_names 130,330 o:vec2 buffer:vec2
vec2 patch = texture(buffer, XY + 1.0).xy;
o = patch.yx;

== precise_and_subroutine_are_names 130 o:int a:int
int subroutine(int precise) { return precise * 2; }
void main() { o = subroutine(texture(a, XY).x); }

== memory_qualifiers_are_names 130 o:ivec4 a:ivec4
struct Access { int readonly, writeonly; };
void main() {
    ivec4 coherent = texture(a, XY);
    Access restrict = Access(coherent.y, coherent.x);
    o = ivec4(restrict.readonly, restrict.writeonly, coherent.zw);
}

== keywords_of_130_are_names 120 (o:vec4) a:vec4
vec4 smooth = texture2DRect(a, XY);
float uint = 2.0, layout = XY.x;
gl_FragColor = smooth * uint + layout;

== own_functions_with_later_built_in_names 120 (o:vec4) a:vec4
float round(float v) { return floor(v) + 100.0; }
float trunc(float v) { return v * 3.0; }
float fma(float x, float y, float z) { return x - y - z; }
mat2 inverse(mat2 m) { return -m; }
void main() { vec4 v = texture2DRect(a, XY); gl_FragColor = vec4(round(v.x), trunc(v.y), fma(v.x, v.y, v.z), inverse(mat2(v))[1].y); }

== own_bit_count 130,330 o:int a:uint
int bitCount(uint v) { return int(v & 15u) + 100; }
void main() { o = bitCount(texture(a, XY).x); }

== vulkan_keywords_are_names 450 o:float a:float
float sampler = texture(a, XY).x, subpassInput = 2.0, texture2DArray = XY.x;
o = sampler * subpassInput + texture2DArray;

== macros 130,450 o:ivec2 a:ivec2
#define AT(x, y) texture(a, XY + vec2(x, y))
#define JOIN(stem, n) stem##n
#define TWICE(e) ((e) + (e))
#if defined(AT) && (3 * 4 > 11) && !defined NOTHING
int JOIN(v, 1) = TWICE(AT(1, -1).x);
#else
#error the wrong branch
#endif
#undef TWICE
#define TWICE 2
o = ivec2(v1, TWICE);

== line_numbers o:ivec2
#line 500
o = CELL + __LINE__;

== comments_and_continued_lines 420,300es o:int a:int:2d
/* #version 100
   uniform float hidden; // */ o = texelFetch(a, CELL, 0).x; // gl_FragColor; discard;
o += 1 + \
    2;

== extension_macros 130 o:int a:int
#if defined(GL_ARB_texture_rectangle) && defined(GL_EXT_gpu_shader4)
o = texture(a, XY).x + 1;
#else
o = 0;
#endif

== stray_semicolons 460 o:float a:float
float half_of(float v) { return v * 0.5;; };
void main() { ; o = half_of(texture(a, XY).x); };
