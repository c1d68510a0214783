// Goes before probekiln.glsl.
layout(std430, binding = 0) readonly buffer ProbeData { uvec4 probe_data[]; };
layout(binding = 0) uniform samplerCubeArray probe_cubes;
layout(binding = 1) uniform sampler2D probe_brdf;

uvec4 pk_fetch(uint element) { return probe_data[element]; }
vec3 pk_sample_cube(uint slot, vec3 direction, float level) {
  return textureLod(probe_cubes, vec4(direction, float(slot)), level).rgb;
}
vec2 pk_sample_brdf(vec2 at) { return textureLod(probe_brdf, at, 0.0).rg; }
