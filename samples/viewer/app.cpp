// The bake loads a file each frame, and then the level on another thread. A new bake may be of a new level,
// so that is read again too.
#include "app.h"

#include <numbers>
#include <utility>

#include "panel.h"
#include "pipeline/lit_scene.h"
#include "props.h"
#include "scenes/gltf/load.h"
#include "scenes/images/decode.h"
#include "scenes/input/errors.h"

namespace viewer {
namespace {

constexpr float seconds_between_checks = 0.5F;

pk_volume choose_room(const BakedLight& light, const std::string& name) {
  for (const pk_probe_info& probe : light.probes()) {
    if (name.empty() || name == probe.name) return probe.volume;
  }
  if (!name.empty()) probekiln::fail("--room {}: the bake has no such reflection probe", name);
  const std::vector<pk_grid_info> grids = light.grids();
  if (grids.empty()) return {.half_size = {2, 2, 2}, .rotation = {0, 0, 0, 1}};
  pk_volume volume = grids[0].volume;
  volume.half_size = to_pk(glm::max(to_glm(volume.half_size), to_glm(grids[0].spacing)));
  return volume;
}

}  // namespace

App::App(const Options& options) : controls(options.controls), options_(options), light_(options.bake) {}

void App::start_reading() {
  reading_ = std::async(std::launch::async, [this, sets = probekiln::own_uv_sets(light_.bake())] {
    probekiln::Warnings unheard;  // The bake gave them.
    disk.protect(options_.level);
    return probekiln::load_gltf(
        options_.level,
        {.scene = options_.gltf_scene,
         .allow_missing_textures = true,
         .lightmap_uv_sets = sets,
         .on_link = [this](const std::filesystem::path& path) { disk.protect(path); }},
        unheard);
  });
}

void App::take_level() {
  probekiln::Scene fresh = reading_.get();
  probekiln::attach_lightmaps(light_.bake(), fresh);
  add_props(room_, fresh);
  meshes_.reset();
  scene_ = std::move(fresh);
  meshes_.emplace(scene_);
  renderer_.shadows.forget();
}

void App::load_step() {
  if (bake_progress_ < 1) {
    bake_progress_ = light_.load_step();
  } else if (!reading_.valid()) {
    start_reading();
  } else if (reading_.wait_for(std::chrono::milliseconds(15)) == std::future_status::ready) {
    set_up();
  }
}

void App::set_up() {
  for (const auto& [name, gain] : options_.controls.groups) {
    if (!light_.has_group(name)) probekiln::fail("--group {}: the bake has no such light group", name);
  }
  room_ = choose_room(light_, options_.room);
  take_level();
  camera = camera_in(room_);
  camera.position = options_.from.value_or(camera.position);
  if (options_.to) camera.look_at(*options_.to);
  renderer_.overlays.rebuild(light_, camera.scale);

  // Exposure is set once, by the mean light ahead, so that every later change shows.
  const pk_rgb first =
      pk_bake_sh9(light_.bake(), to_pk(camera.position + camera.forward() * camera.scale)).coefficients[0];
  const float mean = (first.r + first.g + first.b) / 3 * std::numbers::inv_sqrtpi_v<float> / 2;
  brightness_ = mean > 0 ? mean : 1;
  if (options_.decal.empty()) return;
  disk.protect(options_.decal);
  const probekiln::Image picture = probekiln::within(probekiln::to_utf8(options_.decal), [&] {
    return probekiln::decode_texture(probekiln::read_file(options_.decal));
  });
  renderer_.shadows.project(picture, camera, brightness_);
}

void App::follow_bake(float seconds) {
  if (bake_progress_ == 1 && !reading_.valid()) since_check_ += seconds;
  if (since_check_ > seconds_between_checks) {
    since_check_ = 0;
    if (light_.has_changed()) bake_progress_ = 0;
  }
  try {
    if (reading_.valid() && reading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
      take_level();
    if (bake_progress_ == 1) return;
    bake_progress_ = light_.load_step();
    if (bake_progress_ < 1) return;
    problem_.clear();
    renderer_.overlays.rebuild(light_, camera.scale);
    renderer_.shadows.forget();
    start_reading();
  } catch (const std::exception& error) {
    // What was loaded stays, and the next check tries again.
    problem_ = error.what();
    bake_progress_ = 1;
  }
}

void App::draw(glm::ivec2 size, GLuint destination, float seconds) {
  PanelBackend::begin(size, seconds);
  if (!is_loaded()) {
    show_progress(bake_progress_ < 1 ? "Reading the bake" : "Reading the level", bake_progress_ / 2);
    load_step();
    glBindFramebuffer(GL_FRAMEBUFFER, destination);
    glViewport(0, 0, size.x, size.y);
    glClear(GL_COLOR_BUFFER_BIT);
    return panel_.end();
  }
  follow_bake(seconds);
  const float step = std::exchange(is_first_frame_, false) ? PK_SETTLE : seconds;
  light_.update(controls, camera, step, brightness_);
  renderer_.shadows.update(light_, *meshes_, controls, camera, step);
  renderer_.draw(
      {controls, camera, light_, *meshes_, brightness_, size, options_.supersampling, destination});
  if (controls.panel) show_panel(controls, light_, renderer_.shadows, problem_);
  panel_.end();
}

}  // namespace viewer
