// Reads of volumes that the cells of an invocation can share, within a slice and between slices.

== seven_points 130 o:float:3d a:float:3d k:float=0.25|-2
#define AT(i, j, l) texelFetch(a, VOXEL + ivec3(i, j, l), 0).x
o = AT(0, 0, 0) + k * (AT(1, 0, 0) - AT(-1, 0, 0) + 2.0 * AT(0, 1, 0) - AT(0, -1, 0) + 3.0 * AT(0, 0, 1) - AT(0, 0, -1));

== cube_clamped_by_the_shader o:int:3d a:int:3d r:int=1|0
o = 0;
for (int z = -r; z <= r; z++) for (int y = -1; y <= 1; y++) for (int x = 0; x <= 1; x++)
    o = 3 * o + texelFetch(a, clamp(VOXEL + ivec3(x, y, z), ivec3(0), textureSize(a, 0) - 1), 0).x;

== sampled_neighbours o:vec2:3d a:vec2:3d b:float
vec3 size = vec3(textureSize(a, 0)), p = (vec3(VOXEL) + 0.5) / size;
o = texture(a, p + vec3(0, 0, 1) / size).xy - textureOffset(a, p, ivec3(-1, 1, -2)).yx * texture(b, XY).x;

== projection o:float a:float:3d@W,H,D|W,H,3
o = -9.0;
for (int z = 0; z < textureSize(a, 0).z; z++)
    o = max(o, texelFetch(a, ivec3(CELL, z), 0).x + texelFetch(a, ivec3(CELL + 1, z), 0).x);
