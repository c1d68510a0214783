[[vk::binding(0, 0)]] StructuredBuffer<uint4> data;
[[vk::binding(0, 1)]] TextureCubeArray cubes;
[[vk::binding(1, 1)]] Texture2D brdf;
[[vk::binding(2, 1)]] Texture2D inputs;
[[vk::binding(3, 1)]] SamplerState trilinear;

uint4 pk_fetch(uint element) { return data[element]; }
float3 pk_sample_cube(uint slot, float3 direction, float level) {
  return cubes.SampleLevel(trilinear, float4(direction, slot), level).rgb;
}
float2 pk_sample_brdf(float2 at) { return brdf.SampleLevel(trilinear, at, 0).rg; }

#include "probekiln.hlsl"
#define vec3 float3
#define vec4 float4
#include "lighting_main.glsl"

float4 main(float4 pixel : SV_Position) : SV_Target {
  int2 at = int2(pixel.xy);
  return float4(answer(at.y, inputs.Load(int3(at.x, 0, 0)), inputs.Load(int3(at.x, 1, 0)),
                       inputs.Load(int3(at.x, 2, 0))), 1);
}
