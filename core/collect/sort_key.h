#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>

#include "core/base/decimal.h"
#include "core/data/batch.h"
#include "core/data/dialect.h"

// Keys that compare as bytes. None is the start of another, so they can be strung together.
namespace mrclean {

enum class KeyOrder : uint8_t {
  text,        // by bytes
  natural,     // numbers by value, then other text by bytes, then nulls
  identifier,  // digits by value, however many, then other text by bytes
};

struct SortKey {
  Slot slot;
  KeyOrder order;
  bool descending = false;
};

inline size_t longest_key(const Field& field) {
  return 2 * size_t{field.size} + Decimal::longest_key + 8;
}
char* write_key(char* out, const Field& field, const SortKey& key, const Dialect& dialect);

// Of an ascending text key at the start of `key`: its bytes, and the text that it was made from.
std::string_view leading_text_key(std::string_view key);
std::string read_text_key(std::string_view key);

inline constexpr size_t longest_count_key = 1 + sizeof(uint64_t);

// Its size in bytes, and those bytes. A row's position, written so, ends its key: that makes the
// sort stable and every key different.
inline char* write_count_key(char* out, uint64_t count) {
  const auto size = static_cast<size_t>(std::bit_width(count | 1) + 7) / 8;
  *out++ = static_cast<char>(size);
  store(out, __builtin_bswap64(count << (64 - 8 * size)));
  return out + size;
}

inline size_t longest_keys(const Batch& batch, Row row, std::span<const SortKey> keys) {
  size_t size = 0;
  for (const SortKey& key : keys) size += longest_key(batch.column(key.slot)[row]);
  return size;
}

inline char* write_keys(char* out, const Batch& batch, Row row, std::span<const SortKey> keys,
                        const Dialect& dialect) {
  for (const SortKey& key : keys) out = write_key(out, batch.column(key.slot)[row], key, dialect);
  return out;
}

}  // namespace mrclean
