// The flags that commands share, and how their values are read. Only arguments.cpp includes this, since CLI11
// is slow to compile.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/numbers.h"
#include "scenes/input/files.h"

namespace probekiln::cli {

// Of one number or three.
inline std::optional<glm::vec3> parse_color(const std::string& text) {
  const std::vector<float> numbers = parse_numbers(text).value_or(std::vector<float>());
  const auto is_light = [](float value) { return value >= 0 && value <= limits::light; };
  if ((numbers.size() != 1 && numbers.size() != 3) || !std::ranges::all_of(numbers, is_light)) return {};
  return glm::vec3(numbers.front(), numbers[numbers.size() / 2], numbers.back());
}

inline Daylight parse_daylight(const std::string& angles) {
  const std::vector<float> degrees = parse_numbers(angles).value_or(std::vector<float>());
  if (degrees.empty() || degrees.size() > 2 || degrees[0] < least_sun_degrees || degrees[0] > 90 ||
      std::abs(degrees.back()) > 360) {
    throw CLI::ValidationError(
        "--sky", "give the sun's elevation, from -12 to 90 degrees, and its azimuth, as in daylight:30,270");
  }
  return {glm::radians(degrees[0]), degrees.size() > 1 ? glm::radians(degrees[1]) : Daylight().azimuth};
}

// One or three numbers are a colour, and anything else but daylight is an image.
inline SkySource parse_sky(const std::string& text) {
  if (ascii_lower(text) == "daylight") return {.daylight = Daylight()};
  if (ascii_lower(text).starts_with("daylight:"))
    return {.daylight = parse_daylight(text.substr(text.find(':') + 1))};
  if (text.find_first_not_of("0123456789.,eE+- ") != std::string::npos)
    return {.image = path_from_utf8(text)};
  const std::optional<glm::vec3> color = parse_color(text);
  if (!color) throw CLI::ValidationError("--sky", "give an image, daylight, or a colour such as 0.6,0.8,1.2");
  return {.color = *color};
}

inline void add_state(CLI::App& command, BakeState& state) {
  const auto take = [&state](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const std::size_t mark = text.rfind('=');
      const std::optional<glm::vec3> gain =
          mark == std::string::npos ? std::nullopt : parse_color(text.substr(mark + 1));
      if (!gain) throw CLI::ValidationError("--group", "give a name and one or three gains, as in day=0.2");
      state.gains[text.substr(0, mark)] = *gain;
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--group", take, "A light group's gain, as day=0.2 or lamp=1,0.8,0.5; may be repeated")
      ->type_name("NAME=GAIN")
      ->allow_extra_args(false);
  const auto open = [&state](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const std::size_t mark = text.rfind('=');
      const auto numbers =
          mark == std::string::npos ? std::vector{1.0F} : parse_numbers(text.substr(mark + 1));
      if (!numbers || numbers->size() != 1 || numbers->front() < 0 || numbers->front() > 1)
        throw CLI::ValidationError("--door", "give a name and an opening from 0 to 1, as in Hatch=0.5");
      state.openings.emplace_back(text.substr(0, mark), numbers->front());
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--door", open, "Opens the doors that match, fully or as far as Hatch=0.5; may be repeated")
      ->type_name("NAME[=OPENING]")
      ->allow_extra_args(false);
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
inline CLI::Validator between(double low, double high) {
  return {[=](const std::string& text) {
            double value = 0;
            const bool fine = CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
            return fine ? "" : fmt::format("{} is not a number from {} to {}", text, low, high);
          },
          ""};
}

inline CLI::Validator whole_between(std::int64_t low, std::int64_t high) {
  return {[=](const std::string& text) {
            std::int64_t value = 0;
            const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
            const bool fine = error == std::errc() && *end == 0 && value >= low && value <= high;
            return fine ? "" : fmt::format("{} is not a whole number from {} to {}", text, low, high);
          },
          ""};
}

// A number, or a fraction such as 1/683.
inline float parse_punctual_scale(const std::string& text) {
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

inline CLI::Option* add_inputs(CLI::App& command, const char* name, const char* help, Options& options) {
  const auto keep = [&options](const std::vector<std::string>& paths) {
    for (const std::string& path : paths) options.inputs.push_back(path_from_utf8(path));
  };
  return command.add_option_function<std::vector<std::string>>(name, keep, help)->required()->type_name("");
}

inline void add_input(CLI::App& command, const char* name, const char* help, Options& options) {
  add_inputs(command, name, help, options)->expected(1)->allow_extra_args(false);
}

inline void add_path(CLI::App& command, const char* name, const char* type, std::filesystem::path& path,
                     const char* help) {
  command
      .add_option_function<std::string>(
          name, [&path](const std::string& text) { path = path_from_utf8(text); }, help)
      ->check(CLI::Validator(
          [](const std::string& text) { return text.starts_with("--") ? "its value is missing" : ""; }, ""))
      ->type_name(type);
}

inline CLI::Option* add_point(CLI::App& command, const char* name, std::optional<glm::dvec3>& point,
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
inline void add_output_flags(CLI::App& command, Options& options) {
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
  const auto set_texels = [&request](const std::string& name) {
    request.texels = static_cast<texels::Format>(index_in(texels::format_names, name));
  };
  command
      .add_option_function<std::string>("--texels", set_texels,
                                        "How KTX cubes hold a texel (default: rgba16f)")
      ->check(one_of(texels::format_names))
      ->type_name("NAME");
  command.add_flag("--json", options.json, "Print the summary as JSON");
}

inline void add_job_flags(CLI::App& command, Options& options) {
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

inline void add_level_flags(CLI::App& command, JobRequest& request) {
  command
      .add_option_function<std::string>(
          "--sky", [&request](const std::string& text) { request.sky = parse_sky(text); },
          "A panorama, daylight[:ELEVATION,AZIMUTH], or a radiance such as 0.6,0.8,1.2 (default: 1,1,1)")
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

inline void add_budget_flags(CLI::App& command, JobRequest& request) {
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

inline LightmapRequest& ask_for_lightmaps(JobRequest& request) {
  return request.lightmaps ? *request.lightmaps : request.lightmaps.emplace();
}

inline void add_lightmap_flags(CLI::App& command, JobRequest& request) {
  command.add_flag_callback(
      "--lightmaps", [&request] { ask_for_lightmaps(request); },
      "Also bake lightmaps, and unwrap the meshes that need it");
  command
      .add_option_function<int>(
          "--lightmap-size", [&request](int size) { ask_for_lightmaps(request).size = size; },
          "The side of the one page that they fill (default: about 1024)")
      ->check(whole_between(16, cube::max_resolution))
      ->type_name("N");
}

inline void add_quality_flags(CLI::App& command, JobRequest& request) {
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
}

// All that decides a bake's bytes.
inline void add_light_flags(CLI::App& command, Options& options) {
  JobRequest& request = options.request;
  add_quality_flags(command, request);
  command.add_flag("--reference", request.reference, "Use unbiased path tracing, which is much slower");
  command.add_option("--seed", request.seed, "Another seed gives other noise (default: 0)")
      ->check(whole_between(0, UINT32_MAX))
      ->type_name("N");
  add_level_flags(command, request);
  add_budget_flags(command, request);
  add_lightmap_flags(command, request);
  add_output_flags(command, options);
  add_job_flags(command, options);
  const auto set_isa = [&options](const std::string& name) {
    options.instruction_set = static_cast<InstructionSet>(index_in(instruction_set_names, name));
  };
  command
      .add_option_function<std::string>("--isa", set_isa,
                                        "Use no later instructions, so that unlike machines agree")
      ->check(one_of(instruction_set_names))
      ->type_name("SET");
  command.add_flag("--force", request.force, "Trace everything again, whatever the cache holds");
}

inline CLI::Option* add_list(CLI::App& command, const char* name, const char* type,
                             std::vector<std::string>& list, const char* help) {
  return command.add_option(name, list, help)->allow_extra_args(false)->type_name(type);
}

inline void add_pipeline_flags(CLI::App& command, JobRequest& request) {
  add_path(command, "--cache-dir", "DIR", request.cache,
           "Where finished work is kept (default: .probekiln in the output)");
  command.add_flag("--strict", request.strict, "Fail on a warning, and keep the previous bake");
  command.add_option("--allow", request.allowed_warnings, "Codes of warnings that --strict lets pass")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Validator(
          [](const std::string& code) { return code.empty() ? "" : explain_unknown_code(code); }, ""))
      ->type_name("CODE");
}

inline glm::quat parse_rotation(const std::string& text) {
  const std::vector<float> v = parse_numbers(text).value_or(std::vector<float>());
  if (v.size() == 1) return glm::angleAxis(glm::radians(v[0]), glm::vec3(0, 1, 0));
  const glm::dquat turn = v.size() == 4 ? glm::dquat(v[3], v[0], v[1], v[2]) : glm::dquat(0, 0, 0, 0);
  if (glm::length(turn) == 0)
    throw CLI::ValidationError("--rotation", "give degrees, or a quaternion such as 0,0.707,0,0.707");
  return glm::quat(glm::normalize(turn));
}

inline Shard parse_shard(const std::string& text) {
  const std::size_t slash = text.find('/');
  const std::string index = text.substr(0, slash),
                    count = slash == std::string::npos ? "" : text.substr(slash + 1);
  if (!whole_between(1, most_shards)(count).empty() || !whole_between(0, std::stol(count) - 1)(index).empty())
    throw CLI::ValidationError("--shard",
                               "give I/N with I from 0 to N - 1, such as 0/4 for the first of four");
  return {static_cast<std::uint32_t>(std::stoul(index)), static_cast<std::uint32_t>(std::stoul(count))};
}

}  // namespace probekiln::cli
