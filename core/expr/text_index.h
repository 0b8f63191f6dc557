#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/arena.h"

namespace mrclean::expr {

// Numbers distinct texts from 0. Once it is filled, any number of threads may search it.
class TextIndex {
 public:
  static constexpr uint32_t absent = UINT32_MAX;

  explicit TextIndex(size_t most_texts);

  // False if the text is there already.
  bool add(std::string_view text);
  uint32_t find(std::string_view padded) const { return entries_[place_of(padded)].number; }

 private:
  struct Entry {
    const char* data = nullptr;
    uint32_t size = 0;
    uint32_t number = absent;
  };

  // Where the text is, or would be put.
  size_t place_of(std::string_view padded) const;

  Arena texts_;
  std::vector<Entry> entries_;
  uint32_t count_ = 0;
};

}  // namespace mrclean::expr
