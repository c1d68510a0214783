// Each shard's record is the whole recipe, so a merge needs neither the level nor the flags.
#include "pipeline/work/shards.h"

#include <fmt/format.h>

#include <map>
#include <regex>

#include "pipeline/work/dealing.h"
#include "scenes/input/errors.h"

namespace probekiln {
namespace {

namespace fs = std::filesystem;

struct Record {
  Shard shard;
  fs::file_time_type time;
  std::optional<Recipe> recipe;  // None if it is damaged, or from another build.
};

std::string record_name(Shard shard) {
  return fmt::format("shard-{}-of-{}", shard.index, shard.count);
}

std::vector<Record> read_records(const Store& store) {
  static const std::regex pattern(R"(shard-(\d{1,6})-of-([1-9]\d{0,5}))");
  std::vector<Record> records;
  for (const auto& [name, time] : store.list_records()) {
    std::smatch parts;
    if (!std::regex_match(name, parts, pattern)) continue;
    records.push_back(
        {{static_cast<std::uint32_t>(std::stoul(parts[1])), static_cast<std::uint32_t>(std::stoul(parts[2]))},
         time});
    if (const auto bytes = store.find_record(name)) records.back().recipe = archive::load<Recipe>(*bytes);
  }
  return records;
}

std::string describe_difference(const Recipe& wanted, const Recipe& other) {
  const auto name_of = [](const Recipe& recipe) {
    return instruction_set_names[static_cast<std::size_t>(recipe.sky.layers[0].instruction_set)];
  };
  if (name_of(wanted) != name_of(other))
    return fmt::format("it used {}, not {}; give every shard the same --isa", name_of(other),
                       name_of(wanted));
  Reasons reasons = differences(other.sky, wanted.sky);
  const auto compare = [&reasons](const auto& entries, const auto& others) {
    for (const auto& entry : entries) {
      if (const auto* match = find_named(others, entry.spec.name)) reasons.merge(differences(*match, entry));
    }
  };
  compare(wanted.grids, other.grids);
  compare(wanted.reflections, other.reflections);
  if (!wanted.lightmaps.surfaces.empty()) reasons.merge(differences(other.lightmaps, wanted.lightmaps));
  reasons.erase(Reason::added);
  reasons.erase(Reason::placement);
  return reasons.empty() ? "its grids, probes or formats differ" : in_words(reasons);
}

// Those whose work has not reached this store.
std::set<std::uint32_t> shards_without_work(const Recipe& recipe, std::uint32_t count, const Store& store) {
  std::vector<GridLayout> layouts;
  for (const GridRecipe& grid : recipe.grids) {
    auto layout = store.find_as<GridLayout>(grid.layout_key());
    if (!layout) return {0};
    layouts.push_back(std::move(*layout));
  }
  std::set<std::uint32_t> shards;
  const std::vector<WorkPart> parts = list_parts(recipe, layouts);
  const std::vector<std::uint32_t> dealt = deal_parts(parts, count, store);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!store.find(parts[i].key)) shards.insert(dealt[i]);
  }
  return shards;
}

}  // namespace

void record_shard(const Store& store, Shard shard, const Recipe& recipe) {
  store.put_record(record_name(shard), archive::save(recipe));
}

void forget_shard(const Store& store, Shard shard) {
  store.remove_record(record_name(shard));
}

Recipe gather_shards(const Store& store) {
  const std::vector<Record> records = read_records(store);
  if (records.empty()) fail("there are no shards in {}; bake them with --shard I/N", to_utf8(store.folder()));

  // The shard that ended last says which bake is meant.
  const Record& last = *std::ranges::max_element(
      records, {}, [](const Record& record) { return std::pair(record.recipe.has_value(), record.time); });
  if (!last.recipe || last.shard.count == 0)
    fail("the shards in {} are from another build of probekiln, or are damaged", to_utf8(store.folder()));
  const std::uint32_t count = last.shard.count;
  std::map<std::uint32_t, std::string> problems;
  for (std::uint32_t i = 0; i < count; ++i) problems[i] = "missing";
  const std::set<std::uint32_t> without_work = shards_without_work(*last.recipe, count, store);
  for (const auto& [shard, time, recipe] : records) {
    if (shard.count != count) continue;
    if (!recipe) {
      problems[shard.index] = "from another build of probekiln, or damaged";
    } else if (recipe->key() != last.recipe->key()) {
      problems[shard.index] = fmt::format("of another bake than shard {} ({})", last.shard.index,
                                          describe_difference(*last.recipe, *recipe));
    } else if (without_work.contains(shard.index)) {
      problems[shard.index] = "without some of its files in the folder \"work\" (copy them, or run it again)";
    } else {
      problems.erase(shard.index);
    }
  }
  if (problems.empty()) return *last.recipe;

  std::map<std::string, std::vector<std::string>> by_problem;
  for (const auto& [index, problem] : problems)
    by_problem[problem].push_back(fmt::format("{}/{}", index, count));
  std::vector<std::string> sentences;
  for (const auto& [problem, shards] : by_problem) {
    const bool is_one = shards.size() == 1;
    sentences.push_back(fmt::format("shard{} {} {} {}", is_one ? "" : "s", fmt::join(shards, ", "),
                                    is_one ? "is" : "are", problem));
  }
  fail("{}: {}", to_utf8(store.folder()), fmt::join(sentences, "; "));
}

void forget_other_shards(const Store& store, const Recipe& recipe) {
  for (const Record& record : read_records(store)) {
    if (!record.recipe || record.recipe->key() != recipe.key()) forget_shard(store, record.shard);
  }
}

}  // namespace probekiln
