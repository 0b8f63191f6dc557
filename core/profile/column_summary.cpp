#include "core/profile/column_summary.h"

#include <algorithm>
#include <array>

namespace mrclean {
namespace {

// Fractions, times and words are seldom a key, and they are most of a table.
bool could_be_key(std::string_view text) {
  if (text.size() > Repeats::longest_text) return false;
  if (!is_digit(text[text[0] == '-']))
    return !holds_any(text, [](Lanes bytes) { return bytes == ' '; });
  return !holds_any(text, [](Lanes bytes) {
    return (bytes == '.') | (bytes == ',') | (bytes == ':') | (bytes == '/') | (bytes == ' ');
  }) || holds_any(text, [](Lanes bytes) { return bytes == '@'; });
}

// A type needs half of the values. Those that an option would mend count for it.
void choose_type(ColumnProfile& profile, bool has_one_number) {
  using enum Trait;
  const Looks& looks = profile.looks;
  const uint64_t numbers = has_one_number && looks[text].count > 0 ? 0 : looks.numbers().count;
  const uint64_t most = std::max(numbers, looks.times().count);
  if (most == 0 || most * 2 < profile.values - looks.any_of({spaced_null, placeholder}).count)
    return;
  profile.type = numbers == most ? ColumnType::number : ColumnType::time;
  profile.strays =
      looks.any_of({container, text}) + (numbers == most ? looks.times() : looks.numbers());
  profile.misfits = profile.strays + looks.any_of({spaced_null, placeholder});
  if (numbers == most) profile.misfits += looks[other_mark];
}

}  // namespace

void ColumnSummary::add(Batch& batch, std::span<const RowPlace> places, Sorter::Lane& lane) {
  const Field* fields = batch.text(slot_);
  type_ = &batch.type(slot_);
  std::array<Sighting, most_rows> unmeasured;
  size_t count = 0;
  for (const Row row : batch.rows()) {
    const Field& field = fields[row];
    if (type_->is_null(field)) {
      nulls_.note(1, places[row], field.text());
      continue;
    }
    // A value that has an entry is only counted. measure_entries() does the rest, once.
    const uint64_t hash = hash_of(field.text());
    ValueCounts::Entry* entry = values_.add(field, hash, places[row]);
    if (entry != nullptr && entry->size == field.size && entry->kind == field.kind) {
      ++entry->alike;
    } else {
      unmeasured[count++] = {field, 1, &places[row]};
    }
    if (!could_be_key(field.text())) continue;
    ++key_values_;
    // The second row is needed, as it may be the first to repeat another.
    if (entry != nullptr && entry->count > 2) {
      ++unsorted_repeats_;
    } else {
      Repeats::add(lane, index_, {field.text(), hash}, places[row], {});
    }
  }
  measures_.add(std::span(unmeasured).first(count), *type_);
}

void ColumnSummary::measure_entries() {
  std::vector<Sighting> seen;
  for (const ValueCounts::Entry& entry : values_.entries()) {
    if (entry.alike > 0) seen.push_back({values_.field_of(entry), entry.alike, &entry.first});
  }
  for (size_t at = 0; at < seen.size(); at += most_rows)
    measures_.add(std::span(seen).subspan(at, std::min(most_rows, seen.size() - at)), *type_);
}

void ColumnSummary::merge(ColumnSummary other) {
  other.measure_entries();
  if (other.type_ != nullptr) type_ = other.type_;
  nulls_ += other.nulls_;
  key_values_ += other.key_values_;
  unsorted_repeats_ += other.unsorted_repeats_;
  values_.merge(other.values_);
  measures_.merge(other.measures_);
}

int64_t ColumnSummary::day_first_lead() const {
  return static_cast<int64_t>(measures_.looks()[Trait::day_first].count -
                              measures_.looks()[Trait::month_first].count);
}

ColumnProfile ColumnSummary::finish(const Repeats& repeats, int64_t table_lead) && {
  ColumnProfile profile;
  profile.looks = measures_.looks();
  for (const Cases& each :
       std::span(profile.looks.traits).first(static_cast<size_t>(Trait::spaced)))
    profile.values += each.count;
  profile.looks.traits[static_cast<size_t>(Trait::null)] = nulls_;
  profile.key_values = key_values_;
  profile.repeats = repeats.of(index_);
  profile.repeats.count += unsorted_repeats_;

  choose_type(profile, measures_.has_only_minus_one());
  const bool shows_order = profile.looks.any_of({Trait::day_first, Trait::month_first}).count > 0;
  const bool is_told = type_ != nullptr && type_->dialect().is_day_first;
  profile.is_day_first = is_told || (shows_order ? day_first_lead() : table_lead) > 0;
  if (profile.type == ColumnType::time)
    profile.misfits += profile[is_told ? Trait::month_first : Trait::day_first];
  values_.finish(profile);
  measures_.finish(profile);
  return profile;
}

}  // namespace mrclean
