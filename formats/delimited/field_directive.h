#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/delimited/layout.h"

// The logs of CloudFront, IIS, Exchange and Zeek begin with lines of #, and one of those names the
// columns, as in "#Fields: date time c-ip".
namespace mrclean {

// The names in such a line. Empty for any other line.
std::vector<std::string> names_in_directive(std::string_view line);

struct FieldDirective {
  std::vector<std::string> names;
  Preamble preamble;  // its header is that line
  Sample sample;      // of the rows, without the lines of #
};

// Nothing unless the input begins so, and its rows have a field for each name.
std::optional<FieldDirective> find_field_directive(const Head& head, const LayoutHints& hints);

}  // namespace mrclean
