// The HLSL form of probekiln_prefilter.glsl, which says how to use it. There, read float3 for vec3.
#define PK_HLSL
#include "probekiln_prefilter.glsl"
