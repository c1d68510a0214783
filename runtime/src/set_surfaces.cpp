// Lightmaps and vertex light as they stand in a set: with its tints, and its doors.
#include "change_tables.h"
#include "handles.h"
#include "surfaces.h"

namespace probekiln::runtime {
namespace {

using Texel = std::array<float, 4>;
using changes::tile_side;
using changes::tile_texels;

// A page, or the vertices of a primitive.
class MixedSurface {
 public:
  PK_NOT_INLINE PK_COLD MixedSurface(const pk_set* set, pk_id bake, std::uint32_t what, std::uint32_t index,
                                     std::uint32_t primitive)
      : set_(set),
        owner_(set && what <= PK_MIX_SHADOWMASK ? find_id(set->bakes, bake) : nullptr),
        target_{changes::In::surface, static_cast<changes::Of>(what), index, primitive} {
    if (!owner_) return;
    const pk_bake& own = *owner_->bake;
    for (std::size_t i = 0; i < layer_count(); ++i)
      tints_[i] = tint_of(*set, has_groups() ? own.surface_groups[i].name : layout::default_group.data());
    if (primitive != changes::no_primitive) {
      vertices_ = vertex_light(&own.surfaces, index, primitive, &size);
    } else if (index < own.pages.size()) {
      page_ = &own.pages[index].image;
      size = page_->info.resolution;
    }
  }

  std::size_t size = 0;  // The side of the page, or the number of vertices. 0 if there is no such thing.

  [[nodiscard]] bool is_light() const { return target_.of == changes::Of::light; }

  [[nodiscard]] bool has_changed(std::uint32_t tile, std::uint32_t update_count) const {
    bool changed = update_count == 0 || owner_->replaced_at > update_count ||
                   (is_light() && set_->tinted_at > update_count);
    for (ChangeTables table(*set_, *owner_, target_); !changed && table.next();)
      changed = table.opening.changed_at > update_count && table.find(tile);
    return changed;
  }

  // Of a page, in its rows.
  [[nodiscard]] std::size_t texel_of(std::uint32_t tile, std::uint32_t within) const {
    const std::size_t across = size / tile_side;
    return (tile / across * tile_side + within / tile_side) * size + tile % across * tile_side +
           within % tile_side;
  }

  // `count` of a tile's texels, from its `first`.
  PK_NOT_INLINE void mix(std::uint32_t tile, std::uint32_t first, std::uint32_t count, Texel* texels) const {
    for (std::uint32_t i = 0; i < count; ++i)
      texels[i] = !is_light() ? Texel{}
                  : page_     ? shut_texel(texel_of(tile, first + i))
                              : shut_vertex(tile * tile_texels + first + i);
    for (ChangeTables table(*set_, *owner_, target_); table.next();) {
      const std::uint8_t* values = table.opening.amount > 0 ? table.find(tile) : nullptr;
      const auto [r, g, b] = tints_[table.head.layer];
      const Texel weights = is_light() ? Texel{r, g, b, 0} : Texel{1, 1, 1, 1};
      const int bits = is_light() ? changes::light_bits : 8;
      for (std::uint32_t i = 0; values && i < count; ++i) {
        const auto word = element<std::uint32_t>(values, first + i);
        const float unit = table.opening.amount *
                           (is_light() ? table.head.scale * static_cast<float>(1U << (word >> 3 * bits))
                                       : 1 / changes::full_mask);
        for (int c = 0; c < (is_light() ? 3 : 4); ++c)
          texels[i][c] +=
              static_cast<float>(visibility::signed_bits(word, c * bits, bits)) * unit * weights[c];
      }
    }
    for (std::uint32_t i = 0; i < 4 * count; ++i)
      texels[i / 4][i % 4] = clamp_number(texels[i / 4][i % 4], 0, is_light() ? layout::max_magnitude : 1);
  }

 private:
  [[nodiscard]] bool has_groups() const { return owner_->bake->surface_groups.size() > 0; }
  [[nodiscard]] std::size_t layer_count() const {
    return std::clamp<std::size_t>(owner_->bake->surface_groups.size(), 1, layout::most_groups);
  }

  [[nodiscard]] Texel shut_texel(std::size_t texel) const {
    pk_rgb sum{};
    for (std::size_t i = 0; i < layer_count(); ++i) {
      const pk_cube& page = has_groups() ? owner_->bake->surface_groups[i].pages[target_.index] : *page_;
      if (page.info.resolution == size)
        add_weighted(sum, tinted(read_texel(page, 0, texel), tints_[i]), page.info.scale);
    }
    const bool has_alpha = page_->info.texels == PK_TEXELS_RGBA16F;
    return {sum.r, sum.g, sum.b,
            has_alpha ? texels::from_half(element<std::uint16_t>(page_->levels[0], 4 * texel + 3)) : 1};
  }

  [[nodiscard]] PK_COLD Texel shut_vertex(std::size_t vertex) const {
    pk_rgb sum{};
    for (std::size_t i = 0, count = size; i < layer_count(); ++i) {
      const float* light = has_groups() ? vertex_light(&owner_->bake->surface_groups[i].surfaces,
                                                       target_.index, target_.primitive, &count)
                                        : vertices_;
      if (vertex < count)
        add_weighted(sum,
                     tinted({light[4 * vertex], light[4 * vertex + 1], light[4 * vertex + 2]}, tints_[i]), 1);
    }
    return {sum.r, sum.g, sum.b, vertices_[4 * vertex + 3]};
  }

  const pk_set* set_;
  const SetBake* owner_;
  changes::Target target_;
  std::array<pk_rgb, layout::most_groups> tints_{};
  const pk_cube* page_ = nullptr;
  const float* vertices_ = nullptr;
};

}  // namespace
}  // namespace probekiln::runtime

using namespace probekiln::runtime;

PK_COLD pk_rgb pk_set_lightmap(const pk_set* set, pk_id bake, uint32_t surface, float u, float v,
                               pk_vec3 normal) {
  const SetBake* found = set ? find_id(set->bakes, bake) : nullptr;
  pk_rgb light{};
  if (!found) return light;
  const PageSample sample(found->bake, surface, u, v, unrotate(found->placement.rotation, normal));
  const MixedSurface page(set, bake, PK_MIX_LIGHT, sample.page, probekiln::changes::no_primitive);
  for (const auto& [x, y, weight] : sample.taps) {
    if (!(weight > 0)) continue;
    Texel texel;
    page.mix(y / tile_side * static_cast<uint32_t>(page.size / tile_side) + x / tile_side,
             y % tile_side * tile_side + x % tile_side, 1, &texel);
    add_weighted(light, {texel[0], texel[1], texel[2]}, weight);
  }
  return light;
}

pk_rows pk_set_mix_page(const pk_set* set, pk_id bake, uint32_t page, uint32_t what, float scale,
                        uint32_t update_count, void* texels) {
  const MixedSurface surface(set, bake, what, page, probekiln::changes::no_primitive);
  const auto across = static_cast<uint32_t>(surface.size / tile_side);
  const float unit = scale > 0 ? clamp_number(1 / scale, 0, 1e38F) : 1;
  pk_rows rows{};
  for (uint32_t tile = 0; texels && tile < across * across; ++tile) {
    if (!surface.has_changed(tile, update_count)) continue;
    if (rows.count == 0) rows.first = tile / across * tile_side;
    rows.count = (tile / across + 1) * tile_side - rows.first;
    std::array<Texel, tile_texels> mixed;
    surface.mix(tile, 0, tile_texels, mixed.data());
    for (uint32_t row = 0; row < tile_side; ++row) {
      const size_t start = 4 * surface.texel_of(tile, row * tile_side);
      for (uint32_t i = 0; i < 4 * tile_side; ++i) {
        const float value = mixed[row * tile_side + i / 4][i % 4];
        if (surface.is_light()) {
          static_cast<uint16_t*>(texels)[start + i] =
              probekiln::texels::to_half(i % 4 == 3 ? value : value * unit);
        } else {
          static_cast<uint8_t*>(texels)[start + i] = static_cast<uint8_t>(value * 255.99F);
        }
      }
    }
  }
  return rows;
}

PK_COLD size_t pk_set_mix_vertices(const pk_set* set, pk_id bake, uint32_t surface, uint32_t primitive,
                                   uint32_t what, float* values, size_t capacity) {
  if (primitive == probekiln::changes::no_primitive) return 0;
  const MixedSurface vertices(set, bake, what, surface, primitive);
  if (vertices.size == 0) return 0;
  const size_t count = values ? std::min(vertices.size, capacity) : 0;
  for (size_t first = 0; first < count; first += tile_texels) {
    std::array<Texel, tile_texels> mixed;
    const size_t some = std::min<size_t>(count - first, tile_texels);
    vertices.mix(static_cast<uint32_t>(first / tile_texels), 0, static_cast<uint32_t>(some), mixed.data());
    std::memcpy(values + 4 * first, mixed.data(), some * sizeof(Texel));
  }
  return vertices.size;
}
