// Fits a box to the walls around a point.
#pragma once

#include "baker/reach/reach.h"

namespace probekiln {

// Faces are in the order -X +X -Y +Y -Z +Z.
constexpr int floor_face = 2, ceiling_face = 3;
constexpr std::array<int, 4> side_faces = {0, 1, 4, 5};

struct RoomBox {
  glm::vec3 point;  // In the tracer's space.
  double turn;      // Degrees about +Y.
  glm::mat3 axes;

  struct Face {
    float distance;  // From the point. An open face is where the walls that lead to it end.
    bool is_closed = false;
    float thickness = 0;  // Of its wall.
    float recess = 0;     // How far parts of its wall stand back.
  };
  std::array<Face, 6> faces;

  // Along `axes`, from the point.
  [[nodiscard]] Bounds bounds() const {
    return {-glm::vec3(faces[0].distance, faces[2].distance, faces[4].distance),
            {faces[1].distance, faces[3].distance, faces[5].distance}};
  }
  [[nodiscard]] glm::vec3 direction(int face) const { return axes[face / 2] * (face % 2 ? 1.0F : -1.0F); }
  [[nodiscard]] int walls() const {
    return static_cast<int>(
        std::ranges::count_if(side_faces, [this](int face) { return faces[face].is_closed; }));
  }
};

// `point` is in the open, in the space that `spot` is in.
RoomBox fit_room(const TracedScene& scene, const Reach& reach, const Spot& spot, glm::vec3 point);

}  // namespace probekiln
