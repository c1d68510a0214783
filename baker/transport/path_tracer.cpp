// Path tracing with multiple importance sampling, Russian roulette and path regularisation, as in pbrt (4th
// edition, section 13.4). Where a radiance cache knows a surface, the path ends, or only goes straight on.
#include "baker/transport/path_tracer.h"

#include <optional>
#include <utility>

namespace probekiln {
namespace {

constexpr struct {
  // A bounce widens a cone in inverse proportion to its density, up to a limit.
  float cone_a_density = 1.6F, widest_cone = 8;
  float shortest_bounce = 0.125F;  // As Approximations::shortest_ray, for the rays after the first.
  // Russian roulette keeps the throughput above this after a bounce, and above this behind glass.
  float least_throughput = 0.25F, least_passed = 1.0F / 64;
  float trusted_brightness = 4;     // Times StartPacket::typicals.
  float texture_footprint = 0.25F;  // In cells.
  float caustic_chance = 0.25F;     // That a bounce follows the guide, where it knows of any.
} tracing;

class Path {
 public:
  Path(const PathTracer& tracer, const Approximations& approximations, const PathStart& start)
      : tracer_(tracer),
        scene_(tracer.scene()),
        approximations_(approximations),

        ray_(start.ray),
        previous_(start.previous),
        sampler_(start.sampler),
        hit_(start.hit),
        direct_reflections_(static_cast<int>(tracer.served())),
        sum_(scene_.weighted_lamps(previous_, ray_.direction, direct_reflections_ < 0), 0),
        cone_angle_(std::min(approximations.cone_angle, start.cone_angle)),
        shortest_(approximations.shortest_ray) {}

  [[nodiscard]] const Hit& hit() const { return hit_; }
  [[nodiscard]] Twinned radiance() const { return sum_; }

  // Shades the hit and finds the next. Returns whether there is one.
  bool step() {
    if (!hit_) return escape();
    const SurfacePoint surface = scene_.geometry.surface_point(hit_, ray_.direction);
    if (!has_seen_beyond_) add_direct_light(hit_, surface);
    footprint_ += cone_angle_ * hit_.distance;
    length_ += hit_.distance;
    const std::uint32_t patch = find_patch(surface);
    if (!(patch == Patch::none ? scatter(surface) : read(patch, surface))) return false;
    hit_ = scene_.intersector.nearest(ray_);
    return hit_ || escape();
  }

 private:
  void add(glm::vec3 radiance) { sum_ += Twinned(throughput_ * radiance, 0); }

  // For light that is reflected here.
  [[nodiscard]] float gain() const { return direct_reflections_ == 0 ? tracer_.bounce() : 1; }

  bool escape() {
    if (has_seen_beyond_) return false;
    const bool is_blurred = approximations_.level && previous_.density <= glossy_density;
    add(is_blurred ? scene_.sky.blurred_radiance(ray_.direction)
                   : scene_.weighted_sky(previous_, ray_.direction));
    return false;
  }

  void add_direct_light(const Hit& hit, const SurfacePoint& surface) {
    add(scene_.weighted_emission(previous_, hit, surface));
    has_seen_beyond_ =
        !previous_.visible_layers && (scene_.geometry.parts()[hit.part].mask & mask::shadowing) == 0;
    if (has_seen_beyond_) add(scene_.weighted_beyond(previous_, surface, ray_.direction));
  }

  [[nodiscard]] Bsdf bsdf_at(const SurfacePoint& surface) const {
    return scene_.bsdf(hit_, surface, ray_.direction, approximations_.regularisation, texture_width_);
  }

  // One that the path may end in.
  std::uint32_t find_patch(const SurfacePoint& surface) {
    const RadianceCache* level = approximations_.level;
    if (!level) return Patch::none;
    const CellSize size = size_ = level->map.size_at(surface.position);
    texture_width_ = std::min(footprint_, size.side) * tracing.texture_footprint;
    if (length_ < shortest_ * size.side || scene_.geometry.parts()[hit_.part].is_opened) return Patch::none;
    const std::uint32_t patch = level->map.find(surface, size);
    return patch != Patch::none && level->looks[patch].is_mirror ? Patch::none : patch;
  }

  // Adds the light that a patch reflects, and returns whether any comes from behind it.
  bool read(std::uint32_t patch, const SurfacePoint& surface) {
    const RadianceCache& level = *approximations_.level;
    const int bin = bins::of(-ray_.direction, surface.normal, tangent_axis(surface.normal));
    const Look& look = level.looks[patch];
    const glm::vec4 throughput = tint(throughput_ * gain());
    const int quarter = quarter_of(surface.position, surface.normal, size_);
    const float unevenness = look.quarters[quarter];
    sum_ += throughput * unevenness *
            level.gloss_toward(patch, bin, -ray_.direction, square(approximations_.regularisation));
    const bool is_blurred = footprint_ >= look.least_footprint;
    if (is_blurred) sum_ += throughput * unevenness * look.diffuse_toward(bin);
    const PatchChange change = approximations_.change ? (*approximations_.change)[patch] : PatchChange();
    sum_ += throughput * Twinned(is_blurred ? change.gloss + change.diffuse : change.gloss, 0);
    if (is_blurred && (scene_.geometry.parts()[hit_.part].mask & mask::solid) != 0) return false;

    const Bsdf bsdf = bsdf_at(surface);
    if (!is_blurred && bsdf.diffuse_albedo() != glm::vec3(0))
      sum_ += throughput * tint(bsdf.diffuse_albedo() * (1 / pi)) *
              (level.bounces[patch] * level.bounce_quarters[patch][quarter] + Twinned(change.bounce, 0) +
               direct_irradiance(surface, bsdf));
    throughput_ *= bsdf.passed();
    ray_.origin = surface.below();
    return throughput_ != glm::vec3(0) && survives(tracing.least_passed, sampler_.next());
  }

  Twinned direct_irradiance(const SurfacePoint& surface, const Bsdf& bsdf) {
    glm::vec3 sum(0);
    sample_arriving_light(scene_, surface, surface.normal, lights::all, sampler_,
                          [&](const LightSample& light, glm::vec3 arriving) {
                            const float cosine = std::max(glm::dot(light.direction, bsdf.normal()), 0.0F);
                            sum +=
                                arriving * (cosine * bsdf.diffuse_entry().fraction(cosine) * light.bounce());
                          });
    return {sum, 0};
  }

  // Samples the lights, picks the next ray, and returns whether there is one.
  bool scatter(const SurfacePoint& surface) {
    const Bsdf bsdf = bsdf_at(surface);
    if (scene_.light_kinds() != 0 && bsdf.reflects())
      add(reflected_light(scene_, surface, bsdf, lights::all, sampler_, direct_reflections_ <= 0) * gain());
    const glm::vec2 choices = sampler_.next2();
    if (choices.x < bsdf.pass_chance()) {
      throughput_ *= bsdf.passed() / bsdf.pass_chance();
      ray_.origin = surface.below();
      return survives(tracing.least_throughput, choices.y);
    }
    // One-sample MIS with the balance heuristic. Lights are still weighed against the surface's own density.
    const Lobes lobes = tracer_.is_unbiased() && bsdf.diffuse_albedo() != glm::vec3(0)
                            ? tracer_.lobes_at(surface.position)
                            : Lobes();
    const glm::vec2 u = sampler_.next2();
    const float guided = lobes ? sampler_.next() / tracing.caustic_chance : 1;
    ray_ = {surface.above(), guided < 1 ? lobes.sample(guided, u) : bsdf.sample(choices.x, u)};
    const Bsdf::Value value = bsdf.evaluate(ray_.direction);
    if (!(value.density > 0) || glm::dot(ray_.direction, surface.normal) <= 0) return false;
    throughput_ *= value.reflected / value.density * gain();
    --direct_reflections_;
    // A guided ray is weak, and would seldom live through roulette to the light that it is after.
    const float boost =
        lobes ? glm::mix(1.0F, lobes.density(ray_.direction) * (1 - bsdf.pass_chance()) / value.density,
                         tracing.caustic_chance)
              : 1;
    throughput_ /= boost;
    cone_angle_ = std::max(cone_angle_, cone_angle_at(value.density));
    previous_ = {{ray_.origin, bsdf.normal()},
                 value.density,
                 cone_angle_ < image_cone ? previous_.visible_layers : std::nullopt};
    ray_.mask = previous_.visible_layers.value_or(mask::everything);
    has_seen_beyond_ = false;
    shortest_ = tracing.shortest_bounce;
    add(scene_.weighted_lamps(previous_, ray_.direction, direct_reflections_ < 0));
    return survives(tracing.least_throughput / std::max(boost, 1.0F), choices.y);
  }

  // Late in a path, roulette takes a toll at each step, so that paths end between white walls too.
  bool survives(float least_throughput, float u) {
    const float survival = std::min(max_component(throughput_) / least_throughput, steps_++ < 64 ? 1 : 0.98F);
    if (!(u < survival)) return false;
    throughput_ /= survival;
    return true;
  }

  const PathTracer& tracer_;
  const TracedScene& scene_;
  const Approximations& approximations_;
  Ray ray_;
  PathVertex previous_;
  Sampler sampler_;
  Hit hit_;
  int direct_reflections_;  // That are left.
  Twinned sum_;
  glm::vec3 throughput_{1};
  float cone_angle_, footprint_ = 0;  // Of the cone of rays that this one stands for.
  float shortest_, length_ = 0;       // Of the whole path.
  float texture_width_ = 0;
  CellSize size_;
  int steps_ = 0;
  bool has_seen_beyond_ = false;  // The direct light along the rest of this straight line is counted.
};

}  // namespace

float cone_angle_at(float density) {
  return std::min(tracing.cone_a_density / density, tracing.widest_cone);
}

glm::vec3 reflected_light(const TracedScene& scene, const SurfacePoint& surface, const Bsdf& bsdf,
                          LightKinds kinds, Sampler& sampler, bool is_indirect) {
  glm::vec3 sum(0);
  const Receiver receiver{surface.above(), bsdf.normal()};
  scene.sample_lights(receiver, kinds, sampler, [&](const LightSample& light) {
    if (!light || glm::dot(light.direction, surface.normal) <= 0) return;
    const Bsdf::Value value = bsdf.evaluate(light.direction);
    if (value.density == 0) return;
    sum += value.reflected * light.amount *
           (light.weight_against(value.density) * (is_indirect ? light.bounce() : 1)) *
           scene.transmittance(receiver.position, light);
  });
  return sum;
}

std::uint32_t PathTracer::read_sky(const StartPacket& starts, Packet<Twinned>& radiances) const {
  std::uint32_t read = 0;
  for (std::uint32_t lane = 0; lane < starts.count; ++lane) {
    if (starts.hits.parts[lane] != Hit::nothing || starts.densities[lane] > glossy_density) continue;
    radiances[lane] = {scene_.sky.blurred_radiance(starts.rays.directions[lane]), 0};
    read |= 1U << lane;
  }
  return read;
}

// Nothing of a triangle is read here, which is what makes it cheap. Each loop asks for the next one's memory.
std::uint32_t PathTracer::read_looks(const StartPacket& starts, Packet<Twinned>& radiances,
                                     std::uint32_t& glaring) const {
  const RadianceCache& level = *approximations_.level;
  const auto& [origins, directions] = starts.rays;
  const Packet<float>& distances = starts.hits.distances;
  KeyPacket keys;
  keys.normals = starts.hits.normals;
  keys.inverse_sides = {};
  keys.steps = {};
  for (int k = 0; k < 3; ++k) {
    for (int i = 0; i < packet_size; ++i)
      keys.positions.rows[k][i] = origins.rows[k][i] + directions.rows[k][i] * distances[i];
  }
  Packet<std::uint32_t> all, patches;
  std::size_t count = 0;
  for (std::uint32_t lane = 0; lane < starts.count; ++lane) {
    if (starts.hits.parts[lane] == Hit::nothing) continue;
    const Part& part = scene_.geometry.parts()[starts.hits.parts[lane]];
    if (part.is_shared()) keys.normals.set(lane, part.normal_transform * keys.normals[lane]);
    const CellSize size = level.map.size_at(keys.positions[lane]);
    keys.inverse_sides[lane] = size.inverse;
    keys.steps[lane] = size.step;
    const bool finds_lamps = !scene_.lamps.wide.empty() && starts.densities[lane] > glossy_density;
    all[count] = lane;
    count +=
        part.is_plain && !finds_lamps && distances[lane] >= approximations_.shortest_ray * size.side ? 1 : 0;
  }
  if (count == 0) return 0;
  find_keys(directions, keys);
  const std::span lanes(all.data(), count);
  for (const std::uint32_t lane : lanes) level.map.prefetch(keys[lane]);
  for (const std::uint32_t lane : lanes) {
    patches[lane] = level.map.first_with(keys[lane]);
    if (patches[lane] != Patch::none) level.prefetch(patches[lane], keys.bins[lane]);
  }

  std::uint32_t read = 0;
  const float least_alpha = square(approximations_.regularisation), gain = bounce();
  for (const std::uint32_t lane : lanes) {
    std::uint32_t patch = patches[lane];
    if (patch == Patch::none) continue;
    const auto radiance_of = [&, bin = keys.bins[lane]](std::uint32_t index) {
      const Twinned look = (level.looks[index].diffuse_toward(bin) +
                            level.gloss_toward(index, bin, -directions[lane], least_alpha)) *
                           (level.looks[index].quarters[keys.quarters[lane]] * gain);
      if (!approximations_.change) return look;
      const PatchChange& change = (*approximations_.change)[index];
      return look + Twinned(glm::max((change.diffuse + change.gloss) * gain, -glm::vec3(look)), 0);
    };
    radiances[lane] = radiance_of(patch);
    std::uint32_t& shown = starts.shown[patch % starts.shown.size()];
    const bool is_far = distances[lane] > starts.spread;
    if (!level.looks[patch].is_alone || starts.is_parted ||
        (brightness(radiances[lane]) > tracing.trusted_brightness * starts.typicals[lane] &&
         !(is_far && shown == patch + 1))) {
      // A little way back along the ray is surely in the open.
      const float side = 1 / keys.inverse_sides[lane];
      const glm::vec3 before = keys.positions[lane] - directions[lane] * (side / 128);
      patch = level.map.find_from(patch, {before, keys.normals[lane], 0, true}, side);
      if (patch == Patch::none) continue;
      if (is_far) shown = patch + 1;
      if (patch != patches[lane]) radiances[lane] = radiance_of(patch);
    }
    const Look& look = level.looks[patch];
    if (brightness(radiances[lane]) > approximations_.glaring * starts.typicals[lane]) {
      glaring |= 1U << lane;
      continue;
    }
    const float footprint = distances[lane] * std::min(approximations_.cone_angle, starts.cone_angles[lane]);
    read |= !look.is_mirror && footprint >= look.least_footprint ? 1U << lane : 0;
  }
  return read;
}

Packet<Twinned> PathTracer::radiances(const StartPacket& starts) const {
  Packet<Twinned> radiances;
  std::uint32_t glaring = 0;
  const std::uint32_t read =
      approximations_.level ? read_sky(starts, radiances) | read_looks(starts, radiances, glaring) : 0;
  if (std::cmp_equal(std::popcount(read), starts.count)) return radiances;

  // The paths take their steps together, so that each waits for memory while the others do.
  Packet<std::optional<Path>> paths;
  Packet<std::uint32_t> going;
  std::size_t count = 0;
  for (std::uint32_t lane = 0; lane < starts.count; ++lane) {
    if (read >> lane & 1) continue;
    PathStart start = starts.start_of(lane);
    start.hit = starts.hits[lane];
    if (glaring >> lane & 1) start.cone_angle = 0;
    if (paths[lane].emplace(*this, approximations_, start).hit() || paths[lane]->step()) {
      going[count++] = lane;
    } else {
      radiances[lane] = paths[lane]->radiance();
    }
  }
  for (std::span left(going.data(), count); !left.empty();) {
    for (const std::uint32_t lane : left) scene_.geometry.prefetch_triangle(paths[lane]->hit());
    for (const std::uint32_t lane : left) scene_.geometry.prefetch_corners(paths[lane]->hit());
    left = {left.begin(), std::remove_if(left.begin(), left.end(), [&](std::uint32_t lane) {
              const bool goes_on = paths[lane]->step();
              radiances[lane] = paths[lane]->radiance();
              return !goes_on;
            })};
  }
  return radiances;
}

glm::vec3 PathTracer::radiance(const PathStart& start) const {
  Path path(*this, approximations_, start);
  while (path.step()) continue;
  return path.radiance();
}

// Light changes too steeply at a slit for patches, so these paths do not read the cache.
LightSample PathTracer::sample_lobes(const Receiver& receiver, Sampler sampler) const {
  const Lobes lobes = lobes_at(receiver.position);
  if (!lobes) return {};
  const float choice = sampler.next();
  const Ray ray{receiver.position, lobes.sample(choice, sampler.next2())};
  const float density = receiver.is_probe() ? sphere_density
                                            : cosine_density(glm::dot(ray.direction, receiver.normal)),
              own = lobes.density(ray.direction);
  if (!(density > 0 && own > 0)) return {};
  return {
      .direction = ray.direction,
      .amount = unbiased().radiance({ray, scene_.intersector.nearest(ray), {receiver, density}, sampler}) *
                (power_heuristic(own, glossy_density) / own)};
}

}  // namespace probekiln
