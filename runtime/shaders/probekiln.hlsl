// The HLSL form of probekiln.glsl, which says how to use it. There, read float3 for vec3, and so on.
#define PK_HLSL
#include "probekiln.glsl"
