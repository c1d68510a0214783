#version 450
#extension GL_GOOGLE_include_directive : require
layout(set = 0, binding = 0, std430) readonly buffer Data { uvec4 data[]; };
layout(set = 1, binding = 0) uniform samplerCubeArray cubes;
layout(set = 1, binding = 1) uniform sampler2D brdf;
layout(set = 1, binding = 2) uniform sampler2D inputs;
layout(location = 0) out vec4 result;

uvec4 pk_fetch(uint element) { return data[element]; }
vec3 pk_sample_cube(uint slot, vec3 direction, float level) {
  return textureLod(cubes, vec4(direction, float(slot)), level).rgb;
}
vec2 pk_sample_brdf(vec2 at) { return textureLod(brdf, at, 0.0).rg; }

#include "probekiln.glsl"
#include "lighting_main.glsl"

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  result = vec4(answer(at.y, texelFetch(inputs, ivec2(at.x, 0), 0), texelFetch(inputs, ivec2(at.x, 1), 0),
                       texelFetch(inputs, ivec2(at.x, 2), 0)), 1.0);
}
