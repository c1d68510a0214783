// The viewer's command line.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app.h"

namespace viewer {
namespace {

void add_point(CLI::App& command, const char* name, std::optional<glm::vec3>& point, const char* help) {
  command
      .add_option_function<std::array<float, 3>>(
          name,
          [&point](std::array<float, 3> v) {
            point = {v[0], v[1], v[2]};
          },
          help)
      ->delimiter(',');
}

int run(int argc, char** argv) {
  CLI::App command("Shows a level in the light of its bake.", "viewer");
  Options options;
  std::map<std::string, bool*> switches = options.controls.switches();
  std::vector<std::string> on, off;
  std::vector<std::pair<std::string, std::string>> groups;
  command.add_option("LEVEL", options.level, "A .gltf or a .glb")->required();
  command.add_option("--bake", options.bake, "Its bake (default: NAME.probes beside it)");
  command.add_option("--gltf-scene", options.gltf_scene, "The scene that was baked (default: the file's)");
  command.add_option("--room", options.room, "The reflection probe to start in (default: the first)");
  add_point(command, "--from", options.from, "Where the camera is, as X,Y,Z");
  add_point(command, "--to", options.to, "What it looks at");
  command.add_option("--decal", options.decal, "A picture to project from where the camera starts");
  command.add_option("--on", on, "Switches to turn on")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(switches));
  command.add_option("--off", off, "Switches to turn off")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(switches));
  command.add_option("--group", groups, "A light group's name and its gain, as day=0.2")
      ->delimiter('=')
      ->allow_extra_args(false);
  command.add_option("--exposure", options.controls.exposure, "In stops");
  command.add_option("--width", options.size.x)->check(CLI::Range(16, 4096));
  command.add_option("--height", options.size.y)->check(CLI::Range(16, 4096));
  command.add_option("--supersampling", options.supersampling, "Pixels across each pixel")
      ->check(CLI::Range(1, 4));
  command.add_option("--seconds", options.seconds, "Run this long, with no display");
  command.add_option("--shot", options.shot, "Save the last frame as a PNG, with no display");
  try {
    command.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return command.exit(error) == 0 ? 0 : 2;
  }
  const bool has_window = !options.seconds && options.shot.empty();
  options.controls.panel = has_window;
  for (const std::string& name : on) *switches[name] = true;
  for (const std::string& name : off) *switches[name] = false;
  for (const auto& [name, gain] : groups) {
    if (!CLI::detail::lexical_cast(gain, options.controls.groups[name]))
      throw std::runtime_error("--group takes NAME=NUMBER");
  }
  if (options.bake.empty()) options.bake = std::filesystem::path(options.level).replace_extension(".probes");
  has_window ? run_in_window(options) : run_without_display(options);
  return 0;
}

}  // namespace
}  // namespace viewer

int main(int argc, char** argv) {
  try {
    return viewer::run(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
  }
}
