// Lights a surface from a pk_set, as the CPU functions of the same names do. For GLSL 4.3, GLSL ES 3.0 with high
// precision, and HLSL. The game owns the bindings and the samplers, by defining these three first:
//
//   uvec4 pk_fetch(uint element);                               // Of the rows from pk_set_copy_rows.
//   vec3 pk_sample_cube(uint slot, vec3 direction, float level);  // Trilinear, and seamless.
//   vec2 pk_sample_brdf(vec2 at);                               // pk_brdf_table: bilinear, and clamped.
//
// The functions to call are at the end. Every direction is of unit length, in world axes.

#ifdef PK_HLSL
#define vec2 float2
#define vec3 float3
#define vec4 float4
#define uvec3 uint3
#define uvec4 uint4
#define uintBitsToFloat asfloat
#endif

#define PK_ZERO3 vec3(0.0, 0.0, 0.0)

// ---- Entries: 20 elements for each sky, probe and grid ------------------------------------------------

uint pk_entry(uint number) { return 1u + 20u * number; }
vec4 pk_floats(uint element) { return uintBitsToFloat(pk_fetch(element)); }
uint pk_rank(uint entry) { return pk_fetch(entry + 1u).w; }

vec3 pk_rotate(vec4 q, vec3 v) {
  vec3 twice = 2.0 * cross(q.xyz, v);
  return v + q.w * twice + cross(q.xyz, twice);
}

vec3 pk_unrotate(vec4 q, vec3 v) { return pk_rotate(vec4(-q.xyz, q.w), v); }

float pk_weight(uint entry, vec3 position) {
  vec4 center = pk_floats(entry);
  vec3 half_size = pk_floats(entry + 1u).xyz;
  uvec4 low = pk_fetch(entry + 3u);
  vec3 local = pk_unrotate(pk_floats(entry + 2u), position - center.xyz);
  vec3 beyond = abs(local) - half_size;
  vec3 margin = uintBitsToFloat(low.xyz);
  if (low.w == 1u) {
    beyond = vec3(length(local) - half_size.x, 0.0, 0.0);
  } else {
    vec3 is_low = step(local, PK_ZERO3);
    margin = margin * is_low + pk_floats(entry + 4u).xyz * (1.0 - is_low);
  }
  beyond = max(beyond, PK_ZERO3);
  float t = max(1.0 - length(beyond / max(max(margin, beyond), 1e-20)), 0.0);
  return center.w * t * t * (3.0 - 2.0 * t);
}

float pk_nearness(uint entry, vec3 position) {
  vec3 offset = position - pk_floats(entry + 5u).xyz;
  vec3 half_size = pk_floats(entry + 1u).xyz;
  return 1.0 / (dot(offset, offset) + 0.01 * dot(half_size, half_size) + 1e-12);
}

// One rank's part in a blend.
struct PkRank {
  vec4 mean;
  float coverage;
  float claims;
};

PkRank pk_empty_rank() {
  PkRank rank;
  rank.mean = vec4(PK_ZERO3, 0.0);
  rank.coverage = 0.0;
  rank.claims = 0.0;
  return rank;
}

void pk_join_rank(inout PkRank rank, vec4 value, float weight, float nearness) {
  rank.coverage += weight;
  rank.claims += weight * nearness;
  rank.mean += (value - rank.mean) * (weight * nearness / max(rank.claims, 1e-37));
}

void pk_close_rank(inout PkRank rank, inout vec4 sum, inout float left) {
  float share = left * min(rank.coverage, 1.0);
  sum += rank.mean * share;
  left -= share;
  rank = pk_empty_rank();
}

// ---- Spherical harmonics ------------------------------------------------------------------------------

// What coefficients 1 to 4, and 5 to 8, add to the irradiance for a normal.
struct PkLobe {
  vec4 low;
  vec4 high;
};

#define PK_MEAN_LOBE 0.88622693

PkLobe pk_lobe(vec3 n) {
  PkLobe lobe;
  lobe.low = vec4(1.02332671 * n.yzx, 0.85808553 * n.x * n.y);
  lobe.high = vec4(0.85808553 * n.y * n.z, 0.24770796 * (3.0 * n.z * n.z - 1.0), 0.85808553 * n.x * n.z,
                   0.42904277 * (n.x * n.x - n.y * n.y));
  return lobe;
}

struct PkSh {
  vec3 mean;
  vec4 low[3];
  vec4 high[3];
  vec4 sun;  // Of a grid: the tint and the exposure of its sun.
};

PkSh pk_empty_sh() {
  PkSh sh;
  sh.mean = PK_ZERO3;
  sh.sun = vec4(PK_ZERO3, 0.0);
  for (int c = 0; c < 3; ++c) {
    sh.low[c] = vec4(PK_ZERO3, 0.0);
    sh.high[c] = vec4(PK_ZERO3, 0.0);
  }
  return sh;
}

PkSh pk_entry_sh(uint entry) {
  PkSh sh = pk_empty_sh();
  sh.mean = pk_floats(entry + 12u).xyz;
  for (int c = 0; c < 3; ++c) {
    sh.low[c] = pk_floats(entry + 13u + 2u * uint(c));
    sh.high[c] = pk_floats(entry + 14u + 2u * uint(c));
  }
  return sh;
}

vec3 pk_evaluate(PkSh sh, vec3 normal) {
  PkLobe lobe = pk_lobe(normal);
  return sh.mean * PK_MEAN_LOBE + vec3(dot(sh.low[0], lobe.low) + dot(sh.high[0], lobe.high),
                                       dot(sh.low[1], lobe.low) + dot(sh.high[1], lobe.high),
                                       dot(sh.low[2], lobe.low) + dot(sh.high[2], lobe.high));
}

// The irradiance of a beam as SH9 holds it, blurred so as to be nowhere negative.
float pk_blurred_beam(float cosine) { return 0.16226318 + cosine * (0.4125 + 0.26321045 * cosine); }

// What grids and cubes are compared by. `beam` is further light from `toward`.
float pk_brightness(PkSh sh, vec3 direction, vec3 beam, vec3 toward) {
  vec3 ones = vec3(1.0, 1.0, 1.0);
  vec3 irradiance = pk_evaluate(sh, direction) + beam * pk_blurred_beam(dot(direction, toward));
  return max(dot(irradiance, ones), 0.0) + 0.1 * dot(PK_MEAN_LOBE * sh.mean + 0.25 * beam, ones);
}

// ---- Grids --------------------------------------------------------------------------------------------

#define PK_NO_PROBE 0xffffffffu

uint pk_word(uint number) {
  uvec4 element = pk_fetch(number >> 2u);
  uint lane = number & 3u;
  return lane < 2u ? (lane == 0u ? element.x : element.y) : (lane == 2u ? element.z : element.w);
}

float pk_signed(uint word, int first, int count) {
  return float(int(word << uint(32 - first - count)) >> (32 - count));
}

vec4 pk_bytes(uint word) {
  return vec4(pk_signed(word, 0, 8), pk_signed(word, 8, 8), pk_signed(word, 16, 8), pk_signed(word, 24, 8));
}

vec4 pk_shorts(uint a, uint b) {
  return vec4(pk_signed(a, 0, 16), pk_signed(a, 16, 16), pk_signed(b, 0, 16), pk_signed(b, 16, 16));
}

struct PkGrid {
  uvec4 counts;  // w is the element of the first record.
  uvec4 words;   // Where the visibility's starts and words, the brick table and the bricks are.
  uint record_elements;
  uint sun_words;  // 0 if it has no sun.
};

uint pk_probe_in(PkGrid grid, uvec3 cell) {
  if (cell.x >= grid.counts.x || cell.y >= grid.counts.y || cell.z >= grid.counts.z) return PK_NO_PROBE;
  if (grid.words.z == 0u) return cell.x + grid.counts.x * (cell.y + grid.counts.y * cell.z);
  uvec3 bricks = (grid.counts.xyz + 3u) >> 2u;
  uvec3 place = cell >> 2u;
  uint brick = pk_word(grid.words.z + place.x + bricks.x * (place.y + bricks.y * place.z));
  if (brick == PK_NO_PROBE) return PK_NO_PROBE;
  uint start = grid.words.w + 17u * brick;
  uint offset = (pk_word(start + 1u + (cell.y & 3u) + 4u * (cell.z & 3u)) >> (8u * (cell.x & 3u))) & 255u;
  return offset == 255u ? PK_NO_PROBE : pk_word(start) + offset;
}

void pk_add_record(PkGrid grid, uint probe, float weight, inout PkSh sh) {
  uint element = grid.counts.w + probe * grid.record_elements;
  uvec4 a = pk_fetch(element);
  PkSh stored;
  uint flags;
  float unit;
  if (grid.record_elements == 2u) {
    uvec4 b = pk_fetch(element + 1u);
    stored.mean = uintBitsToFloat((uvec3(a.x, (a.x >> 18u) | (a.y << 14u), a.y >> 4u) & 0x3ffffu) << 13u);
    flags = a.y >> 22u;
    unit = 1.0 / (6.0 * 127.0);
    stored.low[0] = pk_bytes(a.z);
    stored.high[0] = pk_bytes(a.w);
    stored.low[1] = pk_bytes(b.x);
    stored.high[1] = pk_bytes(b.y);
    stored.low[2] = pk_bytes(b.z);
    stored.high[2] = pk_bytes(b.w);
  } else {
    stored.mean = uintBitsToFloat(a.xyz);
    flags = a.w;
    unit = 1.0 / (6.0 * 32767.0);
    for (int i = 0; i < 3; ++i) {
      uvec4 ratios = pk_fetch(element + 1u + uint(i));
      stored.low[i] = pk_shorts(ratios.x, ratios.y);
      stored.high[i] = pk_shorts(ratios.z, ratios.w);
    }
  }
  float first = float((flags & 15u) + 1u) * unit;
  float second = float(((flags >> 4u) & 15u) + 1u) * unit;
  vec3 mean = stored.mean * weight;
  sh.mean += mean;
  if (grid.sun_words != 0u) {
    vec4 share = pk_bytes(pk_word(grid.sun_words + probe) ^ 0x80808080u);
    sh.sun += vec4((share.xyz + 128.0) / 255.0, (share.w + 32.0) / 64.0) * weight;
  }
  for (int c = 0; c < 3; ++c) {
    sh.low[c] += stored.low[c] * vec4(first, first, first, second) * mean[c];
    sh.high[c] += stored.high[c] * second * mean[c];
  }
}

// Steps over one occluder, and returns the share of a probe's weight that it lets through.
float pk_passes(inout uint word, vec3 p, vec3 bias) {
  uint a = pk_word(word);
  uint b = pk_word(word + 1u);
  uint edge = word + 2u;
  word = edge + ((b >> 26u) & 7u);
  vec3 face = vec3(pk_signed(a, 0, 12), pk_signed(a, 12, 12), pk_signed(b, 0, 12));
  float depth = dot(face, p - bias * (0.28 * float(b >> 30u))) / 2047.0 - pk_signed(b, 12, 14) / 2048.0;
  uint last = edge < word ? pk_word(word - 1u) : 1u;
  if ((last << 8u) == 0u)
    depth += (1.0 - pk_signed(last, 24, 8) / 128.0) * clamp(dot(face, bias) * (128.0 / 2047.0), -1.0, 1.0);
  if (depth <= 0.0) return 1.0;
  float outside = edge < word ? -1e9 : 0.0;
  for (; edge < word; ++edge) {
    vec4 e = pk_bytes(pk_word(edge));
    outside = max(outside, dot(e.xyz, p) / 127.0 - e.w / 64.0);
  }
  float opening = ((b >> 29u) & 1u) != 0u ? -outside : outside;
  float reach = max(depth, float(a >> 24u) / 256.0) + max(opening, 0.0);
  return (reach - depth) / reach;
}

// Adds the light of a probe's own set of occluders, or else of its fallback sets, and returns their weight.
// `clear_bit` is the bit by which the probe may promise that nothing shades this cell.
float pk_add_probe(PkGrid grid, uvec3 cell, uint probe, vec3 p, vec3 bias, float share, bool fallbacks, uint clear_bit,
                   inout PkSh sh) {
  uint word = grid.words.y + pk_word(grid.words.x + probe);
  float total = 0.0;
  for (int index = 0; index < 4; ++index) {
    uint head = pk_word(word);
    ++word;
    float weight = (head & 32u) != 0u || (fallbacks && index == 0) ? 0.0 : share;
    if (index == 0 && fallbacks && (head & 8u) == 0u) break;
    uint count = index == 0 && (head & clear_bit) != 0u ? 0u : head & 7u;
    for (uint i = 0u; i < count && (fallbacks || weight > 0.0); ++i) weight *= pk_passes(word, p, bias);
    vec3 there = vec3(cell) + pk_bytes(head).yzw;
    uint source = !fallbacks                                  ? probe
                  : min(there.x, min(there.y, there.z)) < 0.0 ? PK_NO_PROBE
                                                              : pk_probe_in(grid, uvec3(there));
    if (weight > 0.0 && source != PK_NO_PROBE) {
      pk_add_record(grid, source, weight, sh);
      total += weight;
    }
    if (!fallbacks || (head & 8u) == 0u) break;
  }
  return total;
}

// Returns the grid's coverage. The light is `sh` over `total`, in the bake's axes.
float pk_sample_grid(uint entry, vec3 position, vec3 face_normal, out PkSh sh, out float total) {
  vec4 origin = pk_floats(entry + 6u);
  uvec4 spacing = pk_fetch(entry + 7u);
  PkGrid grid;
  grid.counts = pk_fetch(entry + 8u);
  grid.words = pk_fetch(entry + 9u);
  grid.record_elements = spacing.w;
  grid.sun_words = pk_fetch(entry + 11u).w;
  vec4 rotation = pk_floats(entry + 2u);
  vec3 bias = pk_unrotate(rotation, face_normal * origin.w) / uintBitsToFloat(spacing.xyz);
  vec3 at = pk_unrotate(rotation, position - origin.xyz) / uintBitsToFloat(spacing.xyz) + bias;
  vec3 inside = clamp(at, PK_ZERO3, vec3(grid.counts.xyz - 1u));
  uvec3 low = uvec3(inside);

  // The second pass takes fallbacks where the corners see little. The third is for the inside of a solid.
  float absent = 0.0;
  float own = 0.0;
  float need = 1.0;
  sh = pk_empty_sh();
  total = 0.0;
  for (uint turn = 0u; turn < 24u; ++turn) {
    if (turn == 8u) own = total;
    if (turn == 8u) need = (1.0 - 8.0 * total) / 16.0;
    if (need <= 0.0 || (turn == 16u && (total > 1e-12 || absent > 0.0))) break;
    uvec3 cell = low + (uvec3(turn, turn >> 1u, turn >> 2u) & 1u);
    vec3 shares = 1.0 - abs(inside - vec3(cell));
    float trilinear = shares.x * shares.y * shares.z;
    uint probe = trilinear > 0.0 ? pk_probe_in(grid, cell) : PK_NO_PROBE;
    if (probe == PK_NO_PROBE) {
      if (turn < 8u) absent += max(trilinear, 0.0);
      continue;
    }
    if (turn < 16u) {
      uint clear_bit = dot(at - inside, at - inside) > 0.0 ? 0u : 256u << (turn & 7u);
      total += pk_add_probe(grid, cell, probe, at - vec3(cell), bias, trilinear * need, turn >= 8u, clear_bit, sh);
    } else {
      pk_add_record(grid, probe, trilinear, sh);
      total += trilinear;
    }
  }
  float seen = own + 16.0 * (total - own);
  return total > 1e-12 ? seen / (seen + absent) : 0.0;
}

// xyz is the grids' irradiance, and w their brightness toward `direction`. `left` is the share with no grid.
vec4 pk_blend_grids(vec3 position, vec3 face_normal, vec3 normal, vec3 direction, out float left) {
  uvec4 head = pk_fetch(0u);
  vec4 sum = vec4(PK_ZERO3, 0.0);
  PkRank rank = pk_empty_rank();
  left = 1.0;
  for (uint i = 0u; i < head.z && left > 1e-6; ++i) {
    uint entry = pk_entry(2u + head.y + i);
    float weight = pk_weight(entry, position);
    if (weight > 0.0) {
      PkSh sh;
      float total;
      weight *= pk_sample_grid(entry, position, face_normal, sh, total);
      vec4 axes = pk_floats(entry + 10u);
      vec3 facing = pk_unrotate(axes, normal);
      vec3 toward = pk_floats(entry + 11u).xyz;
      vec3 sun = pk_floats(entry + 12u).xyz * sh.sun.xyz * clamp(sh.sun.w / max(total, 1e-12), 0.0, 1.0);
      vec4 value = vec4(pk_evaluate(sh, facing) + sun * max(dot(facing, toward), 0.0),
                        pk_brightness(sh, pk_unrotate(axes, direction), sun, toward));
      if (weight > 0.0) pk_join_rank(rank, value / total, weight, pk_nearness(entry, position));
    }
    if (i + 1u == head.z || pk_rank(entry + 20u) != pk_rank(entry)) pk_close_rank(rank, sum, left);
  }
  if (left <= 1e-6) left = 0.0;
  return sum;
}

vec3 pk_add_sky(vec3 irradiance, vec3 normal, float left) {
  for (uint sky = 0u; sky < 2u && left > 0.0; ++sky) {
    uint entry = pk_entry(sky);
    float cosine = dot(normal, pk_floats(entry + 5u).xyz);
    vec3 sharpening = pk_floats(entry + 19u).xyz * (max(cosine, 0.0) - pk_blurred_beam(cosine));
    irradiance += (pk_evaluate(pk_entry_sh(entry), normal) + sharpening) * (left * pk_floats(entry).w);
  }
  return max(irradiance, PK_ZERO3);
}

// ---- Cubes --------------------------------------------------------------------------------------------

vec3 pk_project(uint entry, vec3 position, vec3 direction) {
  vec3 center = pk_floats(entry + 6u).xyz;
  vec3 half_size = pk_floats(entry + 7u).xyz;
  vec4 turn = pk_floats(entry + 8u);
  vec3 start = clamp(pk_unrotate(turn, position - center), -half_size, half_size);
  vec3 along = pk_unrotate(turn, direction);
  vec3 gaps = half_size + start * (2.0 * step(along, PK_ZERO3) - 1.0);
  vec3 lengths = gaps / max(abs(along), 1e-20) + 1e20 * step(abs(along), PK_ZERO3);
  vec3 projected = pk_rotate(turn, start) + center - pk_floats(entry + 5u).xyz +
                   direction * min(lengths.x, min(lengths.y, lengths.z));
  return dot(projected, projected) > 0.0 ? normalize(projected) : direction;
}

// `here` is the grids' brightness and the share with no grid, or (0, 1) for no occlusion.
vec3 pk_probe_radiance(uint entry, vec3 position, vec3 direction, float roughness, vec2 here) {
  PkSh sh = pk_entry_sh(entry);
  float there = pk_brightness(sh, direction, PK_ZERO3, direction);
  float visible = there > here.x ? min(here.y + here.x / there, 1.0) : 1.0;
  if (pk_fetch(entry + 6u).w != 0u) direction = pk_project(entry, position, direction);
  uint levels = pk_fetch(entry + 7u).w;
  if (levels == 0u) return max(pk_evaluate(sh, direction), PK_ZERO3) * (0.31830989 * visible);
  uvec4 scale = pk_fetch(entry + 10u);
  float level = float(levels - 1u) * roughness * (scale.w == 1u ? 1.0 : 2.0 - roughness);
  direction = pk_unrotate(pk_floats(entry + 9u), direction) * pk_floats(entry + 11u).xyz;
  return pk_sample_cube(pk_fetch(entry + 5u).w, direction, level) * uintBitsToFloat(scale.xyz) * visible;
}

vec3 pk_blend_cubes(vec3 position, vec3 direction, float roughness, vec2 here) {
  uint count = pk_fetch(0u).y;
  vec4 sum = vec4(PK_ZERO3, 0.0);
  PkRank rank = pk_empty_rank();
  float left = 1.0;
  roughness = clamp(roughness, 0.0, 1.0);
  for (uint i = 0u; i < count && left > 0.0; ++i) {
    uint entry = pk_entry(2u + i);
    float weight = pk_weight(entry, position);
    if (weight > 0.0) {
      vec3 radiance = pk_probe_radiance(entry, position, direction, roughness, here);
      pk_join_rank(rank, vec4(radiance, 0.0), weight, pk_nearness(entry, position));
    }
    if (i + 1u == count || pk_rank(entry + 20u) != pk_rank(entry)) pk_close_rank(rank, sum, left);
  }
  for (uint sky = 0u; sky < 2u; ++sky) {
    float weight = left * pk_floats(pk_entry(sky)).w;
    if (weight > 0.0) sum.xyz += pk_probe_radiance(pk_entry(sky), position, direction, roughness, here) * weight;
  }
  return sum.xyz;
}

// ---- What to call -------------------------------------------------------------------------------------

// `face_normal` is the mesh's own, and says which side of a wall is meant. It is zero for a point in the air.
// `normal` may come from a normal map.
vec3 pk_irradiance(vec3 position, vec3 face_normal, vec3 normal) {
  float left;
  vec3 irradiance = pk_blend_grids(position, face_normal, normal, normal, left).xyz;
  return pk_add_sky(irradiance, normal, left);
}

// Prefiltered light from a direction, with no occlusion.
vec3 pk_radiance(vec3 position, vec3 direction, float roughness) {
  return pk_blend_cubes(position, direction, roughness, vec2(0.0, 1.0));
}

struct PkLight {
  vec3 irradiance;  // Multiply it by albedo / pi, and by the ambient occlusion.
  vec3 reflection;  // Occluded already. Multiply it by pk_specular.
};

// Both, from one look-up of the grids.
PkLight pk_light(vec3 position, vec3 face_normal, vec3 normal, vec3 to_viewer, float roughness,
                 float ambient_occlusion) {
  vec3 direction = reflect(-to_viewer, normal);
  float left;
  vec4 grids = pk_blend_grids(position, face_normal, normal, direction, left);
  float cosine = clamp(dot(normal, to_viewer), 0.0, 1.0);
  float unblocked = pow(max(cosine + ambient_occlusion, 1e-6), exp2(-16.0 * roughness * roughness - 1.0));
  PkLight light;
  light.irradiance = pk_add_sky(grids.xyz, normal, left);
  light.reflection = pk_blend_cubes(position, direction, roughness, vec2(grids.w, left)) *
                     clamp(unblocked - 1.0 + ambient_occlusion, 0.0, 1.0);
  return light;
}

// The irradiance of a lightmap for a normal from a normal map, in the bake's axes. `texel` is from pk_bake_page_texture,
// times its scale, and `slope` is from pk_bake_page_slopes at the same place.
vec3 pk_lightmap(vec3 texel, vec3 slope, vec3 normal) {
  return texel * max(1.0 + 4.0 * dot(slope - 0.5, normal), 0.0);
}

// The split-sum BRDF term, for a surface that reflects `f0` head on.
vec3 pk_specular(vec3 f0, vec3 normal, vec3 to_viewer, float roughness) {
  vec2 terms = pk_sample_brdf(vec2(clamp(dot(normal, to_viewer), 0.0, 1.0), roughness));
  return f0 * terms.x + terms.y;
}

#ifdef PK_HLSL
#undef vec2
#undef vec3
#undef vec4
#undef uvec3
#undef uvec4
#undef uintBitsToFloat
#endif
