// A dot has a dark rim, so that it shows against its own light.
in vec4 tint;
out vec4 radiance;

void main() {
  float radius = tint.a > 0.5 ? length(gl_PointCoord - 0.5) * 2.0 : 0.0;
  if (radius > 1.0) discard;
  radiance = vec4(tint.rgb * step(radius, 0.75), 1.0);
}
