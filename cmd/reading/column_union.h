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

// Lists names for a message, and cuts a long list short.
std::string listed_names(std::span<const std::string> names);

// Gathers the columns of all inputs, in the order in which they first come. Inputs that have the
// same columns are one "variant", of which only the first is kept.
class ColumnUnion {
 public:
  // Any threads may add the later inputs, in any order. The other calls come after the last add().
  void add(size_t input, InputShape shape);

  // Adds their columns to those of the first input. Throws where rows could land in wrong columns.
  void widen(InputShape& first, const ReadingOptions& options) const;
  // The first input of each variant. These alone would give the same columns as all inputs do.
  std::vector<size_t> representative_inputs() const;

 private:
  struct Variant {
    size_t first_input = SIZE_MAX;
    size_t last_input = 0;
    InputShape shape{};  // of the first
  };
  struct VariantKey {
    std::vector<std::string> names;
    bool is_json;
    bool lacks_header;

    auto operator<=>(const VariantKey&) const = default;
  };

  std::vector<const Variant*> variants_in_order() const;
  const Variant* first_with_other_header(const InputShape& first) const;
  bool needs_one_note_for_all(const InputShape& first) const;

  std::mutex mutex_;
  std::map<VariantKey, Variant> variants_;
};

}  // namespace mrclean
