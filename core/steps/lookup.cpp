#include "core/steps/lookup.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/error.h"
#include "core/data/key_table.h"

namespace mrclean {
namespace {

// Finds packed rows by their first field, which is the key. It is twice as large as there are rows,
// and never grows. A cell is 16 bits of the hash above the row's address, or 0.
class RowsByKey {
 public:
  explicit RowsByKey(size_t rows)
      : bytes_(Bytes::zeros((2 * rows + 1) * sizeof(uint64_t))),
        cells_(bytes_.as_array<uint64_t>()) {}
  RowsByKey(RowsByKey&&) = default;

  // False if the key is there already.
  bool add(const HashedKey& key, const char* row) {
    uint64_t& cell = cells_[search(key)];
    if (cell == 0) cell = tag_of(key.hash) | std::bit_cast<uint64_t>(row);
    return row_in(cell) == row;
  }

  // The fields after the key, or null.
  const char* find(const HashedKey& wanted) const {
    const char* row = row_in(cells_[search(wanted)]);
    if (row != nullptr) unpack_field(row);
    return row;
  }

  void prefetch_cell(uint64_t hash) const { prefetch_near(&cells_[home(hash)]); }
  void prefetch_row(uint64_t hash) const {
    const char* row = row_in(cells_[next_like(hash, home(hash))]);
    prefetch_near(row);
    prefetch_near(std::bit_cast<const char*>(std::bit_cast<uint64_t>(row) + 40));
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

  size_t search(const HashedKey& wanted) const {
    const auto is_at = [&](const char* row) {
      return equal_padded(wanted.key, unpack_field(row).text());
    };
    size_t at = next_like(wanted.hash, home(wanted.hash));
    while (cells_[at] != 0 && !is_at(row_in(cells_[at]))) at = next_like(wanted.hash, after(at));
    return at;
  }

  Bytes bytes_;
  std::span<uint64_t> cells_;  // in those
};

// Returns the least key that it has twice, if any.
std::string_view add_rows(std::string_view rows, size_t others, RowsByKey& index,
                          std::string_view repeated) {
  std::array<std::pair<HashedKey, const char*>, 64> group;
  for (const char* next = rows.data(); next != rows.end();) {
    size_t count = 0;
    for (; count < group.size() && next != rows.end(); ++count) {
      const char* row = next;
      const std::string_view key = unpack_field(next).text();
      group[count] = {{key, hash_of(key)}, row};
      index.prefetch_cell(group[count].first.hash);
      for (size_t i = 0; i < others; ++i) unpack_field(next);
    }
    for (const auto& [key, row] : std::span(group).first(count)) {
      if (!index.add(key, row) && (repeated.empty() || key.key < repeated)) repeated = key.key;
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
    types_.push_back(columns.type_of(column.slot));
    others_.push_back(column.slot);
  }
}

void LookupTable::add(size_t worker, Batch& batch) {
  Part& part = parts_[worker];
  const std::span<const HashedKey> keys = hash_columns(batch, keys_);
  const Packer others(batch, others_);
  for (const Row row : batch.rows()) {
    const std::string_view key = keys[row].key;
    const bool is_empty = key.size() < keys_.size();  // all but the last take a byte even so
    if (is_empty) continue;
    char* start = part.memory.room(packed_field_overhead + key.size() + others.longest(row));
    char* key_end = pack_field(start, Field(key));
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
      repeated = add_rows(stretch, others_.size(), index, repeated);
  }
  if (!repeated.empty()) {
    std::vector<std::string> texts;
    for (size_t left = keys_.size(); left > 0; --left)
      texts.push_back(in_quotes(take_key_field(repeated, left == 1)));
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
    schema.inherit(added.back(), types_[added.size() - 1]);
    if (is_json_) schema.allow_nesting();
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
