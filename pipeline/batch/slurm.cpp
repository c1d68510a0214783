// Slurm requeues a task whose node fails. A script retries one that is killed by a signal, and either way
// the task resumes from its finished work.
#include "pipeline/batch/slurm.h"

#include <fmt/format.h>

#include <regex>
#include <thread>

#include "pipeline/level.h"
#include "pipeline/output_folder.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string script_for(const std::string& command, const std::string& on_success, std::uint32_t retries) {
  return fmt::format(R"(#!/bin/sh
cd {} || exit
tries={}
until {}; do
  status=$?
  tries=$((tries - 1))
  # Bad input and Ctrl-C would only happen again.
  if [ "$status" -le 130 ] || [ "$tries" -eq 0 ]; then exit "$status"; fi
  echo "Killed by signal $((status - 128)); trying again." >&2
done
{})",
                     shell_words(std::array{to_utf8(fs::current_path())}), retries + 1, command, on_success);
}

// Slurm reads % in a log's path as a pattern.
std::string log_flag(const fs::path& folder, const char* pattern) {
  return "--output=" + std::regex_replace(to_utf8(folder), std::regex("%"), "%%") + "/" + pattern;
}

}  // namespace

std::string shell_words(std::span<const std::string> words) {
  static const std::regex plain(R"([\w./:,=+-]{1,999})"), quote("'");
  Words quoted;
  for (const std::string& word : words)
    quoted.push_back(std::regex_match(word, plain) ? word
                                                   : "'" + std::regex_replace(word, quote, R"('\'')") + "'");
  return fmt::format("{}", fmt::join(quoted, " "));
}

fs::path farm_folder(const JobRequest& request) {
  return fs::absolute(request.cache_folder()) / "slurm";
}

std::vector<FarmJob> plan_farm_jobs(const JobRequest& request, const FarmRequest& farm) {
  Warnings unheard;  // The jobs give them.
  const BakeConfig config = read_config(request, unheard);
  within(to_utf8(config.scene), [&] { return measure_file(config.scene); });

  const std::string program = to_utf8(farm.program), output = to_utf8(fs::absolute(request.output));
  Words common = {"--quiet", "--cache-dir=" + to_utf8(fs::absolute(request.cache_folder()))};
  if (request.strict) common.emplace_back("--strict");
  for (const std::string& code : request.allowed_warnings) common.push_back("--allow=" + code);
  const std::string isa = instruction_set_names[static_cast<std::size_t>(instruction_set_in_use())];
  const std::string bake = shell_words(
      Words{program, "bake", to_utf8(fs::absolute(request.input)), "--output=" + output, "--isa=" + isa} +
      common + farm.bake_flags);

  const fs::path folder = farm_folder(request);
  const auto job = [&](const std::string& name, const Words& flags, const std::string& command,
                       const std::string& on_success) {
    return FarmJob{name,
                   Words{"--parsable", "--requeue", "--open-mode=append", "--job-name=probekiln-" + name} +
                       flags + farm.sbatch_flags,
                   script_for(command, on_success, farm.retries)};
  };
  const std::string cores =
      request.threads > 0 ? fmt::format("--cpus-per-task={}", request.threads) : "--exclusive";
  return {
      job("prepare", {cores, log_flag(folder, "%j-prepare.log")}, bake + " --prepare", ""),
      job("shard", {cores, fmt::format("--array=0-{}", farm.shards - 1), log_flag(folder, "%A-shard-%a.log")},
          fmt::format(R"({} --shard "$SLURM_ARRAY_TASK_ID/{}")", bake, farm.shards), ""),
      job("merge", {log_flag(folder, "%j-merge.log")}, shell_words(Words{program, "merge", output} + common),
          fmt::format(": >{}/\"$SLURM_JOB_ID-merged\"\n", shell_words(std::array{to_utf8(folder)})))};
}

Words submit_farm_jobs(const JobRequest& request, std::span<const FarmJob> jobs) {
  Words ids;
  for (const FarmJob& job : jobs) {
    const fs::path script = farm_folder(request) / (job.name + ".sh");
    replace_file(script, as_bytes(job.script));
    Words command = Words{"sbatch"} + job.sbatch_flags;
    if (!ids.empty())
      command = command + Words{"--dependency=afterok:" + ids.back(), "--kill-on-invalid-dep=yes"};
    const std::string said = os::run_shell(shell_words(command + Words{to_utf8(script)})).value_or("");
    const std::string id = said.substr(0, said.find_first_not_of("0123456789"));
    if (id.empty()) {
      if (!ids.empty()) os::run_shell(shell_words(Words{"scancel"} + ids));
      fail(
          "sbatch did not take the {} job; submit needs Slurm's commands on the PATH, and a cluster that "
          "answers",
          job.name);
    }
    ids.push_back(id);
  }
  return ids;
}

bool wait_for_farm_jobs(const JobRequest& request, std::span<const std::string> ids,
                        const Progress& progress) {
  const std::string query = fmt::format("squeue --noheader --format=%i --jobs={}", fmt::join(ids, ","));
  constexpr int most_failures = 30;
  // Queries grow rarer, to spare the controller.
  for (int tenths = 5, failures = 0;; tenths = std::min(tenths + 1, 100)) {
    const std::optional<std::string> queued = os::run_shell(query);
    progress.check();
    const bool is_merged = fs::exists(farm_folder(request) / (ids.back() + "-merged"));
    if (is_merged || queued == "") return is_merged;
    failures = queued ? 0 : failures + 1;
    if (failures == most_failures) fail("squeue does not answer; the jobs may still be running");
    for (int i = 0; i < tenths; ++i) {
      progress.check();
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
}

}  // namespace probekiln
