layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0) uniform SAMPLER first;
layout(binding = 1) uniform SAMPLER second;
layout(std430, binding = 1) buffer Result { uint differs; };
uniform ivec4 box;

void main()
{
    ivec2 cell = box.xy + min(ivec2(gl_GlobalInvocationID.xy), box.zw - 1);
    if (BITS(texelFetch(first, cell, 0)) != BITS(texelFetch(second, cell, 0)))
        differs = 1u;
}
