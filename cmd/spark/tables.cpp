#include "cmd/spark/tables.h"

#include <algorithm>

#include "cmd/session/session.h"

namespace mrclean::spark {
namespace {

// An index may take several times the size of its table's text.
bool is_small(std::span<const Input> inputs, const Settings& settings) {
  constexpr uint64_t share_of_memory = 8;
  constexpr uint64_t usual_compression = 6;
  uint64_t size = 0;
  for (const Input& input : inputs) size += input.size * (is_packed(input) ? usual_compression : 1);
  return size <= task_memory(settings) / share_of_memory;
}

bool is_shipped(const std::string& path, const Settings& settings) {
  return !is_uri(path) && is_small(list_inputs({&path, 1}), settings);
}

size_t place_of(const SideTable& table, const Plan& plan) {
  return static_cast<size_t>(std::ranges::find(plan.tables, &table) - plan.tables.begin());
}

// A table that is not shuffled is indexed whatever its size, so that all tasks plan alike.
void read_whole(SideTable& table, Output* rejects) { read_table(table, SIZE_MAX, rejects); }

}  // namespace

uint64_t task_memory(const Settings& settings) {
  constexpr uint64_t default_memory = uint64_t{384} << 20;
  return settings.memory.value_or(default_memory);
}

std::vector<std::string> local_side_inputs(const Command& command) {
  std::vector<std::string> paths = command.side_inputs();
  std::erase_if(paths, is_uri);
  return paths;
}

std::vector<std::string> shippable(std::vector<std::string> paths, const Settings& settings) {
  std::erase_if(paths, [&](const std::string& path) { return !is_shipped(path, settings); });
  return paths;
}

Settings launcher_settings(Settings settings, Cluster& cluster, const Paths& paths, JobSpec& spec) {
  settings.threads = 1;  // the channel takes one request at a time
  settings.find_table = [&, own = settings](const std::string& path) {
    if (is_shipped(path, own)) return list_inputs({&path, 1});
    spec.tables[path] = find_table(cluster, path, paths);
    return cluster.storage().as_inputs(spec.tables[path]);
  };
  return settings;
}

Settings task_settings(Settings settings, const JobSpec& spec, const Storage& storage) {
  settings.threads = 1;
  settings.find_table = [&, own = settings](const std::string& path) {
    const auto stored = spec.tables.find(path);
    if (stored != spec.tables.end()) return storage.as_inputs(stored->second);
    return list_inputs({&own.side_path(path), 1});
  };
  return settings;
}

void settle_tables(Plan& plan, Cluster& cluster, Output* rejects, const std::string& scratch,
                   std::deque<ShuffledTable>& shuffled, JobSpec& spec) {
  const auto settle = [&](SideTable& table) {
    if (!table.needs_sorter && is_small(table.inputs->list(), table.settings))
      return read_whole(table, rejects);
    shuffled.emplace_back(cluster, table, place_of(table, plan), rejects, scratch);
    spec.shuffled_tables.insert(shuffled.back().place);
  };
  publish_rejects_on_refusal(rejects, [&] { plan.plan_stage(0, settle); });
}

void read_shipped_tables(Plan& plan, const JobSpec& spec) {
  plan.plan_stage(0, [&](SideTable& table) {
    if (!spec.shuffled_tables.contains(place_of(table, plan))) read_whole(table, nullptr);
  });
}

}  // namespace mrclean::spark
