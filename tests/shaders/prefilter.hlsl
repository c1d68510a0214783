[[vk::binding(0)]] TextureCube capture;
[[vk::binding(2)]] Texture2D inputs;
[[vk::binding(3)]] SamplerState trilinear;

float3 pk_sample_capture(float3 direction, float level) { return capture.SampleLevel(trilinear, direction, level).rgb; }

#include "probekiln_prefilter.hlsl"

float4 main(float4 pixel : SV_Position) : SV_Target {
  return float4(pk_prefilter(inputs.Load(int3(pixel.x, 0, 0)).xyz, int(pixel.y), 4, 128.0), 1);
}
