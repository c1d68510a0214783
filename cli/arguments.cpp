// Each command's flags and help.
#include "cli/arguments.h"

#include "cli/flags.h"

namespace probekiln::cli {
namespace {

CLI::App* add_bake(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("bake", "Bake the probes and lightmaps of glTF levels");
  JobRequest& request = options.request;
  add_inputs(command, "INPUT",
             "A .gltf, a .glb, a .blend, a bake file or a folder of them. Several get subfolders of DIR",
             options);
  add_light_flags(command, options);
  add_path(command, "--gltf", "FILE", options.gltf_copy,
           "Also write a copy of the level with lightmaps attached");
  command.get_option("--gltf")->each([&request](const std::string&) { ask_for_lightmaps(request); });
  command
      .add_flag_callback(
          "--plain", [&request] { ask_for_lightmaps(request).is_all_in_maps = true; },
          "Paint the light into that copy's textures, for viewers with no lightmaps")
      ->needs("--gltf");
  add_pipeline_flags(command, request);
  command
      .add_flag("--json-progress", options.json_progress,
                "Show progress as lines of JSON, for another program")
      ->excludes("--quiet");
  CLI::Option* only = add_list(command, "--only", "NAME", request.only,
                               "Bake this grid or probe, and keep the rest as they are");
  CLI::Option* dry_run =
      command.add_flag("--dry-run", request.dry_run, "Say what would be baked and why, and write nothing");
  CLI::Option* watch =
      command.add_flag("--watch", options.watch, "Keep running, and bake again when a file is saved")
          ->excludes(dry_run);
  add_path(command, "--depfile", "FILE", options.depfile.path,
           "List the files that were read, for Make or Ninja");
  add_path(command, "--depfile-target", "FILE", options.depfile.target,
           "Its target (default: probes.index in the output)");
  add_path(command, "--depfile-base", "DIR", options.depfile.base,
           "Where its relative paths start (default: the working folder)");
  for (const char* flag : {"--depfile-target", "--depfile-base"})
    command.get_option(flag)->needs("--depfile");
  CLI::Option* shard =
      command
          .add_option_function<std::string>(
              "--shard", [&request](const std::string& text) { request.shard = parse_shard(text); },
              "Do one of N shares of the work, for merge to join")
          ->type_name("I/N");
  CLI::Option* prepare =
      command.add_flag("--prepare", request.prepare, "Do only the work that all shards need");
  for (CLI::Option* share : {shard, prepare})
    share->excludes("--gltf")->excludes(only)->excludes(dry_run)->excludes(watch)->excludes("--depfile");
  dry_run->excludes("--depfile")->excludes("--gltf");
  watch->excludes("--force");
  command.footer(R"(Flags override the bake file. Only what has changed since the last bake is traced.

Examples:
  probekiln bake level.glb
  probekiln bake level.blend
  probekiln bake level.glb --lightmaps --gltf lit.glb
  probekiln bake level.glb --sky noon.hdr --quality draft -o out --watch
  probekiln bake levels -o baked --strict --json)");
  return &command;
}

CLI::App* add_ao(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("ao", "Bake ambient occlusion alone, for a level or one asset");
  JobRequest& request = options.request;
  OcclusionOnly& occlusion = options.occlusion;
  add_input(command, "INPUT", "A .gltf, a .glb, a .blend or a bake file", options);
  command
      .add_option("--distance", occlusion.distance,
                  "How far a surface can occlude (default: a tenth of the level's size)")
      ->check(between(1e-6, limits::coordinate))
      ->type_name("X");
  command
      .add_option("--density", occlusion.density,
                  "Texels for each unit of length (default: 250,000 texels in all)")
      ->check(between(least_density, greatest_density))
      ->type_name("X");
  command.add_option("--uv-set", occlusion.uv_set, "The TEXCOORD to use (default: 1, or else 0)")
      ->check(whole_between(0, 31))
      ->type_name("N");
  command.add_flag("--vertices", occlusion.by_vertices, "Bake to vertices, whatever UVs there are");
  add_path(command, "--gltf", "FILE", options.gltf_copy,
           "Also write a copy of the level with the occlusion attached");
  add_path(command, "-o,--output", "DIR", request.output,
           "The folder to write (default: NAME.ao beside the input)");
  add_quality_flags(command, request);
  add_pipeline_flags(command, request);
  command.add_option("--threads", request.threads, "How many threads to use (default: every core)")
      ->check(whole_between(0, 1024))
      ->type_name("N");
  command.add_option("--gltf-scene", request.gltf_scene, "A scene's name or index")->type_name("SCENE");
  command.add_flag("--allow-missing-textures", request.allow_missing_textures,
                   "Go on when a texture cannot be read");
  command.add_flag("--json", options.json, "Print the summary as JSON");
  command.add_flag("-q,--quiet", options.quiet, "Show no progress");
  command.footer("Example:\n  probekiln ao crate.glb --distance 0.5 --gltf crate-ao.glb");
  return &command;
}

CLI::App* add_merge(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("merge", "Join the shards that were baked into a folder");
  add_input(command, "DIR", "The shards' output folder", options);
  add_pipeline_flags(command, options.request);
  command.add_flag("--json", options.json, "Print the summary as JSON");
  command.add_flag("-q,--quiet", options.quiet, "Show no progress");
  command.footer(R"(Example:
  probekiln bake level.glb --prepare
  probekiln bake level.glb --shard 0/2
  probekiln bake level.glb --shard 1/2
  probekiln merge level.probes)");
  return &command;
}

CLI::App* add_submit(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("submit", "Bake a level in shards on a Slurm cluster");
  FarmRequest& farm = options.farm;
  add_input(command, "INPUT", "A .gltf, a .glb, a .blend or a bake file, where every node can read it",
            options);
  add_light_flags(command, options);
  const std::vector<CLI::Option*> light_flags = command.get_options();
  command.callback([light_flags, &farm] {
    static const std::set<std::string> own = {"INPUT", "--output", "--json", "--quiet", "--isa"};
    for (const CLI::Option* flag : light_flags) {
      if (own.contains(flag->get_name())) continue;
      for (const std::string& value : flag->results())
        farm.bake_flags.push_back(flag->get_name() + "=" + value);
    }
  });
  add_pipeline_flags(command, options.request);
  command.add_option("--shards", farm.shards, "The tasks in the job array (default: 4)")
      ->check(whole_between(1, most_shards))
      ->type_name("N");
  command.add_option("--retries", farm.retries, "How often a killed task starts again (default: 2)")
      ->check(whole_between(0, 100))
      ->type_name("N");
  add_list(command, "--sbatch", "FLAG", farm.sbatch_flags,
           "A flag for every sbatch call, as in --sbatch=--mem=8G");
  add_path(command, "--program", "PATH", farm.program,
           "probekiln on the nodes (default: as it was called here)");
  CLI::Option* wait =
      command.add_flag("--wait", options.wait, "Return when the bake is merged, or has failed");
  command.add_flag("--dry-run", options.request.dry_run, "Print the jobs, and submit nothing")
      ->excludes(wait);
  command.footer(R"(Each task takes a whole node, or as many cores as --threads says.

Example:
  probekiln submit level.json --quality high --shards 16 --threads 8 --sbatch=--partition=bake --wait)");
  return &command;
}

CLI::App* add_diff(CLI::App& app, Options& options) {
  CLI::App& command =
      *app.add_subcommand("diff", "Say where the light of two bakes differs, and by how much");
  add_input(command, "OLD", "A bake's folder", options);
  add_input(command, "NEW", "Another", options);
  command
      .add_option("--threshold", options.threshold, "Exit with 1 if any place changes by more, such as 0.1")
      ->check(between(0, 2))
      ->type_name("X");
  command.add_flag("--json", options.json, "Print JSON");
  command.footer("Example:\n  probekiln diff yesterday/level.probes level.probes --threshold 0.1");
  return &command;
}

CLI::App* add_export(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("export", "Write a bake in the form that an engine takes");
  add_input(command, "DIR", "A bake's folder", options);
  ExportSettings& settings = options.exporting;
  command
      .add_option_function<std::string>(
          "--for",
          [&settings](const std::string& name) {
            settings.engine = static_cast<Engine>(index_in(engine_names, name));
          },
          "An engine; or plain panoramas, or SH as JSON")
      ->required()
      ->check(one_of(engine_names))
      ->type_name("ENGINE");
  command
      .add_option_function<std::string>(
          "--rotation", [&settings](const std::string& text) { settings.rotation = parse_rotation(text); },
          "Turn panoramas by degrees about +Y, or by a quaternion X,Y,Z,W")
      ->type_name("TURN");
  add_path(command, "-o,--output", "DIR", options.request.output,
           "The folder to write (default: NAME.ENGINE beside the bake)");
  command.add_flag("-q,--quiet", options.quiet, "Show no progress");
  command.footer(
      "Examples:\n  probekiln export level.probes --for bevy\n  probekiln export level.probes --for "
      "panorama --rotation 90");
  return &command;
}

void add_cache_to_read(CLI::App& command, Options& options) {
  add_path(command, "--cache-dir", "DIR", options.request.cache,
           "The bake's cache, which has its warnings and names its level");
}

CLI::App* add_report(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("report", "Show a bake as one HTML page");
  add_input(command, "DIR", "A bake's folder", options);
  add_path(command, "-o,--output", "FILE", options.request.output,
           "The page (default: NAME.report.html beside the bake)");
  add_cache_to_read(command, options);
  command.add_flag("-q,--quiet", options.quiet, "Show no progress");
  command.footer("Example:\n  probekiln report level.probes");
  return &command;
}

CLI::App* add_completion(CLI::App& app) {
  CLI::App& command =
      *app.add_subcommand("completion", "Print a script that completes commands and flags in Bash");
  command.footer("Example:\n  source <(probekiln completion)");
  return &command;
}

CLI::App* add_init(CLI::App& app, Options& options) {
  CLI::App& command =
      *app.add_subcommand("init", "Write a level's automatic grids and probes as a bake file");
  JobRequest& request = options.request;
  add_input(command, "LEVEL", "A .gltf, a .glb or a .blend", options);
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
  CLI::App& command = *app.add_subcommand("preview", "Draw a level lit by its bake");
  add_input(command, "INPUT", "The level or bake file that was baked", options);
  add_path(command, "--bake", "DIR", options.preview.bake,
           "Its bake (default: NAME.probes beside the input)");
  add_path(command, "-o,--output", "FILE", options.request.output,
           "The picture (default: NAME.preview.png beside the input)");
  CLI::Option* from = add_point(command, "--from", options.from,
                                "Where to look from (default: the level's cameras, or reflection probes)");
  add_point(command, "--to", options.to, "What to look at (default: all around)")->needs(from);
  command.add_option("--width", options.preview.width, "The width of each view, in pixels (default: 512)")
      ->check(whole_between(16, 4096))
      ->type_name("N");
  command
      .add_option("--samples", options.preview.samples, "Paths or shadow rays for each pixel (default: 32)")
      ->check(whole_between(1, 65536))
      ->type_name("N");
  command
      .add_option("--exposure", options.preview.exposure,
                  "A factor on the light (default: one for each view)")
      ->check(between(1e-20, 1e20))
      ->type_name("X");
  command.add_flag("--reference", options.preview.has_reference,
                   "Show white clay, beside the reference tracer's");
  add_state(command, options.preview.state);
  add_level_flags(command, options.request);
  add_job_flags(command, options);
  command.footer(R"(Give the same flags for the sky and the level as the bake had.

Examples:
  probekiln preview level.glb
  probekiln preview level.json --from 2,1.6,3 --to 0,1,0 --width 1024)");
  return &command;
}

CLI::App* add_view(CLI::App& app, Options& options) {
  CLI::App& command = *app.add_subcommand("view", "Walk through a baked level in a browser");
  add_input(command, "PATH", "A bake's folder, or the level or bake file that was baked", options);
  add_path(command, "--bake", "DIR", options.view.bake,
           "The bake of that file (default: NAME.probes beside it)");
  add_cache_to_read(command, options);
  command.add_option("--port", options.view.port, "The port on 127.0.0.1 (default: any that is free)")
      ->check(whole_between(0, 65535))
      ->type_name("N");
  command.add_flag("--no-open", options.view.no_open, "Print the address, and open no browser");
  command.add_flag("-q,--quiet", options.quiet, "Print only the address, notes and errors");
  command.footer(R"(The page follows each new bake, so run bake --watch beside it. Ctrl-C stops.

Examples:
  probekiln view level.probes
  probekiln view level.glb --bake out --port 8000 --no-open)");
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
  add_state(command, options.preview.state);
  command.footer(
      R"(Each line in is "x y z nx ny nz [roughness]". Each line out is JSON: the irradiance for that
normal, the radiance along that direction, and the weights of the reflection probes and the sky.

Example:
  echo "0 1 0  0 1 0  0.5" | probekiln query level.probes)");
  return &command;
}

CLI::App* add_inspect(CLI::App& app, Options& options) {
  CLI::App& command =
      *app.add_subcommand("inspect", "Describe a level, or check and describe a bake or one of its files");
  add_input(command, "PATH", "A level, a bake's folder, or a .sh9, .ktx2, .ktx or .exr file", options);
  command
      .add_option("--gltf-scene", options.request.gltf_scene,
                  "Which of a level's scenes to describe, by name or index")
      ->type_name("SCENE");
  command.add_flag("--json", options.json, "Print JSON, which for a .sh9 file includes every probe");
  command.footer(R"(Examples:
  probekiln inspect level.glb
  probekiln inspect level.probes
  probekiln inspect level.probes/main.sh9 --json)");
  return &command;
}

std::vector<CommandWords> list_words(const CLI::App& app) {
  std::vector<CommandWords> commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands.push_back({command->get_name()});
    for (const CLI::Option* flag : command->get_options()) {
      // The type of a flag with choices reads NAME:{a,b}.
      const std::string type = flag->get_type_name();
      const std::size_t open = type.find('{');
      const std::string choices =
          open == std::string::npos ? "" : type.substr(open + 1, type.find('}') - open - 1);
      for (const std::string& name : flag->get_lnames())
        commands.back().flags.emplace_back("--" + name, choices);
    }
  }
  return commands;
}

}  // namespace

int run_command_line(int argc, char** argv) {
  CLI::App app("Bakes a glTF level into reflection cubes, irradiance grids and lightmaps.", "probekiln");
  app.set_version_flag("--version", "probekiln " PROBEKILN_VERSION);
  app.get_formatter()->column_width(38);
  app.require_subcommand(0, 1);
  Options options;
  const std::array commands = {
      std::pair(add_bake(app, options), &bake),     std::pair(add_ao(app, options), &ao),
      std::pair(add_init(app, options), &init),     std::pair(add_preview(app, options), &preview),
      std::pair(add_view(app, options), &view),     std::pair(add_prefilter(app, options), &prefilter),
      std::pair(add_query(app, options), &query),   std::pair(add_inspect(app, options), &inspect),
      std::pair(add_report(app, options), &report), std::pair(add_export(app, options), &export_bake),
      std::pair(add_diff(app, options), &diff),     std::pair(add_merge(app, options), &merge),
      std::pair(add_submit(app, options), &submit)};
  const CLI::App* completing = add_completion(app);
  options.farm.program = argc > 0 ? argv[0] : "probekiln";
  app.footer(R"(Examples:
  probekiln bake level.glb
  probekiln view level.probes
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
  if (completing->parsed()) return completion(list_words(app));
  if (options.instruction_set) use_instruction_set(*options.instruction_set);
  for (const auto& [command, function] : commands) {
    if (command->parsed()) return function(options);
  }
  fmt::print(stderr, "{}", app.help());
  return exit_usage;
}

}  // namespace probekiln::cli
