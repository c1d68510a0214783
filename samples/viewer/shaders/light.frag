// Lights each surface, and draws the sky.
layout(binding = 14) uniform sampler2D occlusions;
layout(location = 0) out vec4 rest;
layout(location = 1) out vec4 reflection;
layout(location = 2) out vec4 specular;

// The mean over one square of the dither, but only on this surface.
float smooth_occlusion(ivec2 pixel, vec3 position, vec3 face_normal) {
  vec2 sum = vec2(0.0);
  for (int i = 0; i < 16; ++i) {
    ivec2 other = clamp(pixel + ivec2(i & 3, i >> 2) - 1, ivec2(0), textureSize(positions, 0) - 1);
    vec4 there = texelFetch(positions, other, 0);
    float is_level = step(abs(dot(there.xyz - position, face_normal)), 0.004 * distance(eye, position));
    sum += vec2(texelFetch(occlusions, other, 0).r, 1.0) * is_level * there.w;
  }
  return sum.x / sum.y;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 position = texelFetch(positions, pixel, 0);
  reflection = specular = vec4(0.0);
  if (position.w == 0.0) {
    vec4 ahead = to_world * vec4(gl_FragCoord.xy / vec2(textureSize(positions, 0)) * 2.0 - 1.0, 0.99, 1.0);
    rest = vec4(pk_radiance(vec3(1e12), normalize(ahead.xyz / ahead.w - eye), 0.0), 1.0);  // No probe reaches so far.
    return;
  }
  vec4 normal = texelFetch(normals, pixel, 0), face = texelFetch(face_normals, pixel, 0), color = texelFetch(colors, pixel, 0);
  vec4 emission = texelFetch(emissions, pixel, 0);
  Shading shading = shade(position.xyz, normalize(face.xyz), normalize(normal.xyz), color.rgb * (1.0 - color.w), color.rgb, color.w, face.w,
                          normal.w, texelFetch(own_lights, pixel, 0), emission.w, smooth_occlusion(pixel, position.xyz, face.xyz));
  rest = vec4(shading.rest + emission.rgb, 1.0);
  reflection.rgb = shading.reflection;
  specular.rgb = shading.specular;
}
