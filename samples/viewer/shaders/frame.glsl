// What every pass knows of the frame, and the surfaces that the first one drew.
const float pi = 3.14159265;

uniform mat4 view_projection, to_world;
uniform vec3 eye;
uniform float room_scale;
uniform bool uses_grid, uses_gtao, uses_ssr;

layout(binding = 8) uniform sampler2D positions;      // w is 1 on a surface.
layout(binding = 9) uniform sampler2D normals;        // w is the roughness.
layout(binding = 10) uniform sampler2D face_normals;  // w is the strength of a dielectric's gloss.
layout(binding = 11) uniform sampler2D colors;        // w is how metallic.
layout(binding = 12) uniform sampler2D emissions;     // w is the baked occlusion.
layout(binding = 13) uniform sampler2D own_lights;    // w is 1 if there is a lightmap or vertex light.

// In pixels, and z is the distance ahead of the camera.
vec3 to_screen(vec3 position) {
  vec4 clip = view_projection * vec4(position, 1.0);
  return vec3((clip.xy / clip.w * 0.5 + 0.5) * vec2(textureSize(positions, 0)), clip.w);
}

bool is_on_screen(vec2 pixel) {
  return all(greaterThanEqual(pixel, vec2(0.0))) && all(lessThan(pixel, vec2(textureSize(positions, 0))));
}

// Each 4 x 4 square has every sixteenth once.
float dither(ivec2 pixel) { return (float(((pixel.x + pixel.y) & 3) * 4 + (pixel.x & 3)) + 0.5) / 16.0; }
