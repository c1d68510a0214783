// Screen-space reflections. A ray that leaves the screen, passes behind something or starts from a rough surface
// falls back on the probes' reflection, which is occluded already.
layout(binding = 14) uniform sampler2D rests;
layout(binding = 15) uniform sampler2D reflections;
layout(binding = 16) uniform sampler2D speculars;
out vec4 radiance;

const int steps = 56, halvings = 7;

vec3 lit_at(ivec2 pixel, vec3 reflection) { return texelFetch(rests, pixel, 0).rgb + texelFetch(speculars, pixel, 0).rgb * reflection; }

// How far a point is behind what the camera sees there. It is negative in the open.
float depth_behind(vec3 point) {
  vec3 screen = to_screen(point);
  vec4 seen = screen.z > 0.0 && is_on_screen(screen.xy) ? texelFetch(positions, ivec2(screen.xy), 0) : vec4(0.0);
  return seen.w == 0.0 ? -1.0 : screen.z - to_screen(seen.xyz).z;
}

// The radiance, and how far it can be trusted.
vec4 march(vec3 origin, vec3 direction) {
  float near = 0.0;
  for (int i = 1; i <= steps; ++i) {
    float far = 5.0 * room_scale * pow(float(i) / float(steps), 2.0), next = far;
    if (depth_behind(origin + direction * far) > 0.0) {
      for (int k = 0; k < halvings; ++k) {
        float middle = (near + far) / 2.0;
        if (depth_behind(origin + direction * middle) > 0.0) far = middle; else near = middle;
      }
      vec3 hit = origin + direction * far, screen = to_screen(hit);
      ivec2 pixel = ivec2(screen.xy);
      if (depth_behind(hit) < 0.02 * screen.z && dot(texelFetch(face_normals, pixel, 0).xyz, direction) < 0.0) {
        vec2 margins = 1.0 - abs(screen.xy / vec2(textureSize(positions, 0)) * 2.0 - 1.0);
        return vec4(lit_at(pixel, texelFetch(reflections, pixel, 0).rgb), smoothstep(0.0, 0.15, min(margins.x, margins.y)));
      }
    }
    near = next;
  }
  return vec4(0.0);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec4 position = texelFetch(positions, pixel, 0), normal = texelFetch(normals, pixel, 0);
  vec3 reflection = texelFetch(reflections, pixel, 0).rgb;
  float smoothness = uses_ssr ? position.w * smoothstep(0.28, 0.1, normal.w) : 0.0;
  if (smoothness > 0.0) {
    vec3 view = position.xyz - eye, direction = reflect(normalize(view), normalize(normal.xyz));
    vec4 found = march(position.xyz + normal.xyz * 0.004 * length(view), direction);
    // What faces away from the camera is not on the screen.
    reflection = mix(reflection, found.rgb, found.a * smoothness * smoothstep(0.0, 0.4, dot(direction, normalize(view))));
  }
  radiance = vec4(lit_at(pixel, reflection), 1.0);
}
