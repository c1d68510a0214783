// Dots that shrink with distance, and lines.
layout(location = 0) in vec4 place;
layout(location = 1) in vec4 mark;
uniform mat4 view_projection;
uniform float brightness, pixels;
out vec4 tint;  // Alpha is 1 for a dot.

void main() {
  gl_Position = view_projection * vec4(place.xyz, 1.0);
  gl_PointSize = clamp(place.w * pixels / max(gl_Position.w, 1e-6), 2.0, pixels / 12.0);
  tint = vec4(mark.rgb * mix(1.0, 3.0 * brightness, mark.a), place.w > 0.0);
}
