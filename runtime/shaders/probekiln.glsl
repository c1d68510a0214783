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
#define unpackHalf2x16(word) f16tof32(uint2(word, (word) >> 16u))
#endif

#define PK_ZERO3 vec3(0.0, 0.0, 0.0)

// ---- Entries: 22 elements for each sky, probe and grid ------------------------------------------------

#define PK_TURNED 2u

uint pk_sky(uint number) { return 1u + 22u * number; }
vec4 pk_floats(uint element) { return uintBitsToFloat(pk_fetch(element)); }

// The leaf of a kd-tree: z is the element of its first member, and w their number. Without the bound on
// the depth, rows that were never uploaded would hang the GPU, and Mesa 22 loses the node that ends the loop.
uvec4 pk_leaf(uint root, vec3 position) {
  uvec4 node = pk_fetch(root);
  for (int depth = 0; depth < 64 && node.y < 3u; ++depth) {
    float along = node.y == 0u ? position.x : (node.y == 1u ? position.y : position.z);
    node = pk_fetch(node.z + (along > uintBitsToFloat(node.x) ? 1u : 0u));
  }
  return node;
}

vec3 pk_rotate(vec4 q, vec3 v) {
  vec3 twice = 2.0 * cross(q.xyz, v);
  return v + q.w * twice + cross(q.xyz, twice);
}

vec3 pk_unrotate(vec4 q, vec3 v) { return pk_rotate(vec4(-q.xyz, q.w), v); }

// A volume's weight at a point, and its nearness.
vec2 pk_claim(uint entry, vec3 position) {
  vec4 center = pk_floats(entry);
  uvec4 shape = pk_fetch(entry + 1u);
  vec3 half_size = uintBitsToFloat(shape.xyz);
  vec3 local = position - center.xyz;
  if (shape.w == PK_TURNED) local = pk_unrotate(pk_floats(entry + 2u), local);
  if (shape.w == 1u) local = vec3(-length(local), 0.0, 0.0);
  vec3 beyond = abs(local) - half_size;
  float weight = center.w;
  if (max(beyond.x, max(beyond.y, beyond.z)) > 0.0) {
    vec3 depth = max((-local - half_size) * pk_floats(entry + 3u).xyz, (local - half_size) * pk_floats(entry + 4u).xyz);
    float t = 1.0 - length(clamp(depth, 0.0, 1.0));
    if (t <= 0.0) return vec2(0.0, 0.0);
    weight *= t * t * (3.0 - 2.0 * t);
  }
  vec3 offset = position - pk_floats(entry + 5u).xyz;
  return vec2(weight, 1.0 / (dot(offset, offset) + 0.01 * dot(half_size, half_size) + 1e-12));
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
  vec4 mask;  // Likewise, the exposures of its shadowmask. Each is 64 in full light.
};

PkSh pk_empty_sh() {
  PkSh sh;
  sh.mean = PK_ZERO3;
  sh.sun = vec4(PK_ZERO3, 0.0);
  sh.mask = sh.sun;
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

// What grids and cubes are compared by, from SH9 summed over the channels. `beam` is further light, at `cosine`.
float pk_brightness(float mean, vec4 low, vec4 high, vec3 direction, float beam, float cosine) {
  PkLobe lobe = pk_lobe(direction);
  float irradiance = mean * PK_MEAN_LOBE + dot(low, lobe.low) + dot(high, lobe.high) + beam * pk_blurred_beam(cosine);
  return max(irradiance, 0.0) + 0.1 * (PK_MEAN_LOBE * mean + 0.25 * beam);
}

// ---- Grids --------------------------------------------------------------------------------------------

// A corner's word has this if its probe sees nothing, and is this if it has no probe.
#define PK_UNLIT 8u

uint pk_lane(uvec4 words, uint lane) {
  return (lane & 2u) == 0u ? ((lane & 1u) == 0u ? words.x : words.y) : ((lane & 1u) == 0u ? words.z : words.w);
}

vec4 pk_halves(uint a, uint b) { return vec4(unpackHalf2x16(a), unpackHalf2x16(b)); }

// Each byte plus 1024, in the order 0, 2, 1, 3. That takes no conversion from integers, which is slow.
vec4 pk_bytes(uint word) { return pk_halves((word & 0xff00ffu) | 0x64006400u, ((word >> 8u) & 0xff00ffu) | 0x64006400u); }

// `grid` is its last cell and its first element. Returns the element of the cell's corners, or 0.
uint pk_find_cell(uvec4 grid, uvec3 cell) {
  uint number = (cell.x >> 2u) + ((grid.x >> 2u) + 1u) * ((cell.y >> 2u) + ((grid.y >> 2u) + 1u) * (cell.z >> 2u));
  uint brick = pk_lane(pk_fetch(grid.w + (number >> 2u)), number);
  return brick == 0u ? 0u : grid.w + 2u * (brick + (cell.x & 3u) + 4u * (cell.y & 3u) + 16u * (cell.z & 3u));
}

uint pk_block(uvec4 grid, uint corner) { return grid.w + 2u * (corner >> 4u); }

void pk_add_light(uvec4 grid, uint corner, float weight, inout PkSh sh) {
  if (weight <= 0.0) return;
  uint block = pk_block(grid, corner);
  uvec4 rest = pk_fetch(block + 3u);
  float scale = weight * uintBitsToFloat(rest.y & 0x7f800000u);
  sh.mean += pk_halves(rest.x, rest.y).xyz * scale;
  sh.sun += (pk_bytes(rest.z).xzyw - vec4(1024.0, 1024.0, 1024.0, 1120.0)) * weight;
  sh.mask += (pk_bytes(rest.w).xzyw - 1120.0) * weight;
  for (int c = 0; c < 3; ++c) {
    uvec4 words = pk_fetch(block + uint(c));
    sh.low[c] += pk_halves(words.x, words.y) * scale;
    sh.high[c] += pk_halves(words.z, words.w) * scale;
  }
}

// What is left of a weight behind `count` occluders.
float pk_shade(float weight, uint element, uint count, vec3 p, vec3 bias) {
  for (uint end = element + 2u * count; element < end && weight > 0.0; element += 2u) {
    uvec4 words = pk_fetch(element);
    vec4 plane = pk_halves(words.x, words.y);
    vec2 folds_and_ramp = abs(unpackHalf2x16(words.w));
    float crossing = dot(plane.xyz, bias);
    float depth = dot(plane.xyz, p) + uintBitsToFloat(words.z) + plane.w * crossing +
                  folds_and_ramp.x * clamp(128.0 * crossing, -1.0, 1.0);
    float reach = max(depth, folds_and_ramp.y);
    if (depth > 0.0 && words.w >= 0x80000000u) {
      uvec4 edges = pk_fetch(element + 1u);
      vec4 at = vec4(p.xzy / 127.0, -1.0 / 64.0);
      float outside = max(max(dot(pk_bytes(edges.x), at), dot(pk_bytes(edges.y), at)),
                          max(dot(pk_bytes(edges.z), at), dot(pk_bytes(edges.w), at))) -
                      1152.0 * (at.x + at.y + at.z + at.w);
      reach += max((words.w & 0x8000u) != 0u ? -outside : outside, 0.0);
    }
    weight *= depth > 0.0 ? (reach - depth) / reach : 1.0;
  }
  return weight;
}

// A point in a grid, in cells.
struct PkPlace {
  uvec4 grid;
  uvec3 cell;
  uint corners;
  vec3 offset;  // From the cell, with the bias.
  vec3 within;  // The same, held to the lattice.
  vec3 bias;
};

vec3 pk_step(uint corner) { return vec3(float(corner & 1u), float((corner >> 1u) & 1u), float(corner >> 2u)); }

float pk_trilinear(vec3 within, uint corner) {
  return ((corner & 1u) != 0u ? within.x : 1.0 - within.x) * ((corner & 2u) != 0u ? within.y : 1.0 - within.y) *
         ((corner & 4u) != 0u ? within.z : 1.0 - within.z);
}

// `absent` gathers the weight of the corners that have no probe.
float pk_weigh_corner(PkPlace place, uint word, uint corner, inout float absent) {
  float weight = pk_trilinear(place.within, corner);
  if (word == PK_UNLIT) absent += weight;
  return pk_shade((word & PK_UNLIT) != 0u ? 0.0 : weight, pk_block(place.grid, word) + 4u, word & 7u,
                  place.offset - pk_step(corner), place.bias);
}

// For where the corners see little: adds their fallbacks, times `need`, and returns their weight.
float pk_add_fallbacks(PkPlace place, float need, inout PkSh sh) {
  float total = 0.0;
  for (uint corner = 0u; corner < 8u; ++corner) {
    uint word = pk_lane(pk_fetch(place.corners + (corner >> 2u)), corner);
    if (word == PK_UNLIT) continue;
    uint element = pk_block(place.grid, word) + 2u;
    uint head = pk_fetch(element + 1u).y >> 16u;
    while ((head & 8u) != 0u) {
      element += 2u + 2u * (head & 7u);
      head = pk_fetch(element).x;
      float weight = pk_shade(pk_trilinear(place.within, corner) * need, element + 2u, head & 7u,
                              place.offset - pk_step(corner), place.bias);
      vec3 there = vec3(place.cell) + pk_step(corner) + (pk_bytes(head ^ 0x80808080u).zyw - 1152.0);
      vec3 room = min(there, vec3(place.grid.xyz) - there);
      if (weight <= 0.0 || min(room.x, min(room.y, room.z)) < 0.0) continue;
      uint corners = pk_find_cell(place.grid, uvec3(there));
      uint source = corners == 0u ? PK_UNLIT : pk_fetch(corners).x;
      if (source == PK_UNLIT) continue;
      pk_add_light(place.grid, source, weight, sh);
      total += weight;
    }
  }
  return total;
}

// Returns the grid's coverage. The light is `sh` over `total`, in the bake's axes.
float pk_sample_grid(uint entry, vec3 position, vec3 face_normal, out PkSh sh, out float total) {
  vec4 origin = pk_floats(entry + 6u);
  uvec4 x = pk_fetch(entry + 7u);
  uvec4 y = pk_fetch(entry + 8u);
  uvec4 z = pk_fetch(entry + 9u);
  vec3 to_x = uintBitsToFloat(x.xyz);
  vec3 to_y = uintBitsToFloat(y.xyz);
  vec3 to_z = uintBitsToFloat(z.xyz);
  vec3 from_origin = position - origin.xyz;
  PkPlace place;
  place.grid = uvec4(x.w, y.w, z.w, pk_fetch(entry + 11u).w);
  place.bias = vec3(dot(to_x, face_normal), dot(to_y, face_normal), dot(to_z, face_normal)) * origin.w;
  vec3 at = vec3(dot(to_x, from_origin), dot(to_y, from_origin), dot(to_z, from_origin)) + place.bias;
  vec3 inside = clamp(at, PK_ZERO3, vec3(place.grid.xyz));
  place.cell = uvec3(inside);
  place.offset = at - floor(inside);
  place.within = inside - floor(inside);
  place.corners = pk_find_cell(place.grid, place.cell);
  sh = pk_empty_sh();
  total = 0.0;
  if (place.corners == 0u) return 0.0;

  float absent = 0.0;
  for (uint side = 0u; side < 2u; ++side) {
    uvec4 words = pk_fetch(place.corners + side);
    vec4 weights;
    weights.x = pk_weigh_corner(place, words.x, 4u * side, absent);
    weights.y = pk_weigh_corner(place, words.y, 4u * side + 1u, absent);
    weights.z = pk_weigh_corner(place, words.z, 4u * side + 2u, absent);
    weights.w = pk_weigh_corner(place, words.w, 4u * side + 3u, absent);
    pk_add_light(place.grid, words.x, weights.x, sh);
    pk_add_light(place.grid, words.y, weights.y, sh);
    pk_add_light(place.grid, words.z, weights.z, sh);
    pk_add_light(place.grid, words.w, weights.w, sh);
    total += weights.x + weights.y + weights.z + weights.w;
  }
  float seen = total;
  if (total < 0.125) {
    float more = pk_add_fallbacks(place, (1.0 - 8.0 * total) / 16.0, sh);
    total += more;
    seen += 16.0 * more;
    // No probe sees the inside of a solid.
    for (uint corner = 0u; corner < 8u && seen <= 1e-12 && absent <= 0.0; ++corner) {
      uint word = pk_lane(pk_fetch(place.corners + (corner >> 2u)), corner);
      if (word != PK_UNLIT) pk_add_light(place.grid, word, pk_trilinear(place.within, corner), sh);
      total = 1.0;
    }
  }
  return total <= 1e-12 ? 0.0 : (absent > 0.0 ? seen / (seen + absent) : 1.0);
}

// xyz is the grids' irradiance, and w their brightness toward `direction`. `left` is the share with no grid.
vec4 pk_blend_grids(vec3 position, vec3 face_normal, vec3 normal, vec3 direction, out float left, out vec4 mask) {
  uvec4 leaf = pk_leaf(pk_fetch(0u).z, position);
  vec4 sum = vec4(PK_ZERO3, 0.0);
  PkRank rank = pk_empty_rank();
  PkRank mask_rank = rank;
  float unmasked = 1.0;
  mask = sum;
  left = 1.0;
  for (uint i = leaf.z; i < leaf.z + leaf.w && left > 1e-6; ++i) {
    uvec4 member = pk_fetch(i);
    uint entry = member.x;
    vec2 claim = pk_claim(entry, position);
    if (claim.x > 0.0) {
      PkSh sh;
      float total;
      float weight = claim.x * pk_sample_grid(entry, position, face_normal, sh, total);
      vec3 facing = normal;
      vec3 mirrored = direction;
      uvec4 sunlight = pk_fetch(entry + 12u);
      if (sunlight.w == PK_TURNED) {
        facing = pk_unrotate(pk_floats(entry + 10u), normal);
        mirrored = pk_unrotate(pk_floats(entry + 10u), direction);
      }
      vec3 toward = pk_floats(entry + 11u).xyz;
      float per_exposure = 1.0 / max(64.0 * total, 1e-10);
      vec3 sun = uintBitsToFloat(sunlight.xyz) * sh.sun.xyz * clamp(sh.sun.w * per_exposure, 0.0, 1.0);
      float brightness = pk_brightness(sh.mean.x + sh.mean.y + sh.mean.z, sh.low[0] + sh.low[1] + sh.low[2],
                                       sh.high[0] + sh.high[1] + sh.high[2], mirrored, sun.x + sun.y + sun.z,
                                       dot(mirrored, toward));
      vec4 value = vec4(pk_evaluate(sh, facing) + sun * max(dot(facing, toward), 0.0), brightness);
      if (weight > 0.0) {
        pk_join_rank(rank, value / total, weight, claim.y);
        pk_join_rank(mask_rank, clamp(sh.mask * per_exposure, 0.0, 1.0), weight, claim.y);
      }
    }
    if (member.y != 0u) {
      pk_close_rank(rank, sum, left);
      pk_close_rank(mask_rank, mask, unmasked);
    }
  }
  if (left <= 1e-6) left = 0.0;
  mask += left;
  return sum;
}

vec3 pk_add_sky(vec3 irradiance, vec3 normal, float left) {
  for (uint sky = 0u; sky < 2u && left > 0.0; ++sky) {
    uint entry = pk_sky(sky);
    float cosine = dot(normal, pk_floats(entry + 5u).xyz);
    vec3 sharpening = pk_floats(entry + 19u).xyz * (max(cosine, 0.0) - pk_blurred_beam(cosine));
    irradiance += (pk_evaluate(pk_entry_sh(entry), normal) + sharpening) * (left * pk_floats(entry).w);
  }
  return max(irradiance, PK_ZERO3);
}

// ---- Cubes --------------------------------------------------------------------------------------------

// The way from the capture to where the ray leaves the box, and how many times smaller that spot looks from here.
vec4 pk_project(uint entry, uvec4 box, vec3 position, vec3 direction) {
  vec3 center = uintBitsToFloat(box.xyz);
  vec3 half_size = pk_floats(entry + 7u).xyz;
  vec3 start = position - center;
  vec3 along = direction;
  if ((box.w & PK_TURNED) != 0u) {
    start = pk_unrotate(pk_floats(entry + 8u), start);
    along = pk_unrotate(pk_floats(entry + 8u), along);
  }
  start = clamp(start, -half_size, half_size);
  vec3 gaps = half_size + start * (2.0 * step(along, PK_ZERO3) - 1.0);
  vec3 lengths = (gaps + 1e-10) / max(abs(along), 1e-27);
  float reach = min(lengths.x, min(lengths.y, lengths.z));
  vec3 hit = start + along * reach;
  if ((box.w & PK_TURNED) != 0u) hit = pk_rotate(pk_floats(entry + 8u), hit);
  hit += center - pk_floats(entry + 5u).xyz;
  float squared = dot(hit, hit);
  return squared > 0.0 ? vec4(normalize(hit), clamp(reach * reach / squared, 1.0, 1e6)) : vec4(direction, 1.0);
}

// `here` is the grids' brightness and the share with no grid, or (0, 1) for no occlusion.
vec3 pk_probe_radiance(uint entry, vec3 position, vec3 direction, float roughness, vec2 here) {
  uvec4 box = pk_fetch(entry + 6u);
  vec4 seen = vec4(direction, 1.0);
  if (box.w != 0u) seen = pk_project(entry, box, position, direction);
  direction = seen.xyz;
  float there = pk_brightness(pk_floats(entry + 12u).w, pk_floats(entry + 20u), pk_floats(entry + 21u), direction, 0.0, 0.0);
  float smoothness = max(1.0 - 2.0 * roughness, 0.0);
  float allowed = here.x * (1.0 + smoothness * smoothness * (2.5 * seen.w - 1.0));
  float visible = there > allowed ? min(here.y + allowed / there, 1.0) : 1.0;
  uint levels = pk_fetch(entry + 7u).w;
  if (levels == 0u) return max(pk_evaluate(pk_entry_sh(entry), direction), PK_ZERO3) * (0.31830989 * visible);
  uvec4 scale = pk_fetch(entry + 10u);
  float level = float(levels - 1u) * roughness * ((scale.w & 1u) != 0u ? 1.0 : 2.0 - roughness);
  if ((scale.w & PK_TURNED) != 0u) direction = pk_unrotate(pk_floats(entry + 9u), direction) * pk_floats(entry + 11u).xyz;
  return pk_sample_cube(pk_fetch(entry + 5u).w, direction, level) * uintBitsToFloat(scale.xyz) * visible;
}

vec3 pk_blend_cubes(vec3 position, vec3 direction, float roughness, vec2 here) {
  uvec4 leaf = pk_leaf(pk_fetch(0u).y, position);
  vec4 sum = vec4(PK_ZERO3, 0.0);
  PkRank rank = pk_empty_rank();
  float left = 1.0;
  roughness = clamp(roughness, 0.0, 1.0);
  uint end = leaf.z + leaf.w;
  for (uint i = leaf.z; i < end + 2u && left > 0.0; ++i) {
    // The two skies follow the leaf's members, and share what is left.
    uvec4 member = uvec4(pk_sky(i - end), i - end, 0u, 0u);
    if (i < end) member = pk_fetch(i);
    vec2 claim = vec2(pk_floats(member.x).w, 1.0);
    if (i < end) claim = pk_claim(member.x, position);
    if (claim.x > 0.0)
      pk_join_rank(rank, vec4(pk_probe_radiance(member.x, position, direction, roughness, here), 0.0), claim.x, claim.y);
    if (member.y != 0u) pk_close_rank(rank, sum, left);
  }
  return sum.xyz;
}

// ---- What to call -------------------------------------------------------------------------------------

// `face_normal` is the mesh's own, and says which side of a wall is meant. It is zero for a point in the air.
// `normal` may come from a normal map.
vec3 pk_irradiance(vec3 position, vec3 face_normal, vec3 normal) {
  float left;
  vec4 mask;
  vec3 irradiance = pk_blend_grids(position, face_normal, normal, normal, left, mask).xyz;
  return pk_add_sky(irradiance, normal, left);
}

// Prefiltered light from a direction, with no occlusion.
vec3 pk_radiance(vec3 position, vec3 direction, float roughness) {
  return pk_blend_cubes(position, direction, roughness, vec2(0.0, 1.0));
}

struct PkLight {
  vec3 irradiance;  // Multiply it by albedo / pi, and by the ambient occlusion.
  vec3 reflection;  // Occluded already. Multiply it by pk_specular.
  vec4 shadowmask;  // For pk_lamp_shadow. It costs nothing if it is not used.
};

// All three, from one look-up of the grids.
PkLight pk_light(vec3 position, vec3 face_normal, vec3 normal, vec3 to_viewer, float roughness,
                 float ambient_occlusion) {
  vec3 direction = reflect(-to_viewer, normal);
  float left;
  vec4 mask;
  vec4 grids = pk_blend_grids(position, face_normal, normal, direction, left, mask);
  float cosine = clamp(dot(normal, to_viewer), 0.0, 1.0);
  float unblocked = pow(max(cosine + ambient_occlusion, 1e-6), exp2(-16.0 * roughness * roughness - 1.0));
  PkLight light;
  light.shadowmask = mask;
  light.irradiance = pk_add_sky(grids.xyz, normal, left);
  light.reflection = pk_blend_cubes(position, direction, roughness, vec2(grids.w, left)) *
                     clamp(unblocked - 1.0 + ambient_occlusion, 0.0, 1.0);
  return light;
}

// What to multiply a lamp's light by. `shadowmask` is from pk_light, or from the page or the vertices of a surface that has
// its own light. The rest are from pk_bake_lamp_info, and `position` is in the bake's space.
float pk_lamp_shadow(vec4 shadowmask, uint channel, vec3 low, vec3 high, vec3 position) {
  vec3 beyond = max(low - position, position - high);
  float share = channel < 2u ? (channel == 0u ? shadowmask.x : shadowmask.y) : (channel == 2u ? shadowmask.z : shadowmask.w);
  return max(beyond.x, max(beyond.y, beyond.z)) > 0.0 ? 0.0 : share;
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
#undef unpackHalf2x16
#endif
