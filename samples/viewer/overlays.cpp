// A grid's probe is a dot of its own mean light, and the rest are drawn in plain colours.
#include "overlays.h"

#include <numbers>

namespace viewer {
namespace {

constexpr glm::vec4 probe_color(1, 0.35F, 0.02F, 1), grid_color(0.05F, 0.35F, 1, 1),
    buried_color(1, 0.05F, 0.35F, 1);

struct Mark {
  glm::vec4 place;  // With the dot's width.
  glm::vec4 color;  // Alpha is 1 for a colour on the screen, and 0 for radiance.
};

void add_outline(const pk_volume& volume, glm::vec4 color, std::vector<Mark>& marks) {
  // Drawn in a little, or the walls would hide it.
  const auto add = [&](glm::vec3 local, int axis) {
    const glm::vec3 turned(local[axis], local[(axis + 1) % 3], local[(axis + 2) % 3]);
    marks.push_back(
        {{to_glm(volume.center) + to_glm(volume.rotation) * (turned * 0.99F * to_glm(volume.half_size)), 0},
         color});
  };
  constexpr int arcs = 48;
  for (int axis = 0; axis < 3; ++axis) {
    for (int end = 0; volume.shape == PK_SHAPE_BOX && end < 8; ++end)
      add(glm::vec3(end & 1, end >> 1 & 1, end >> 2) * 2.0F - 1.0F, axis);
    for (int end = 0; volume.shape == PK_SHAPE_SPHERE && end < 2 * arcs; ++end) {
      const double angle = std::numbers::pi * (end + end % 2) / arcs;
      add({std::cos(angle), std::sin(angle), 0}, axis);
    }
  }
}

}  // namespace

Overlays::Overlays() {
  glGenVertexArrays(1, &array_);
}

void Overlays::rebuild(const BakedLight& light, float scale) {
  std::vector<Mark> marks;
  const std::vector<pk_grid_info> grids = light.grids();
  for (std::uint32_t g = 0; g < grids.size(); ++g) {
    pk_grid_probe probe{sizeof probe};
    for (std::uint32_t i = 0; pk_grid_get_probe(pk_bake_grid(light.bake(), g), i, &probe) == PK_OK; ++i) {
      const pk_rgb first = probe.sh.coefficients[0];
      const glm::vec4 mean(glm::vec3(first.r, first.g, first.b) * (std::numbers::inv_sqrtpi_v<float> / 2), 0);
      if (probe.present)
        marks.push_back(
            {{to_glm(probe.position), grids[g].spacing.y / 10}, probe.valid ? mean : buried_color});
    }
  }
  for (const pk_probe_info& probe : light.probes())
    marks.push_back({{to_glm(probe.position), scale / 12}, probe_color});
  dots_ = static_cast<GLsizei>(marks.size());
  for (const pk_probe_info& probe : light.probes()) add_outline(probe.volume, probe_color, marks);
  for (const pk_grid_info& grid : grids) add_outline(grid.volume, grid_color, marks);
  ends_ = static_cast<GLsizei>(marks.size()) - dots_;

  glBindVertexArray(array_);
  glDeleteBuffers(1, &buffer_);
  buffer_ = new_buffer(GL_ARRAY_BUFFER, marks);
  glBindVertexBuffer(0, buffer_, 0, sizeof(Mark));
  for (GLuint i = 0; i < 2; ++i) {
    glVertexAttribFormat(i, 4, GL_FLOAT, GL_FALSE, i * sizeof(glm::vec4));
    glVertexAttribBinding(i, 0);
    glEnableVertexAttribArray(i);
  }
}

void Overlays::draw(const Controls& controls, const glm::mat4& view_projection, float brightness,
                    int height) const {
  program_.use();
  program_.set("view_projection", view_projection);
  program_.set("brightness", brightness);
  program_.set("pixels", static_cast<float>(height));
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glBindVertexArray(array_);
  if (controls.probes) glDrawArrays(GL_POINTS, 0, dots_);
  if (controls.volumes) glDrawArrays(GL_LINES, dots_, ends_);
}

}  // namespace viewer
