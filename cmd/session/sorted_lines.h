#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cmd/session/settings.h"
#include "core/data/listing.h"
#include "core/output/output.h"
#include "core/sort/sorter.h"

namespace mrclean {

// The lines of a list about rows, which come in any order and are written in the order of their
// places. It holds a small share of the memory, and spills the rest. One thread at a time.
class SortedLines {
 public:
  // The settings must outlive it.
  explicit SortedLines(const Settings& settings) : settings_(settings) {}

  // The line must be padded, and include its line break. Lines of one place keep their order.
  void add(const ListPlace& place, std::string_view line);
  void write_to(Output& output);

 private:
  const Settings& settings_;
  ThreadPool pool_{1};
  std::optional<Sorter> sorter_;  // made for the first line, as most runs have none
  uint64_t count_ = 0;
};

}  // namespace mrclean
