// Dear ImGui's vertices are in pixels from the top left.
layout(location = 0) in vec4 place_and_uv;
layout(location = 1) in vec4 in_tint;
uniform vec3 size;
out vec2 uv;
out vec4 tint;

void main() {
  gl_Position = vec4((place_and_uv.xy / size.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
  uv = place_and_uv.zw;
  tint = in_tint;
}
