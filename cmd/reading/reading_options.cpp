#include "cmd/reading/reading_options.h"

#include <algorithm>

#include "cmd/cli/syntax_options.h"
#include "cmd/reading/input_formats.h"
#include "core/data/advice.h"
#include "core/data/names.h"
#include "formats/delimited/layout.h"

namespace mrclean {
namespace {

// Whether a name of --columns is like year@16-19.
bool has_byte_range(const std::string& name) {
  const size_t at = name.rfind('@');
  return at != name.npos && is_digit(name[at + 1]);
}

// Some options belong to one format, and so choose it.
std::string implied_format(const ReadingOptions& options) {
  if (!options.pattern.empty()) return "regex";
  if (std::ranges::any_of(options.columns, has_byte_range)) return "fixed";
  if (!options.records.empty()) return "jsonl";
  return "";
}

void check_options_of_format(const ReadingOptions& options) {
  const std::string& from = options.from;
  if (from != "jsonl" && !options.records.empty()) {
    throw usage_error("--records goes only with JSON");
  }
  const bool has_pattern = !options.pattern.empty();
  if ((from == "regex") != has_pattern) throw usage_error("--from regex and --pattern go together");
  if (from == "fixed" && options.columns.empty()) {
    throw usage_error("--from fixed needs --columns, such as year@16-19,quality@93");
  }
  if (from == "regex" && !options.columns.empty()) {
    throw usage_error(
        "--from regex takes its columns from the pattern's named groups, not --columns");
  }
  if (from == "lines" && options.columns.size() > 1) {
    throw usage_error("--from lines has one column, but --columns names {}",
                      options.columns.size());
  }
}

void check_header_rows(const ReadingOptions& options) {
  if (options.header == false) throw usage_error("--header-rows and --skip-below need a header");
  const size_t rows = options.header_rows.value_or(1);
  if (rows > most_header_rows || options.skip_below.value_or(0) > most_header_rows - rows) {
    throw usage_error("--header-rows and --skip-below take at most {} rows together",
                      most_header_rows);
  }
}

void check_syntax(const SyntaxOptions& syntax) {
  const auto is_in_separator = [&](char c) {
    return syntax.separator.find(c) != std::string::npos;
  };
  if (syntax.quote && (syntax.no_quotes || is_in_separator(*syntax.quote))) {
    throw usage_error("--quote cannot go with --no-quotes, or be a part of --delimiter");
  }
  if (syntax.escapes != Escapes::none && (syntax.quote == '\\' || is_in_separator('\\'))) {
    throw usage_error("a backslash that escapes can be neither the quote nor the separator");
  }
}

// Leaves only names in `columns`, and puts what else they say where the format will look for it.
void settle_columns(const InputFormat& format, ReadingOptions& options) {
  constexpr std::string_view remainder_mark = "...";
  std::vector<std::string>& columns = options.columns;
  if (format.name == "regex") {
    options.regex.emplace(options.pattern);
    columns = options.regex->names();
  } else if (format.name == "lines") {
    // A whole line is a fixed-width column that has no end.
    if (columns.empty()) columns.emplace_back("line");
    options.ranges = {{.name = columns.front()}};
  } else if (format.name == "fixed") {
    for (std::string& name : columns) {
      options.ranges.push_back(parse_fixed_column(name));
      name = options.ranges.back().name;
    }
  } else if (format.is_table && !columns.empty() && columns.back().ends_with(remainder_mark)) {
    options.has_remainder = true;
    columns.back().resize(columns.back().size() - remainder_mark.size());
  }
}

}  // namespace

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
  options.add("header-rows N", "join the header's N rows into one name for each column",
              [this](const Argument& count) { header_rows = parse_count(count.text, 1); });
  options.add("pattern REGEX", "make a column of each (?P<name>...)", pattern);
  options.add("skip N", "drop each input's first N lines",
              [this](const Argument& count) { skip = parse_count(count.text, 0); });
  options.add("skip-below N", "drop N rows under the header, such as units",
              [this](const Argument& count) { skip_below = parse_count(count.text, 0); });
  options.add("skip-last N", "drop each input's last N records",
              [this](const Argument& count) { skip_last = parse_count(count.text, 0); });
  options.add("keep-totals", "take a row labelled Total for data", keeps_totals);
  options.add("comment PREFIX", "drop the lines that begin so", syntax.comment);
  options.add("records a.b", "read the JSON array under this key", records);
  options.add("sheet NAME", "read this sheet of an Excel workbook", sheet);
  options.add("pad", "fill a short row with empty fields", pads);
  options.add("trim", "remove the white space around fields", trim);
  add_syntax_options(options, syntax);
  options.add("quote CHAR", "what quotes fields, in place of \"", [this](const Argument& quote) {
    if (quote.text.size() != 1 || std::ispunct(static_cast<unsigned char>(quote.text[0])) == 0) {
      throw usage_error("give one punctuation mark, such as \"'\", or else --no-quotes");
    }
    syntax.quote = quote.text[0];
  });
  const auto take_escapes = [this](Escapes escapes) {
    return [this, escapes](const Argument& /*flag*/) {
      if (syntax.escapes != Escapes::none && syntax.escapes != escapes) {
        throw usage_error("give either --backslash or --escaped-quotes");
      }
      syntax.escapes = escapes;
    };
  };
  options.add("backslash", R"(read \t, \n and \N as PostgreSQL and MySQL write them)",
              take_escapes(Escapes::all));
  options.add("escaped-quotes", R"(read \" and \\ within quotes, as Spark writes them)",
              take_escapes(Escapes::quotes));
  add_dialect_options(options, dialect);
  options.add("decimal-point", "read 2,288 as a whole number", [this](const Argument& /*flag*/) {
    dialect.decimal_mark = '.';
    dialect.is_mark_given = true;
  });
  options.add("day-first", "read 2/3/2024 as 2 March", dialect.is_day_first);
}

void ReadingOptions::settle() {
  if (from.empty()) from = implied_format(*this);
  check_options_of_format(*this);
  if (header_rows || skip_below) {
    check_header_rows(*this);
    header = true;
  }
  const InputFormat& format = format_of(*this);
  if (!format.is_table && is_for_table()) {
    throw usage_error(
        "--delimiter, --quote, --backslash, --escaped-quotes, --header-rows, --skip-below and "
        "--pad go only with --from tsv, csv or ws");
  }
  check_syntax(syntax);
  // Many a CSV file has semicolons, so there the comma is only the likeliest separator.
  if (syntax.separator.empty() && from != "csv") syntax.separator = format.separator;
  settle_columns(format, *this);
}

void add_reading_advice(const ReadingOptions& reading, Plan& plan) {
  plan.dialect = reading.dialect;
  plan.says_assumptions = true;
  plan.skip_last = reading.skip_last;
  plan.day_first_advice = "If the day comes first, give --day-first.";
  for (size_t i = 0; i < reason_count; ++i) {
    const Advice advice = advice_for(static_cast<Reason>(i));
    if (!advice.for_run.empty()) plan.advice[advice.reason] = advice.for_run;
  }
}

}  // namespace mrclean
