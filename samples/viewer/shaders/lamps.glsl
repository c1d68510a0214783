// The direct light that the bake leaves to the game.
struct Lamp {
  int kind;  // Point, spot, sun, or the decal's projector.
  vec3 intensity, position, direction;
  vec3 shape;   // The range, and the cosines of the inner and outer cones.
  vec3 shadow;  // The layer, its slot's fade, and its texel's width: at a distance of 1, for a spot.
};

uniform Lamp lamps[24];
uniform int lamp_count;
uniform mat4 shadow_projections[6];
layout(binding = 2) uniform sampler2DArrayShadow shadow_maps;
layout(binding = 19) uniform sampler2D decal;

vec3 projected(int layer, vec3 position) {
  vec4 clip = shadow_projections[layer] * vec4(position, 1.0);
  return clip.w > 0.0 ? clip.xyz / clip.w * 0.5 + 0.5 : vec3(-1.0);
}

bool is_in_map(vec3 at) { return all(lessThanEqual(abs(at - 0.5), vec3(0.5))); }

// A point lamp's map has the faces +X -X +Y -Y +Z -Z, three to a row.
vec3 point_shadow(vec3 way) {
  vec3 size = abs(way);
  int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2, face = 2 * axis + int(way[axis] < 0.0);
  vec2 at = 0.5 + 0.49 * vec2(way[(axis + 1) % 3], way[(axis + 2) % 3]) / size[axis];
  return vec3((at + vec2(face % 3, face / 3)) * (682.0 / 2048.0), 1.0 - room_scale / 40.0 / size[axis]);
}

vec3 decal_color(Lamp lamp, vec3 position) {
  vec3 at = projected(int(lamp.shadow.x), position);
  vec4 texel = is_in_map(at) ? textureLod(decal, vec2(at.x, 1.0 - at.y), 0.0) : vec4(0.0);
  return texel.rgb * texel.a;
}

float unshadowed(Lamp lamp, vec3 position, vec3 face_normal, vec3 to_lamp, float texel) {
  vec3 shadow = lamp.shadow;
  if (shadow.y == 0.0) return 1.0;
  position += (2.0 * face_normal + to_lamp) * texel;
  vec3 at = lamp.kind == 0 ? point_shadow(position - lamp.position) : projected(int(shadow.x), position);
  if (!is_in_map(at)) return 1.0;
  float sum = 0.0;
  for (int i = 0; i < 9; ++i)
    sum += texture(shadow_maps, vec4(at.xy + vec2(i % 3 - 1, i / 3 - 1) / 2048.0, shadow.x, at.z));
  return mix(1.0, sum / 9.0, shadow.y);
}

// glTF's diffuse and GGX lobes.
vec3 lamp_light(vec3 position, vec3 face_normal, vec3 normal, vec3 to_viewer, vec3 diffuse, vec3 f0, float f90, float roughness) {
  vec3 sum = vec3(0.0);
  float alpha2 = pow(max(roughness, 0.05), 4.0), nv = max(dot(normal, to_viewer), 1e-3);
  for (int i = 0; i < lamp_count; ++i) {
    Lamp lamp = lamps[i];
    vec3 to_lamp = -lamp.direction;
    float amount = 1.0, away = 1.0;
    if (lamp.kind != 2) {
      away = distance(lamp.position, position);
      to_lamp = (lamp.position - position) / away;
      amount = (lamp.shape.x > 0.0 ? max(1.0 - pow(away / lamp.shape.x, 4.0), 0.0) : 1.0) / (away * away);
      float cone = clamp((dot(-to_lamp, lamp.direction) - lamp.shape.z) / max(lamp.shape.y - lamp.shape.z, 1e-4), 0.0, 1.0);
      if (lamp.kind == 1) amount *= cone * cone;
    }
    float nl = dot(normal, to_lamp);
    if (nl <= 0.0 || amount <= 0.0) continue;
    if (lamp.kind == 3) lamp.intensity *= decal_color(lamp, position);
    vec3 halfway = normalize(to_lamp + to_viewer);
    float nh = dot(normal, halfway), spread = nh * nh * (alpha2 - 1.0) + 1.0;
    float shared_by = nl * sqrt(mix(nv * nv, 1.0, alpha2)) + nv * sqrt(mix(nl * nl, 1.0, alpha2));
    vec3 fresnel = mix(f0, vec3(f90), pow(1.0 - clamp(dot(halfway, to_lamp), 0.0, 1.0), 5.0));
    sum += (diffuse * (1.0 - fresnel) + fresnel * alpha2 / (2.0 * spread * spread * shared_by)) / pi * lamp.intensity *
           amount * nl * unshadowed(lamp, position, face_normal, to_lamp, lamp.shadow.z * away);
  }
  return sum;
}
