#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/profile/cases.h"

namespace mrclean {

// The few greatest of some values, each with its exact count. Negated values give the least.
class Extremes {
 public:
  static constexpr size_t limit = 64;

  struct Entry {
    double value;
    uint64_t count;
    RowPlace first;
    std::array<char, 31> text;  // the start of the first spelling
    uint8_t size;

    Cases cases() const { return {count, first, {text.data(), size}}; }
  };
  struct Candidate {
    double value;
    const Sighting* seen;
  };

  bool wants(double value) const { return value >= threshold_; }
  // Reorders them.
  void add(std::span<Candidate> candidates);
  void merge(std::span<const Entry> others);
  // The greatest first.
  std::span<const Entry> entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  double threshold_ = std::numeric_limits<double>::lowest();
};

}  // namespace mrclean
