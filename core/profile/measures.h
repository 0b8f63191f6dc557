#pragma once

#include <optional>
#include <span>
#include <string>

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
    highs.merge(other.highs.entries());
    lows.merge(other.lows.entries());
  }

  std::optional<Value> least;
  std::optional<Value> greatest;
  Histogram histogram;
  Extremes highs;
  Extremes lows;
};

// A column's values, measured as each type that it may turn out to have. The order in which they
// come does not matter.
class Measures {
 public:
  explicit Measures(bool is_for_schema) : is_for_schema_(is_for_schema) {}

  void add_null(const Field& field, const RowPlace& place) {
    looks_.traits[static_cast<size_t>(Trait::null)].note(1, place, field.text());
    if (is_for_schema_) looks_.null_words.note(field.text(), {field, 1, &place});
  }
  // At most a batch's worth, of which none is null.
  void add(std::span<const Sighting> values, const Type& type);
  void merge(const Measures& other);

  const Looks& looks() const { return looks_; }
  // Of the numbers. Among text, that stands for no value.
  bool has_only_minus_one() const {
    return numbers_.least == Decimal(-1) && numbers_.greatest == Decimal(-1);
  }
  // Fills in the least, the greatest, the histogram and the extremes, by the profile's type.
  void finish(ColumnProfile& profile) const;

 private:
  class Pass;

  bool is_for_schema_;
  Looks looks_;
  Range<std::string> texts_;
  Range<Decimal> numbers_;
  Range<Instant> times_;  // that either order reads alike
  Range<Instant> month_first_times_;
  Range<Instant> day_first_times_;
  bool has_fractions_ = false;
};

}  // namespace mrclean
