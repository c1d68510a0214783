// Places a mesh, and finds its own baked light.
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;  // Zero for a flat mesh.
layout(location = 2) in vec4 in_color;
layout(location = 3) in vec2 in_uv0;
layout(location = 4) in vec2 in_uv1;
layout(location = 5) in vec2 in_lightmap_uv;
layout(location = 6) in float in_number;  // In the glTF file.

layout(std430, binding = 1) readonly buffer VertexLight { vec4 vertex_light[]; };

uniform mat4 model, view_projection;
uniform bool has_own_light, has_own_occlusion;
uniform int page;  // Negative if the light is on the vertices.
uniform vec4 page_transform;

out Vertex {
  vec3 position, normal;
  vec4 color, uvs;
  vec4 own_light;  // Irradiance and occlusion, or a place in the pages.
} vertex;

void main() {
  vertex.position = (model * vec4(in_position, 1.0)).xyz;
  vec3 normal = transpose(inverse(mat3(model))) * in_normal;
  vertex.normal = normal == vec3(0.0) ? normal : normalize(normal);
  vertex.color = in_color;
  vertex.uvs = vec4(in_uv0, in_uv1);
  vertex.own_light = vec4(in_lightmap_uv * page_transform.xy + page_transform.zw, page, 0.0);
  if ((has_own_light || has_own_occlusion) && page < 0)
    vertex.own_light = vertex_light[min(int(in_number), vertex_light.length() - 1)];
  gl_Position = view_projection * vec4(vertex.position, 1.0);
}
