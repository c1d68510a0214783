// The order in which edits are made.
#include "scenes/edits/apply_edits.h"

#include "scenes/edits/doors.h"
#include "scenes/edits/light_edits.h"
#include "scenes/edits/material_edits.h"
#include "scenes/edits/node_poses.h"
#include "scenes/edits/node_rules.h"
#include "scenes/input/errors.h"
#include "scenes/model/limits.h"

namespace probekiln {
namespace {

void check_brightness(const Scene& scene) {
  for (const Light& light : scene.lights) {
    if (glm::all(glm::lessThanEqual(light.color * light.intensity, glm::vec3(limits::light)))) continue;
    fail("the light \"{}\" is brighter than the limit of {:g}", light.name, limits::light);
  }
}

// The loader has checked each file alone, with its own materials.
void check_emitters(const Scene& scene) {
  std::uint64_t triangles = 0;
  for (const Instance& instance : scene.instances) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    const Material& material = scene.materials[mesh.material];
    if (!material.unlit && material.emission != glm::vec3(0)) triangles += mesh.triangles.size();
  }
  if (triangles <= limits::emissive_triangles) return;
  fail(R"(with "materials" and "context" there are {} emissive triangles, and the limit is {})", triangles,
       limits::emissive_triangles);
}

}  // namespace

EditsMade apply_edits(const SceneEdits& edits, Scene& scene) {
  EditsMade made;
  scene.bounce = edits.bounce;
  for (Light& light : scene.lights) {
    if (light.node >= 0) light.intensity *= edits.punctual_scale.value_or(1);
  }
  pose_nodes(edits.nodes, scene);
  // Their other rules go last, so that leaving one out does not make an entry for its lamp match nothing.
  edit_lights(edits.lights, scene);
  edit_materials(edits.materials, scene);
  mark_doors(edits.nodes, scene);
  made.moving_nodes = apply_node_rules(edits, scene, made.warnings);
  check_brightness(scene);
  check_emitters(scene);
  if (const std::size_t groups = light_groups(scene).size(); groups > limits::light_groups)
    fail(R"(there are {} light groups, with "default", and the limit is {})", groups, limits::light_groups);
  return made;
}

}  // namespace probekiln
