// Joins the probes' light with a lightmap's and the lamps'. The reflection is kept apart, since the screen may have
// a better one.
struct Shading {
  vec3 rest, reflection, specular;
};

uniform vec4 carried_places[2];  // w is the range.
uniform vec3 carried_radiances[2];

// What the runtime adds to the probes, for the surfaces that do not read them. Walls do not stop this part.
vec3 carried_light(vec3 position) {
  vec3 sum = vec3(0.0);
  for (int i = 0; i < 2; ++i) {
    vec3 offset = (position - carried_places[i].xyz) / carried_places[i].w;
    float fade = max(1.0 - dot(offset, offset), 0.0);
    sum += pi * carried_radiances[i] * fade * fade;
  }
  return sum;
}

Shading shade(vec3 position, vec3 face_normal, vec3 normal, vec3 diffuse, vec3 metal, float metallic, float gloss,
              float roughness, vec4 own_light, float own_occlusion, float screen_occlusion) {
  float occlusion = min(own_occlusion, screen_occlusion);
  vec3 to_viewer = normalize(eye - position);
  PkLight light;
  if (uses_grid) {
    light = pk_light(position, face_normal, normal, to_viewer, roughness, occlusion);
  } else {
    light.irradiance = pi * pk_radiance(position, normal, 1.0);
    light.reflection = pk_radiance(position, reflect(-to_viewer, normal), roughness) * occlusion;
  }
  // A lightmap has the level's own occlusion in it already, but not that of what has moved in since.
  vec3 irradiance = mix(light.irradiance * occlusion, (own_light.rgb + carried_light(position)) * sqrt(screen_occlusion),
                        own_light.w);

  vec3 f0 = mix(vec3(0.04), metal, metallic);
  float strength = mix(gloss, 1.0, metallic);
  Shading result;
  result.specular = pk_specular(f0, normal, to_viewer, roughness) * strength;
  result.reflection = light.reflection;
  result.rest = diffuse * (1.0 - result.specular) / pi * irradiance +
                lamp_light(position, face_normal, normal, to_viewer, diffuse, f0 * strength, strength, roughness);
  return result;
}
