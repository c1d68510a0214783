// Loads one file as a grid, a cube and an index, with its checksum mended so that damage reaches the parser.
// What loads must then give finite light, with a lantern and a tint on it too.
#include <probekiln.h>

#include <cmath>
#include <cstring>

#include "formats/files/writer.h"
#include "tests/fuzz/libfuzzer.h"

namespace probekiln {
namespace {

Bytes sealed(Bytes bytes) {
  if (bytes.size() < 24 || bytes[0] != 'P') return bytes;
  const std::uint64_t sum = checksum(ByteSpan(bytes).subspan(24));
  std::memcpy(&bytes[16], &sum, sizeof sum);
  return bytes;
}

// A bake whose one file is both a grid's and, failing that, the sky's.
Bytes index_for(const Bytes& file, bool is_grid) {
  SectionWriter index;
  index.add(layout::file_tag, Writer().name("f").u64(file.size()).u64(checksum(file)).u32(1));
  if (is_grid) index.add(layout::grid_tag, Writer().name("g").u32(0));
  index.add(layout::sky_tag, Writer().name("sky").u32(is_grid ? layout::no_file : 0).sh({}));
  return index.finish(layout::index_magic);
}

void sample(const Bytes& index, const Bytes& file) {
  const std::array<pk_memory_file, 2> files = {
      {{"probes.index", index.data(), index.size()}, {"f", file.data(), file.size()}}};
  pk::Bake bake;
  if (pk::load({.struct_size = sizeof(pk_load_desc), .files = files.data(), .file_count = 2}, bake) != PK_OK)
    return;
  pk_grid_info grid{.struct_size = sizeof grid};
  pk_grid_get_info(pk_bake_grid(bake.get(), 0), &grid);
  const pk::Set set = pk::make_set();
  const pk_light_desc lantern{sizeof lantern, PK_LIGHT_POINT, grid.origin, {1, 1, 1}, 2};
  const pk_frame frame{sizeof frame};
  pk_set_add_bake(set.get(), bake.get(), nullptr, nullptr);
  pk_set_add_light(set.get(), &lantern, nullptr);
  pk_set_tint_group(set.get(), "lamp", {2, 0, 1});
  pk_set_update(set.get(), &frame);
  Bytes rows(std::size_t{pk_set_row_count(set.get())} * PK_ROW_BYTES);
  pk_set_copy_rows(set.get(), {0, pk_set_row_count(set.get())}, rows.data());
  for (int i = -2; i < 16; ++i) {
    const float along = static_cast<float>(i) * 0.3F;
    const pk_vec3 p{grid.origin.x + grid.spacing.x * along, grid.origin.y + grid.spacing.y * along / 7,
                    grid.origin.z},
        d{1, along, -1};
    for (const pk_rgb c : {pk_bake_irradiance(bake.get(), p, d), pk_set_irradiance(set.get(), p, d),
                           pk_set_reflection(set.get(), p, d, d, along, 1)}) {
      if (!std::isfinite(c.r) || !std::isfinite(c.g) || !std::isfinite(c.b)) std::abort();
    }
  }
}

}  // namespace
}  // namespace probekiln

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace probekiln;
  const Bytes file = sealed({data, data + size});
  sample(file, {});
  for (const bool is_grid : {true, false}) sample(index_for(file, is_grid), file);
  return 0;
}
