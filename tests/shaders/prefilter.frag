#version 450
#extension GL_GOOGLE_include_directive : require
layout(binding = 0) uniform samplerCube capture;
layout(binding = 2) uniform sampler2D inputs;
layout(location = 0) out vec4 result;

vec3 pk_sample_capture(vec3 direction, float level) { return textureLod(capture, direction, level).rgb; }

#include "probekiln_prefilter.glsl"

// Row k of the result is level k of 4.
void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  result = vec4(pk_prefilter(texelFetch(inputs, ivec2(at.x, 0), 0).xyz, at.y, 4, 128.0), 1.0);
}
