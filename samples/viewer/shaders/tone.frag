// Exposes, rolls bright colours off toward white, averages the samples of a pixel, and encodes as sRGB.
layout(binding = 14) uniform sampler2D picture;
uniform float exposure;
uniform int supersampling;
out vec4 color;

vec3 roll_off(vec3 light) {
  float peak = max(max(light.r, light.g), max(light.b, 1e-9));
  float shown = peak < 0.5 ? peak : 1.0 - 0.25 / peak;
  return mix(light * shown / peak, vec3(shown), 1.0 - 1.0 / (1.0 + 0.06 * (peak - shown)));
}

void main() {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < supersampling * supersampling; ++i) {
    ivec2 pixel = ivec2(gl_FragCoord.xy) * supersampling + ivec2(i % supersampling, i / supersampling);
    sum += roll_off(max(texelFetch(picture, pixel, 0).rgb * exposure, 0.0));
  }
  sum /= float(supersampling * supersampling);
  color = vec4(mix(1.055 * pow(sum, vec3(1.0 / 2.4)) - 0.055, 12.92 * sum, step(sum, vec3(0.0031308))), 1.0);
}
