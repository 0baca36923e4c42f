// The 12 cell types of 32 bits, as inputs and as outputs.

== neighbour_difference 130 o:T a:T
o = T(texture(a, XY + vec2(1.0, 0.0))) - T(texture(a, XY - vec2(0.0, 1.0)));

== fetch_or_discard o:T a:T:2d
if ((CELL.x + 2 * CELL.y) % 5 == 0) discard;
o = T(texelFetch(a, CELL / 2, 0)) + T(CELL.x);

== missing_components o:ivec4 a:T
o = ivec4(texture(a, XY)) + 2 * ivec4(texelFetch(a, CELL)).wzyx;

== float_output_wider_than_dst (o:vec2) a:vec4
out vec4 o;
void main() { o = texture(a, XY).wzyx; }

== int_output_wider_than_dst (o:ivec3) a:ivec3
out ivec4 o;
void main() { o = texture(a, XY).wxyz; }

== uint_output_wider_than_dst (o:uint) a:uint
out uvec3 o;
void main() { o = texture(a, XY).xwy + 1u; }

== output_written_piece_by_piece o:vec4 a:vec4
vec4 v = texture(a, XY);
o.w = v.x;
if (v.y > 0.0) o.xy = v.zw; else { o.y = 1.0; o.x = 2.0; }
o[2] = o.x + o.w;

== output_is_an_array (o:vec2) a:vec2
out vec2 o[1];
void main() { o[0] = texture(a, XY).yx; }

== fourteen_inputs o:int a:int b:int c:int d:int e:ivec2 f:ivec3 g:ivec4 h:float i:vec2 j:vec3 k:vec4 l:uint m:uvec2 n:uvec3
#define AT(s) o = o * 3 + (int(texture(s, XY).x) & 63);
o = 0;
AT(a) AT(b) AT(c) AT(d) AT(e) AT(f) AT(g) AT(h) AT(i) AT(j) AT(k) AT(l) AT(m) AT(n)
