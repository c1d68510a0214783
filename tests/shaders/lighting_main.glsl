// Row 0 of the result is irradiance, 1 radiance, 2 reflection and 3 the BRDF term, for each column of inputs.
vec3 answer(int row, vec4 place, vec4 normal, vec4 view) {
  if (row == 0) return pk_irradiance(place.xyz, normal.xyz, normal.xyz);
  if (row == 1) return pk_radiance(place.xyz, view.xyz, place.w);
  if (row == 2) return pk_light(place.xyz, normal.xyz, normal.xyz, view.xyz, place.w, normal.w).reflection;
  return pk_specular(vec3(1.0, 0.04, 0.0), normal.xyz, view.xyz, place.w);
}
