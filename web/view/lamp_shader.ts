// The direct light of lamps, by the baker's rules. three.js's own lamps fade differently, and only a few of them can
// have shadows.
import {lampTypes} from './snapshot.js';

/** A lamp's row has these texels, and then for each shadow map a matrix and a tile. */
export const lampTexels = 7, mapTexels = 5;

export const lampShader = `
uniform int lampCount;
uniform highp sampler2D lampRows;
uniform highp sampler2DShadow lampShadows;
uniform highp sampler2DArray lampCookies;
${lampTypes.map((name, i) => `const float ${name}Lamp = ${i}.0;`).join('\n')}

vec4 lampTexel(int lamp, int texel) { return texelFetch(lampRows, ivec2(texel, lamp), 0); }
vec3 lampTurn(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// Negative outside the map. A texel's size grows with \`spread\`.
float lampShadow(int lamp, int map, vec3 place, vec3 away, float spread) {
  int first = ${lampTexels} + ${mapTexels} * map;
  mat4 toMap = mat4(lampTexel(lamp, first), lampTexel(lamp, first + 1), lampTexel(lamp, first + 2), lampTexel(lamp, first + 3));
  vec4 tile = lampTexel(lamp, first + 4), clip = toMap * vec4(place + away * tile.w * spread, 1.0);
  vec3 at = clip.xyz / clip.w * 0.5 + 0.5;
  float texel = 1.0 / float(textureSize(lampShadows, 0).x), lit = 0.0;
  if (clip.w <= 0.0 || max(abs(at.x - 0.5), abs(at.y - 0.5)) > 0.5 - 2.0 * texel / tile.z) return -1.0;
  for (int i = 0; i < 9; ++i) {
    vec2 offset = 0.8 * texel * vec2(i % 3 - 1, i / 3 - 1);
    lit += textureLod(lampShadows, vec3(tile.xy + at.xy * tile.z + offset, min(at.z, 1.0)), 0.0);
  }
  return lit / 9.0;
}

// \`at\` runs from -1 to 1, rightward and upward.
vec3 lampCookie(float layer, vec2 at) {
  return layer < 0.0 ? vec3(1.0) : textureLod(lampCookies, vec3(0.5 + vec2(0.5, -0.5) * at, layer), 0.0).rgb;
}

// Relative to the inverse square.
float lampFading(float away, float falloff, float range) {
  return pow(away, 2.0 - falloff) * (range > 0.0 ? max(1.0 - pow4(away / range), 0.0) : 1.0);
}

// The irradiance on a surface that faces the lamp. \`toward\` is zero for ambient light.
vec3 lampLight(int lamp, vec3 place, vec3 face, vec4 mask, out vec3 toward) {
  vec4 where = lampTexel(lamp, 0), source = lampTexel(lamp, 1), turn = lampTexel(lamp, 2);
  vec4 beam = lampTexel(lamp, 3), shape = lampTexel(lamp, 4), more = lampTexel(lamp, 5);
  float type = where.w, range = source.w, falloff = beam.z, cookie = shape.w;
  vec3 light = source.rgb, outward = place - where.xyz, local = lampTurn(vec4(-turn.xyz, turn.w), outward);
  toward = vec3(0.0);
  if (type == ambientLamp) return PI * light;

  if (type == directionalLamp) {
    toward = lampTurn(turn, vec3(0.0, 0.0, 1.0));
    light *= lampCookie(cookie, 2.0 * fract(local.xy / shape.xy + 0.5) - 1.0);
  } else if (type == rectangleLamp || type == discLamp) {
    // The sum of sixteen small discs, as vectors, gives the irradiance for any normal that sees them all.
    float height = shape.z > 0.0 ? abs(local.z) : -local.z;
    if (height <= 0.0) return vec3(0.0);
    // With a spread, only the part that the slats let through is summed.
    vec2 slats = lampTexel(lamp, 6).xy, low = max((local.xy - slats.x * height) / shape.xy * 2.0, -1.0), high = min((local.xy + slats.x * height) / shape.xy * 2.0, 1.0);
    if (low.x >= high.x || low.y >= high.y) return vec3(0.0);
    bool isRound = type == discLamp && high - low == vec2(2.0);
    float area = shape.x * shape.y * (high.x - low.x) * (high.y - low.y) / 64.0 * (isRound ? PI / 4.0 : 1.0);
    vec3 sum = vec3(0.0), color = vec3(0.0);
    float total = 0.0;
    for (int i = 0; i < 16; ++i) {
      vec2 at = (vec2(i & 3, i >> 2) - 1.5) / 2.0;
      at = isRound ? at * sqrt(1.0 - 0.5 * at.yx * at.yx) : mix(low, high, 0.5 + 0.5 * at);
      if (type == discLamp && length(at) > 1.0) continue;
      vec3 offset = vec3(at * shape.xy / 2.0, 0.0) - local;
      float away = length(offset), amount = area * height / away / (away * away + area / (2.0 * PI)) * lampFading(away, falloff, range);
      amount *= slats.y * max(1.0 - length(offset.xy) / (height * slats.x), 0.0);
      sum += amount * offset / away;
      color += amount * lampCookie(cookie, at);
      total += amount;
    }
    if (total <= 0.0) return vec3(0.0);
    toward = lampTurn(turn, normalize(sum));
    light *= length(sum) * color / total;
  } else {
    float away = max(length(outward), 1e-6), reach = max(away, beam.w);
    vec3 way = local / away;
    toward = -outward / away;
    light *= lampFading(reach, falloff, range) / (reach * reach);
    light *= lampCookie(more.w, vec2(atan(way.y, way.x) / PI, 1.0 - 2.0 * acos(clamp(-way.z, -1.0, 1.0)) / PI));
    if (type == pointLamp) {
      light *= lampCookie(cookie, vec2(atan(way.x, -way.z), 2.0 * asin(clamp(way.y, -1.0, 1.0))) / PI);
    } else {
      float fraction = saturate((-way.z - beam.x) * beam.y);
      if (fraction <= 0.0) return vec3(0.0);
      light *= fraction * fraction * mix(1.0, 3.0 - 2.0 * fraction, more.z) * lampCookie(cookie, way.xy / (-way.z * more.y));
    }
  }
  if (dot(toward, face) <= 0.0) return vec3(0.0);
  if (more.x == 0.0 || light == vec3(0.0)) return light;
  #ifdef HAS_SHADOWMASK
    int masked = int(lampTexel(lamp, 6).z);
    if (masked >= 0) return light * pkMaskedLamp(mask, place, masked);
  #endif

  vec3 away = 2.0 * face + toward, size = abs(outward);
  float lit;
  if (type == directionalLamp) {
    lit = lampShadow(lamp, 0, place, away, 1.0);
    if (lit < 0.0 && more.x > 1.0) lit = lampShadow(lamp, 1, place, away, 1.0);
  } else {
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    lit = lampShadow(lamp, 2 * axis + int(outward[axis] < 0.0), place, away, size[axis]);
  }
  return lit < 0.0 ? light : light * lit;
}
`;
