#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "cmd/reading/input_formats.h"

namespace mrclean {

// For each of `known`, its place among an input's `own` columns, or npos. Columns of one name pair
// off in order. In a table, those that are left may then differ in case or spaces.
std::vector<size_t> places_among(std::span<const std::string> own,
                                 std::span<const std::string> known, bool is_json);

// The names for a message. A long list is cut.
std::string listed_names(std::span<const std::string> names);

// The columns of all inputs, in the order in which they first come.
class ColumnUnion {
 public:
  // Any threads may add the later inputs, in any order.
  void add(size_t input, InputShape shape);

  // Adds their columns to those of the first input. Throws where rows could land in wrong columns.
  void widen(InputShape& first, const ReadingOptions& options) const;
  // The first input of each kind. These alone give the same columns.
  std::vector<size_t> telling_inputs() const;

 private:
  struct Kind {
    size_t first_input;
    size_t last_input;
    InputShape shape;  // of the first
  };
  using Key = std::tuple<std::vector<std::string>, bool, bool>;

  std::vector<const Kind*> kinds_in_order() const;

  std::mutex mutex_;
  std::map<Key, Kind> kinds_;
};

}  // namespace mrclean
