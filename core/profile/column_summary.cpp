#include "core/profile/column_summary.h"

#include <algorithm>
#include <array>

namespace mrclean {
namespace {

// Fractions, times and words are seldom a key, and they are most of a table.
bool could_be_key(std::string_view text) {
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
  if (most == 0 || most * 2 < looks.count_meant(profile.values)) return;
  profile.type = numbers == most ? ColumnType::number : ColumnType::time;
  profile.strays =
      looks.any_of({container, text}) + (numbers == most ? looks.times() : looks.numbers());
  profile.misfits = profile.strays + looks.any_of({spaced_null, placeholder, mojibake});
  if (numbers == most) profile.misfits += looks[other_mark];
}

}  // namespace

void ColumnSummary::add(Batch& batch, const uint64_t* hashes, std::span<const RowPlace> places) {
  const Field* fields = batch.text(slot_);
  type_ = &batch.type(slot_);
  std::array<Row, most_rows> likely;
  std::array<Row, most_rows> late;
  std::array<bool, most_rows> is_unmeasured;
  size_t likely_count = 0;
  size_t late_count = 0;
  values_.prefetch_marks(batch.rows(), hashes);
  for (const Row row : batch.rows()) {
    is_unmeasured[row] = !type_->is_null(fields[row]);
    if (!is_unmeasured[row]) {
      measures_.add_null(fields[row], places[row]);
      continue;
    }
    const bool is_likely = values_.may_have_entry(hashes[row]);
    likely[likely_count] = late[late_count] = row;
    likely_count += is_likely;
    late_count += !is_likely;
  }
  values_.prefetch_entries({likely.data(), likely_count}, hashes);
  values_.add_without_entry({late.data(), late_count}, hashes);
  // A value that has an entry is only counted. measure_entries() does the rest, once.
  size_t measured = 0;
  for (const Row row : std::span(likely).first(likely_count)) {
    ValueCounts::Entry* entry = values_.add(fields[row], hashes[row], places[row]);
    if (entry == nullptr || entry->size != fields[row].size || entry->kind != fields[row].kind)
      continue;
    ++entry->alike;
    ++measured;
    is_unmeasured[row] = false;
  }
  if (measured == likely_count + late_count) return;
  const std::span<Sighting> unmeasured = batch.arena().array<Sighting>(batch.size());
  size_t count = 0;
  for (const Row row : batch.rows()) {
    unmeasured[count] = {fields[row], 1, &places[row]};
    count += is_unmeasured[row];
  }
  measures_.add(unmeasured.first(count), *type_);
}

Rows ColumnSummary::find_key_rows(Batch& batch) {
  const Field* fields = batch.text(slot_);
  const Type& type = batch.type(slot_);
  const std::span<Row> rows = batch.arena().array<Row>(batch.size());
  size_t count = 0;
  for (const Row row : batch.rows()) {
    const std::string_view text = fields[row].text();
    if (text.empty() || !(may_be_code_ || text[0] <= '9') || text.size() > Repeats::longest_sample)
      continue;
    if ((may_be_code_ ? could_be_key(text) : is_digits(text.substr(text[0] == '-'))) &&
        !type.is_null(fields[row]))
      rows[count++] = row;
  }
  key_values_ += count;
  return rows.first(count);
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
  key_values_ += other.key_values_;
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
  profile.values -= profile[Trait::null].count;
  profile.key_values = key_values_;
  profile.repeats = repeats.of(index_);

  choose_type(profile, measures_.has_only_minus_one());
  const bool shows_order = profile.looks.any_of({Trait::day_first, Trait::month_first}).count > 0;
  const bool is_told = type_ != nullptr && type_->dialect().is_day_first;
  const bool is_guessed = profile.looks.is_read_day_first;
  profile.is_day_first =
      is_told || (shows_order ? day_first_lead() > 0 : is_guessed || table_lead > 0);
  if (profile.type == ColumnType::time)
    profile.misfits += profile[is_told || is_guessed ? Trait::month_first : Trait::day_first];
  values_.finish(profile);
  measures_.finish(profile);
  return profile;
}

}  // namespace mrclean
