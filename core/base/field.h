#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/bytes.h"

namespace mrclean {

// How a field is spelled. The order matters. The kinds of strings come first. And where a group's
// rows have one text under several kinds, the group takes the first of those, which fits them all.
enum class FieldKind : uint32_t {
  text,
  comma_text,      // text of a column whose decimal mark is the comma
  day_first_text,  // text of a column whose first rows show that the day comes first
  clock_text,      // a computed time that was read with an unknown zone, and so has no instant
  literal,         // JSON as it stands: a number, true, false, an array or an object
  computed,        // a number that the job made, which is also JSON as it stands
  null,            // JSON's null; the text is empty
  absent,          // a key that the object lacks; the text is empty
};

// An empty field points here, so that it too is padded.
inline constexpr std::array<char, padding> no_text{};

// A view of padded text in the chunk, the batch's arena or the job's own constants.
struct Field {
  const char* data = no_text.data();
  uint32_t size = 0;
  FieldKind kind = FieldKind::text;

  Field() = default;
  explicit Field(std::string_view padded, FieldKind of_kind = FieldKind::text)
      : data(padded.data()), size(static_cast<uint32_t>(padded.size())), kind(of_kind) {}
  explicit Field(FieldKind empty_kind) : kind(empty_kind) {}

  std::string_view text() const { return {data, size}; }
  bool is_string() const { return kind < FieldKind::literal; }
  // Rows of inputs with different marks meet in one batch, so the mark goes with the field.
  char decimal_mark() const { return kind == FieldKind::comma_text ? ',' : '.'; }
};

// An index into the columns of a batch.
using Row = uint32_t;
using Rows = std::span<const Row>;
inline constexpr size_t most_rows = 248;  // not a power of two: columns would share cache sets

}  // namespace mrclean
