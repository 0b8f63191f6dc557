#include "core/profile/column_summary.h"

#include <algorithm>

#include "core/data/key_table.h"

namespace mrclean {
namespace {

bool is_spaced(std::string_view text) { return is_space(text.front()) || is_space(text.back()); }

// A type needs half of the values. Those that an option would mend count for it.
void choose_type(ColumnProfile& profile) {
  using enum Trait;
  const uint64_t numbers = profile.any_of({number, other_point, grouped}).count;
  const uint64_t times = profile.any_of({time, month_first, either_first, day_first}).count;
  const uint64_t most = std::max(numbers, times);
  if (most == 0 || most * 2 < profile.values - profile[spaced_null].count) return;
  if (numbers == most) {
    profile.type = ColumnType::number;
    profile.strays =
        profile.any_of({time, month_first, either_first, day_first, spaced_null, text});
    profile.misfits = profile.any_of({other_point, grouped}, profile.strays);
  } else {
    profile.type = ColumnType::time;
    profile.strays = profile.any_of({number, other_point, grouped, spaced_null, text});
    profile.misfits = profile.any_of({day_first}, profile.strays);
  }
}

}  // namespace

void ColumnSummary::add(Batch& batch) {
  const Field* fields = batch.text(slot_);
  dialect_ = &batch.type(slot_).dialect();
  for (const Row row : batch.rows()) {
    const std::string_view text = fields[row].text();
    const auto note = [&](Trait trait) {
      if (count_of(trait)++ > 0) return;
      batch.tally().events[event_of(trait)].note(batch.origin(row), text, slot_);
    };
    if (dialect_->nulls.contains(fields[row])) {
      note(Trait::null);
      continue;
    }
    // A value that has been seen is only counted. measure_repeats() does the rest, once.
    ValueCounts::Entry* entry = values_.add(text, hash_of(text), batch.position(row).row);
    const char point = fields[row].decimal_mark();
    const bool entry_tells_all = text.size() <= kept_size && point == dialect_->decimal_mark;
    if (entry != nullptr && entry_tells_all && entry->alike++ > 0) continue;
    note(measures_.add(text, 1, point, dialect_->nulls));
    if (is_spaced(text)) note(Trait::spaced);
  }
}

void ColumnSummary::measure_repeats() {
  Bytes text;
  for (const ValueCounts::Entry& entry : values_.entries()) {
    if (entry.alike < 2) continue;
    const uint64_t count = entry.alike - 1;
    text.clear();
    text.append(values_.text_of(entry));
    count_of(measures_.add(text.view(), count, dialect_->decimal_mark, dialect_->nulls)) += count;
    if (is_spaced(text.view())) count_of(Trait::spaced) += count;
  }
}

void ColumnSummary::merge(ColumnSummary other) {
  other.measure_repeats();
  for (size_t i = 0; i < trait_count; ++i) counts_[i] += other.counts_[i];
  values_.merge(other.values_);
  measures_.merge(other.measures_);
}

int64_t ColumnSummary::day_first_lead() const {
  return static_cast<int64_t>(count_of(Trait::day_first) - count_of(Trait::month_first));
}

ColumnProfile ColumnSummary::finish(const Tally& total, int64_t table_lead) && {
  ColumnProfile profile;
  for (size_t i = 0; i < trait_count; ++i) {
    if (counts_[i] == 0) continue;
    const auto trait = static_cast<Trait>(i);
    profile.traits[i] = total.event(event_of(trait));
    profile.traits[i].count = counts_[i];
    if (trait != Trait::null && trait != Trait::spaced) profile.values += counts_[i];
  }
  choose_type(profile);
  const bool shows_order = count_of(Trait::day_first) + count_of(Trait::month_first) > 0;
  profile.is_day_first = (shows_order ? day_first_lead() : table_lead) > 0;
  values_.finish(profile);
  measures_.finish(profile);
  return profile;
}

}  // namespace mrclean
