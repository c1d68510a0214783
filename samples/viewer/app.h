// The viewer, apart from where it draws and where its input comes from.
#pragma once

#include <future>

#include "panel_backend.h"
#include "pipeline/disk/disk.h"
#include "renderer.h"

namespace viewer {

struct Options {
  std::filesystem::path level, bake, shot, decal;
  std::string gltf_scene;
  std::string room;  // The probe whose volume the props stand in.
  std::optional<glm::vec3> from, to;
  std::optional<float> seconds;
  glm::ivec2 size{1280, 720};
  int supersampling = 1;
  Controls controls;
};

// It needs a current OpenGL 4.3 context.
class App {
 public:
  explicit App(const Options& options);

  [[nodiscard]] bool is_loaded() const { return meshes_.has_value(); }

  // A progress screen until it is loaded.
  void draw(glm::ivec2 size, GLuint destination, float seconds);

  Camera camera;
  Controls controls;
  probekiln::Disk disk;  // Knows the level's files, once it is loaded.

 private:
  void start_reading();
  void take_level();
  void load_step();
  void set_up();
  void follow_bake(float seconds);

  const Options& options_;
  BakedLight light_;
  Renderer renderer_;
  PanelBackend panel_;
  std::future<probekiln::Scene> reading_;
  pk_volume room_{};
  probekiln::Scene scene_;
  std::optional<LevelMeshes> meshes_;
  float bake_progress_ = 0, since_check_ = 0, brightness_ = 1;
  bool is_first_frame_ = true;
  std::string problem_;
};

// Each runs until it is closed, or for the options' seconds.
void run_in_window(const Options& options);
void run_without_display(const Options& options);

}  // namespace viewer
