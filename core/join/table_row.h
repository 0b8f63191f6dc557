#pragma once

#include <string_view>

#include "core/base/bytes.h"
#include "core/base/varint.h"

namespace mrclean {

// A row of a join's table, as it is kept. Each member is stored as its size, as a varint, and that
// many bytes.
struct TableRow {
  std::string_view key;     // as hash_columns() gives it
  std::string_view rank;    // its position, which compares as bytes
  std::string_view fields;  // packed

  // The members must be padded.
  void append_to(Bytes& out) const {
    char* next = out.room(3 * longest_varint + key.size() + rank.size() + fields.size());
    for (const std::string_view part : {key, rank, fields})
      next = copy_padded(write_varint(next, part.size()), part);
    out.end_at(next);
  }
};

// Calls `visit` with each of the rows that stand one after another in `rows`.
template <typename Visit>
void for_each_table_row(std::string_view rows, Visit visit) {
  const char* next = rows.data();
  const auto take_part = [&next] {
    const size_t size = read_varint(next);
    const std::string_view part(next, size);
    next += size;
    return part;
  };
  while (next != rows.end()) {
    const std::string_view key = take_part();
    const std::string_view rank = take_part();
    const std::string_view fields = take_part();
    visit(TableRow{key, rank, fields});
  }
}

// Whether all `count` fields of a key are empty, so that it matches nothing. All but the last take
// a byte even then.
inline bool is_empty_key(std::string_view key, size_t count) { return key.size() < count; }

}  // namespace mrclean
