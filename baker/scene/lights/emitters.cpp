// Collects emissive triangles, cuts them into pieces that glow evenly, and samples each by area.
#include "baker/scene/lights/emitters.h"

#include <numeric>

#include "baker/cpu/parallel.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

// A level with more glowing texels than this has them looked at more sparsely. Each triangle may take an even
// share at least.
constexpr double most_looks = 1 << 25;

// Whether a hundredth of its texels give half of its light.
bool is_spotty(const Image& image) {
  std::array<double, 256> counts{};
  for (const glm::u8vec4 texel : image.texels) ++counts[std::max({texel.r, texel.g, texel.b})];
  double all = 0, brightest = 0, left = static_cast<double>(image.texels.size()) / 100;
  for (int value = 255; value > 0; --value) {
    all += counts[value] * value * value;
    brightest += std::clamp(left, 0.0, counts[value]) * value * value;
    left -= counts[value];
  }
  return brightest > all / 2;
}

}  // namespace

Emitters::Emitters(const Geometry& geometry, const GroupFilter& groups) : geometry_(geometry) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> glowing;
  std::vector<std::optional<bool>> are_spotty(geometry.scene().images.size());
  const auto has_spots = [&](const Texture& texture) {
    if (!texture) return false;
    std::optional<bool>& known = are_spotty[texture.image];
    if (!known) known = is_spotty(geometry.scene().images[texture.image]);
    return *known;
  };
  for (std::uint32_t index = 0; index < geometry.parts().size(); ++index) {
    const Part& part = geometry.parts()[index];
    const Material& material = *part.material;
    // A door's leaf may be elsewhere, so its glow is left to rays.
    if (material.glow() == glm::vec3(0) || part.leaf >= 0 || !groups.admits(material.group) ||
        (material.unlit && !has_spots(material.base_color_texture)))
      continue;
    for (std::uint32_t triangle = 0; triangle < part.mesh->triangles.size(); ++triangle)
      glowing.emplace_back(index, triangle);
  }
  const auto hit_of = [&](std::size_t i) { return Hit{glowing[i].first, glowing[i].second}; };
  std::vector<double> looks(glowing.size());
  parallel_each(looks.size(), [&](std::size_t i) {
    looks[i] = GlowMap::looks_needed(geometry.mesh_point(hit_of(i)), geometry.scene());
  });
  double most = most_looks;
  while (most > 4 && std::accumulate(looks.begin(), looks.end(), 0.0, [&](double sum, double some) {
                       return sum + std::min(some, most);
                     }) > most_looks)
    most /= 2;

  constexpr std::size_t run = 65536;
  std::vector<LightBounds> bounds;
  for (std::size_t first = 0; first < glowing.size(); first += run) {
    std::vector<std::vector<GlowPiece>> pieces(std::min(run, glowing.size() - first));
    std::vector<std::optional<GlowMap>> maps(pieces.size());
    parallel_each(pieces.size(), [&](std::size_t i) {
      maps[i].emplace(geometry, hit_of(first + i), std::min(looks[first + i], std::max(most, 4.0)),
                      pieces[i]);
    });
    for (std::size_t i = 0; i < pieces.size(); ++i)
      add_triangle(hit_of(first + i), std::move(*maps[i]), pieces[i], bounds);
  }
  part_starts_.resize(geometry.parts().size() + 1, static_cast<std::uint32_t>(triangles_.size()));
  tree_ = LightTree(bounds);
}

void Emitters::add_triangle(Hit at, GlowMap map, std::span<const GlowPiece> pieces,
                            std::vector<LightBounds>& bounds) {
  const Part& part = geometry_.parts()[at.part];
  const auto p = part.corners(at.triangle);
  const glm::dvec3 across = glm::cross(glm::dvec3(p[1] - p[0]), glm::dvec3(p[2] - p[0]));
  const double area = glm::length(across) / 2;
  if (pieces.empty() || !(area > 1e-18)) return;
  const auto number = static_cast<std::uint32_t>(triangles_.size());
  part_starts_.resize(at.part + 1, number);
  triangles_.push_back({at.part, at.triangle, static_cast<float>(area),
                        static_cast<std::uint32_t>(pieces_.size()), std::move(map)});
  const glm::vec3 front = glm::vec3(glm::normalize(across)) * part.facing;
  for (const GlowPiece& piece : pieces) {
    pieces_.push_back({piece, number});
    LightBounds& light = bounds.emplace_back(
        part.material->double_sided ? LightBounds{.spread = 0.5F} : LightBounds{.axis = front, .spread = 0});
    light.intensity = area * piece.fraction * piece.radiance;
    for (int i = 0; i < 3; ++i)
      light.corners[i] = p[0] + (p[1] - p[0]) * piece.corners[i].x + (p[2] - p[0]) * piece.corners[i].y;
  }
}

LightSample Emitters::sample(const Receiver& receiver, float choice, glm::vec2 u) const {
  const LightTree::Pick pick = tree_.pick(receiver, choice);
  if (pick.probability == 0) return {};
  const Piece& piece = pieces_[pick.light];
  const Triangle& triangle = triangles_[piece.triangle];
  const Part& part = geometry_.parts()[triangle.part];
  const Hit at{triangle.part, triangle.triangle, piece.at(sample_triangle(u))};
  const SurfacePoint surface = geometry_.surface_point(at, part.corners(at.triangle)[0] - receiver.position);
  if (!surface.is_front && !part.material->double_sided) return {};

  const glm::vec3 offset = surface.position - receiver.position;
  const float distance = glm::length(offset), height = -glm::dot(offset, surface.normal);
  if (!(height > 2 * surface.clearance)) return {};
  const float sample_density =
      pick.probability * square(distance) * (distance / height) / (triangle.area * piece.fraction);
  if (!(sample_density > 1e-20F)) return {};
  return {offset / distance,
          distance * (1 - 4e-6F - surface.clearance / height),
          geometry_.mesh_point(at).emission() / sample_density,
          sample_density,
          0,
          part.mask};
}

float Emitters::density(const Receiver& receiver, const Hit& hit, const SurfacePoint& surface) const {
  const auto first = triangles_.begin() + part_starts_[hit.part],
             last = triangles_.begin() + part_starts_[hit.part + 1];
  const auto found =
      std::partition_point(first, last, [&](const Triangle& t) { return t.triangle < hit.triangle; });
  if (found == last || found->triangle != hit.triangle) return 0;
  const glm::vec3 offset = surface.position - receiver.position;
  const float distance = glm::length(offset), height = -glm::dot(offset, surface.normal);
  if (!(height > 2 * surface.clearance)) return 0;
  const std::uint32_t within = found->map.piece_at(hit.weights);
  if (within == GlowMap::none) return 0;
  const std::uint32_t piece = found->first_piece + within;
  return tree_.probability(receiver, piece) * square(distance) * (distance / height) /
         (found->area * pieces_[piece].fraction);
}

}  // namespace probekiln
