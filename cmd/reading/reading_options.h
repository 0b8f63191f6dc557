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
  std::optional<size_t> skip;
  std::optional<size_t> skip_last;
  std::optional<size_t> header_rows;
  std::optional<size_t> skip_below;
  bool keeps_totals = false;
  std::string records;
  std::string sheet;
  bool pads = false;
  bool trim = false;
  bool trims_in_step =
      false;  // a step trims, not the decoders, so that --changes sees the old text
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
  // Whether an option was given that only delimited text has a use for.
  bool is_for_table() const {
    return !syntax.separator.empty() || syntax.quote || syntax.escapes != Escapes::none || pads ||
           header_rows || skip_below;
  }
  FieldStyle field_style() const {
    return {trim && !trims_in_step ? Trim::white_space : Trim::nothing, dialect.text_kind()};
  }
};

// Tells the plan what to say of input that seems to be misread.
void add_reading_advice(const ReadingOptions& reading, Plan& plan);

}  // namespace mrclean
