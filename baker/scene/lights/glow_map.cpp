// The longest edge is halved until pieces are the size of texels. On the way back, a cut stays only where it
// would take much noise out of sampling by area.
#include "baker/scene/lights/glow_map.h"

#include "baker/math/sampler.h"
#include "baker/math/warps.h"

namespace probekiln {
namespace {

constexpr struct {
  float texels_a_look = 1;
  int cuts_in_a_piece = 4;  // The fewest. It bounds the pieces of a texture that is all specks.
  float useful_cut =
      0.8F;  // It leaves at most this much of the root mean square. Cutting off a black half leaves 0.71.
  // The looks at a triangle whose alpha varies in a way that no texture tells.
  double alpha_looks = 16;
} glowing;

// From a triangle's weights to texels of whichever texture is finer there: that of its emission, or of its
// alpha.
glm::mat2 texel_metric(const MeshPoint& point, const Scene& scene) {
  const Material& material = point.material();
  const bool has_alpha = material.alpha_mode != AlphaMode::opaque;
  glm::mat2 finest(has_alpha ? static_cast<float>(std::sqrt(2 * glowing.alpha_looks)) : 0);
  for (const Texture& texture :
       {material.emission_texture, has_alpha || material.unlit ? material.base_color_texture : Texture()}) {
    const std::vector<glm::vec2>* uvs = texture ? point.uvs(texture) : nullptr;
    if (!uvs) continue;
    const Image& image = scene.images[texture.image];
    const glm::uvec3 index = point.corners();
    const glm::mat2 metric = glm::mat2(image.width, 0, 0, image.height) * glm::mat2(texture.uv_transform) *
                             glm::mat2((*uvs)[index.y] - (*uvs)[index.x], (*uvs)[index.z] - (*uvs)[index.x]);
    const auto size = [](const glm::mat2& m) { return glm::length(m[0]) + glm::length(m[1]); };
    if (size(metric) > size(finest) && size(metric) < 1e15F) finest = metric;
  }
  return finest;
}

}  // namespace

class GlowMap::Builder {
 public:
  struct Glow {
    float mean, square;  // Over the piece.
    float spread;        // The mean over its pieces of their root mean squares.
  };

  Builder(const Geometry& geometry, Hit triangle, std::vector<Node>& nodes, std::vector<GlowPiece>& pieces)
      : geometry_(geometry),
        at_(triangle),
        metric_(texel_metric(geometry.mesh_point(triangle), geometry.scene())),
        unit_(mean_component(geometry.parts()[triangle.part].material->glow())),
        nodes_(nodes),
        pieces_(pieces),
        first_piece_(pieces.size()) {}

  Glow build(GlowPiece piece, int cuts) {
    const std::size_t node = nodes_.size(), piece_count = pieces_.size();
    nodes_.emplace_back();
    Glow glow{};
    if (cuts > glowing.cuts_in_a_piece) {
      const std::array<GlowPiece, 2> halves = cut(piece);
      const Glow first = build(halves[0], cuts - 1);
      nodes_[node] = {line_between(halves), static_cast<std::uint32_t>(nodes_.size())};
      glow = join(first, build(halves[1], cuts - 1));
      if (glow.spread < glowing.useful_cut * std::sqrt(glow.square)) return glow;
      nodes_.resize(node + 1);
      pieces_.resize(piece_count);
    } else {
      glow = measure(piece, cuts);
    }
    nodes_[node] = {.piece = glow.mean > 0 ? static_cast<std::uint32_t>(piece_count - first_piece_) : none};
    piece.radiance = glow.mean * unit_;
    if (glow.mean > 0) pieces_.push_back(piece);
    return {glow.mean, glow.square, std::sqrt(glow.square)};
  }

 private:
  static Glow join(Glow a, Glow b) {
    return {(a.mean + b.mean) / 2, (a.square + b.square) / 2, (a.spread + b.spread) / 2};
  }

  // Both halves start with the two ends of the cut.
  [[nodiscard]] std::array<GlowPiece, 2> cut(const GlowPiece& piece) const {
    int apex = 0;
    float longest = -1;
    for (int i = 0; i < 3; ++i) {
      const glm::vec2 edge = metric_ * (piece.corners[(i + 1) % 3] - piece.corners[(i + 2) % 3]);
      if (glm::dot(edge, edge) <= longest) continue;
      longest = glm::dot(edge, edge);
      apex = i;
    }
    const glm::vec2 a = piece.corners[(apex + 1) % 3], b = piece.corners[(apex + 2) % 3],
                    middle = (a + b) / 2.0F;
    return {{{{piece.corners[apex], middle, a}, piece.fraction / 2},
             {{piece.corners[apex], middle, b}, piece.fraction / 2}}};
  }

  static glm::vec3 line_between(const std::array<GlowPiece, 2>& halves) {
    const auto& [from, to, beyond] = halves[1].corners;
    const glm::vec2 across(from.y - to.y, to.x - from.x);
    return glm::vec3(across, -glm::dot(across, from)) * std::copysign(1.0F, glm::dot(across, beyond - from));
  }

  Glow measure(const GlowPiece& piece, int cuts) {
    if (cuts > 0) {
      const std::array<GlowPiece, 2> halves = cut(piece);
      return join(measure(halves[0], cuts - 1), measure(halves[1], cuts - 1));
    }
    // Where looks are sparse, a regular pattern of them could miss the same spot in every tile of a texture.
    const bool is_sparse =
        std::abs(glm::determinant(metric_)) * piece.fraction / 2 > 2 * glowing.texels_a_look;
    at_.weights = piece.at(is_sparse ? sample_triangle(Sampler(hash(at_.triangle, ++looks_), 0).next2())
                                     : glm::vec2(1.0F / 3));
    const float value = mean_component(geometry_.mesh_point(at_).emission()) / unit_;
    return {value, square(value), value};
  }

  const Geometry& geometry_;
  Hit at_;
  glm::mat2 metric_;
  float unit_;
  std::vector<Node>& nodes_;
  std::vector<GlowPiece>& pieces_;
  std::size_t first_piece_;
  std::uint64_t looks_ = 0;
};

// A sliver of a texture takes a look for each texel along it.
double GlowMap::looks_needed(const MeshPoint& point, const Scene& scene) {
  const glm::dmat2 metric = texel_metric(point, scene);
  const double length = glm::length(metric[0]) + glm::length(metric[1]);
  return std::max(std::abs(glm::determinant(metric)) / 2 / glowing.texels_a_look, std::min(length, 4096.0)) +
         (length > 0 ? 2 : 1);
}

GlowMap::GlowMap(const Geometry& geometry, Hit triangle, double looks, std::vector<GlowPiece>& pieces) {
  const auto cuts = static_cast<int>(std::lround(std::log2(looks)));
  std::vector<Node> nodes;
  Builder(geometry, triangle, nodes, pieces).build({}, cuts);
  if (nodes.size() > 1) nodes_ = std::move(nodes);
}

std::uint32_t GlowMap::piece_at(glm::vec2 weights) const {
  if (nodes_.empty()) return 0;
  const Node* node = nodes_.data();
  while (node->second > 0)
    node = glm::dot(node->line, glm::vec3(weights, 1)) > 0 ? &nodes_[node->second] : node + 1;
  return node->piece;
}

}  // namespace probekiln
