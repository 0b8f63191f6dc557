#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json_text.h"

namespace mrclean {

// A key of an object and its value: a string's own text, or else compact JSON text.
struct Member {
  std::string_view key;
  Field value;
  bool is_raw = false;  // the value still has the escapes and spaces that it was written with

  Field finished(Arena& arena) const { return is_raw ? finish_json(value, arena) : value; }
};
using Members = std::vector<Member>;

// Reads any JSON object, with RapidJSON. One thread at a time.
class ObjectParser {
 public:
  static constexpr size_t deepest = 256;

  enum class Result : uint8_t {
    ok,
    refused,  // no object, too deep, or holding a lone surrogate; its syntax may be sound
    broken,
  };

  // With `takes_nan`, NaN and Infinity are null.
  explicit ObjectParser(bool takes_nan);
  ~ObjectParser();

  // Replaces `members` with those of the object, as views of `arena`.
  Result parse(std::string_view text, Arena& arena, Members& members);

  // Once parse() has returned `broken`, these tell what is wrong, and at which offset.
  std::string fault() const;
  size_t fault_offset() const;

 private:
  struct State;

  bool takes_nan_;
  std::unique_ptr<State> state_;
};

// Reads any JSON value into the form that a member's value has. Absent if the text is not JSON.
Field parse_json_value(std::string_view text, Arena& arena);

}  // namespace mrclean
