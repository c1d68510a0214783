// The runtime's shader with its textures, for GLSL ES 3.0 and, translated, for WGSL. An engine declares pkRows and
// pkCubes first. WebGL 2 has no cube arrays and few samplers, so each cube is unfolded into a layer of one 2D array.

uvec4 pk_fetch(uint element) { return texelFetch(pkRows, ivec2(element & 1023u, element >> 10u), 0); }

vec3 pk_sample_level(uint slot, vec2 at, float level) {
  vec2 size = vec2(textureSize(pkCubes, 0).xy);
  float side = size.y * exp2(-level);
  vec2 corner = level > 0.0 ? vec2(size.y, size.y - 2.0 * side) : vec2(0.0);
  return textureLod(pkCubes, vec3((corner + 0.5 + at * (side - 1.0)) / size, float(slot)), 0.0).rgb;
}

vec3 pk_sample_cube(uint slot, vec3 direction, float level) {
  vec3 way = direction / dot(abs(direction), vec3(1.0));
  vec2 at = 0.5 + 0.5 * (way.xy + (2.0 * step(0.0, way.xy) - 1.0) * max(-way.z, 0.0));
  level = min(level, log2(float(textureSize(pkCubes, 0).y)) - 1.0);
  return mix(pk_sample_level(slot, at, floor(level)), pk_sample_level(slot, at, ceil(level)), fract(level));
}

// Nothing here calls pk_specular, since each engine weighs the reflection itself.
vec2 pk_sample_brdf(vec2 at) { return vec2(0.0); }

#include "probekiln.glsl"

// What engines call. These keep their names in WGSL, where only a const parameter is passed by value.

// The columns are the irradiance, the reflection and zero.
mat3 pkLight(const vec3 place, const vec3 face, const vec3 facing, const vec3 to_viewer, const float roughness,
             const float occlusion) {
  PkLight light = pk_light(place, face, facing, to_viewer, roughness, occlusion);
  return mat3(light.irradiance, light.reflection, vec3(0.0));
}

vec3 pkIrradiance(const vec3 place, const vec3 face, const vec3 facing) { return pk_irradiance(place, face, facing); }

vec4 pkShadowmask(const vec3 place, const vec3 face) { return pk_light(place, face, face, face, 1.0, 1.0).shadowmask; }

// Of the last row, which lists the shadowmask's lamps.
vec4 pk_lamp_texel(int texel) { return uintBitsToFloat(texelFetch(pkRows, ivec2(texel, textureSize(pkRows, 0).y - 1), 0)); }

// By its index in `maskedLamps`.
float pkMaskedLamp(const vec4 mask, const vec3 place, const int lamp) {
  return pk_lamp_shadow(mask, uint(pk_lamp_texel(3 * lamp + 1).w), pk_lamp_texel(3 * lamp + 2).xyz, pk_lamp_texel(3 * lamp + 3).xyz, place);
}

// An engine's lamp is known by its position, or by the way to it if `is_sun` is 1. It is 1 for any other lamp.
float pkLampShadow(const vec4 mask, const vec3 place, const vec3 sought, const float is_sun) {
  int found = -1;
  float nearest = 1.0;
  for (int lamp = 0; lamp < int(pk_lamp_texel(0).x); ++lamp) {
    vec4 low = pk_lamp_texel(3 * lamp + 2);
    float tolerance = 0.002 * (low.w > 0.0 ? 1.0 : distance(low.xyz, pk_lamp_texel(3 * lamp + 3).xyz));
    float off = distance(sought, pk_lamp_texel(3 * lamp + 1).xyz) / tolerance;
    if (low.w == is_sun && off < nearest) {
      nearest = off;
      found = lamp;
    }
  }
  return found < 0 ? 1.0 : pkMaskedLamp(mask, place, found);
}
