#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/data/decoder.h"
#include "core/regex/regex.h"
#include "core/value/field_style.h"

namespace mrclean {

// Lines that match a pattern, with a column for each named group.
class RegexLines {
 public:
  // Throws a usage error for a bad pattern, or one with no named group.
  explicit RegexLines(const std::string& pattern);

  const std::vector<std::string>& names() const { return names_; }
  // Slot i is names()[i], and only the `used` ones are filled.
  std::unique_ptr<Decoder> make_decoder(const std::vector<Column>& used, FieldStyle style) const;

 private:
  Regex pattern_;
  std::vector<std::string> names_;
  std::vector<size_t> groups_;  // the number of each name's group
};

}  // namespace mrclean
