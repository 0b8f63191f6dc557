#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmd/session/command.h"
#include "formats/delimited/sample.h"
#include "formats/fixed_width.h"
#include "formats/regex_lines.h"

namespace mrclean {

// How the user asked for their own data to be read.
struct ReadingOptions {
  std::string from;
  std::vector<std::string> columns;
  std::optional<bool> header;
  std::string pattern;
  size_t skip = 0;
  bool trim = false;
  SyntaxOptions syntax;
  Dialect dialect;

  // settle() fills in these, and leaves only names in `columns`.
  bool has_remainder = false;
  std::vector<FixedColumn> ranges;
  std::optional<RegexLines> regex;

  void add_options(Options& options);
  // Draws what follows from the options, and throws a usage error where they contradict each other.
  void settle();

  bool has_header() const { return header.value_or(columns.empty()); }
  FieldStyle field_style() const { return {trim, dialect.text_kind()}; }
};

// What to say of input that is rejected mostly as it is read.
void add_reading_advice(Plan& plan);

}  // namespace mrclean
