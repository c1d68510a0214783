// Light is shown with a soft shoulder, so that nothing clips.
#include "formats/report/pictures.h"

#include <fmt/core.h>

#include <glm/gtc/color_space.hpp>

namespace probekiln {
namespace {

constexpr int widest_slice = 1024, widest_cell = 15;

glm::u8vec3 to_srgb(glm::vec3 linear) {
  return glm::round(glm::convertLinearToSRGB(glm::clamp(linear, 0.0F, 1.0F)) * 255.0F);
}

glm::u8vec3 tone(glm::vec3 light) {
  return to_srgb(1.0F - 1.0F / (1.0F + glm::max(light, 0.0F)));
}

// The outline of a box from above, or a circle.
std::string outline(const Volume& volume, const LevelSection& plan, const char* style,
                    const std::string& name) {
  const auto on_plan = [&](glm::dvec3 point) { return (point - plan.corner) / plan.pixel_size; };
  const Box& box = volume.box;
  const glm::dmat3 axes = glm::mat3_cast(box.rotation);
  const glm::dvec3 upness = glm::abs(glm::transpose(axes)[1]), center = on_plan(box.center);
  if (std::abs(box.center.y - plan.corner.y) > glm::dot(upness, box.half_size) + volume.margin[2]) return "";
  const std::string title = "<title>" + html::text(name) + "</title>";
  if (volume.is_sphere) {
    return fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="{:.1f}">{}</circle>)", style,
                       center.x, center.z, box.half_size.x / plan.pixel_size, title);
  }
  const int up = upness.y >= upness.x && upness.y >= upness.z ? 1 : upness.x >= upness.z ? 0 : 2;
  const glm::dvec3 u = axes[(up + 1) % 3] * box.half_size[(up + 1) % 3],
                   v = axes[(up + 2) % 3] * box.half_size[(up + 2) % 3];
  std::string points;
  for (const glm::dvec3& corner : {u + v, u - v, -u - v, v - u})
    points += fmt::format("{:.1f},{:.1f} ", on_plan(box.center + corner).x, on_plan(box.center + corner).z);
  return fmt::format(R"(<polygon class="{}" points="{}">{}</polygon>)", style, points, title);
}

}  // namespace

float exposure_for(std::span<const glm::vec3> light) {
  double sum = 0, count = 0;
  for (const glm::vec3& value : light) {
    if (!(value.r + value.g + value.b > 0)) continue;
    sum += std::cbrt((value.r + value.g + value.b) / 3);
    ++count;
  }
  return count > 0 ? static_cast<float>(0.35 / std::pow(sum / count, 3)) : 1;
}

html::Picture expose(const Panorama& image, float exposure) {
  html::Picture picture{image.width};
  for (const glm::vec3& texel : image.texels) picture.pixels.push_back(tone(texel * exposure));
  return picture;
}

html::Picture draw_slice(const PageContent::Grid& grid, int layer, float exposure) {
  using Cell = PageContent::Cell;
  const glm::ivec3 counts = grid.spec.counts;
  const int side = std::clamp(widest_slice / std::max(counts.x, counts.z), 1, widest_cell);
  html::Picture picture{counts.x * side};
  for (int row = 0; row < counts.z * side; ++row) {
    for (int column = 0; column < picture.width; ++column) {
      const std::uint32_t number = grid.spec.number({column / side, layer, row / side});
      const int x = std::abs(2 * (column % side) + 1 - side), y = std::abs(2 * (row % side) + 1 - side);
      const Cell cell = grid.cells[number];
      picture.pixels.push_back(
          cell == Cell::absent                                      ? glm::u8vec3(22, 24, 29)
          : cell == Cell::buried && x == y && 3 * x <= 2 * side + 1 ? glm::u8vec3(255, 64, 160)
          : cell == Cell::moved && x + y <= side / 3 + 1            ? glm::u8vec3(40, 230, 120)
                                                                    : tone(grid.light[number] * exposure));
    }
  }
  return picture;
}

std::string draw_plan(const LevelSection& plan, const PageContent& content) {
  std::string svg = fmt::format(R"(<svg role="img" viewBox="0 0 {0} {1}" width="{0}"><title>Plan</title>)",
                                plan.width, plan.height);
  if (!plan.colors.empty()) {
    html::Picture picture{plan.width};
    for (const glm::vec3& color : plan.colors) picture.pixels.push_back(to_srgb(color));
    svg += fmt::format(R"(<image width="{}" height="{}" href="{}"/>)", plan.width, plan.height,
                       html::data_url(picture));
  }
  for (const PageContent::Grid& grid : content.grids)
    svg += outline(grid.spec.volume(), plan, "grid", grid.spec.name);
  for (const PageContent::Probe& probe : content.probes) {
    const std::string shape =
        &probe == &content.probes.back() ? "" : outline(probe.spec.volume, plan, "probe", probe.spec.name);
    if (shape.empty()) continue;
    const glm::dvec3 at = (probe.spec.position - plan.corner) / plan.pixel_size;
    svg +=
        shape +
        fmt::format(
            R"(<circle class="eye" cx="{0:.1f}" cy="{1:.1f}" r="4"/><text x="{0:.1f}" y="{1:.1f}" dy="-8">{2}</text>)",
            at.x, at.z, html::text(probe.spec.name));
  }
  return svg + "</svg>";
}

}  // namespace probekiln
