// The shape that a glTF file must have, as a table of rules.
#include "scenes/gltf/validate.h"

#include <cmath>
#include <functional>
#include <regex>

#include "scenes/gltf/compression.h"
#include "scenes/gltf/extensions.h"
#include "scenes/gltf/members.h"
#include "scenes/input/errors.h"

namespace probekiln::gltf {
namespace {

// Returns what the value should have been, or nothing if it is fine.
using Check = std::function<std::string(Json&)>;

// A rule's path steps through objects by key. "*" is every item of an array and "?" every member of an
// object. A key that ends with "!" must be there if its parent is.
void check_path(Json& value, std::string_view path, const std::string& place, const Check& check) {
  const auto require = [&](bool fine, std::string_view wanted) {
    if (!fine) fail("{} is {}, but must be {}", place, describe(value), wanted);
  };
  if (path.empty()) {
    const std::string wanted = check(value);
    return require(wanted.empty(), wanted);
  }
  std::string_view step = path.substr(0, path.find('/'));
  const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
  if (step == "*") {
    require(value.is_array(), "an array");
    for (std::size_t i = 0; i < value.size(); ++i)
      check_path(value[i], rest, fmt::format("{}[{}]", place, i), check);
    return;
  }
  require(value.is_object(), "an object");
  if (step == "?") {
    for (const auto& item : value.items())
      check_path(item.value(), rest, place + "." + printable_text(item.key()), check);
    return;
  }
  const bool required = step.ends_with('!');
  if (required) step.remove_suffix(1);
  const auto found = value.find(step);
  if (found != value.end() && !found->is_null()) {
    return check_path(*found, rest, fmt::format("{}{}{}", place, place.empty() ? "" : ".", step), check);
  }
  if (required) fail("{} has no \"{}\"", place.empty() ? "the file" : place, step);
  if (found != value.end()) value.erase(found);
}

bool make_whole(Json& value, double low, double high) {
  if (!value.is_number()) return false;
  const auto number = value.get<double>();
  if (number < low || number > high || number != std::floor(number)) return false;
  value = static_cast<std::uint64_t>(number);
  return true;
}

Check whole(double low, double high) {
  return [=](Json& value) {
    return make_whole(value, low, high) ? "" : fmt::format("a whole number from {:.0f} to {:.0f}", low, high);
  };
}

bool fits_float(const Json& value) {
  return value.is_number() && std::abs(value.get<double>()) < 1e38;
}

std::string number(Json& value) {
  return fits_float(value) ? "" : "a number below 1e38";
}
std::string text(Json& value) {
  return value.is_string() ? "" : "a string";
}
std::string boolean(Json& value) {
  return value.is_boolean() ? "" : "true or false";
}

Check numbers(std::size_t count) {
  return [=](Json& value) {
    const bool fine =
        value.is_array() && value.size() == count && std::all_of(value.begin(), value.end(), fits_float);
    return fine ? "" : fmt::format("{} numbers below 1e38", count);
  };
}

Check one_of(const std::vector<Json>& choices) {
  return [=](Json& value) -> std::string {
    const auto found = std::find(choices.begin(), choices.end(), value);
    if (found == choices.end()) return "one of " + Json(choices).dump();
    value = *found;
    return "";
  };
}

class Rules {
 public:
  explicit Rules(Json& root) : root_(root) {}

  // Checks each of `members`, a list with spaces between, under `parent`.
  void operator()(std::string_view parent, std::string_view members, const Check& check) const {
    while (!members.empty()) {
      const std::string_view name = members.substr(0, members.find(' '));
      check_path(root_, fmt::format("{}{}{}", parent, parent.empty() ? "" : "/", name), "", check);
      members.remove_prefix(std::min(name.size() + 1, members.size()));
    }
  }

  [[nodiscard]] Check index(std::string_view list) const {
    const Json& items = member(root_, list);
    const std::size_t count = items.is_array() ? items.size() : 0;
    return [=](Json& value) {
      if (make_whole(value, 0, static_cast<double>(count) - 1)) return std::string();
      return fmt::format("an index into the file's {} {}", count, list.substr(list.rfind('/') + 1));
    };
  }

 private:
  Json& root_;
};

// Any 2.x can be read as 2.0, unless the file says that it needs more.
void check_version(const Json& asset) {
  static const std::regex any_minor(R"(2(\.\d{1,9}){0,2})"),
      up_to_ours(R"([01](\.\d{1,9}){0,2}|2(\.0(\.\d{1,9})?)?)");
  if (!std::regex_match(asset["version"].get<std::string>(), any_minor))
    fail("this is glTF {}; export it as glTF 2.0", describe(asset["version"]));
  if (!std::regex_match(asset.value("minVersion", "2.0"), up_to_ours))
    fail("its asset.minVersion is {}, and probekiln reads glTF 2.0; export it as that",
         describe(asset["minVersion"]));
}

void check_data(const Rules& rule) {
  const Check bytes = whole(0, static_cast<double>(limits::file_bytes)), count = whole(0, INT32_MAX);
  rule("buffers/*", "byteLength!", bytes);
  rule("buffers/*", "uri", text);
  const auto range = [&](const std::string& view) {
    rule(view, "buffer!", rule.index("buffers"));
    rule(view, "byteOffset byteLength!", bytes);
  };
  range("bufferViews/*");
  rule("bufferViews/*", "byteStride", whole(0, 252));
  for (const char* extension : meshopt_extensions) {
    const std::string meshopt = std::string("bufferViews/*/") + extension;
    range(meshopt);
    rule(meshopt, "byteStride!", whole(1, 256));
    rule(meshopt, "count!", count);
    rule(meshopt, "mode!", one_of({"ATTRIBUTES", "TRIANGLES", "INDICES"}));
    rule(meshopt, "filter", one_of({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}));
  }

  rule("accessors/*", "bufferView sparse/indices!/bufferView! sparse/values!/bufferView!",
       rule.index("bufferViews"));
  rule("accessors/*", "byteOffset", bytes);
  rule("accessors/*", "count! sparse/count! sparse/indices/byteOffset sparse/values/byteOffset", count);
  rule("accessors/*", "componentType!", one_of({5120, 5121, 5122, 5123, 5125, 5126}));
  rule("accessors/*", "sparse/indices/componentType!", one_of({5121, 5123, 5125}));
  rule("accessors/*", "type!", one_of({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"}));
  rule("accessors/*", "normalized", boolean);
}

void check_meshes(const Rules& rule) {
  const char* primitive = "meshes/*/primitives!/*";
  rule(primitive, "attributes!/? indices targets/*/?", rule.index("accessors"));
  rule(primitive, "material", rule.index("materials"));
  rule(primitive, "mode", whole(0, 6));
  rule(primitive, "extensions/KHR_draco_mesh_compression/bufferView!", rule.index("bufferViews"));
  rule(primitive, "extensions/KHR_draco_mesh_compression/attributes!/?", whole(0, INT32_MAX));
  rule("", "meshes/*/weights/* nodes/*/weights/*", number);
  rule("skins/*", "joints!/*", rule.index("nodes"));
  rule("skins/*", "inverseBindMatrices", rule.index("accessors"));
}

void check_nodes(const Rules& rule) {
  rule("", "scene", rule.index("scenes"));
  rule("", "scenes/*/nodes/* nodes/*/children/* nodes/*/extensions/MSFT_lod/ids/*", rule.index("nodes"));
  rule("", "scenes/*/name nodes/*/name", text);
  rule("nodes/*", "mesh", rule.index("meshes"));
  rule("nodes/*", "skin", rule.index("skins"));
  rule("nodes/*", "matrix", numbers(16));
  rule("nodes/*", "rotation", numbers(4));
  rule("nodes/*", "translation scale", numbers(3));
  rule("nodes/*/extensions", "KHR_node_visibility/visible", boolean);
  rule("nodes/*/extensions", "EXT_mesh_gpu_instancing/attributes!/?", rule.index("accessors"));
  rule("nodes/*/extensions", "KHR_lights_punctual/light!",
       rule.index("extensions/KHR_lights_punctual/lights"));

  const char* light = "extensions/KHR_lights_punctual/lights/*";
  rule(light, "type!", one_of({"point", "spot", "directional"}));
  rule(light, "name", text);
  rule(light, "color", numbers(3));
  rule(light, "intensity range spot/innerConeAngle spot/outerConeAngle", number);
}

void check_materials(const Rules& rule) {
  rule("images/*", "uri", text);
  rule("images/*", "bufferView", rule.index("bufferViews"));
  rule("samplers/*", "wrapS wrapT magFilter minFilter", whole(0, 65535));
  rule("textures/*", "sampler", rule.index("samplers"));
  rule("textures/*",
       "source extensions/EXT_texture_webp/source extensions/EXT_texture_avif/source "
       "extensions/MSFT_texture_dds/source extensions/KHR_texture_basisu/source",
       rule.index("images"));

  const auto textures = [&rule](const std::string& parent, std::initializer_list<const char*> slots) {
    for (const char* slot : slots) {
      const std::string info = parent + "/" + slot + "Texture";
      const std::string transform = info + "/extensions/KHR_texture_transform";
      rule(info, "index!", rule.index("textures"));
      rule(info, "texCoord extensions/KHR_texture_transform/texCoord", whole(0, 31));
      rule(transform, "offset scale", numbers(2));
      rule(transform, "rotation", number);
    }
  };
  const std::string material = "materials/*", pbr = material + "/pbrMetallicRoughness";
  const std::string khr = material + "/extensions/KHR_materials_";
  rule(material, "name", text);
  rule(material, "alphaMode", one_of({"OPAQUE", "MASK", "BLEND"}));
  rule(material, "alphaCutoff normalTexture/scale occlusionTexture/strength", number);
  rule(material, "doubleSided", boolean);
  rule(material, "emissiveFactor", numbers(3));
  textures(material, {"emissive", "normal", "occlusion"});
  rule(pbr, "baseColorFactor", numbers(4));
  rule(pbr, "metallicFactor roughnessFactor", number);
  textures(pbr, {"baseColor", "metallicRoughness"});
  rule(khr + "emissive_strength", "emissiveStrength", number);
  rule(khr + "ior", "ior", number);
  rule(khr + "specular", "specularFactor", number);
  rule(khr + "specular", "specularColorFactor", numbers(3));
  textures(khr + "specular", {"specular", "specularColor"});
  rule(khr + "transmission", "transmissionFactor", number);
  textures(khr + "transmission", {"transmission"});
  rule(khr + "clearcoat", "clearcoatFactor clearcoatRoughnessFactor", number);
  textures(khr + "clearcoat", {"clearcoat", "clearcoatRoughness"});
  rule(khr + "pbrSpecularGlossiness", "diffuseFactor", numbers(4));
  rule(khr + "pbrSpecularGlossiness", "specularFactor", numbers(3));
  rule(khr + "pbrSpecularGlossiness", "glossinessFactor", number);
  textures(khr + "pbrSpecularGlossiness", {"diffuse", "specularGlossiness"});
}

}  // namespace

void validate(Json& root, Warnings& warnings) {
  if (!root.is_object() || !root.contains("asset")) fail("not a glTF file: it has no \"asset\"");
  const Rules rule(root);
  rule("", "asset!/version! asset/minVersion asset/generator extensionsUsed/* extensionsRequired/*", text);
  check_version(root["asset"]);
  check_extensions(root, warnings);
  check_data(rule);
  check_meshes(rule);
  check_nodes(rule);
  check_materials(rule);
}

}  // namespace probekiln::gltf
