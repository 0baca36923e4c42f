// Every texture function, on rectangles and on 2D textures. Normalised coordinates stay well inside
// a cell, unless the size is a power of two.

== rect_texture 130,140,460 o:vec4 a:vec4
o = texture(a, XY + vec2(2.0, -3.0));

== rect_offset 140 o:ivec2 a:ivec2
o = textureOffset(a, XY, ivec2(-8, 7)).xy - textureOffset(a, XY - 0.75, ivec2(1, 0)).yx;

== rect_proj o:vec2 a:vec2
o = textureProj(a, vec3(XY * 2.0 + 2.0, 2.0)).xy + textureProj(a, vec4(XY, 9.0, 0.5)).yx;

== rect_proj_offset o:uint a:uint
o = textureProjOffset(a, vec3(XY * 4.0, 4.0), ivec2(2, -1)).x ^ textureProjOffset(a, vec4(-XY, 0.0, -1.0), ivec2(-3, 0)).x;

== rect_grad o:vec2 a:float
vec2 dx = vec2(4.0, 0.0), dy = vec2(0.0, 4.0);
o = vec2(textureGrad(a, XY + 1.0, dx, dy).x, textureGradOffset(a, XY, dx, dy, ivec2(-2, 3)).x);

== rect_proj_grad o:vec2 a:float
vec2 d = vec2(1.0);
o = vec2(textureProjGrad(a, vec3(XY, 2.0), d, d).x, textureProjGradOffset(a, vec4(XY, 0.0, 2.0), d, d, ivec2(1)).x);

== rect_fetch 130,450 o:vec3 a:vec3
o = texelFetch(a, CELL + ivec2(-2, 1)).xyz;

== rect_fetch_offset o:ivec2 a:ivec2
o = texelFetchOffset(a, CELL, ivec2(3, -2)).xy + texelFetchOffset(a, CELL - 4, ivec2(4)).yx;

== rect_size 140 o:ivec4 a:float@7,H|W,3|1,1 b:uint
o = ivec4(textureSize(a), textureSize(b) - CELL);

== rect_gather 400 o:vec4 a:vec4
o = textureGather(a, XY + 0.5) + 64.0 * textureGather(a, XY - 0.75, 2);

== rect_gather_offset 400 o:ivec4 a:ivec2 shift:ivec2=1,-2|-4,3
o = textureGatherOffset(a, XY + 0.5, ivec2(-2, 1), 1) + 256 * textureGatherOffset(a, XY - 0.5, shift);

== rect_gather_offsets 400 o:vec4 a:float
const ivec2 offsets[4] = ivec2[4](ivec2(0, 0), ivec2(-3, 1), ivec2(2, 2), ivec2(1, -4));
o = textureGatherOffsets(a, XY + 0.5, offsets);

== gather_of_missing_components 400 o:vec4 a:vec3 b:float
o = textureGather(a, XY + 0.5, 3) + 2.0 * textureGather(b, XY + 0.5, 1) + 4.0 * textureGather(a, XY + 0.5, 2);

== size_from_a_constant 130,330,300es o:vec4 a:vec4:2d size:vec2=W,H
o = texture(a, (XY + vec2(1.0, -2.0)) / size);

== size_from_a_reciprocal o:float a:float:2d texel:vec2=1/W,1/H
vec2 uv = XY * texel;
o = texture(a, uv + vec2(texel.x, 0.0)).x - texture(a, uv - vec2(0.0, texel.y)).x;

== size_from_the_texture 130,320es o:ivec2 a:ivec2:2d@W,H|13,7
o = texture(a, (XY - 1.0) / vec2(textureSize(a, 0))).xy;

== size_from_a_literal o:uint a:uint:2d@37,11
o = texture(a, XY / vec2(37.0, 11.0)).x;

== size_that_is_not_the_textures o:float a:float:2d@16,8|64,4|32,32
o = texture(a, (XY + 0.25) / vec2(64.0, 16.0)).x;

== normalised_wrap o:float a:float:2d@8,4
o = texture(a, fract(XY / vec2(8.0, 4.0) + 0.25)).x;

== normalised_flip o:vec2 a:vec2:2d size:vec2=W,H
o = texture(a, 1.0 - XY / size).xy;

== normalised_corners o:vec4 a:float:2d@5,3|1,1
o = vec4(texture(a, vec2(0.0)).x, texture(a, vec2(1.0)).x, texture(a, vec2(-3.0, 0.5)).x, texture(a, vec2(0.5, 40.0)).x);

== plain_bias_and_lod 130,330 o:vec3 a:float:2d size:vec2=W,H
vec2 uv = XY / size;
o = vec3(texture(a, uv, 2.0).x, textureLod(a, uv + 1.0 / size, 0.0).x, textureLod(a, uv - 1.0 / size, 3.0).x);

== plain_offset 330,300es o:ivec3 a:int:2d size:vec2=W,H
vec2 uv = XY / size;
o = ivec3(textureOffset(a, uv, ivec2(-1, 2)).x, textureOffset(a, uv, ivec2(7, -8), 1.0).x, textureLodOffset(a, uv, 0.0, ivec2(3)).x);

== plain_proj o:vec4 a:float:2d size:vec2=W,H
vec3 p = vec3(XY / size * 2.0, 2.0);
o = vec4(textureProj(a, p).x, textureProjOffset(a, p.xyxz, ivec2(1, 0)).x, textureProjLod(a, p, 0.0).x, textureProjLodOffset(a, p, 0.0, ivec2(0, -1)).x);

== plain_grad o:uvec4 a:uint:2d size:vec2=W,H
vec2 uv = XY / size, d = vec2(0.25);
o.xy = uvec2(textureGrad(a, uv, d, d).x, textureGradOffset(a, uv, d, d, ivec2(-1)).x);
o.zw = uvec2(textureProjGrad(a, vec3(uv * 4.0, 4.0), d, d).x, textureProjGradOffset(a, vec3(uv, 1.0), d, d, ivec2(2, 1)).x);

== plain_fetch 130,310es o:vec2 a:vec2:2d
o = texelFetch(a, CELL + ivec2(1, -1), 0).xy + texelFetchOffset(a, CELL, 0, ivec2(-3, 2)).yx;

== plain_fetch_with_constant_level o:int a:int:2d level:int=0
o = texelFetch(a, CELL, level).x + textureSize(a, level).y;

== plain_gather 400,310es o:vec4 a:vec2:2d size:vec2=W,H
vec2 corner = (XY + 0.5) / size;
o = textureGather(a, corner) + 64.0 * textureGatherOffset(a, corner, ivec2(-2, 1), 1);

== plain_gather_offsets 400 o:uvec4 a:uvec4:2d size:vec2=W,H
const ivec2 offsets[4] = ivec2[4](ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0), ivec2(0, -1));
o = textureGatherOffsets(a, (XY - 0.5) / size, offsets, 3);

== plain_gather_by_extension 130 GL_ARB_texture_gather o:vec4 a:float:2d size:vec2=W,H
o = textureGather(a, (XY + 0.5) / size);

== old_plain 110,120,130 (o:vec4) a:vec4:2d size:vec2=W,H
vec2 uv = (XY + 1.0) / size;
gl_FragColor = texture2D(a, uv) + texture2D(a, uv, 1.0).yzwx + texture2DProj(a, vec3(XY / size * 2.0, 2.0)) + texture2DProj(a, vec4(uv, 0.0, 1.0), 0.0);

== old_rect 110,120,130 (o:vec4) a:vec4
gl_FragColor = texture2DRect(a, XY - 1.0) + texture2DRectProj(a, vec3(XY, 2.0)).wzyx + texture2DRectProj(a, vec4(XY, 7.0, 0.5));

== old_lod 120 GL_ARB_shader_texture_lod (o:vec4) a:float:2d b:float size:vec2=W,H
vec2 uv = XY / size, d = vec2(0.0);
gl_FragColor = vec4(texture2DLod(a, uv, 0.0).x, texture2DProjLod(a, vec3(uv, 1.0), 0.0).x, texture2DGradARB(a, uv, d, d).x, texture2DRectGradARB(b, XY, d, d).x);

== gpu_shader4_fetch 120 GL_EXT_gpu_shader4 (o:vec4) a:vec2 b:vec2:2d
gl_FragColor = vec4(texelFetch2DRect(a, CELL + 1).xy + texelFetch2DRectOffset(a, CELL, ivec2(-1, 0)).yx,
                    texelFetch2D(b, CELL - 1, 0).xy + texelFetch2DOffset(b, CELL, 0, ivec2(0, 2)).yx);

== gpu_shader4_size_and_offset 120 GL_EXT_gpu_shader4 (o:vec4) a:float@9,H b:float:2d
vec2 uv = XY / vec2(textureSize2D(b, 0));
gl_FragColor = vec4(textureSize2D(b, 0), texture2DRectOffset(a, XY, ivec2(-2, 1)).x, texture2DOffset(b, uv, ivec2(1, 1)).x);

== gpu_shader4_integers 120 GL_EXT_gpu_shader4 (o:uvec4) a:uvec4 b:int
varying out uvec4 o;
void main() { unsigned int mask = 255u << 4; o = (texture2DRect(a, XY) & mask) + uvec4(texelFetch2DRect(b, CELL).x & 7); }

== gpu_shader4_at_130 130 o:ivec2 a:ivec2
o = texture2DRect(a, XY + 1.0).xy + texelFetch2DRect(a, CELL).yx;

== sampler_named_texture 120 (o:vec4) texture:vec4:2d size:vec2=W,H
gl_FragColor = texture2D(texture, XY / size).wzyx;

== sampler_array 130,330 o:float (t[0]:float) (t[1]:vec2@5,9) (t[2]:float)
uniform sampler2DRect t[3];
void main() { o = texture(t[0], XY + 1.0).x + 2.0 * texture(t[1], XY).y - 4.0 * texelFetch(t[2], CELL).x; }

== sampler_array_in_a_loop 400 o:int (t[0]:int) (t[1]:int) (t[2]:int@6,4)
uniform isampler2DRect t[3];
void main() { o = 0; for (int i = 0; i < 3; i++) o = o * 7 + texture(t[i], XY - float(i)).x + textureSize(t[i]).x; }

== sampler_array_indexed_by_a_constant 400 o:vec3 (t[0]:vec3:2d) (t[1]:vec3:2d) which:int=1|0|0
uniform sampler2D t[2];
void main() { o = texelFetch(t[which], CELL, 0).xyz - 2.0 * texelFetch(t[1 - which], CELL / 2, 0).zxy; }

== sampler_array_as_parameter o:float (t[0]:float) (t[1]:float)
uniform sampler2DRect t[2];
float one(sampler2DRect s) { return texture(s, XY - 1.0).x; }
float both(sampler2DRect s[2]) { return one(s[0]) - 2.0 * one(s[1]); }
void main() { o = both(t); }

== sampler_in_a_struct 130,330 o:float (layer.cells:float) (layer.gain:float=2|-0.5)
struct Layer { sampler2DRect cells; float gain; };
uniform Layer layer;
void main() { o = layer.gain * texture(layer.cells, XY + 1.0).x; }

== samplers_in_an_array_of_structs o:vec2 (layers[0].cells:vec2:2d) (layers[1].cells:vec2:2d) (layers[1].shift:ivec2=1,0|-2,2)
struct Layer { ivec2 shift; sampler2D cells; };
uniform Layer layers[2];
vec2 read(Layer layer) { return texelFetch(layer.cells, CELL + layer.shift, 0).xy; }
void main() { o = read(layers[0]) - 2.0 * read(layers[1]); }

== sampler_bindings_in_the_shader 420 o:vec2 (a:vec2) (b:float:2d)
layout(binding = 5) uniform sampler2DRect a;
layout(binding = 1) uniform sampler2D b;
void main() { o = texture(a, XY).yx + texelFetch(b, CELL, 0).x; }
