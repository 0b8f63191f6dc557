#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"
#include "core/data/tally.h"

namespace mrclean {

// A step whose changes to cells are counted and listed.
struct ChangingStep {
  Bytes label;  // as the user wrote it, in UTF-8
  Event changed = 0;
  // These three say where its lines belong in --changes. ListPlace and ListEntry explain them.
  uint32_t section = 0;
  uint32_t level = 0;
  bool comes_in_order = false;
};

// A cell whose text a step has changed. Its views live as long as the row's batch holds it.
struct Change {
  const ChangingStep* step;
  Origin origin;
  Position position;
  std::string_view column;
  std::string_view before;
  std::string_view after;
  std::string_view row;  // a group's row as JSON, since that has no file and line
};

}  // namespace mrclean
