// Builds a Scene from the nodes that a glTF scene shows, reading each mesh and material once.
#include "scenes/gltf/load.h"

#include <tbb/parallel_for_each.h>

#include <atomic>
#include <glm/gtc/matrix_transform.hpp>
#include <set>

#include "scenes/gltf/animations.h"
#include "scenes/gltf/hierarchy.h"
#include "scenes/gltf/materials.h"
#include "scenes/gltf/primitive.h"
#include "scenes/gltf/textures.h"
#include "scenes/gltf/uri.h"
#include "scenes/input/errors.h"
#include "scenes/model/bounds.h"

namespace probekiln {
namespace gltf {
namespace {

// Nodes with equal keys share their meshes. A skinned mesh is placed by its joints, not by its node.
struct MeshKey {
  int mesh, skin;
  std::vector<double> morph_weights;
  bool operator<(const MeshKey& other) const {
    return std::tie(mesh, skin, morph_weights) < std::tie(other.mesh, other.skin, other.morph_weights);
  }
};

// What the limits apply to.
struct LevelSize {
  std::uint64_t stored_triangles = 0, instances = 0, emissive_triangles = 0;

  void add_instances(std::uint64_t copies, std::uint64_t triangles, const Material& material) {
    instances += copies;
    if (!material.unlit && material.emission != glm::vec3(0)) emissive_triangles += copies * triangles;
  }

  void check(const GltfLimits& limits) const {
    if (instances > limits.instances)
      fail("it has over {} mesh instances, which is the limit", limits.instances);
    if (stored_triangles > limits.stored_triangles) {
      fail("its meshes have {} triangles, and the limit is {}", stored_triangles, limits.stored_triangles);
    }
    if (emissive_triangles > limits.emissive_triangles) {
      fail(
          "it has {} emissive triangles, counting each instance, and the limit is {}; simplify the meshes "
          "that glow",
          emissive_triangles, limits.emissive_triangles);
    }
  }
};

class SceneBuilder {
 public:
  SceneBuilder(Document& document, const GltfOptions& options, Warnings& warnings)
      : document_(document),
        model_(document.model()),
        options_(options),
        hierarchy_(read_hierarchy(document, options.scene)),
        warnings_(warnings) {}

  Scene build() {
    read_materials_and_size().check(options_.limits);
    load_textures(document_, options_, scene_, warnings_);
    read_meshes();
    const std::vector<NodeMotion> motions = find_node_motions(document_);
    std::vector<int> scene_nodes(model_.nodes.size(), -1);
    for (const int node : hierarchy_.shown) {
      const int parent = hierarchy_.parents[node];
      scene_nodes[node] = static_cast<int>(scene_.nodes.size());
      const Json& source = document_.json()["nodes"][node];
      scene_.nodes.push_back({source.value("name", ""), parent < 0 ? -1 : scene_nodes[parent],
                              hierarchy_.world[node], extras_of(source),
                              !source.contains("mesh") && !source.contains("camera") &&
                                  member(source, "extensions/KHR_lights_punctual").empty(),
                              false, static_cast<std::uint32_t>(node),
                              motions[node].is_animated || is_bent(node, motions), camera_angle(source),
                              motions[node].swing});
      if (model_.nodes[node].mesh >= 0) add_instances(node, scene_nodes[node]);
      if (const Json& light = member(source, "extensions/KHR_lights_punctual"); !light.empty()) {
        scene_.lights.push_back(read_light(document_, light["light"], hierarchy_.world[node]));
        scene_.lights.back().node = scene_nodes[node];
      }
    }
    check_reach();
    return std::move(scene_);
  }

 private:
  // With those of its lamp's that are ours, which is where Blender puts the properties of a lamp's data.
  [[nodiscard]] std::string extras_of(const Json& node) const {
    Json extras = member(node, "extras").is_object() ? member(node, "extras") : Json();
    if (const Json& light = member(node, "extensions/KHR_lights_punctual"); !light.empty()) {
      const Json& own =
          member(member(document_.json(),
                        "extensions/KHR_lights_punctual/lights")[light["light"].get<std::size_t>()],
                 "extras");
      const auto take = [&](const char* key) {
        if (own.contains(key) && !extras.contains(key)) extras[key] = own[key];
      };
      std::ranges::for_each(lamp_property_names, take);
      take("probekiln");
    }
    return extras.empty() ? "" : extras.dump();
  }

  // No light depends on cameras, so a faulty one is passed over.
  [[nodiscard]] float camera_angle(const Json& node) const {
    const Json &cameras = member(document_.json(), "cameras"), &index = member(node, "camera");
    if (!index.is_number_unsigned() || !cameras.is_array() || index >= cameras.size()) return 0;
    const Json& angle = member(cameras[index.get<std::size_t>()], "perspective/yfov");
    return angle.is_number() ? static_cast<float>(std::clamp(angle.get<double>(), 0.0, 3.0)) : 0;
  }

  // Whether a joint of its skin moves, other than with an ancestor of the node's own.
  [[nodiscard]] bool is_bent(int node, const std::vector<NodeMotion>& motions) const {
    if (model_.nodes[node].skin < 0) return false;
    std::set<int> passed;
    for (int above = node; above >= 0; above = hierarchy_.parents[above]) passed.insert(above);
    for (int joint : model_.skins[model_.nodes[node].skin].joints) {
      for (; joint >= 0 && passed.insert(joint).second; joint = hierarchy_.parents[joint]) {
        if (motions[joint].is_animated) return true;
      }
    }
    return false;
  }

  [[nodiscard]] MeshKey key_of(int node) const {
    const tinygltf::Node& source = model_.nodes[node];
    return {source.mesh, source.skin,
            source.weights.empty() ? model_.meshes[source.mesh].weights : source.weights};
  }

  // From the JSON alone, so that a level over a limit is refused before any of its data is read.
  LevelSize read_materials_and_size() {
    std::set<MeshKey> counted;
    LevelSize size;
    for (const int node : hierarchy_.shown) {
      if (model_.nodes[node].mesh < 0) continue;
      const std::uint64_t copies = count_copies(document_, node);
      const bool is_new = counted.insert(key_of(node)).second;
      for (const tinygltf::Primitive& primitive : model_.meshes[model_.nodes[node].mesh].primitives) {
        const std::uint64_t triangles = count_triangles(document_, primitive);
        if (is_new) size.stored_triangles += triangles;
        if (triangles > 0)
          size.add_instances(copies, triangles, scene_.materials[material(primitive.material)]);
      }
      if (size.instances > options_.limits.instances) break;
    }
    return size;
  }

  void check_reach() const {
    const auto check = [this](int node, glm::dvec3 point) {
      if (glm::all(glm::lessThanEqual(glm::abs(point), glm::dvec3(limits::coordinate)))) return;
      fail("node {} reaches ({:g}, {:g}, {:g}); coordinates must be finite and within {:g}",
           describe(scene_.nodes[node].name), point.x, point.y, point.z, limits::coordinate);
    };
    const std::vector<WorldBounds> boxes = instance_bounds(scene_);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const Instance& instance = scene_.instances[i];
      if (!fits_floats(instance.transform)) {
        fail("node {} places a mesh with a transform that is not finite, or overflows",
             describe(scene_.nodes[instance.node].name));
      }
      check(instance.node, instance.transform * glm::dvec4(scene_.meshes[instance.mesh].positions[0], 1));
      check(instance.node, boxes[i].low);
      check(instance.node, boxes[i].high);
    }
    for (const Light& light : scene_.lights) check(light.node, light.position);
  }

  std::uint32_t material(int index) {
    const auto [found, is_new] = materials_.emplace(index, scene_.materials.size());
    if (is_new)
      scene_.materials.push_back(read_material(document_, index, options_.with_occlusion, warnings_));
    return found->second;
  }

  // Skinned vertices are kept relative to the first joint, so that they stay precise far from the origin.
  [[nodiscard]] glm::dmat4 placement_of(int node) const {
    const int skin = model_.nodes[node].skin;
    if (skin < 0 || model_.skins[skin].joints.empty()) return hierarchy_.world[node];
    return glm::translate(glm::dmat4(1), glm::dvec3(hierarchy_.world[model_.skins[skin].joints[0]][3]));
  }

  struct Wanted {
    const MeshKey* key;
    std::shared_ptr<const Pose> pose;
    int primitive;
    std::uint32_t material;
    Mesh mesh;
    std::exception_ptr failure;
  };

  std::vector<Wanted> list_primitives() {
    std::vector<Wanted> wanted;
    for (const int node : hierarchy_.shown) {
      if (model_.nodes[node].mesh < 0) continue;
      const auto [entry, is_new] = meshes_.try_emplace(key_of(node));
      if (!is_new) continue;
      const MeshKey& key = entry->first;
      const auto pose = std::make_shared<Pose>(Pose{key.morph_weights, {}});
      if (key.skin >= 0) pose->joints = read_joints(document_, hierarchy_, key.skin, placement_of(node)[3]);
      const auto& primitives = model_.meshes[key.mesh].primitives;
      for (int i = 0; i < std::ssize(primitives); ++i) {
        if (count_triangles(document_, primitives[i]) > 0)
          wanted.push_back({&key, pose, i, material(primitives[i].material)});
      }
    }
    return wanted;
  }

  // Failures are kept for later, so that which one is reported does not depend on the threads.
  void read_meshes() {
    std::vector<Wanted> wanted = list_primitives();
    std::atomic<std::uint64_t> triangles = 0;
    tbb::parallel_for_each(wanted, [&](Wanted& one) {
      if (triangles > options_.limits.stored_triangles) return;
      try {
        one.mesh = within(fmt::format("{}, primitives[{}]", label(document_.json(), "meshes", one.key->mesh),
                                      one.primitive),
                          [&] {
                            return read_primitive(document_, one.key->mesh, one.primitive, *one.pose,
                                                  scene_.materials[one.material], options_.lightmap_uv_sets);
                          });
        triangles += one.mesh.triangles.size();
      } catch (const InputError&) {
        one.failure = std::current_exception();
      }
    });
    size_read_.stored_triangles = triangles;
    size_read_.check(options_.limits);
    for (Wanted& one : wanted) {
      if (one.failure) std::rethrow_exception(one.failure);
      if (one.mesh.triangles.empty()) continue;
      one.mesh.material = one.material;
      meshes_[*one.key].push_back(static_cast<std::uint32_t>(scene_.meshes.size()));
      scene_.meshes.push_back(std::move(one.mesh));
    }
  }

  void add_instances(int node, int scene_node) {
    const glm::dmat4 placement = placement_of(node);
    const std::vector<std::uint32_t>& meshes = meshes_[key_of(node)];
    if (meshes.empty()) return;
    for (const std::uint32_t index : meshes) {
      const Mesh& mesh = scene_.meshes[index];
      size_read_.add_instances(count_copies(document_, node), mesh.triangles.size(),
                               scene_.materials[mesh.material]);
    }
    size_read_.check(options_.limits);
    const auto copies =
        within(label(document_.json(), "nodes", node), [&] { return read_copies(document_, node); });
    for (std::uint32_t copy = 0; copy < copies.size(); ++copy) {
      for (const std::uint32_t mesh : meshes)
        scene_.instances.push_back(
            {.mesh = mesh, .node = scene_node, .transform = placement * copies[copy], .copy = copy});
    }
  }

  Document& document_;
  const tinygltf::Model& model_;
  const GltfOptions& options_;
  Hierarchy hierarchy_;
  Warnings& warnings_;
  Scene scene_;
  LevelSize size_read_;  // Draco data may hold more than its accessors state.
  std::map<int, std::uint32_t> materials_;
  std::map<MeshKey, std::vector<std::uint32_t>> meshes_;
};

std::vector<std::filesystem::path> links_in(const Json& root, const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> links;
  for (const char* list : {"buffers", "images"}) {
    for (const Json& item : member(root, list)) {
      const Json& uri = member(item, "uri");
      if (const auto path =
              uri.is_string() ? path_of_uri(uri.get_ref<const std::string&>(), folder) : std::nullopt)
        links.push_back(*path);
    }
  }
  return links;
}

Scene read_scene(Container file, const std::filesystem::path& folder, const GltfOptions& options,
                 Warnings& warnings) {
  Document document(std::move(file), folder, options.read_linked_file, warnings);
  if (options.on_link) std::ranges::for_each(links_in(document.json(), folder), options.on_link);
  return SceneBuilder(document, options, warnings).build();
}

}  // namespace
}  // namespace gltf

Scene parse_gltf(const Bytes& file, const std::filesystem::path& folder, const GltfOptions& options,
                 Warnings& warnings) {
  const auto read = [&file](FileRange range) {
    const ByteSpan part = ByteSpan(file).subspan(range.offset, range.size);
    return Bytes(part.begin(), part.end());
  };
  return gltf::read_scene({file.size(), read}, folder, options, warnings);
}

Scene load_gltf(const std::filesystem::path& path, const GltfOptions& options, Warnings& warnings) {
  return within(to_utf8(path), [&] {
    const std::filesystem::path found = find_file(path);
    return gltf::read_scene(gltf::open_container(found), found.parent_path(), options, warnings);
  });
}

std::vector<std::filesystem::path> list_gltf_links(const std::filesystem::path& path) {
  const std::filesystem::path found = find_file(path);
  const gltf::Container file = gltf::open_container(found);
  return gltf::links_in(parse_json(as_text(file.read(gltf::find_chunks(file).json)), JsonStyle::exported),
                        found.parent_path());
}

}  // namespace probekiln
