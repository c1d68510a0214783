// probekiln query
#include <iostream>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/numbers.h"
#include "pipeline/review/bake_state.h"

namespace probekiln::cli {
namespace {

OutputJson answer(const pk::Bake& bake, const pk_set* set, std::string_view line) {
  if (may_have_decimal_comma(line)) {
    fail(
        "\"{}\" has a comma that could be a decimal mark; write decimals with a point, and part all the "
        "numbers alike",
        line.substr(0, 80));
  }
  const std::optional<std::vector<float>> numbers = parse_numbers(line);
  if (!numbers || numbers->size() < 6 || numbers->size() > 7) {
    fail("\"{}\" is not 6 or 7 numbers: x y z nx ny nz [roughness]", line.substr(0, 80));
  }
  const std::vector<float>& n = *numbers;
  const pk_vec3 position{n[0], n[1], n[2]}, direction{n[3], n[4], n[5]};
  const float roughness = n.size() == 7 ? n[6] : 0;
  if (n[3] == 0 && n[4] == 0 && n[5] == 0) fail("the normal is zero");
  if (roughness < 0 || roughness > 1) fail("the roughness is {}, but must be from 0 to 1", roughness);

  std::vector<pk_probe_weight> shares(pk_bake_probe_weights(bake.get(), position, nullptr, 0));
  pk_bake_probe_weights(bake.get(), position, shares.data(), shares.size());
  OutputJson weights;
  for (const pk_probe_weight& share : shares) weights[probe_info(bake, share.probe).name] = share.weight;
  weights.emplace("sky", 0.0F);
  OutputJson result = {
      {"version", json_version},
      {"irradiance", json_of(set ? pk_set_irradiance(set, position, direction)
                                 : pk_bake_irradiance(bake.get(), position, direction))},
      {"radiance", json_of(set ? pk_set_radiance(set, position, direction, roughness)
                               : pk_bake_radiance(bake.get(), position, direction, roughness))},
      {"weights", weights}};
  if (pk_bake_lamp_count(bake.get()) > 0) {
    const pk_shadowmask mask = pk_set_shadowmask(set, position, direction);
    result["shadowmask"] = mask.channels;
  }
  return result;
}

}  // namespace

ExitCode query(const Options& options) {
  const pk::Bake bake = load_bake(options.inputs[0]);
  const StatedBake stated(bake, options.preview.state);
  const pk_set* set = stated.is_plain ? nullptr : stated.set.get();
  std::ios::sync_with_stdio(false);
  std::string line;
  for (std::size_t number = 1; std::getline(std::cin, line); ++number) {
    if (number == 1 && line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
    line.erase(std::min(line.find('#'), line.size()));
    if (line.find_first_not_of(" \t\r") != std::string::npos) {
      fmt::print("{}", to_text(within(fmt::format("standard input, line {}", number),
                                      [&] { return answer(bake, set, line); })));
    }
    // A program that waits for each answer gets it at once, and a file of points is still written in bulk.
    if (std::cin.rdbuf()->in_avail() <= 0) flush_results();
  }
  return exit_done;
}

}  // namespace probekiln::cli
