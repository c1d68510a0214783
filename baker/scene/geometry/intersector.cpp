// The only file that calls Embree, version 3.13 or 4.
#include "baker/scene/geometry/intersector.h"

#if PROBEKILN_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <bit>
#include <cstring>
#include <deque>
#include <map>
#include <stdexcept>

#include "baker/cpu/instruction_set.h"

namespace probekiln {

struct EmbreeRelease {
  void operator()(RTCDevice device) const { rtcReleaseDevice(device); }
  void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
};
using SceneHandle = std::unique_ptr<RTCSceneTy, EmbreeRelease>;

struct FilteredPart {
  const Scene* scene;
  const Part* part;
};

namespace {

#if PROBEKILN_EMBREE_MAJOR >= 4
void intersect(RTCScene scene, RTCRayHit& query) {
  rtcIntersect1(scene, &query);
}
void occlude(RTCScene scene, RTCRay& ray) {
  rtcOccluded1(scene, &ray);
}
void intersect(RTCScene scene, const int* valid, RTCRayHit16& query) {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  rtcIntersect16(valid, scene, &query, &arguments);
}
void occlude(RTCScene scene, const int* valid, RTCRay16& rays) {
  rtcOccluded16(valid, scene, &rays);
}
#else
RTCIntersectContext new_context() {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  return context;
}
void intersect(RTCScene scene, RTCRayHit& query) {
  RTCIntersectContext context = new_context();
  rtcIntersect1(scene, &context, &query);
}
void occlude(RTCScene scene, RTCRay& ray) {
  RTCIntersectContext context = new_context();
  rtcOccluded1(scene, &context, &ray);
}
void intersect(RTCScene scene, const int* valid, RTCRayHit16& query) {
  RTCIntersectContext context = new_context();
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  rtcIntersect16(valid, scene, &context, &query);
}
void occlude(RTCScene scene, const int* valid, RTCRay16& rays) {
  RTCIntersectContext context = new_context();
  rtcOccluded16(valid, scene, &context, &rays);
}
#endif

// Left to itself, Embree builds narrower trees on some models, such as Skylake. That changes a bake's bytes.
std::string device_settings() {
  if (best_instruction_set() == InstructionSet::baseline) return {};  // Not x86.
  constexpr std::array limits = {"sse2", "sse4.2", "avx2", "avx512"};
  return std::string("frequency_level=simd256,max_isa=") +
         limits[static_cast<std::size_t>(pinned_instruction_set())];
}

bool is_there(const Scene& scene, const Part& part, DoorState doors) {
  return part.leaf < 0 || (doors != doors_gone && (doors == scene.leaves[part.leaf].door) == part.is_opened);
}

// A ray's id is its DoorState.
void skip_absent(const RTCFilterFunctionNArguments* arguments) {
  const auto [scene, part] = *static_cast<const FilteredPart*>(arguments->geometryUserPtr);
  RTCHitN* hits = arguments->hit;
  const unsigned n = arguments->N;
  for (unsigned i = 0; i < n; ++i) {
    if (arguments->valid[i] == 0) continue;
    if (!is_there(*scene, *part, RTCRayN_id(arguments->ray, n, i)) ||
        (part->material->alpha_mode == AlphaMode::mask &&
         MeshPoint(*scene, *part->mesh, RTCHitN_primID(hits, n, i),
                   {RTCHitN_u(hits, n, i), RTCHitN_v(hits, n, i)})
                 .coverage() == 0))
      arguments->valid[i] = 0;
  }
}

RTCRay to_embree(const Ray& ray, float start, DoorState doors) {
  const glm::vec3 o = ray.origin, d = ray.direction;
  return {o.x, o.y, o.z, start, d.x, d.y, d.z, 0, ray.length, ray.mask, doors, 0};
}

void to_embree(const RayPacket& rays, float length, std::uint32_t ray_mask, DoorState doors,
               RTCRay16& query) {
  for (int i = 0; i < packet_size; ++i) {
    query.org_x[i] = rays.origins.rows[0][i];
    query.org_y[i] = rays.origins.rows[1][i];
    query.org_z[i] = rays.origins.rows[2][i];
    query.dir_x[i] = rays.directions.rows[0][i];
    query.dir_y[i] = rays.directions.rows[1][i];
    query.dir_z[i] = rays.directions.rows[2][i];
    query.tnear[i] = query.time[i] = 0;
    query.tfar[i] = length;
    query.mask[i] = ray_mask;
    query.id[i] = doors;
    query.flags[i] = 0;
  }
}

RTCRayHit new_query(const Ray& ray, float start, DoorState doors) {
  RTCRayHit query{to_embree(ray, start, doors), {}};
  query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
  return query;
}

Hit hit_of(const RTCRayHit& query) {
  const RTCHit& hit = query.hit;
  if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
  return {hit.instID[0] == RTC_INVALID_GEOMETRY_ID ? hit.geomID : hit.instID[0],
          hit.primID,
          {hit.u, hit.v},
          query.ray.tfar,
          {hit.Ng_x, hit.Ng_y, hit.Ng_z}};
}

}  // namespace

struct Intersector::Embree {
  std::unique_ptr<RTCDeviceTy, EmbreeRelease> device{rtcNewDevice(device_settings().c_str())};
  std::deque<FilteredPart> filtered;
  std::map<const Mesh*, SceneHandle> shared;
  SceneHandle top;
  // Embree tests a mask only at a triangle, so a ray that looks for these alone would walk the whole tree.
  SceneHandle translucent;

  void check() const {
    const RTCError error = rtcGetDeviceError(device.get());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE || !device)
      throw std::runtime_error("Embree failed with error " + std::to_string(error));
  }

  [[nodiscard]] SceneHandle new_scene() const {
    SceneHandle scene(rtcNewScene(device.get()));
    rtcSetSceneBuildQuality(scene.get(), RTC_BUILD_QUALITY_HIGH);
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);  // Or rays slip through shared edges.
    return scene;
  }

  static void attach(RTCScene scene, RTCGeometry geometry, unsigned id, std::uint32_t mask) {
    rtcSetGeometryMask(geometry, mask);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, id);
    rtcReleaseGeometry(geometry);
  }

  RTCGeometry new_triangles(const Scene& scene, const Part& part) {
    const Mesh& mesh = *part.mesh;
    RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    // Embree may read a little past the end of a buffer, so it gets its own, padded, unless ours has a spare.
    const auto copy = [&](RTCBufferType type, RTCFormat format, const auto& items) {
      void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof items[0], items.size());
      check();
      std::memcpy(buffer, items.data(), items.size() * sizeof items[0]);
    };
    copy(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles);
    if (part.is_shared()) {
      copy(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.positions);
    } else {
      rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                 part.placed_positions.data(), 0, sizeof(glm::vec3), mesh.positions.size());
    }
    if (part.material->alpha_mode == AlphaMode::mask || part.leaf >= 0) {
      rtcSetGeometryUserData(geometry, &filtered.emplace_back(FilteredPart{&scene, &part}));
      rtcSetGeometryIntersectFilterFunction(geometry, skip_absent);
      rtcSetGeometryOccludedFilterFunction(geometry, skip_absent);
    }
    return geometry;
  }

  RTCGeometry new_instance(const Scene& scene, const Part& part) {
    SceneHandle& inner = shared[part.mesh];
    if (!inner) {
      inner = new_scene();
      attach(inner.get(), new_triangles(scene, part), 0, mask::everything);
      rtcCommitScene(inner.get());
    }
    RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(geometry, inner.get());
    rtcSetGeometryTransform(geometry, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, &part.transform[0].x);
    return geometry;
  }

  SceneHandle build(const Geometry& geometry, std::uint32_t mask) {
    SceneHandle scene = new_scene();
    for (unsigned id = 0; id < geometry.parts().size(); ++id) {
      const Part& part = geometry.parts()[id];
      if ((part.mask & mask) == 0) continue;
      attach(scene.get(),
             part.is_shared() ? new_instance(geometry.scene(), part) : new_triangles(geometry.scene(), part),
             id, part.mask);
    }
    rtcCommitScene(scene.get());
    return scene;
  }
};

Intersector::Intersector(const Geometry& geometry) : embree_(std::make_shared<Embree>()) {
  embree_->check();
  for (const RTCDeviceProperty needed :
       {RTC_DEVICE_PROPERTY_RAY_MASK_SUPPORTED, RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED}) {
    if (!rtcGetDeviceProperty(embree_->device.get(), needed)) {
      throw std::runtime_error("this Embree was built without EMBREE_RAY_MASK or EMBREE_FILTER_FUNCTION");
    }
  }
  embree_->top = embree_->build(geometry, mask::everything);
  embree_->translucent = embree_->build(geometry, mask::translucent);
  embree_->check();
}

Hit Intersector::nearest(const Ray& ray, float start) const {
  RTCRayHit query = new_query(ray, start, doors_);
  intersect((ray.mask == mask::translucent ? embree_->translucent : embree_->top).get(), query);
  return hit_of(query);
}

bool Intersector::is_blocked(const Ray& ray) const {
  RTCRay query = to_embree(ray, 0, doors_);
  occlude(embree_->top.get(), query);
  return query.tfar < 0;
}

HitPacket Intersector::nearest(const RayPacket& rays, float length, std::uint32_t ray_mask) const {
  static_assert(Hit::nothing == RTC_INVALID_GEOMETRY_ID);
  alignas(64) Packet<int> valid;
  valid.fill(-1);
  RTCRayHit16 query;
  to_embree(rays, length, ray_mask, doors_, query.ray);
  RTCHit16& hit = query.hit = {};
  for (int i = 0; i < packet_size; ++i) hit.geomID[i] = hit.instID[0][i] = RTC_INVALID_GEOMETRY_ID;
  intersect(embree_->top.get(), valid.data(), query);
  HitPacket hits;
  for (int i = 0; i < packet_size; ++i) {
    hits.normals.set(i, {hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]});
    hits.weights.set(i, {hit.u[i], hit.v[i]});
    hits.distances[i] = query.ray.tfar[i];
    hits.parts[i] = hit.instID[0][i] == RTC_INVALID_GEOMETRY_ID ? hit.geomID[i] : hit.instID[0][i];
    hits.triangles[i] = hit.primID[i];
  }
  return hits;
}

HitPacket Intersector::nearest_apart(const RayPacket& rays, std::uint32_t lanes) const {
  Packet<RTCRayHit> queries;
  for (int i = 0; i < packet_size; ++i)
    queries[i] = new_query({rays.origins[i], rays.directions[i]}, 0, doors_);
  for (; lanes != 0; lanes &= lanes - 1) intersect(embree_->top.get(), queries[std::countr_zero(lanes)]);
  HitPacket hits;
  for (int i = 0; i < packet_size; ++i) hits.set(i, hit_of(queries[i]));
  return hits;
}

std::uint32_t Intersector::blocked(const RayPacket& rays, std::uint32_t lanes, float length,
                                   std::uint32_t ray_mask) const {
  alignas(64) Packet<int> valid;
  for (int i = 0; i < packet_size; ++i) valid[i] = lanes >> i & 1 ? -1 : 0;
  RTCRay16 query;
  to_embree(rays, length, ray_mask, doors_, query);
  occlude(embree_->top.get(), valid.data(), query);
  std::uint32_t found = 0;
  for (int i = 0; i < packet_size; ++i) found |= query.tfar[i] < 0 ? 1U << i : 0;
  return found & lanes;
}

}  // namespace probekiln
