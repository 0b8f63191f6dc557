#include "cmd/reading/reading_options.h"

#include <algorithm>

#include "cmd/cli/syntax_options.h"
#include "cmd/reading/input_formats.h"
#include "core/data/names.h"

namespace mrclean {

void ReadingOptions::add_options(Options& options) {
  std::vector<std::string> names;
  for (const InputFormat& format : input_formats()) names.emplace_back(format.name);
  options.begin_group("Reading");
  options.add(
      "from " + join(names, "|"), "the format (default: by extension, else by first rows)",
      [this, names](const Argument& name) { from = names[parse_choice(name.text, names)]; });
  options.add("columns a,b,rest...", "name the columns; for fixed width, year@16-19",
              [this](const Argument& list) {
                if (!is_utf8(list.text)) throw usage_error("the names are not UTF-8");
                columns.clear();
                for (const auto name : split_list(list.text)) columns.push_back(plain_name(name));
              });
  options.add("header", "there is a header, which --columns renames",
              [this](const Argument& /*flag*/) { header = true; });
  options.add("no-header", "there is none; columns are c1, c2...",
              [this](const Argument& /*flag*/) { header = false; });
  options.add("pattern REGEX", "make a column of each (?P<name>...)", pattern);
  options.add("skip N", "drop each input's first N lines",
              [this](const Argument& count) { skip = parse_count(count.text, 0); });
  options.add("trim", "remove the spaces around fields", trim);
  add_syntax_options(options, syntax);
  add_dialect_options(options, dialect);
}

void ReadingOptions::settle() {
  const auto has_range = [](const std::string& name) {
    const size_t at = name.rfind('@');
    return at != name.npos && is_digit(name[at + 1]);
  };
  if (from.empty() && !pattern.empty()) from = "regex";
  if (from.empty() && std::ranges::any_of(columns, has_range)) from = "fixed";
  if ((from == "regex") == pattern.empty())
    throw usage_error("--from regex and --pattern go together");
  if (from == "fixed" && columns.empty()) {
    throw usage_error("--from fixed needs --columns, such as year@16-19,quality@93");
  }
  if (from == "regex" && !columns.empty()) {
    throw usage_error(
        "--from regex takes its columns from the pattern's named groups, not --columns");
  }
  if (from == "lines" && columns.size() > 1) {
    throw usage_error("--from lines has one column, but --columns names {}", columns.size());
  }
  const InputFormat& format = format_of(*this, {});
  if (!format.is_table && !syntax.separator.empty())
    throw usage_error("--delimiter goes only with --from tsv or csv");
  if (syntax.separator.empty() && from != "csv") syntax.separator = format.separator;

  if (from == "regex") columns = regex.emplace(pattern).names();
  if (from == "lines")
    ranges = {{columns.empty() ? columns.emplace_back("line") : columns.front()}};
  if (from == "fixed") {
    for (std::string& name : columns) name = ranges.emplace_back(parse_fixed_column(name)).name;
  }
  has_remainder = format.is_table && !columns.empty() && columns.back().ends_with("...");
  if (has_remainder) columns.back().resize(columns.back().size() - 3);
}

void add_reading_advice(Plan& plan) {
  plan.advice[Reason::field_count] =
      "Rows do not have the table's columns. Give --skip N if the table begins lower down, "
      "--delimiter if the separator is misread, or --columns (a last `rest...` takes what is "
      "left).";
  plan.advice[Reason::bad_layout] =
      "A column cuts a character in two; --columns counts bytes of UTF-8.";
  plan.advice[Reason::no_match] = "Mend --pattern, or give --skip N if the lines begin lower down.";
}

}  // namespace mrclean
