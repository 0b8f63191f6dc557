#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/field.h"

namespace mrclean {

// A type of the Table Schema standard, in one spelling.
struct SchemaType {
  std::string_view name;
  std::string_view format{};  // a time's pattern, or empty for the default
  std::string_view group_char{};
  std::string_view decimal_char{};
};

// The types that each of some values fits. The order in which the values come does not matter.
class SchemaTypes {
 public:
  // The field must not be null. A placeholder such as ? fits every type, as one of its missing
  // values.
  void note(const Field& field);
  void merge(const SchemaTypes& other) { unfit_ |= other.unfit_; }
  bool operator==(const SchemaTypes&) const = default;

  // The narrowest type comes first, and `any` last.
  std::vector<SchemaType> fitting() const;

 private:
  uint64_t unfit_ = 0;  // a bit for each type that some value does not fit
};

}  // namespace mrclean
