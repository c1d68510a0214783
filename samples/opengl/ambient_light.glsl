// Goes after probekiln.glsl. Add the result to the light of your own lamps.
vec3 ambient_light(vec3 position, vec3 face_normal, vec3 normal, vec3 to_viewer,
                   vec3 base_color, float metallic, float roughness, float occlusion) {
  PkLight light = pk_light(position, face_normal, normal, to_viewer, roughness, occlusion);
  vec3 specular = pk_specular(mix(vec3(0.04), base_color, metallic), normal, to_viewer, roughness);
  vec3 diffuse = base_color * (1.0 - metallic) * (1.0 - specular) / 3.14159265;
  return diffuse * light.irradiance * occlusion + specular * light.reflection;
}
