#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/profile/profile.h"

namespace mrclean {

// The least and greatest of some values, and their histogram.
template <typename Value>
struct Range {
  template <typename Like>
  void include(const Like& value) {
    if (!least || value < *least) least = value;
    if (!greatest || value > *greatest) greatest = value;
  }
  void merge(const Range& other) {
    if (other.least) include(*other.least);
    if (other.greatest) include(*other.greatest);
    histogram.merge(other.histogram);
  }

  std::optional<Value> least;
  std::optional<Value> greatest;
  Histogram histogram;
};

// A column's values, measured as each type that it may turn out to have.
class Measures {
 public:
  // Takes `count` fields of the same padded text, which is not null.
  Trait add(std::string_view text, uint64_t count, char point, const Nulls& nulls);
  void merge(const Measures& other);
  // Fills in the least, the greatest and the histogram, by the profile's type.
  void finish(ColumnProfile& profile) const;

 private:
  Trait add_time(std::string_view text, uint64_t count);

  Range<std::string> texts_;
  Range<Decimal> numbers_;
  Range<CivilTime> times_;
  Range<CivilTime> day_first_times_;
  bool has_fractions_ = false;
};

}  // namespace mrclean
