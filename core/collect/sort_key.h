#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/data/batch.h"

// Keys that compare as bytes. None is the start of another, so they can be strung together.
namespace mrclean {

enum class KeyOrder : uint8_t {
  text,        // by bytes
  natural,     // numbers by value, then times, then other text by bytes, then nulls
  identifier,  // digits by value, however many, then other text by bytes
  length,      // shorter texts first, and then by bytes
  verbatim,    // the text is such a key already
};

struct SortKey {
  Slot slot;
  KeyOrder order;
  bool descending = false;
  bool reverses_classes = false;  // if it is descending: nulls come first, and numbers last
};

inline size_t longest_key(const Field& field) {
  return 2 * size_t{field.size} + Decimal::longest_key + 8;
}
// A natural key needs the field as a number and as a time, each null if it is none.
char* write_key(char* out, const Field& field, const Number& number, const Time& time,
                const SortKey& key, const Type& type);

inline constexpr size_t longest_position = 2 * (1 + sizeof(uint64_t));
char* write_position(char* out, Position position);
Position read_position(const char* in);
inline char position_size(Position position) {
  return static_cast<char>(2 + significant_bytes(position.row) +
                           (position.part == 0 ? 0 : significant_bytes(position.part)));
}

// Of an ascending text key at the start of `key`: its bytes, and the text that it was made from.
std::string_view leading_text_key(std::string_view key);
std::string_view read_text_key(std::string_view key, Arena& arena);

// The keys of each live row and then its position, which makes a sort stable and every key
// different. They are indexed by Row, and live in the batch's arena.
std::span<std::string_view> make_row_keys(Batch& batch, std::span<const SortKey> keys, Rows rows);
inline std::span<std::string_view> make_row_keys(Batch& batch, std::span<const SortKey> keys) {
  return make_row_keys(batch, keys, batch.rows());
}

}  // namespace mrclean
