// Surfaces, then occlusion, light, screen-space reflections, glass and overlays, and last the tone curve.
#include "renderer.h"

namespace viewer {
namespace {

// As in frame.glsl.
constexpr GLuint surface_units = input_units, pass_units = input_units + 6;

}  // namespace

std::vector<std::string> Renderer::lit(std::vector<std::string> last) {
  last.insert(last.begin(), {"../../opengl/probe_lighting.glsl", "../../../runtime/shaders/probekiln.glsl",
                             "frame.glsl", "lamps.glsl", "shade.glsl"});
  return last;
}

Renderer::Targets::Targets(glm::ivec2 pixels)
    : size(pixels),
      surfaces(size, {GL_RGBA32F, GL_RGBA16F, GL_RGBA16F, GL_RGBA16F, GL_RGBA32F, GL_RGBA32F}),
      occlusion(size, {GL_R16F}, &surfaces),
      light(size, {GL_RGBA32F, GL_RGBA32F, GL_RGBA16F}, &surfaces),
      picture(size, {GL_RGBA32F}, &surfaces) {}

void Renderer::start(const Program& program, const Frame& frame) const {
  const glm::mat4 view_projection = frame.camera.view_projection(frame.size);
  program.use();
  program.set("view_projection", view_projection);
  program.set("to_world", glm::inverse(view_projection));
  program.set("eye", frame.camera.position);
  program.set("room_scale", frame.camera.scale);
  program.set("uses_grid", int{frame.controls.grid});
  program.set("uses_gtao", int{frame.controls.gtao});
  program.set("uses_ssr", int{frame.controls.ssr});
  frame.light.describe_carried_lights(program);
  shadows.describe_lamps(program, frame.light, frame.controls, frame.camera);
}

void Renderer::draw_meshes(const Program& program, LevelMeshes::Pass pass, const Frame& frame) const {
  const probekiln::Scene& scene = frame.meshes.scene;
  const auto describe = [&](const probekiln::Instance& instance) {
    const bool may_have_light = instance.node >= 0 && frame.controls.lightmaps;
    frame.light.describe_surface(program,
                                 may_have_light ? std::int64_t{scene.nodes[instance.node].file_index} : -1,
                                 instance.copy, scene.meshes[instance.mesh].primitive);
  };
  start(program, frame);
  frame.meshes.draw(program, {pass, frame.controls.culling, frame.controls.props, describe});
}

void Renderer::draw(const Frame& frame) {
  const glm::ivec2 size = frame.size * frame.supersampling;
  if (!targets_ || targets_->size != size) targets_.emplace(size);
  const auto screen_pass = [&](const Program& program, const Target& target) {
    target.draw_into();
    start(program, frame);
    draw_screen();
    target.bind_from(pass_units);
  };

  targets_->surfaces.draw_into();
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  draw_meshes(surfaces_, LevelMeshes::Pass::solid, frame);
  targets_->surfaces.bind_from(surface_units);
  screen_pass(gtao_, targets_->occlusion);
  screen_pass(light_, targets_->light);
  screen_pass(ssr_, targets_->picture);

  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glDepthMask(GL_FALSE);
  draw_meshes(glass_, LevelMeshes::Pass::glass, frame);
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
  overlays.draw(frame.controls, frame.camera.view_projection(size), frame.brightness, size.y);

  glBindFramebuffer(GL_FRAMEBUFFER, frame.destination);
  glViewport(0, 0, frame.size.x, frame.size.y);
  tone_.use();
  tone_.set("exposure", 0.3F * std::exp2(frame.controls.exposure) / frame.brightness);
  tone_.set("supersampling", frame.supersampling);
  draw_screen();
}

}  // namespace viewer
