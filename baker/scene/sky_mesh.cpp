// Looks out from the middle of the level at the largest things that glow.
#include "baker/scene/sky_mesh.h"

#include "baker/cpu/parallel.h"
#include "baker/math/quantile.h"
#include "baker/scene/solids.h"

namespace probekiln {
namespace {

constexpr struct {
  // The parts of a sky are at least this fraction of the size of the largest.
  double least_part = 0.25;
  // The level is the box around the rest, less this fraction of its triangles at each end, and padded by this
  // fraction of its size. The fraction is large because a ground that meets the dome may be finely divided.
  double trimmed = 0.3, padding = 0.75;
  // If the ground glows too, the rest could be the walls of an unlit room, and is padded by this much.
  double wary_padding = 5;
  // Of the sky above the horizon, it hides at least this fraction.
  double least_cover = 0.9;
  std::uint32_t rays = 2048;
  int least_width = 512, most_width = 4096;
} doming;

const Material& material_of(const Scene& scene, const Instance& instance) {
  return scene.materials[scene.meshes[instance.mesh].material];
}

double longest_side(const WorldBounds& box) {
  return std::max({box.size().x, box.size().y, box.size().z});
}

// Each instance is stood in for by a few of its corners.
WorldBounds middle_of_the_rest(const Scene& scene, const std::vector<bool>& is_sky) {
  std::array<std::vector<Weighted>, 3> places;
  std::optional<glm::dvec3> origin;
  for (std::size_t i = 0; i < is_sky.size(); ++i) {
    const Mesh& mesh = scene.meshes[scene.instances[i].mesh];
    const std::size_t count = is_sky[i] ? 0 : std::min(mesh.positions.size(), 1 + 65536 / is_sky.size());
    for (std::size_t k = 0; k < count; ++k) {
      const glm::dvec3 point =
          scene.instances[i].transform * glm::dvec4(mesh.positions[k * mesh.positions.size() / count], 1);
      if (!origin) origin = point;
      for (int axis = 0; axis < 3; ++axis)
        places[axis].push_back({static_cast<float>((point - *origin)[axis]),
                                static_cast<float>(mesh.triangles.size()) / static_cast<float>(count)});
    }
  }
  WorldBounds box;
  for (int axis = 0; origin && axis < 3; ++axis) {
    box.low[axis] = (*origin)[axis] + weighted_quantile(places[axis], doming.trimmed);
    box.high[axis] = (*origin)[axis] + weighted_quantile(places[axis], 1 - doming.trimmed);
  }
  return box;
}

// The scene has only some of its instances while this lives.
class Lent {
 public:
  Lent(Scene& scene, const std::vector<bool>& is_chosen) : scene_(scene) {
    for (std::size_t i = 0; i < is_chosen.size(); ++i) {
      if (is_chosen[i]) others_.push_back(scene.instances[numbers.emplace_back(i)]);
    }
    scene_.instances.swap(others_);
  }
  Lent(const Lent&) = delete;
  Lent& operator=(const Lent&) = delete;
  ~Lent() { scene_.instances.swap(others_); }

  std::vector<std::size_t> numbers;  // That each has in the whole scene.

 private:
  Scene& scene_;
  std::vector<Instance> others_;
};

// Strikes out those that come near the level. Returns the fraction of the sky that the others hide, if none
// did.
std::optional<double> look_out(Scene& scene, const WorldBounds& level, double padding,
                               std::vector<bool>& is_sky) {
  const Lent lent(scene, is_sky);
  const Geometry geometry(scene);
  const Intersector intersector(geometry);
  const double pad = padding * longest_side(level);
  const WorldBounds near{level.low - pad, level.high + pad};
  bool is_settled = true;
  double cover = 0;
  for (std::uint32_t i = 0; i < doming.rays; ++i) {
    const glm::vec3 direction = fibonacci_direction(i, doming.rays);
    const Hit hit = intersector.nearest(Ray{geometry.from_world(level.center()), direction});
    cover += hit && direction.y > 0 ? 2.0 / doming.rays : 0;
    if (hit && near.holds(level.center() + glm::dvec3(direction * hit.distance)))
      is_sky[lent.numbers[hit.part]] = is_settled = false;
  }
  return is_settled ? std::optional(cover) : std::nullopt;
}

// The level's meshes, which are all of the sky, in front of its old sky.
Panorama draw_sky(const Scene& scene, glm::dvec3 eye) {
  const Geometry geometry(scene);
  const Intersector intersector(geometry);
  const SkyLight behind(scene.sky);
  int width = doming.least_width;
  for (const Part& part : geometry.parts()) {
    const Texture& texture =
        part.material->unlit ? part.material->base_color_texture : part.material->emission_texture;
    if (texture) width = std::clamp(2 * scene.images[texture.image].width, width, doming.most_width);
  }
  Panorama drawn{width, width / 2, std::vector<glm::vec3>(static_cast<std::size_t>(width) * (width / 2))};
  parallel_each(drawn.height, [&](std::size_t row) {
    for (int column = 0; column < width; ++column) {
      const glm::vec2 at = (glm::vec2(column, row) + 0.5F) / glm::vec2(width, drawn.height);
      const float angle = 2 * pi * (at.x - 0.5F), flat = std::sin(pi * at.y);
      Ray ray{geometry.from_world(eye),
              {flat * std::cos(angle), std::cos(pi * at.y), flat * std::sin(angle)}};
      glm::vec3& texel = drawn.texels[row * width + column];
      float passed = 1;
      for (Hit hit; passed > 0 && (hit = intersector.nearest(ray));) {
        texel += passed * geometry.mesh_point(hit).emission();
        passed *= 1 - geometry.mesh_point(hit).coverage();
        ray.origin = geometry.surface_point(hit, ray.direction).below();
      }
      texel += passed * behind.radiance(ray.direction);
    }
  });
  if (std::ranges::count(drawn.texels, drawn.texels[0]) == std::ssize(drawn.texels))
    return {1, 1, {drawn.texels[0]}};
  return drawn;
}

}  // namespace

std::optional<SkyMesh> find_sky_mesh(Scene& scene, const WorldBounds& also_level) {
  std::vector<double> sizes;
  for (const WorldBounds& box : instance_bounds(scene))
    sizes.push_back(material_of(scene, scene.instances[sizes.size()]).only_glows() ? longest_side(box) : 0);
  const double largest = sizes.empty() ? 0 : std::ranges::max(sizes);
  if (largest == 0) return {};
  std::vector<bool> is_sky(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) is_sky[i] = sizes[i] >= doming.least_part * largest;
  WorldBounds level = middle_of_the_rest(scene, is_sky);
  if (level.empty() || longest_side(level) > largest) return {};
  level.add(also_level);
  std::optional<double> cover = look_out(scene, level, doming.padding, is_sky);
  while (!cover) cover = look_out(scene, level, doming.wary_padding, is_sky);
  if (*cover < doming.least_cover) return {};
  return SkyMesh{is_sky, level.center()};
}

std::vector<std::string> turn_into_sky(const SkyMesh& mesh, Scene& scene) {
  const std::vector<bool>& is_sky = mesh.has_instance;
  std::set<std::string> names;
  {
    const Lent lent(scene, is_sky);
    scene.sky = {draw_sky(scene, mesh.eye), 0, material_of(scene, scene.instances[0]).group};
    for (const Instance& instance : scene.instances)
      names.insert(instance.node >= 0 ? scene.nodes[instance.node].label() : "");
  }
  std::erase_if(scene.instances,
                [&](const Instance& instance) -> bool { return is_sky[&instance - scene.instances.data()]; });
  return {names.begin(), names.end()};
}

}  // namespace probekiln
