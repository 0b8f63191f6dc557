#include "core/data/batch.h"

#include <algorithm>
#include <numeric>

#include "core/base/varint.h"
#include "core/base/vector/kernels.h"

namespace mrclean {
namespace {

size_t count_used(std::span<const SlotInfo> slots) {
  return static_cast<size_t>(std::ranges::count(slots, true, &SlotInfo::used));
}

// Wider tables get fewer rows, so that a batch stays in cache.
size_t rows_for(std::span<const SlotInfo> all) {
  // What the input gives is bounded by its chunk, but not what the job adds to each row.
  constexpr size_t most_added_bytes = size_t{256} << 10;
  constexpr size_t most_fields = 3000;
  size_t added_bytes = 1;
  for (const SlotInfo& slot : all) {
    if (slot.used) added_bytes += slot.added_bytes + slot.name.size();
  }
  const size_t rows_by_fields = most_fields / (count_used(all) + 1);
  const size_t rows_by_bytes = 1 + most_added_bytes / added_bytes;
  return std::clamp<size_t>(std::min(rows_by_fields, rows_by_bytes), 1, most_rows);
}

}  // namespace

Batch::Batch(std::span<const SlotInfo> slots, OriginSlots origins)
    : slots_(slots),
      origins_(origins),
      capacity_(rows_for(slots)),
      fields_(count_used(slots) * capacity_),
      columns_(slots.size()),
      records_(capacity_),
      positions_(capacity_),
      live_(capacity_),
      sifted_(capacity_) {
  Field* next = fields_.data();
  for (Slot slot = 0; slot < slots.size(); ++slot) {
    if (!slots[slot].used) continue;
    columns_[slot].fields = next;
    next += capacity_;
  }
}

Bytes& Batch::new_buffer() {
  if (buffers_in_use_ == buffers_.size()) buffers_.emplace_back();
  Bytes& buffer = buffers_[buffers_in_use_];
  ++buffers_in_use_;
  buffer.clear();
  return buffer;
}

void Batch::seal(uint64_t first_position) {
  assert(live_count_ == 0 && sifted_count_ == 0);  // it is sealed once between two clear()s
  first_position_ = first_position;
  live_count_ = size_;
  std::iota(live_.data(), live_.data() + size_, Row{0});
}

void Batch::clear() {
  size_ = 0;
  live_count_ = 0;
  sifted_count_ = 0;
  buffers_in_use_ = 0;
  limit_ = capacity_;
  failed_.clear();
  section_ = 0;
  has_positions_ = false;
  for (const Slot slot : slots_with_values_) columns_[slot] = {.fields = columns_[slot].fields};
  slots_with_values_.clear();
  pending_.clear();
  arena_.clear();
}

Field Batch::field_of(Slot slot, Row row) {
  assert(row < size_);
  if (!columns_[slot].is_computed) return column(slot)[row];
  return type(slot) == ValueType::number ? to_field(values<Number>(slot)[row], arena_)
                                         : to_field(values<Time>(slot)[row], arena_);
}

[[gnu::flatten]] const Field* Batch::write_text(Slot slot) {
  Field* fields = column(slot);
  if (type(slot) == ValueType::number) {
    const Number* numbers = values<Number>(slot);
    // The kernel writes four numbers at once, and leaves the long ones null.
    constexpr size_t spare_rows = 3;
    char* out = arena_.array<char>((rows().size() + spare_rows) * lane_count).data();
    kernels().write_numerals(numbers, rows(), fields, out);
    for (const Row row : rows()) {
      if (fields[row].kind == FieldKind::null) fields[row] = to_field(numbers[row], arena_);
    }
  } else {
    const Time* times = values<Time>(slot);
    for (const Row row : rows()) fields[row] = to_field(times[row], arena_);
  }
  columns_[slot].lacks_text = false;
  return fields;
}

template <typename Value>
const Value* Batch::read(Slot slot, Fits* fits) {
  if (const Value* known = values<Value>(slot)) return known;
  Value* all = arena_.array<Value>(size_).data();
  Rows wanted = rows();
  if (const Number* numbers = values<Number>(slot)) {
    // Times are wanted. A field that is known to be a number is no time, so it need not be read.
    const std::span<Row> others = arena_.array<Row>(size_);
    size_t count = 0;
    for (const Row row : rows()) {
      all[row].null = true;
      others[count] = row;
      count += numbers[row].null;
    }
    wanted = others.first(count);
  }
  Fits found = type(slot).read(text(slot), wanted, all);
  found.values += rows().size() - wanted.size();
  if (fits != nullptr) *fits = found;
  keep_values(slot, all);
  return all;
}

template const Number* Batch::read(Slot, Fits*);
template const Time* Batch::read(Slot, Fits*);

Origin Batch::origin(Row row) {
  if (origins_.origin == no_slot) return {result_->input, records_[row].line};
  if (column(origins_.origin)[row].size == 0) return {};
  const char* saved = column(origins_.origin)[row].data;
  const auto input = static_cast<uint32_t>(read_varint(saved));
  const uint64_t line = read_varint(saved);
  return {input, line};
}

Field Batch::packed_origin(Origin origin) {
  char* out = write_varint(arena_.room(2 * longest_varint), origin.input);
  return Field(arena_.keep(write_varint(out, origin.line)));
}

void Batch::store_origins(OriginSlots slots) {
  for (const Row row : rows()) {
    column(slots.origin)[row] = packed_origin(origin_in_input(row));
    if (slots.raw != no_slot) column(slots.raw)[row] = Field(records_[row].raw());
  }
}

void Batch::store_row_numbers(Slot origin) {
  for (const Row row : rows())
    column(origin)[row] = packed_origin({Origin::none, position(row).row});
}

void Batch::enter_section(uint32_t section) {
  if (section == section_) return;
  pending_discards();
  section_ = section;
}

void Batch::set_failed(Row row, std::string_view rules) {
  assert(row < size_);
  failed_.resize(capacity_);
  failed_[row] = rules;
}

// Returns the record that the row was read from, or a group's row as JSON.
std::string_view Batch::raw_of(Row row) {
  return origins_.raw == no_slot ? records_[row].raw() : column(origins_.raw)[row].text();
}

void Batch::add_change(Row row, const ChangingStep& step, std::string_view column,
                       std::string_view before, std::string_view after) {
  tally().events[step.changed].note(origin(row));
  result_->changes.push_back(
      {&step, origin_in_input(row), position(row), column, before, after, raw_of(row)});
}

void Batch::keep_discard(PendingDiscard pending) {
  constexpr size_t most_pending = 256;
  pending.row = static_cast<Row>(size_);
  pending_.push_back(pending);
  if (pending_.size() >= most_pending) limit_ = size_;
}

// Only the first of a reason needs its place, unless all are listed. Past the first stage, rows may
// come in any order, and rejections are counted for each input.
[[gnu::always_inline]] inline bool Batch::is_only_counted(Row row, Reason reason) {
  const std::optional<Origin>& first = tally()[reason].first;
  if (!first || result_->lists_discards) return false;
  return origins_.origin == no_slot || (!is_rejection(reason) && *first <= origin(row));
}

std::span<const Batch::PendingDiscard> Batch::pending_discards() {
  const auto sifted = std::span(sifted_).first(sifted_count_);
  sifted_count_ = 0;
  for (const auto& [row, verdict] : sifted) {
    if (is_only_counted(row, verdict.reason)) {
      ++tally()[verdict.reason].count;
      continue;
    }
    const std::string_view raw = raw_of(row);
    const std::string_view sample =
        verdict.blamed == no_slot ? raw : field_of(verdict.blamed, row).text();
    const std::string_view failed = failed_.empty() ? std::string_view() : failed_[row];
    pending_.push_back({row, {origin(row), verdict, raw, failed, section_, position(row)}, sample});
  }
  if (pending_.size() > 1) std::ranges::stable_sort(pending_, {}, &PendingDiscard::row);
  return pending_;
}

void Batch::settle_discards() {
  for (auto [row, discard, sample] : pending_discards()) {
    const auto [reason, blamed] = discard.verdict;
    tally()[reason].note(discard.origin, sample, blamed);
    if (origins_.origin != no_slot && is_rejection(reason))
      ++tally().later_rejections[discard.origin.input];
    if (!result_->lists_discards) continue;
    if (origins_.origin == no_slot) discard.origin.line += result_->first_line;
    discard.raw = result_->discarded_text.copy(discard.raw);
    if (!discard.failed.empty()) discard.failed = result_->discarded_text.copy(discard.failed);
    result_->discards.push_back(discard);
  }
  pending_.clear();
}

}  // namespace mrclean
