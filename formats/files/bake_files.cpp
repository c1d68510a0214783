// The index that ties a bake's files together.
#include "formats/files/bake_files.h"

#include "formats/files/change_files.h"
#include "formats/files/exr.h"
#include "formats/files/grid_file.h"
#include "formats/files/ktx.h"
#include "formats/files/manifest.h"
#include "formats/files/surface_files.h"
#include "formats/files/writer.h"

namespace probekiln {
namespace {

// Cubes are encoded together until they have this many texels, which bounds the memory.
constexpr std::size_t texels_at_once = std::size_t{8} << 20;

struct EncodedCube {
  std::vector<Bytes> files;  // As cube_file_names() lists them.
  float texel_error = 0;
};

EncodedCube encode_cube(const BakedCube& cube, const std::set<CubeFormat>& formats, const Loop& loop) {
  const StoredCube stored = store_cube(cube);
  const bool has_ktx = formats != std::set{CubeFormat::exr};
  const PackedTexture packed = has_ktx ? pack_cube(stored, cube.spec.cube.texels) : PackedTexture();
  std::vector<std::function<Bytes()>> encoders;
  for (const CubeFormat format : formats) {
    if (format == CubeFormat::exr) {
      encoders.emplace_back([&] { return encode_exr_cube(stored); });
      encoders.emplace_back([&] { return encode_exr_panorama(store_panorama(cube), stored.scale_log2); });
    } else {
      encoders.emplace_back(
          [&, format] { return format == CubeFormat::ktx2 ? encode_ktx2(packed) : encode_ktx1(packed); });
    }
  }
  EncodedCube encoded{std::vector<Bytes>(encoders.size()), packed.error};
  loop(encoders.size(), [&](std::size_t i) { encoded.files[i] = encoders[i](); });
  return encoded;
}

class IndexBuilder {
 public:
  IndexBuilder(const std::set<CubeFormat>& formats, const FileSink& sink) : formats_(formats), sink_(sink) {}

  // Returns the file's number in the index.
  std::uint32_t add_file(const std::string& name, ByteSpan bytes, bool needed) {
    sink_(name, bytes);
    sections_.add(layout::file_tag,
                  Writer().name(name).u64(bytes.size()).u64(checksum(bytes)).u32(needed ? 1 : 0));
    return file_count_++;
  }

  void add_grid(const BakedGrid& grid, ByteSpan bytes) {
    const std::uint32_t file = add_file(grid_file_name(grid.spec.name), bytes, true);
    sections_.add(layout::grid_tag, Writer().name(grid.spec.name).u32(file));
  }

  void add_reflection(const BakedCube& cube, const EncodedCube& encoded) {
    const ReflectionSpec& spec = cube.spec;
    Writer entry = add_cube_files(cube, encoded);
    entry.vec3(spec.position)
        .volume(spec.volume)
        .u32(spec.projection ? 1 : 0)
        .volume({spec.projection.value_or(Box())});
    sections_.add(layout::probe_tag, entry);
  }

  void add_reflection_parts(std::span<const CubePart> parts, const Loop& loop) {
    for (std::size_t first = 0, end = 0; first < parts.size() && formats_ != std::set{CubeFormat::exr};
         first = end) {
      while (end < parts.size() && parts[end].probe == parts[first].probe) ++end;
      std::vector<Bytes> files(end - first);
      loop(files.size(), [&](std::size_t i) {
        const BakedCube& cube = parts[first + i].cube;
        files[i] = encode_ktx2(pack_cube(store_cube(cube), cube.spec.cube.texels));
      });
      for (std::size_t i = 0; i < files.size(); ++i) {
        const auto& [probe, group, cube] = parts[first + i];
        const std::uint32_t file = add_file(cube_part_file_name(cube.spec.name, i, formats_), files[i], true);
        sections_.add(
            layout::probe_group_tag,
            Writer().u32(static_cast<std::uint32_t>(probe)).name(group).u32(file).sh(cube.deringed_sh));
      }
    }
  }

  void add_sky(const BakedCube& sky, const EncodedCube& encoded, const std::string& group) {
    Writer entry = add_cube_files(sky, encoded);
    if (sky.sun) entry.vec3(sky.sun->toward).vec3(sky.sun->irradiance);
    sections_.add(layout::sky_tag, entry);
    if (group != layout::default_group) sections_.add(layout::sky_group_tag, Writer().name(group));
  }

  // Only halves have room for the occlusion.
  void add_surfaces(const Lighting& lighting) {
    const SurfaceSpec& any = lighting.surfaces[0].spec;
    const texels::Format format =
        any.occlusion_distance > 0 ? texels::Format::rgba16f : lighting.sky.spec.cube.texels;
    for (std::uint32_t page = 0; page < lighting.pages.size(); ++page) {
      const StoredCube stored = store_page(lighting.pages[page], most_added_light(lighting, page));
      facts.page_scales.push_back(std::ldexp(1.0F, stored.scale_log2));
      Writer entry;
      for (const std::string& name : page_file_names(page, any, formats_)) {
        if (name.starts_with("slopes")) {
          const texels::Format small = format == texels::Format::bc6h ? format : texels::Format::rgb9e5;
          entry.u32(add_file(name, encode_ktx2(pack_cube(store_slopes(lighting.pages[page]), small)), true));
        } else if (name.ends_with(".ktx2")) {
          entry.u32(add_file(name, encode_ktx2(pack_cube(stored, format)), true));
        } else {
          add_file(
              name,
              name.ends_with(".exr") ? encode_exr_lightmap(stored) : encode_occlusion_png(stored.levels[0]),
              false);
        }
      }
      sections_.add(layout::page_tag, entry);
    }
    sections_.add(layout::surfaces_tag,
                  Writer().u32(add_file(surfaces_name, encode_surfaces(lighting), true)));
    for (std::size_t i = 0; i < lighting.surface_groups.size(); ++i) {
      const auto& [name, light] = lighting.surface_groups[i];
      const std::vector<std::string> names = group_file_names(i, light.pages.size());
      Writer entry = Writer().name(name).u32(add_file(names[0], encode_surfaces(lighting, &light), true));
      for (std::size_t page = 0; page < light.pages.size(); ++page)
        entry.u32(
            add_file(names[page + 1], encode_ktx2(pack_cube(store_page(light.pages[page]), format)), true));
      sections_.add(layout::surface_group_tag, entry);
    }
  }

  void add_changes(const Lighting& lighting, const Loop& loop) {
    const bool with_cubes = formats_ != std::set{CubeFormat::exr};
    std::vector<Bytes> files(lighting.doors.size());
    loop(files.size(), [&](std::size_t door) {
      files[door] = encode_changes(lighting, static_cast<std::uint32_t>(door), with_cubes);
    });
    for (std::uint32_t i = 0; i < files.size(); ++i) {
      const Door& door = lighting.doors[i].door;
      sections_.add(layout::changes_tag, Writer().label(door.name).u32(door.node).u32(
                                             add_file(door_file_name(i), files[i], true)));
    }
    if (!has_shadowmask(lighting.live_lamps)) return;
    sections_.add(layout::changes_tag, Writer().label("").u32(no_door).u32(add_file(
                                           shadowmask_name, encode_changes(lighting, no_door, false), true)));
    for (const auto& [light, mask] : lighting.live_lamps) {
      if (mask)
        sections_.add(layout::lamp_tag, Writer()
                                            .label(light.name)
                                            .u32(mask->channel)
                                            .vec3(light.position)
                                            .vec3(light.rotation * glm::vec3(0, 0, -1))
                                            .vec3(mask->low)
                                            .vec3(mask->high));
    }
  }

  [[nodiscard]] Bytes finish() const { return sections_.finish(layout::index_magic); }

  StorageFacts facts;

 private:
  // Returns the start of the cube's entry. The runtime is given the KTX2 file, or else the KTX 1 file.
  Writer add_cube_files(const BakedCube& cube, const EncodedCube& encoded) {
    facts.texel_errors[cube.spec.name] = encoded.texel_error;
    const std::vector<std::string> names = cube_file_names(cube.spec.name, formats_);
    std::uint32_t runtime_file = layout::no_file;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const bool is_for_runtime = runtime_file == layout::no_file && !names[i].ends_with(".exr");
      const std::uint32_t file = add_file(names[i], encoded.files[i], is_for_runtime);
      if (is_for_runtime) runtime_file = file;
    }
    return Writer().name(cube.spec.name).u32(runtime_file).sh(cube.deringed_sh);
  }

  const std::set<CubeFormat>& formats_;
  const FileSink& sink_;
  SectionWriter sections_;
  std::uint32_t file_count_ = 0;
};

}  // namespace

Bytes encode_bake(const Lighting& lighting, const std::set<CubeFormat>& formats, const Loop& loop,
                  const FileSink& sink, StorageFacts* facts) {
  IndexBuilder index(formats, sink);
  std::vector<const BakedCube*> cubes;
  cubes.reserve(lighting.reflections.size() + 1);
  for (const BakedCube& cube : lighting.reflections) cubes.push_back(&cube);
  cubes.push_back(&lighting.sky);
  for (std::size_t first = 0, end = 0; first < cubes.size(); first = end) {
    for (std::size_t texels = 0; end < cubes.size() && texels < texels_at_once; ++end)
      texels += cubes[end]->levels[0].texels.size();
    std::vector<Bytes> grids(first == 0 ? lighting.grids.size() : 0);
    std::vector<EncodedCube> encoded(end - first);
    loop(grids.size() + encoded.size(), [&](std::size_t i) {
      if (i < grids.size()) {
        grids[i] = encode_grid(lighting.grids[i]);
      } else {
        encoded[i - grids.size()] = encode_cube(*cubes[first + i - grids.size()], formats, loop);
      }
    });
    for (std::size_t i = 0; i < grids.size(); ++i) index.add_grid(lighting.grids[i], grids[i]);
    for (std::size_t i = first; i < end; ++i) {
      if (cubes[i] == &lighting.sky) {
        index.add_sky(lighting.sky, encoded[i - first], lighting.sky_group);
      } else {
        index.add_reflection(*cubes[i], encoded[i - first]);
      }
    }
  }
  index.add_reflection_parts(lighting.reflection_parts, loop);
  if (!lighting.surfaces.empty()) index.add_surfaces(lighting);
  index.add_changes(lighting, loop);
  index.add_file(manifest_name, as_bytes(encode_manifest(lighting, formats, index.facts)), false);
  if (facts) *facts = index.facts;
  return index.finish();
}

}  // namespace probekiln
