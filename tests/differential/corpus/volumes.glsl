// Volumes of each kind of cell, read in each way.

== transposed 130,300es,450 o:vec4:3d a:vec4:3d@5,H,40
o = texelFetch(a, VOXEL.zyx % textureSize(a, 0), 0);

== extruded o:ivec3:3d a:ivec3 k:int=3|-1
o = texelFetch(a, CELL + gl_Layer).xyz * (gl_Layer - k);

== discarded_by_slice o:uvec2:3d a:uvec2:3d
if ((CELL.x + gl_Layer) % 3 == 0) discard;
o = texelFetchOffset(a, VOXEL, 0, ivec3(1, 0, -1)).xy;

== slice_chosen_by_an_array o:float:3d a:float:3d b:int:3d
o = texelFetch(a, ivec3(CELL, gl_Layer + texelFetch(b, VOXEL, 0).x / 8), 0).x;

== loop_as_long_as_the_slice o:int:3d a:int:3d
o = 0;
for (int z = 0; z <= gl_Layer; z++) o += texelFetch(a, ivec3(CELL, z), 0).x;

== old_spelling 120 (o:vec4) a:vec4:3d@8,4,16
void main() { gl_FragColor = texture3D(a, vec3(XY, XY.x - XY.y + 0.5) / vec3(8, 4, 16)); }

== narrow_cells o:vec3:unorm8:3d a:vec3:unorm8:3d b:float:float16:3d c:uint:uint8:3d
o = texelFetch(b, VOXEL, 0).x > 0.0 && texelFetch(c, VOXEL - 1, 0).x > 99u ? texelFetch(a, VOXEL + 1, 0).xyz : vec3(1);

== doubles 400 o:float:float64:3d a:float:float64:3d
o = texelFetch(a, VOXEL - ivec3(0, 0, 1), 0).x - 0.5 * texture(a, (vec3(VOXEL) + 1.5) / vec3(textureSize(a, 0))).x;

== trilinear o:vec2:3d a:vec2:3d:linear@32,16,4 k:vec3=0.25,-0.5,0.75|3.75,0,-1.25
o = texture(a, (0.5 * vec3(VOXEL) + k) / vec3(32, 16, 4)).xy;

== cut_through_blended_doubles 400 o:float:float64 a:float:float64:3d:linear@16,8,8
o = texture(a, vec3(XY, 0.25 * (XY.x - XY.y)) / vec3(16, 8, 8)).x;
