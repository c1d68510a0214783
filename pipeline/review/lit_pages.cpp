// Each instance's triangles are drawn into its page.
#include "pipeline/review/lit_pages.h"

#include <glm/gtc/color_space.hpp>

#include "baker/cpu/parallel.h"
#include "baker/math/disjoint_sets.h"
#include "baker/preview/exposure.h"
#include "baker/scene/geometry/geometry.h"
#include "baker/scene/materials/bsdf.h"
#include "baker/unwrap/uv_triangle.h"
#include "formats/exports/radiance_file.h"
#include "formats/files/png.h"

namespace probekiln {
namespace {

constexpr int largest_look = 4096, most_look_texels = 4;  // For each of the light's.
constexpr float darkest_in_a_byte = 1.0F / 128;           // Where its steps are a twelfth of the light.

struct Canvas {
  int side;
  std::vector<glm::vec3> colors =
      std::vector(static_cast<std::size_t>(side) * side, glm::vec3(-1));  // Until drawn.

  [[nodiscard]] std::size_t at(glm::ivec2 texel) const {
    return static_cast<std::size_t>(texel.y) * side + texel.x;
  }
};

pk_texture page_texture(const pk::Bake& bake, std::uint32_t page) {
  pk_texture texture{.struct_size = sizeof texture};
  pk_bake_page_texture(bake.get(), page, &texture, nullptr);
  return texture;
}

// Calls visit(triangle, as it lies in a page of this side).
template <typename Visit>
void each_triangle(const Mesh& mesh, const OwnLight& light, int side, Visit visit) {
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const glm::uvec3 corners = mesh.triangles[i];
    const UvTriangle triangle =
        UvTriangle{{mesh.lightmap_uvs[corners.x], mesh.lightmap_uvs[corners.y], mesh.lightmap_uvs[corners.z]}}
            .moved(light.scale() * static_cast<float>(side), light.offset() * static_cast<float>(side));
    if (triangle.area() > 1e-14F) visit(i, triangle);
  }
}

glm::vec3 irradiance_at(const pk::Bake& bake, const OwnLight& light, glm::vec2 in_page) {
  const glm::vec2 uv = (in_page - light.offset()) / light.scale();
  return to_glm(pk_bake_lightmap(bake.get(), light.surface, uv.x, uv.y, {}));
}

// Antialiasing reads a little beyond a triangle, which must not be black.
void pad(Canvas& canvas) {
  constexpr int rings = 4;
  for (int pass = 0; pass < 2 * rings; ++pass) {
    const glm::ivec2 step(1 - pass % 2, pass % 2);
    const std::vector<glm::vec3> before = canvas.colors;
    parallel_each(canvas.side, [&](std::size_t y) {
      for (glm::ivec2 texel(0, y); texel.x < canvas.side; ++texel.x) {
        for (const int way : {-1, 1}) {
          glm::vec3& color = canvas.colors[canvas.at(texel)];
          if (color.r < 0) color = before[canvas.at(glm::clamp(texel + step * way, 0, canvas.side - 1))];
        }
      }
    });
  }
}

template <typename Channel>
Bytes encode_canvas(const Canvas& canvas) {
  constexpr float white = std::numeric_limits<Channel>::max();
  std::vector<glm::vec<3, Channel>> pixels(canvas.colors.size());
  parallel_each(canvas.side, [&](std::size_t y) {
    for (std::size_t i = y * canvas.side; i < (y + 1) * canvas.side; ++i)
      pixels[i] = glm::convertLinearToSRGB(glm::clamp(canvas.colors[i], 0.0F, 1.0F)) * white + 0.5F;
  });
  return encode_png(pixels, canvas.side);
}

// As when a floor is part in the sun and part in a cellar.
bool needs_more_bits(const Canvas& canvas) {
  const auto count_under = [&](float level) {
    return std::ranges::count_if(canvas.colors, [=](glm::vec3 color) {
      return max_component(color) > 0 && max_component(color) <= level;
    });
  };
  return 100 * count_under(darkest_in_a_byte) > count_under(1);
}

}  // namespace

LitPages draw_irradiance(const pk::Bake& bake, const Scene& scene, std::span<const OwnLight> lights) {
  constexpr std::uint32_t nobody = 0xffffffff;
  LitPages pages{{}, {}, std::vector(lights.size(), 1e-20F)};
  for (std::uint32_t page = 0; page < pk_bake_page_count(bake.get()); ++page) {
    Canvas canvas{static_cast<int>(page_texture(bake, page).resolution)};
    std::vector owners(canvas.colors.size(), nobody);
    DisjointSets sharers(lights.size());  // The primitives of an artist's chart.
    for (std::uint32_t i = 0; i < lights.size(); ++i) {
      if (lights[i].info.page != page) continue;
      each_triangle(scene.meshes[scene.instances[i].mesh], lights[i], canvas.side,
                    [&](std::uint32_t, const UvTriangle& triangle) {
                      triangle.each_texel({0, 0}, glm::ivec2(canvas.side), [&](glm::ivec2 texel) {
                        std::uint32_t& owner = owners[canvas.at(texel)];
                        if (owner == nobody)
                          canvas.colors[canvas.at(texel)] = irradiance_at(
                              bake, lights[i], (glm::vec2(texel) + 0.5F) / static_cast<float>(canvas.side));
                        owner == nobody ? void(owner = i) : sharers.join(owner, i);
                      });
                    });
    }
    for (std::size_t at = 0; at < owners.size(); ++at) {
      if (owners[at] == nobody) continue;
      float& peak = pages.intensities[sharers.find(owners[at])];
      peak = std::max(peak, max_component(canvas.colors[at]));
    }
    for (std::uint32_t i = 0; i < lights.size(); ++i)
      pages.intensities[i] = pages.intensities[sharers.find(i)];
    for (std::size_t at = 0; at < owners.size(); ++at)
      canvas.colors[at] /= owners[at] == nobody ? 1 : pages.intensities[owners[at]];
    const bool is_deep = needs_more_bits(canvas);
    pad(canvas);
    pages.pngs.push_back(is_deep ? encode_canvas<std::uint16_t>(canvas)
                                 : encode_canvas<std::uint8_t>(canvas));
    for (glm::vec3& color : canvas.colors) color = glm::max(color, 0.0F);
    pages.radiance_files.push_back(
        is_deep ? encode_radiance_file({canvas.side, canvas.side, std::move(canvas.colors)}) : Bytes());
  }
  return pages;
}

LitPages draw_looks(const pk::Bake& bake, const Scene& scene, std::span<const OwnLight> lights) {
  const Geometry geometry(scene);
  geometry.mipmaps().prepare();
  std::map<std::uint32_t, std::vector<std::uint32_t>> by_surface;
  for (std::uint32_t i = 0; i < lights.size(); ++i) {
    if (lights[i].is_mapped()) by_surface[lights[i].surface].push_back(i);
  }
  const std::vector<std::pair<std::uint32_t, std::vector<std::uint32_t>>> surfaces(by_surface.begin(),
                                                                                   by_surface.end());
  std::vector<Canvas> canvases;
  std::vector<float> levels;
  for (std::uint32_t page = 0; page < pk_bake_page_count(bake.get()); ++page) {
    const auto side = static_cast<int>(page_texture(bake, page).resolution);
    Canvas& canvas = canvases.emplace_back(
        Canvas{side * (scene.images.empty() ? 1 : std::clamp(largest_look / side, 1, most_look_texels))});
    std::vector distances(canvas.colors.size(), infinity);
    parallel_each(surfaces.size(), [&](std::size_t s) {
      for (const std::uint32_t i : surfaces[s].second) {
        if (lights[i].info.page != page) continue;
        each_triangle(*geometry.parts()[i].mesh, lights[i], canvas.side,
                      [&](std::uint32_t index, const UvTriangle& triangle) {
                        const float width = std::sqrt(geometry.parts()[i].area(index) / triangle.area());
                        triangle.each_texel({0, 0}, glm::ivec2(canvas.side), [&](glm::ivec2 texel) {
                          const glm::vec2 center = glm::vec2(texel) + 0.5F,
                                          nearest = triangle.nearest_to(center);
                          if (!(glm::distance(center, nearest) < distances[canvas.at(texel)])) return;
                          distances[canvas.at(texel)] = glm::distance(center, nearest);
                          const MeshPoint point = geometry.mesh_point(
                              {i, index, glm::clamp(triangle.weights_at(nearest), 0.0F, 1.0F)}, width);
                          SurfaceMaterial material = read_material(point);
                          material.coverage = 1;
                          const MeanLobes lobes = mean_lobes(material);
                          canvas.colors[canvas.at(texel)] =
                              point.emission() +
                              (lobes.diffuse_albedo + lobes.gloss_albedo) / pi *
                                  irradiance_at(bake, lights[i], nearest / static_cast<float>(canvas.side));
                        });
                      });
      }
    });
    for (std::size_t at = 0; at < canvas.colors.size(); at += 17)
      levels.push_back(mean_component(canvas.colors[at]));
  }
  const float exposure = choose_exposure(std::move(levels));
  LitPages pages;
  for (Canvas& canvas : canvases) {
    for (glm::vec3& color : canvas.colors) color = color.r < 0 ? color : roll_off(color * exposure);
    pad(canvas);
    pages.pngs.push_back(encode_canvas<std::uint8_t>(canvas));
    pages.radiance_files.emplace_back();
  }
  return pages;
}

}  // namespace probekiln
