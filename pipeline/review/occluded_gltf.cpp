// Each lit node gets a mesh and materials of its own, which share the original's data. What is added goes
// into data URIs, so the level's buffers stay as they are.
#include "pipeline/review/occluded_gltf.h"

#include <map>

#include "formats/files/base64.h"
#include "formats/files/surface_files.h"
#include "formats/files/writer.h"
#include "pipeline/level.h"
#include "pipeline/loaded_bake.h"
#include "pipeline/output_folder.h"
#include "scenes/gltf/container.h"
#include "scenes/input/json_text.h"

namespace probekiln {
namespace {

namespace fs = std::filesystem;

constexpr int gl_float = 5126, gl_linear = 9729, gl_clamp_to_edge = 33071, gl_array_buffer = 34962;

std::size_t append(Json& list, Json item) {
  list.push_back(std::move(item));
  return list.size() - 1;
}

std::string percent_encode(const std::u8string& path) {
  std::string text;
  for (const char8_t c : path) {
    const bool is_plain =
        (c < 128 && std::isalnum(c)) || std::u8string_view(u8"/.-_~").find(c) != std::u8string_view::npos;
    text += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", int{c});
  }
  return text;
}

void rebase_uris(Json& gltf, const fs::path& from, const fs::path& to) {
  const fs::path way = fs::proximate(from, to);
  for (const char* kind : {"buffers", "images"}) {
    for (std::size_t i = 0; way != "." && gltf.contains(kind) && i < gltf[kind].size(); ++i) {
      const std::string uri = gltf[kind][i].value("uri", ":");
      if (uri.find(':') == std::string::npos && !uri.starts_with('/'))
        gltf[kind][i]["uri"] = percent_encode(way.generic_u8string()) + "/" + uri;
    }
  }
}

class Attacher {
 public:
  Attacher(Json& gltf, const pk::Bake& bake, fs::path folder)
      : gltf_(gltf), bake_(bake), folder_(std::move(folder)) {}

  void attach(std::uint32_t index, const pk_surface_info& surface) {
    Json mesh = gltf_["meshes"].at(gltf_["nodes"].at(surface.node).at("mesh").get<std::size_t>());
    for (std::uint32_t i = 0; i < mesh["primitives"].size(); ++i) {
      Json& primitive = mesh["primitives"][i];
      std::size_t count = 0;
      if (const float* light = pk_bake_vertex_light(bake_.get(), index, i, &count))
        add_to_vertices(primitive, {light, 4 * count});
      if (surface.page != PK_NO_PAGE &&
          primitive["attributes"].contains(fmt::format("TEXCOORD_{}", surface.uv_set)))
        add_to_material(primitive, surface);
    }
    gltf_["nodes"][surface.node]["mesh"] = append(gltf_["meshes"], std::move(mesh));
  }

  void finish() {
    if (!colors_.bytes().empty())
      gltf_["buffers"].push_back({{"byteLength", colors_.bytes().size()},
                                  {"uri", data_uri("application/octet-stream", colors_.bytes())}});
    // Without the transform, a viewer would show the wrong part of the page.
    for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
      if (!textures_.empty() && std::count(gltf_[list].begin(), gltf_[list].end(), transform_name) == 0)
        gltf_[list].push_back(transform_name);
    }
  }

 private:
  static constexpr const char* transform_name = "KHR_texture_transform";

  std::size_t texture_of(std::uint32_t page) {
    if (const auto known = textures_.find(page); known != textures_.end()) return known->second;
    const fs::path path = folder_ / page_file_names(page, {.occlusion_distance = 1}, {}).back();
    const Json sampler = {{"minFilter", gl_linear},
                          {"magFilter", gl_linear},
                          {"wrapS", gl_clamp_to_edge},
                          {"wrapT", gl_clamp_to_edge}};
    const Json image = {
        {"uri", data_uri("image/png", within(to_utf8(path), [&] { return read_file(path); }))}};
    return textures_[page] = append(gltf_["textures"], {{"source", append(gltf_["images"], image)},
                                                        {"sampler", append(gltf_["samplers"], sampler)}});
  }

  void add_to_material(Json& primitive, const pk_surface_info& surface) {
    Json material = primitive.contains("material")
                        ? gltf_["materials"].at(primitive["material"].get<std::size_t>())
                        : Json::object();
    material["occlusionTexture"] = {{"index", texture_of(surface.page)}, {"texCoord", surface.uv_set}};
    material["occlusionTexture"]["extensions"][transform_name] = {{"scale", surface.scale},
                                                                  {"offset", surface.offset}};
    primitive["material"] = append(gltf_["materials"], std::move(material));
  }

  // glTF has no attribute for it, so it darkens the vertex colour unless the mesh has its own.
  void add_to_vertices(Json& primitive, std::span<const float> light) {
    Json& attributes = primitive["attributes"];
    const std::size_t count = gltf_["accessors"].at(attributes.at("POSITION").get<std::size_t>()).at("count"),
                      start = colors_.bytes().size();
    for (std::size_t i = 0; i < count; ++i)
      colors_.plain(glm::vec3(4 * i < light.size() ? light[4 * i + 3] : 1));
    const std::size_t view = append(gltf_["bufferViews"], {{"buffer", gltf_["buffers"].size()},
                                                           {"byteOffset", start},
                                                           {"byteLength", 12 * count},
                                                           {"byteStride", 12},
                                                           {"target", gl_array_buffer}});
    const auto accessor = [&](const char* type) {
      return append(gltf_["accessors"],
                    {{"bufferView", view}, {"componentType", gl_float}, {"count", count}, {"type", type}});
    };
    attributes["_OCCLUSION"] = accessor("SCALAR");
    if (!attributes.contains("COLOR_0")) attributes["COLOR_0"] = accessor("VEC3");
  }

  Json& gltf_;
  const pk::Bake& bake_;
  fs::path folder_;
  std::map<std::uint32_t, std::size_t> textures_;
  Writer colors_;
};

Bytes as_glb(std::string json, const Bytes& binary) {
  json.resize((json.size() + 3) / 4 * 4, ' ');
  Writer chunks;
  chunks.u32(json.size()).text("JSON").text(json);
  if (!binary.empty()) chunks.u32((binary.size() + 3) / 4 * 4).text({"BIN\0", 4}).raw(binary).pad_to(4);
  if (chunks.bytes().size() + 12 > UINT32_MAX) fail("the copy would be over the 4 GiB that a .glb can hold");
  return Writer().text("glTF").u32(2).u32(chunks.bytes().size() + 12).raw(chunks.bytes()).take();
}

}  // namespace

void write_occluded_gltf(const JobRequest& request, const fs::path& copy, const JobEvents& events) {
  Warnings unheard;  // The bake gave them.
  const fs::path level = read_config(request, unheard).scene;
  const std::string extension = ascii_lower(to_utf8(level.extension()));
  if (ascii_lower(to_utf8(copy.extension())) != extension)
    fail("{}: the copy must be a {} like the level", to_utf8(copy), extension);
  if (std::error_code missing; fs::equivalent(level, copy, missing))
    fail("{} is the level itself; give the copy another name", to_utf8(copy));

  const gltf::Container file{measure_file(level), [&](FileRange range) { return read_range(level, range); }};
  const gltf::Chunks chunks = gltf::find_chunks(file);
  Json json = parse_json(as_text(file.read(chunks.json)), JsonStyle::exported);
  rebase_uris(json, fs::absolute(level).parent_path(), fs::absolute(copy).parent_path());

  const pk::Bake bake = load_bake(request.output);
  Attacher attacher(json, bake, request.output);
  for (std::uint32_t i = 0; i < pk_bake_surface_count(bake.get()); ++i) {
    const pk_surface_info surface = surface_info(bake, i);
    if (surface.copy > 0) continue;
    if (surface_info(bake, i + 1).copy == 0) {
      attacher.attach(i, surface);
    } else if (events.on_warning) {
      events.on_warning(
          {"instances-not-occluded",
           fmt::format("node {} draws many copies with one material, so the glTF gives it no occlusion",
                       surface.node)});
    }
  }
  attacher.finish();
  const std::string text = json.dump();
  chunks.json.offset > 0 ? replace_file(copy, as_glb(text, file.read(chunks.binary)))
                         : replace_file(copy, as_bytes(text));
}

}  // namespace probekiln
