// Reads a glTF material at a fragment of mesh.vert.
in Vertex {
  vec3 position, normal;
  vec4 color, uvs;
  vec4 own_light;
} vertex;

layout(binding = 3) uniform sampler2DArray pages;
layout(binding = 18) uniform sampler2DArray slopes;
layout(binding = 4) uniform sampler2D base_map;
layout(binding = 5) uniform sampler2D metallic_roughness_map;
layout(binding = 6) uniform sampler2D normal_map;
layout(binding = 7) uniform sampler2D emission_map;

uniform int map_sets[4];  // Negative for no texture.
uniform mat3x2 map_transforms[4];
uniform vec4 base_factor;
uniform vec4 surface_factors;  // Metallic, roughness, specular and transmission.
uniform vec3 emission_factor;
uniform float normal_scale, alpha_cutoff;
uniform bool is_blended, is_unlit, has_own_light, has_own_occlusion;
uniform int page, page_count, layer_count;  // Each light group is a layer, with all the pages.
uniform float layer_scales[16];
uniform bool has_slopes;

vec2 map_uv(int map) { return map_transforms[map] * vec3(map_sets[map] == 1 ? vertex.uvs.zw : vertex.uvs.xy, 1.0); }
vec4 read_map(sampler2D image, int map) { return map_sets[map] < 0 ? vec4(1.0) : texture(image, map_uv(map)); }

vec4 read_base_color() { return base_factor * vertex.color * read_map(base_map, 0); }
vec3 read_emission() { return emission_factor * read_map(emission_map, 3).rgb; }
vec2 read_metallic_roughness() { return surface_factors.xy * read_map(metallic_roughness_map, 1).bg; }

// On the side that is seen.
vec3 read_face_normal() {
  vec3 flat_normal = normalize(cross(dFdx(vertex.position), dFdy(vertex.position)));
  if (dot(vertex.normal, vertex.normal) < 1e-6) return flat_normal;
  return normalize(vertex.normal) * (dot(vertex.normal, flat_normal) < -0.2 ? -1.0 : 1.0);
}

// The tangents come from how the UVs change across the screen.
vec3 read_normal(vec3 face_normal) {
  if (map_sets[2] < 0) return face_normal;
  vec2 across = dFdx(map_uv(2)), up = dFdy(map_uv(2));
  vec3 a = cross(dFdy(vertex.position), face_normal), b = cross(face_normal, dFdx(vertex.position));
  vec3 tangent = a * across.x + b * up.x, bitangent = -(a * across.y + b * up.y);
  vec3 texel = read_map(normal_map, 2).xyz * 2.0 - 1.0;
  float unit = inversesqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-36));
  return normalize((tangent * texel.x + bitangent * texel.y) * unit * normal_scale + face_normal * texel.z);
}

vec4 read_baked() {
  if (page < 0) return vertex.own_light;
  vec4 sum = vec4(0.0);
  for (int layer = 0; layer < layer_count; ++layer) {
    vec4 texel = texture(pages, vertex.own_light.xyz + vec3(0.0, 0.0, layer * page_count));
    sum = vec4(sum.rgb + texel.rgb * layer_scales[layer], texel.a);
  }
  return sum;
}
float read_own_occlusion() { return has_own_occlusion ? read_baked().a : 1.0; }
