// Parses the command line and runs a command. The only file that includes CLI11.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "cli/commands.h"
#include "cli/console.h"
#include "scenes/input/files.h"

namespace probekiln::cli {
namespace {

// One or three numbers are a colour, and anything else is an image.
SkySource parse_sky(const std::string& text) {
  if (text.find_first_not_of("0123456789.,eE+- ") != std::string::npos)
    return {.image = path_from_utf8(text)};
  const std::optional<std::vector<float>> numbers = parse_numbers(text);
  const auto is_light = [](float value) { return value >= 0 && value <= limits::light; };
  if (!numbers || (numbers->size() != 1 && numbers->size() != 3) ||
      !std::all_of(numbers->begin(), numbers->end(), is_light)) {
    throw CLI::ValidationError("--sky", "give an image, or a colour such as 0.6,0.8,1.2");
  }
  return {.color = {numbers->front(), (*numbers)[numbers->size() / 2], numbers->back()}};
}

template <std::size_t N>
CLI::Validator one_of(const std::array<const char*, N>& names) {
  return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()), CLI::ignore_case);
}

template <std::size_t N>
std::size_t index_in(const std::array<const char*, N>& names, const std::string& name) {
  return static_cast<std::size_t>(std::find(names.begin(), names.end(), ascii_lower(name)) - names.begin());
}

// Unlike CLI::Range, this refuses NaN and says plainly what it wants.
CLI::Validator between(double low, double high) {
  return {[=](const std::string& text) {
            double value = 0;
            const bool fine = CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
            return fine ? "" : fmt::format("{} is not a number from {} to {}", text, low, high);
          },
          ""};
}

CLI::Validator whole_between(std::int64_t low, std::int64_t high) {
  return {[=](const std::string& text) {
            std::int64_t value = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
            const bool fine = error == std::errc() && *end == 0 && value >= low && value <= high;
            return fine ? "" : fmt::format("{} is not a whole number from {} to {}", text, low, high);
          },
          ""};
}

// A number, or a fraction such as 1/683.
float parse_punctual_scale(const std::string& text) {
  const auto number = [](std::string_view part) {
    const std::optional<std::vector<float>> numbers = parse_numbers(part);
    return numbers && numbers->size() == 1 ? numbers->front() : NAN;
  };
  const std::size_t slash = text.find('/');
  const float scale =
      number(text.substr(0, slash)) / (slash == std::string::npos ? 1 : number(text.substr(slash + 1)));
  if (scale >= 0 && scale <= limits::light) return scale;
  throw CLI::ValidationError(
      "--punctual-scale",
      fmt::format("{} is not a number from 0 to {:g}, or a fraction such as 1/683", text, limits::light));
}

CLI::Option* add_inputs(CLI::App& command, const char* name, const char* help, Options& options) {
  const auto keep = [&options](const std::vector<std::string>& paths) {
    for (const std::string& path : paths) options.inputs.push_back(path_from_utf8(path));
  };
  return command.add_option_function<std::vector<std::string>>(name, keep, help)->required()->type_name("");
}

void add_input(CLI::App& command, const char* name, const char* help, Options& options) {
  add_inputs(command, name, help, options)->expected(1)->allow_extra_args(false);
}

void add_path(CLI::App& command, const char* name, const char* type, std::filesystem::path& path,
              const char* help) {
  command
      .add_option_function<std::string>(
          name, [&path](const std::string& text) { path = path_from_utf8(text); }, help)
      ->type_name(type);
}

CLI::Option* add_point(CLI::App& command, const char* name, std::optional<glm::dvec3>& point,
                       const char* help) {
  const auto parse = [name, &point](const std::string& text) {
    const std::vector<float> v = parse_numbers(text).value_or(std::vector<float>());
    if (v.size() != 3 || std::ranges::any_of(v, [](float x) { return std::abs(x) > limits::coordinate; }))
      throw CLI::ValidationError(name, "give a point such as 2,1.5,-4");
    point = {v[0], v[1], v[2]};
  };
  return command.add_option_function<std::string>(name, parse, help)->type_name("X,Y,Z");
}

// What bake and prefilter write.
void add_output_flags(CLI::App& command, Options& options) {
  JobRequest& request = options.request;
  add_path(command, "-o,--output", "DIR", request.output,
           "The folder to write (default: NAME.probes beside the input)");
  command.add_option("--resolution", request.resolution, "The side of each cube, in texels (default: 128)")
      ->check(whole_between(8, limits::resolution))
      ->type_name("N");
  const auto add_formats = [&request](const std::vector<std::string>& names) {
    for (const std::string& name : names)
      request.formats.insert(static_cast<CubeFormat>(index_in(cube_format_names, name)));
  };
  command
      .add_option_function<std::vector<std::string>>("--format", add_formats,
                                                     "Cube formats, with commas between (default: ktx2,exr)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(one_of(cube_format_names))
      ->type_name("LIST");
  command.add_flag("--json", options.json, "Print the summary as JSON");
}

void add_job_flags(CLI::App& command, Options& options) {
  JobRequest& request = options.request;
  const auto set_sun = [&request](const std::string& name) {
    request.sun = static_cast<SunMode>(index_in(sun_mode_names, name));
  };
  command
      .add_option_function<std::string>(
          "--sun", set_sun, "Keep the panorama's sun (the default), bake only its bounce, or remove it")
      ->check(one_of(sun_mode_names))
      ->type_name("MODE");
  command.add_option("--threads", request.threads, "How many threads to use (default: every core)")
      ->check(whole_between(0, 1024))
      ->type_name("N");
  command.add_flag("-q,--quiet", options.quiet, "Show no progress");
}

void add_level_flags(CLI::App& command, JobRequest& request) {
  command
      .add_option_function<std::string>(
          "--sky", [&request](const std::string& text) { request.sky = parse_sky(text); },
          "A panorama, or a radiance such as 0.6,0.8,1.2 (default: 1,1,1)")
      ->type_name("SKY");
  command
      .add_option_function<std::string>(
          "--punctual-scale",
          [&request](const std::string& text) { request.punctual_scale = parse_punctual_scale(text); },
          "A factor on the level's own lamps, such as 1/683 for a Blender export")
      ->type_name("X");
  command
      .add_option("--gltf-scene", request.gltf_scene, "Which of the file's scenes to bake, by name or index")
      ->type_name("SCENE");
  command.add_flag("--allow-missing-textures", request.allow_missing_textures,
                   "Go on, with a neutral value, when a texture cannot be read");
}

void add_budget_flags(CLI::App& command, JobRequest& request) {
  command
      .add_option("--probe-budget", request.probe_budget,
                  "The most probes in automatic grids (default: 16384)")
      ->check(whole_between(least_probe_budget, greatest_probe_budget))
      ->type_name("N");
  command
      .add_option("--reflection-budget", request.reflection_budget,
                  "The most automatic reflection probes (default: 16)")
      ->check(whole_between(1, greatest_reflection_budget))
      ->type_name("N");
}

CLI::App* add_bake(CLI::App& app, Options& options) {
  CLI::App& command =
      *app.add_subcommand("bake", "Bake reflection cubes and irradiance grids for glTF levels");
  JobRequest& request = options.request;
  add_inputs(command, "INPUT", "A .gltf, a .glb or a bake file. With several, each gets a subfolder of DIR",
             options);
  const auto set_quality = [&request](const std::string& name) {
    request.target_error = quality_errors[index_in(quality_names, name)];
  };
  CLI::Option* quality = command
                             .add_option_function<std::string>(
                                 "--quality", set_quality, "A target error of 5%, 2% (the default) or 0.5%")
                             ->check(one_of(quality_names))
                             ->type_name("NAME");
  command.add_option("--error", request.target_error, "Any other target error, such as 0.01")
      ->check(between(least_error, greatest_error))
      ->excludes(quality)
      ->type_name("X");
  command.add_flag("--reference", request.reference, "Use unbiased path tracing, which is much slower");
  command.add_option("--seed", request.seed, "Another seed gives other noise (default: 0)")
      ->check(whole_between(0, UINT32_MAX))
      ->type_name("N");
  add_level_flags(command, request);
  add_budget_flags(command, request);
  add_output_flags(command, options);
  add_job_flags(command, options);
  command.footer(R"(Flags override the bake file.

Examples:
  probekiln bake level.glb
  probekiln bake level.glb --sky noon.hdr --quality draft -o out
  probekiln bake cellar.json attic.json -o baked --json)");
  return &command;
}

CLI::App* add_init(CLI::App& app, Options& options) {
  CLI::App& command =
      *app.add_subcommand("init", "Write a level's automatic grids and probes as a bake file");
  JobRequest& request = options.request;
  add_input(command, "LEVEL", "A .gltf or a .glb", options);
  add_path(command, "-o,--output", "FILE", request.output,
           "The bake file to write (default: NAME.json beside the level)");
  command.add_flag("--force", request.force, "Replace the file if it is there");
  add_level_flags(command, request);
  add_budget_flags(command, request);
  add_job_flags(command, options);
  command.footer("Example:\n  probekiln init level.glb --sky noon.hdr\n  probekiln bake level.json");
  return &command;
}

CLI::App* add_preview(CLI::App& app, Options& options) {
  CLI::App& command =
      *app.add_subcommand("preview", "Draw a level lit by its bake, beside the reference tracer");
  add_input(command, "INPUT", "The .gltf, .glb or bake file that was baked", options);
  add_path(command, "--bake", "DIR", options.preview.bake,
           "Its bake (default: NAME.probes beside the input)");
  add_path(command, "-o,--output", "FILE", options.request.output,
           "The picture (default: NAME.preview.png beside the input)");
  CLI::Option* from = add_point(command, "--from", options.from,
                                "Where to look from (default: up to four reflection probes)");
  add_point(command, "--to", options.to, "What to look at (default: all around)")->needs(from);
  command.add_option("--width", options.preview.width, "The width of each view, in pixels (default: 512)")
      ->check(whole_between(16, 4096))
      ->type_name("N");
  command
      .add_option("--samples", options.preview.samples, "The reference's paths for each pixel (default: 32)")
      ->check(whole_between(1, 65536))
      ->type_name("N");
  add_level_flags(command, options.request);
  add_job_flags(command, options);
  command.footer(R"(Give the same flags for the sky and the level as the bake had.

Examples:
  probekiln preview level.glb
  probekiln preview level.json --from 2,1.6,3 --to 0,1,0 --width 1024)");
  return &command;
}

CLI::App* add_prefilter(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("prefilter", "Turn a panorama into a bake that holds only the sky");
  add_input(command, "IMAGE", "A latitude-longitude panorama, such as a .hdr or an .exr", options);
  add_output_flags(command, options);
  add_job_flags(command, options);
  command.footer("Example:\n  probekiln prefilter noon.hdr -o noon --resolution 256 --format ktx2");
  return &command;
}

CLI::App* add_query(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("query", "Print the light at points read from standard input");
  add_input(command, "DIR", "A bake's folder", options);
  command.footer(
      R"(Each line in is "x y z nx ny nz [roughness]". Each line out is JSON: the irradiance for that
normal, the radiance along that direction, and the weights of the reflection probes and the sky.

Example:
  echo "0 1 0  0 1 0  0.5" | probekiln query level.probes)");
  return &command;
}

CLI::App* add_inspect(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("inspect", "Check and describe a bake, or one of its files");
  add_input(command, "PATH", "A bake's folder, or a .sh9, .ktx2, .ktx or .exr file", options);
  command.add_flag("--json", options.json, "Print JSON, which for a .sh9 file includes every probe");
  command.footer(
      "Examples:\n  probekiln inspect level.probes\n  probekiln inspect level.probes/main.sh9 --json");
  return &command;
}

int run(int argc, char** argv) {
  CLI::App app("Bakes the light of a glTF level into reflection cubes and irradiance grids.", "probekiln");
  app.set_version_flag("--version", "probekiln " PROBEKILN_VERSION);
  app.get_formatter()->column_width(38);
  app.require_subcommand(0, 1);
  Options options;
  const std::array commands = {
      std::pair(add_bake(app, options), &bake),       std::pair(add_init(app, options), &init),
      std::pair(add_preview(app, options), &preview), std::pair(add_prefilter(app, options), &prefilter),
      std::pair(add_query(app, options), &query),     std::pair(add_inspect(app, options), &inspect)};
  app.footer(R"(Examples:
  probekiln bake level.glb
  probekiln preview level.glb
  probekiln inspect level.probes
  probekiln bake --help

Exit codes: 0 done, 1 failed, 2 wrong usage, 130 interrupted.)");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw UsageError(error.what());
  }
  for (const auto& [command, function] : commands) {
    if (command->parsed()) return function(options);
  }
  fmt::print(stderr, "{}", app.help());
  return exit_usage;
}

}  // namespace
}  // namespace probekiln::cli

int main(int argc, char** argv) {
  using namespace probekiln::cli;
  try {
    const int code = run(argc, argv);
    flush_results();
    return code;
  } catch (const UsageError& error) {
    print_error(std::string(error.what()) + "; see --help");
    return exit_usage;
  } catch (const probekiln::Cancelled& error) {
    print_error(error.what());
    return exit_interrupted;
  } catch (const std::exception& error) {
    print_error(message_of(error));
    return exit_failed;
  }
}
