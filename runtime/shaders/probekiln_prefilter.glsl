// Filters a cube that the engine captured as the baker would: GGX, with the normal along the view and the weight n.l.
// For GLSL 4.3, GLSL ES 3.0 and HLSL. Define this first, for the capture with a full chain of mipmaps:
//
//   vec3 pk_sample_capture(vec3 direction, float level);
//
// Then draw each face of each level with pk_prefilter, and give pk_set_capture the number of levels.

#ifdef PK_HLSL
#define vec3 float3
#endif

#ifndef PK_PREFILTER_SAMPLES
#define PK_PREFILTER_SAMPLES 512
#endif

// `direction` is that of the texel being drawn, and `capture_side` the capture's width in texels.
vec3 pk_prefilter(vec3 direction, int level, int level_count, float capture_side) {
  vec3 normal = normalize(direction);
  if (level == 0) return pk_sample_capture(normal, 0.0);
  float roughness = 1.0 - sqrt(max(1.0 - float(level) / float(level_count - 1), 0.0));
  float alpha_squared = roughness * roughness * roughness * roughness;
  vec3 across = normalize(cross(abs(normal.y) < 0.99 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0), normal));
  vec3 along = cross(normal, across);

  // Half vectors beyond 45 degrees would reflect below the horizon, so no samples are spent on them.
  float useful = 1.0 / (1.0 + alpha_squared);
  float texel_angle = 2.0943951 / (capture_side * capture_side);
  vec3 sum = vec3(0.0, 0.0, 0.0);
  float total = 0.0;
  for (int i = 0; i < PK_PREFILTER_SAMPLES; ++i) {
    float share = useful * (float(i) + 0.5) / float(PK_PREFILTER_SAMPLES);
    float spread = 1.0 - share + alpha_squared * share;
    float cosine = 2.0 * (1.0 - share) / spread - 1.0;
    float sine = sqrt(max(1.0 - cosine * cosine, 0.0));
    float turn = 0.61803399 * float(i);
    turn = 6.2831853 * (turn - floor(turn));

    // Each sample reads the mipmap whose texels are as wide as its share of the lobe.
    float sample_angle = 12.566371 * alpha_squared * useful / (spread * spread * float(PK_PREFILTER_SAMPLES));
    vec3 toward = normal * cosine + (across * cos(turn) + along * sin(turn)) * sine;
    sum += pk_sample_capture(toward, max(0.5 * log2(sample_angle / texel_angle), 0.0)) * cosine;
    total += cosine;
  }
  return sum / total;
}

#ifdef PK_HLSL
#undef vec3
#endif
