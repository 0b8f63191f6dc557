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
  bool reverses_classes = false;  // if it is descending too, nulls come first and numbers last
};

inline size_t longest_key(const Field& field) {
  constexpr size_t most_marks = 8;
  const size_t escaped_size = 2 * size_t{field.size};
  return escaped_size + Decimal::longest_key + most_marks;
}
// Writes up to longest_key() bytes, and perhaps padding. A natural key needs the field as a number
// and as a time, each null if it is none.
char* write_key(char* out, const Field& field, const Number& number, const Time& time,
                const SortKey& key, const Type& type);

inline constexpr size_t longest_position = 2 * (1 + sizeof(uint64_t));
char* write_position(char* out, Position position);
// It may read a word past the position's end.
Position read_position(const char* in);
// How many bytes write_position() takes.
inline char position_size(Position position) {
  return static_cast<char>(2 + significant_bytes(position.row) +
                           (position.part == 0 ? 0 : significant_bytes(position.part)));
}

// Returns the ascending text key that `key` begins with.
std::string_view leading_text_key(std::string_view key);
// Returns the text that such a key was made from, as a view of the key or of `arena`.
std::string_view read_text_key(std::string_view key, Arena& arena);

// Strings together the keys of each row and then its position, which makes a sort stable and every
// key different. The results are indexed by Row, and live in the batch's arena.
std::span<std::string_view> make_row_keys(Batch& batch, std::span<const SortKey> keys, Rows rows);
inline std::span<std::string_view> make_row_keys(Batch& batch, std::span<const SortKey> keys) {
  return make_row_keys(batch, keys, batch.rows());
}

}  // namespace mrclean
