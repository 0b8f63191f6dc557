#include "cmd/run/date_sources.h"

#include <set>

namespace mrclean {

// Where a column of this name has its dates from, if it is made from the columns of dates in
// `reads`, which is not empty. Returns nothing for the job's own input.
std::optional<const SideTable*> DateSources::source_of(const std::string& name, const Slots& reads,
                                                       const Schema& schema) const {
  std::set<std::optional<const SideTable*>> sources;
  for (const Slot slot : reads) {
    const auto joined = of_slots_.find(slot);
    std::optional<const SideTable*> source;
    if (joined != of_slots_.end()) source = joined->second;
    // A column that keeps its name, as a group's key does, keeps its source.
    if (schema.name_of(slot) == name) return source;
    sources.insert(source);
  }
  if (sources.size() > 1) return nullptr;
  return *sources.begin();
}

void DateSources::follow(const plan::Node& node, Schema& schema) {
  const std::deque<Reading>& readings = schema.audit().readings;
  const size_t first_new_reading = std::exchange(readings_seen_, readings.size());
  if (of_slots_.empty()) return;

  // The slots that a node makes are among those that it uses, and are no source for each other.
  const std::set<Slot> writes(node.writes.begin(), node.writes.end());
  Slots reads;
  bool reads_table = false;
  for (const Slot slot : node.reads) {
    if (writes.contains(slot)) continue;
    const bool is_joined = of_slots_.contains(slot);
    if (is_joined || schema.type_of(slot).traits().has_slashed_dates) reads.push_back(slot);
    reads_table |= is_joined;
  }
  if (!reads_table) return;

  // A Reading has the name of the column that it counts.
  for (size_t index = first_new_reading; index < readings.size(); ++index) {
    for (const Slot slot : reads) {
      const auto joined = of_slots_.find(slot);
      if (joined == of_slots_.end() || schema.name_of(slot) != readings[index].name) continue;
      of_readings_[index] = joined->second;
    }
  }
  for (const Slot slot : writes) {
    // Only a field still has its order to be guessed; a computed time has none.
    if (schema.type_of(slot) != ValueType::field) continue;
    const auto source = source_of(schema.name_of(slot), reads, schema);
    if (source) of_slots_.try_emplace(slot, *source);
  }
}

}  // namespace mrclean
