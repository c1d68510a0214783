// Reads a .sh9 file and interpolates its probes.
#include "grid.h"

#include "../conventions/sh_basis.h"
#include "handles.h"
#include "sections.h"
#include "volume.h"

namespace probekiln::runtime {
namespace {

pk_sh9 stored_sh(const pk_grid& grid, std::size_t index) {
  pk_sh9 sh;
  std::memcpy(&sh, grid.sh + index * sizeof sh, sizeof sh);
  return sh;
}

}  // namespace

pk_result parse_grid(pk_grid& grid) {
  Sections sections;
  const pk_result opened = sections.open(Reader(grid.file), layout::grid_magic,
                                         {layout::lattice_tag, layout::sh_tag, layout::valid_tag});
  if (opened != PK_OK) return opened;

  Reader lattice = sections.only(layout::lattice_tag);
  grid.info.origin = lattice.vec3();
  grid.info.spacing = lattice.vec3();
  for (const float step : components(grid.info.spacing)) lattice.expect(step > 0);
  std::uint64_t probe_count = 1;
  for (std::uint32_t& count : grid.info.counts) {
    count = lattice.u32();
    probe_count *= count;
    lattice.expect(probe_count > 0 && probe_count <= UINT32_MAX);
  }
  grid.info.volume = read_volume(lattice);
  if (!lattice.ok()) return PK_ERROR_DAMAGED;

  Reader sh = sections.only(layout::sh_tag), valid = sections.only(layout::valid_tag);
  grid.sh = sh.data();
  grid.valid_bits = valid.data();
  sh.expect(sh.left() == probe_count * sizeof(pk_sh9));
  while (sh.left() > 0) sh.number();
  return sh.ok() && valid.expect(valid.left() == (probe_count + 7) / 8) ? PK_OK : PK_ERROR_DAMAGED;
}

void add_grid_light(const pk_grid& grid, pk_vec3 position, float weight, pk_sh9& sum) {
  const pk_grid_info& info = grid.info;
  const auto local = components(unrotate(info.volume.rotation, position - info.origin));
  const auto spacing = components(info.spacing);
  std::array<std::array<std::size_t, 2>, 3> offsets{};
  std::array<std::array<float, 2>, 3> weights{};
  std::size_t stride = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t last = info.counts[axis] - 1;
    const float at = clamp_number(local[axis] / spacing[axis], 0, static_cast<float>(last));
    const auto low = static_cast<std::size_t>(std::min<double>(at, static_cast<double>(last)));
    const float fraction = at - static_cast<float>(low);
    offsets[axis] = {low * stride, std::min(low + 1, last) * stride};
    weights[axis] = {1 - fraction, fraction};
    stride *= info.counts[axis];
  }
  for (int corner = 0; corner < 8; ++corner) {
    const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
    add_weighted(sum, stored_sh(grid, offsets[0][i] + offsets[1][j] + offsets[2][k]),
                 weight * weights[0][i] * weights[1][j] * weights[2][k]);
  }
}

}  // namespace probekiln::runtime

using namespace probekiln::runtime;

pk_rgb pk_sh9_irradiance(const pk_sh9* sh, pk_vec3 normal) {
  pk_rgb sum{};
  if (!sh) return sum;
  const pk_vec3 n = unit_or_up(normal);
  const auto basis = probekiln::sh::basis(n.x, n.y, n.z);
  for (int i = 0; i < probekiln::sh::count; ++i) {
    add_weighted(sum, sh->coefficients[i], basis[i] * probekiln::sh::cosine_lobe[i]);
  }
  return {std::max(sum.r, 0.0F), std::max(sum.g, 0.0F), std::max(sum.b, 0.0F)};
}

pk_result pk_grid_load(const void* data, size_t size, const pk_allocator* allocator, pk_grid** grid) {
  return load_copy(data, size, allocator, grid, parse_grid);
}

void pk_grid_free(pk_grid* grid) {
  destroy_object(grid);
}

pk_result pk_grid_get_info(const pk_grid* grid, pk_grid_info* info) {
  return grid ? hand_out(grid->info, info) : PK_ERROR_ARGUMENT;
}

pk_result pk_grid_get_probe(const pk_grid* grid, uint32_t index, pk_grid_probe* probe) {
  if (!grid) return PK_ERROR_ARGUMENT;
  const pk_grid_info& info = grid->info;
  const uint32_t i = index % info.counts[0], row = index / info.counts[0];
  const uint32_t j = row % info.counts[1], k = row / info.counts[1];
  if (k >= info.counts[2]) return PK_ERROR_ARGUMENT;
  const pk_vec3 local{info.spacing.x * static_cast<float>(i), info.spacing.y * static_cast<float>(j),
                      info.spacing.z * static_cast<float>(k)};
  pk_grid_probe found{};
  found.position = info.origin + rotate(info.volume.rotation, local);
  found.valid = grid->valid_bits[index / 8] >> index % 8 & 1;
  found.sh = stored_sh(*grid, index);
  return hand_out(found, probe);
}
