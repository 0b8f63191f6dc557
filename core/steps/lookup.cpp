#include "core/steps/lookup.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/error.h"
#include "core/data/key_table.h"
#include "core/data/packing.h"

namespace mrclean {
namespace {

// Each packed field has a byte for its size.
bool is_empty(const HashedKey& key, size_t columns) { return key.key.size() == columns; }

// Finds packed rows by the key that they begin with. It is twice as large as there are rows, and
// never grows. A cell is 16 bits of the hash above the row's address, or 0.
class RowsByKey {
 public:
  explicit RowsByKey(size_t rows) : cells_(2 * rows + 1) {}

  // False if the key is there already.
  bool add(const HashedKey& row) {
    uint64_t& cell = cells_[search(row)];
    if (cell == 0) cell = tag_of(row.hash) | std::bit_cast<uint64_t>(row.key.data());
    return row_in(cell) == row.key.data();
  }

  // The fields after the key, or null.
  const char* find(const HashedKey& wanted) const {
    const uint64_t cell = cells_[search(wanted)];
    return cell == 0 ? nullptr : row_in(cell) + wanted.key.size();
  }

  void prefetch_cell(uint64_t hash) const { __builtin_prefetch(&cells_[home(hash)]); }
  void prefetch_row(uint64_t hash) const {
    const char* row = row_in(cells_[next_like(hash, home(hash))]);
    __builtin_prefetch(row);
    __builtin_prefetch(std::bit_cast<const char*>(std::bit_cast<uint64_t>(row) + 40));
  }

 private:
  static constexpr uint64_t address_bits = (uint64_t{1} << 48) - 1;

  static uint64_t tag_of(uint64_t hash) { return hash << 48; }
  static const char* row_in(uint64_t cell) {
    return std::bit_cast<const char*>(cell & address_bits);
  }
  size_t home(uint64_t hash) const {
    return static_cast<size_t>(Uint128{hash} * cells_.size() >> 64);
  }
  size_t after(size_t at) const { return at + 1 == cells_.size() ? 0 : at + 1; }

  size_t next_like(uint64_t hash, size_t at) const {
    while (cells_[at] != 0 && (cells_[at] & ~address_bits) != tag_of(hash)) at = after(at);
    return at;
  }

  // No packed key is the start of another, so a comparison ends within the row.
  size_t search(const HashedKey& wanted) const {
    const auto is_at = [&](const char* row) {
      return wanted.key.size() <= 2 * lane_count
                 ? equal_padded(wanted.key, {row, wanted.key.size()})
                 : std::ranges::mismatch(wanted.key, std::string_view(row, wanted.key.size()))
                           .in1 == wanted.key.end();
    };
    size_t at = next_like(wanted.hash, home(wanted.hash));
    while (cells_[at] != 0 && !is_at(row_in(cells_[at]))) at = next_like(wanted.hash, after(at));
    return at;
  }

  std::vector<uint64_t> cells_;
};

// Returns the least key that it has twice, if any.
std::string_view add_rows(std::string_view rows, size_t keys, size_t others, RowsByKey& index,
                          std::string_view repeated) {
  std::array<HashedKey, 64> group;
  for (const char* next = rows.data(); next != rows.end();) {
    size_t count = 0;
    for (; count < group.size() && next != rows.end(); ++count) {
      const char* start = next;
      for (size_t i = 0; i < keys; ++i) unpack_field(next);
      group[count] = {{start, next}, hash_of({start, next})};
      index.prefetch_cell(group[count].hash);
      for (size_t i = 0; i < others; ++i) unpack_field(next);
    }
    for (const HashedKey& row : std::span(group).first(count)) {
      if (!index.add(row) && (repeated.empty() || row.key < repeated)) repeated = row.key;
    }
  }
  return repeated;
}

}  // namespace

LookupTable::LookupTable(std::string file, Schema& columns, std::span<const std::string> keys)
    : file_(std::move(file)), is_json_(columns.is_json()) {
  try {
    for (const std::string& key : keys) keys_.push_back(columns.find(key));
  } catch (const Error& error) {
    throw usage_error("{}: {}", file_, error.lines());
  }
  for (const Column& column : columns.find_columns("*")) {
    if (std::ranges::count(keys_, column.slot) > 0) continue;
    names_.push_back(column.name);
    others_.push_back(column.slot);
  }
}

void LookupTable::add(size_t worker, Batch& batch) {
  Part& part = parts_[worker];
  const Packer keys(batch, keys_);
  const Packer others(batch, others_);
  for (const Row row : batch.rows()) {
    char* start = part.memory.room(keys.longest(row) + others.longest(row));
    char* key_end = keys.pack_text(start, row);
    if (is_empty({{start, key_end}, 0}, keys_.size())) continue;
    const std::string_view packed = part.memory.keep(others.pack(key_end, row));
    if (part.stretches.empty() || part.stretches.back().end() != start)
      part.stretches.emplace_back(start, 0);
    part.stretches.back() = {part.stretches.back().data(), packed.end()};
    part.longest = std::max(part.longest, packed.size());
    ++part.rows;
  }
}

std::unique_ptr<Step> LookupTable::join(Schema& schema, std::span<const std::string> key_names) && {
  size_t rows = 0;
  for (const Part& part : parts_) rows += part.rows;
  RowsByKey index(rows);
  std::string_view repeated;
  for (const Part& part : parts_) {
    for (const std::string_view stretch : part.stretches)
      repeated = add_rows(stretch, keys_.size(), others_.size(), index, repeated);
  }
  if (const char* next = repeated.data()) {
    std::vector<std::string> texts;
    while (next != repeated.end()) texts.push_back(in_quotes(unpack_field(next).text()));
    throw usage_error("{} has the key {} more than once; keep one row for each, as --dedupe does",
                      file_, mrclean::join(texts, ", "));
  }

  Slots keys;
  for (const std::string& name : key_names) schema.match_by(keys.emplace_back(schema.find(name)));
  Slots added;
  for (const std::string& name : names_) {
    if (schema.has(name)) {
      throw usage_error("{} would add a second column {}; rename the first with --rename new={}",
                        file_, in_quotes(name), name);
    }
    added.push_back(schema.add(name));
    if (is_json_) schema.allow_nesting(added.back(), nullptr);
  }
  if (!added.empty())
    schema.added_bytes(added.front()) =
        std::ranges::max_element(parts_, {}, &Part::longest)->longest;

  return make_step([parts = std::move(parts_), index = std::move(index), keys, added,
                    nothing = is_json_ ? Field(FieldKind::null) : Field()](Batch& batch) {
    const std::span<const HashedKey> wanted = hash_columns(batch, keys);
    for (const Row row : batch.rows()) index.prefetch_cell(wanted[row].hash);
    for (const Row row : batch.rows()) index.prefetch_row(wanted[row].hash);
    Occurrence& unmatched = batch.tally().events[events::unmatched];
    for (const Row row : batch.rows()) {
      const char* packed = index.find(wanted[row]);
      if (packed == nullptr)
        unmatched.first
            ? void(++unmatched.count)
            : unmatched.note(batch.origin(row), batch.text(keys[0])[row].text(), keys[0]);
      for (const Slot slot : added)
        batch.column(slot)[row] = packed == nullptr ? nothing : unpack_field(packed);
    }
  });
}

}  // namespace mrclean
