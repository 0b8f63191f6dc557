#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/base/arena.h"
#include "formats/json/members.h"

namespace mrclean {

// Reads any JSON object, with RapidJSON. One thread at a time.
class ObjectParser {
 public:
  static constexpr size_t deepest = 256;

  enum class Result : uint8_t {
    ok,
    refused,  // no object, too deep, or holding a lone surrogate; its syntax may be sound
    broken,
  };

  ObjectParser();
  ~ObjectParser();

  // Replaces `members` with those of the object, as views of `arena`.
  Result parse(std::string_view text, Arena& arena, Members& members);

  // After `broken`: what is wrong, and at which offset.
  std::string fault() const;
  size_t fault_offset() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace mrclean
