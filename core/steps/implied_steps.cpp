#include "core/steps/implied_steps.h"

#include <algorithm>
#include <array>

#include "core/data/decoder.h"
#include "core/json/json_text.h"
#include "core/value/number_text.h"

namespace mrclean {
namespace {

// Counts the rows, and in the next counter those that have the value. The decoder may have filled
// the slot already.
void get_nested(Batch& batch, const NestedSlot& nested, const JsonPath& path, FieldStyle style) {
  Field* values = batch.column(nested.slot);
  if (nested.action == NestedSlot::Action::get) {
    const Field* parents = batch.text(nested.parent);
    for (const Row row : batch.rows()) values[row] = style(path.get(parents[row], batch.arena()));
  }
  uint64_t found = 0;
  for (const Row row : batch.rows()) found += values[row].kind != FieldKind::absent;
  batch.tally().add(nested.seen, batch.rows().size());
  batch.tally().add(nested.seen + 1, found);
}

// Puts a value in each row's JSON, or drops one. A row in which something else stands in the way of
// the value is rejected.
void put_nested(Batch& batch, const NestedSlot& nested, const JsonPath& path) {
  const bool drops = nested.action == NestedSlot::Action::drop;
  const Field* parents = batch.text(nested.parent);
  const Field* values = drops ? nullptr : batch.text(nested.value);
  Field* patched = batch.column(nested.slot);
  Bytes& json = batch.new_buffer();
  batch.sift([&](Row row) -> Verdict {
    const Field& parent = parents[row];
    patched[row] = parent;
    if (drops && !is_json_container(parent)) return {};
    Field value = drops ? Field(FieldKind::absent) : values[row];
    if (!drops && value.kind == FieldKind::absent) {
      const bool stays_missing = path.get(parent, batch.arena()).kind == FieldKind::absent;
      if (stays_missing) return {};
      value = Field(FieldKind::null);
    }
    json.clear();
    if (!path.put(parent, value, json)) return {Reason::bad_layout, nested.parent};
    if (json.size() > record_limit) return {Reason::out_of_range};
    patched[row] = Field(batch.arena().copy(json.view()), FieldKind::literal);
    return {};
  });
}

template <typename Value>
void count_all(Batch& batch, Slot slot, const Reading& reading) {
  Fits fits;
  batch.read<Value>(slot, &fits);
  reading.count(fits, batch.text(slot), slot, batch);
}

// Gives the counts of count_all() for numbers and for times, where nothing else wants the values.
// It reads only those that could be in doubt, which takes 24% off a group of 413 keys over short
// rows.
void count_keys(Batch& batch, Slot slot, const Reading& numbers, const Reading& times) {
  const Field* fields = batch.text(slot);
  const Type& type = batch.type(slot);
  std::array<Row, most_rows> doubtful;
  uint32_t doubtful_count = 0;
  uint32_t values = 0;
  uint32_t integers = 0;
  const Nulls& nulls = type.dialect().nulls;
  for (const Row row : batch.rows()) {
    const Field& field = fields[row];
    if (nulls.contains(field)) [[unlikely]]
      continue;
    ++values;
    // Most keys are short, and have only digits or none.
    if (field.size <= lane_count) [[likely]] {
      const uint32_t inside = first_lanes(field.size);
      const uint32_t digits = lane_bits(load<Lanes>(field.data) - '0' <= 9) & inside;
      if (digits == 0 || digits == inside) [[likely]] {
        integers += digits & 1;  // all are digits if the first is
        continue;
      }
    }
    const std::string_view text = field.text();
    const bool is_doubtful = may_be_number(text) ? !is_digits(text) : may_be_time(text);
    if (is_doubtful) {
      doubtful[doubtful_count++] = row;
    } else {
      integers += is_digit(text.front());
    }
  }
  Fits as_times;
  Fits as_numbers;
  if (doubtful_count > 0) {
    Time* read = batch.arena().array<Time>(batch.size()).data();
    as_times = type.read(fields, {doubtful.data(), doubtful_count}, read);
    // What is a time is no number.
    const auto others = std::remove_if(doubtful.begin(), doubtful.begin() + doubtful_count,
                                       [&](Row row) { return !read[row].null; });
    as_numbers = type.read(fields, {doubtful.begin(), others},
                           batch.arena().array<Number>(batch.size()).data());
  }
  as_times.values = values;
  as_numbers.values = values;
  as_numbers.readable += integers;
  numbers.count(as_numbers, fields, slot, batch);
  times.count(as_times, fields, slot, batch);
}

bool has_odd_spaces(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00A0";
  constexpr auto lead = static_cast<unsigned char>(no_break_space.front());
  if (trim_white_space(text).size() != text.size()) return true;
  return holds_any(text, [](Lanes bytes) { return bytes == lead; }) &&
         text.find(no_break_space) != text.npos;
}

// Counts the rows in `seen`, and in the next counter those with odd spaces.
void count_odd_spaces(Batch& batch, Slot slot, Counter seen) {
  const Field* fields = batch.text(slot);
  batch.tally().add(seen, batch.rows().size());
  for (const Row row : batch.rows()) {
    if (has_odd_spaces(fields[row].text())) [[unlikely]]
      batch.tally().add(seen + 1, 1);
  }
}

}  // namespace

std::unique_ptr<Step> make_nested_step(const NestedSlot& nested, FieldStyle style) {
  return make_step([nested, path = JsonPath(nested.path), style](Batch& batch) {
    if (nested.action == NestedSlot::Action::decoded || nested.action == NestedSlot::Action::get) {
      get_nested(batch, nested, path, style);
    } else {
      put_nested(batch, nested, path);
    }
  });
}

std::unique_ptr<Step> make_census_step(Slot slot, const Census& census) {
  const auto copy = [](const Reading* reading) {
    return reading != nullptr ? std::optional(*reading) : std::nullopt;
  };
  return make_step([slot, numbers = copy(census.numbers), times = copy(census.times),
                    keeps = census.keeps_values, spacing = census.spacing](Batch& batch) {
    if (spacing) count_odd_spaces(batch, slot, *spacing);
    if (!keeps && numbers) return count_keys(batch, slot, *numbers, *times);
    if (numbers) count_all<Number>(batch, slot, *numbers);
    if (times) count_all<Time>(batch, slot, *times);
  });
}

}  // namespace mrclean
