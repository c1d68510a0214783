// No ray gets through a closed mesh.
#include "baker/scene/traced_scene.h"
#include "tests/baker/levels.h"

namespace probekiln::test {
namespace {

// A lumpy ball of about this radius, which is seen whole from its centre. Its triangles share their corners.
Mesh lumpy_ball(glm::vec3 center, float radius, std::uint64_t key) {
  constexpr std::uint32_t rings = 9, around = 13;
  Mesh mesh;
  mesh.positions = {center + glm::vec3(0, radius, 0), center - glm::vec3(0, radius, 0)};
  for (std::uint32_t i = 0; i < rings * around; ++i) {
    const glm::vec2 at = (glm::vec2(glm::uvec2(i % around, i / around)) + 0.5F) / glm::vec2(around, rings);
    mesh.positions.push_back(center + sample_sphere(at) * (radius * (0.9F + 0.2F * Sampler(key, i).next())));
  }
  const auto corner = [](int ring, std::uint32_t step) {
    return ring < 0 ? 0 : ring == int{rings} ? 1 : 2 + ring * around + step % around;
  };
  for (int ring = -1; ring < int{rings}; ++ring) {
    for (std::uint32_t step = 0; step < around; ++step) {
      if (ring >= 0)
        mesh.triangles.emplace_back(corner(ring, step), corner(ring + 1, step), corner(ring, step + 1));
      if (ring + 1 < int{rings})
        mesh.triangles.emplace_back(corner(ring, step + 1), corner(ring + 1, step),
                                    corner(ring + 1, step + 1));
    }
  }
  return mesh;
}

// Aims at the edges and corners of the first part, alone, in packets and as shadow rays, and then bounces.
int count_escapes(const Geometry& geometry, glm::vec3 inside) {
  const Intersector intersector(geometry);
  const Part& part = geometry.parts()[0];
  int escapes = 0;
  for (std::uint32_t triangle = 0; triangle < part.mesh->triangles.size(); ++triangle) {
    const std::array<glm::vec3, 3> corners = part.corners(triangle);
    Packet<Ray> rays;
    RayPacket packet{};
    packet.origins.fill(inside);
    for (std::uint32_t i = 0; i < packet_size; ++i) {
      const float along = i < 3 ? 0 : Sampler(triangle, i).next();
      rays[i] = {inside, glm::normalize(glm::mix(corners[i % 3], corners[(i + 1) % 3], along) - inside)};
      packet.directions.set(i, rays[i].direction);
    }
    const HitPacket hits = intersector.nearest(packet);
    escapes += packet_size - std::popcount(intersector.blocked(packet, 0xffff, infinity, mask::everything));
    for (std::uint32_t i = 0; i < packet_size; ++i) {
      const Hit hit = intersector.nearest(rays[i]);
      escapes += hit && hits[i] && intersector.is_blocked(rays[i]) ? 0 : 1;
      if (!hit) continue;
      const SurfacePoint surface = geometry.surface_point(hit, rays[i].direction);
      const glm::vec3 onward = Frame(surface.normal).to_world(sample_cosine(Sampler(~triangle, i).next2()));
      escapes += intersector.is_blocked({surface.above(), onward}) ? 0 : 1;
    }
  }
  return escapes;
}

TEST_CASE("no ray escapes a closed mesh by its edges, at any size, far from the origin, or as an instance") {
  CHECK(holds_for(60, [] {
    const float radius = *rc::gen::element(0.05F, 1.0F, 300.0F),
                away = *rc::gen::element(0.0F, 30.0F, 3000.0F) * radius;
    Scene scene = under_sky(1);
    scene.materials.emplace_back();
    scene.meshes = {lumpy_ball({}, radius, *rc::gen::arbitrary<std::uint16_t>())};
    // The tracer's origin goes to the other two.
    scene.instances.resize(3);
    const glm::dvec3 center = glm::dvec3(any_share(), any_share(), 1) * double{away};
    scene.instances[0].transform =
        glm::rotate(glm::translate(glm::dmat4(1), center), 6.0 * any_share(), {1, 2, 3});
    for (const int other : {1, 2})
      scene.instances[other].transform[3].z = -3 * radius * static_cast<float>(other);
    const Geometry geometry(scene, *rc::gen::element(0, 1000));
    RC_ASSERT(count_escapes(geometry, geometry.from_world(center)) == 0);
  }));
}

TEST_CASE("no ray that lands in the corner of a room starts again outside it") {
  CHECK(holds_for(200, [] {
    Scene scene = under_sky(1);
    add_box(scene, {}, glm::vec3(any_share(), any_share(), any_share()) * 9.0F + 1.0F, Facing::inward,
            matte({}));
    transform_scene(scene, *rc::gen::element(0.0, 360.0 * any_share()), {});
    const Geometry geometry(scene);
    RC_ASSERT(count_escapes(geometry, geometry.from_world({0.1, 0.2, 0.3})) == 0);
  }));
}

}  // namespace
}  // namespace probekiln::test
