// Ground-truth ambient occlusion (Jimenez et al., 2016). In each of a few slices through the view direction, it
// finds the horizon on both sides and integrates the cosine between them. It supplies the detail that is smaller
// than a grid's cell.
out float visibility;

const int slices = 3, steps = 6;

// The cosine, from the view direction, of the highest thing that way.
float find_horizon(vec3 position, vec3 to_viewer, vec2 way, float reach, float jitter, float lowest) {
  float horizon = lowest;
  for (int i = 0; i < steps; ++i) {
    float share = (float(i) + jitter) / float(steps);
    vec2 pixel = gl_FragCoord.xy + way * share * share + normalize(way) * 1.5;
    vec4 other = is_on_screen(pixel) ? texelFetch(positions, ivec2(pixel), 0) : vec4(0.0);
    vec3 offset = other.xyz - position;
    float nearness = other.w * smoothstep(reach, 0.5 * reach, length(offset));
    if (nearness > 0.0) horizon = max(horizon, mix(lowest, dot(normalize(offset), to_viewer), nearness));
  }
  return horizon;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 here = texelFetch(positions, pixel, 0);
  visibility = 1.0;
  if (!uses_gtao || here.w == 0.0) return;
  vec3 normal = texelFetch(face_normals, pixel, 0).xyz, to_viewer = normalize(eye - here.xyz);
  float reach = room_scale / 5.0;
  vec3 position = here.xyz + normal * reach * 0.01;
  vec3 right = normalize(cross(abs(to_viewer.y) < 0.99 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), to_viewer));

  float seen = 0.0, open = 0.0;
  for (int slice = 0; slice < slices; ++slice) {
    float turn = (float(slice) + dither(pixel)) * pi / float(slices);
    vec3 along = cos(turn) * right + sin(turn) * cross(to_viewer, right);
    vec2 way = (to_screen(here.xyz + along * reach * 0.1).xy - to_screen(here.xyz).xy) * 10.0;
    vec2 projected = vec2(dot(normal, along), max(dot(normal, to_viewer), 1e-3));
    float tilt = atan(projected.x, projected.y);
    for (float side = -1.0; side <= 1.0; side += 2.0) {
      float flat_angle = tilt + side * pi / 2.0;
      float angle = side * acos(clamp(find_horizon(position, to_viewer, way * side, reach, dither(pixel.yx), cos(flat_angle)), -1.0, 1.0));
      vec2 angles = 2.0 * vec2(angle, flat_angle);
      vec2 arcs = length(projected) * (cos(tilt) + angles * sin(tilt) - cos(angles - tilt));
      seen += arcs.x;
      open += arcs.y;
    }
  }
  visibility = clamp(seen / open, 0.0, 1.0);
}
