#pragma once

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

// The keys of each live row and then its position, which makes a sort stable and every key
// different. They are indexed by Row, and live in the batch's arena.
std::span<std::string_view> make_row_keys(Batch& batch, std::span<const SortKey> keys,
                                          const Dialect& dialect);

}  // namespace mrclean
