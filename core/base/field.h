#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"

namespace mrclean {

// What a field is when it is written as JSON. Everything else treats all kinds as text.
enum class FieldKind : uint32_t {
  text,
  literal,  // the text is JSON as it stands: a number, true, false, an array or an object
  null,     // JSON's null; the text is empty
  absent,   // a key that the object lacks; the text is empty
};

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
};

}  // namespace mrclean
