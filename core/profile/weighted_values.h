#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <span>

#include "core/base/field.h"
#include "core/profile/cases.h"

namespace mrclean {

// A batch of one column's values, each of which stands for one or more rows of the table. The
// arrays are indexed by Row. Places ascend with it, so the first row of a list is its first case.
struct WeightedValues {
  const Field* fields;
  const RowPlace* places;  // of the first row that each value stands for
  const uint64_t* weights = unit_weights.data();

  static constexpr auto unit_weights = [] {
    std::array<uint64_t, most_rows> ones{};
    ones.fill(1);
    return ones;
  }();

  uint64_t weight_of(Rows rows) const {
    if (weights == unit_weights.data()) return rows.size();
    uint64_t sum = 0;
    for (const Row row : rows) sum += weights[row];
    return sum;
  }

  void note(Cases& cases, Row first, uint64_t weight) const {
    cases.note(weight, places[first], fields[first].text());
  }
  void note(Cases& cases, Row row) const { note(cases, row, weights[row]); }
  void note(Cases& cases, Rows rows) const {
    assert(std::ranges::is_sorted(rows));
    if (!rows.empty()) note(cases, rows.front(), weight_of(rows));
  }
  void note(CasesByKind& kinds, std::string_view kind, Row first, uint64_t weight) const {
    kinds.note(kind, weight, places[first], fields[first].text());
  }

  // Notes each row in the element of `cases` that `class_of(row)` names, with one call of
  // Cases::note for each class. No class reaches `class_count`.
  template <size_t class_count, typename ClassOf>
  void note_by_class(std::span<Cases> cases, Rows rows, ClassOf class_of) const {
    assert(std::ranges::is_sorted(rows));
    std::array<uint64_t, class_count> sums{};
    std::array<Row, class_count> firsts{};
    // Going backwards leaves the first row of each class in place.
    for (size_t left = rows.size(); left > 0; --left) {
      const Row row = rows[left - 1];
      const auto index = static_cast<size_t>(class_of(row));
      assert(index < class_count && index < cases.size());
      sums[index] += weights[row];
      firsts[index] = row;
    }
    for (size_t index = 0; index < class_count; ++index) {
      if (sums[index] > 0) note(cases[index], firsts[index], sums[index]);
    }
  }
};

}  // namespace mrclean
