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
  options.add("skip-last N", "drop each input's last N records",
              [this](const Argument& count) { skip_last = parse_count(count.text, 0); });
  options.add("comment PREFIX", "drop the lines that begin so", syntax.comment);
  options.add("records a.b", "read the JSON array under this key", records);
  options.add("pad", "fill a short row with empty fields", pads);
  options.add("trim", "remove the white space around fields", trim);
  add_syntax_options(options, syntax);
  options.add("quote CHAR", "what quotes fields, in place of \"", [this](const Argument& quote) {
    if (quote.text.size() != 1 || std::ispunct(static_cast<unsigned char>(quote.text[0])) == 0)
      throw usage_error("give one punctuation mark, such as \"'\", or else --no-quotes");
    syntax.quote = quote.text[0];
  });
  options.add("backslash", R"(read \", \t, \n and \N as MySQL and Hive write them)",
              syntax.has_backslashes);
  add_dialect_options(options, dialect);
  options.add("decimal-point", "read 2,288 as a whole number", [this](const Argument& /*flag*/) {
    dialect.decimal_mark = '.';
    dialect.is_mark_given = true;
  });
  options.add("day-first", "read 2/3/2024 as 2 March", dialect.is_day_first);
}

void ReadingOptions::settle() {
  const auto has_range = [](const std::string& name) {
    const size_t at = name.rfind('@');
    return at != name.npos && is_digit(name[at + 1]);
  };
  if (from.empty() && !pattern.empty()) from = "regex";
  if (from.empty() && std::ranges::any_of(columns, has_range)) from = "fixed";
  if (from.empty() && !records.empty()) from = "jsonl";
  if (from != "jsonl" && !records.empty()) throw usage_error("--records goes only with JSON");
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
  const InputFormat& format = format_of(*this);
  if (!format.is_table && is_for_table())
    throw usage_error(
        "--delimiter, --quote, --backslash and --pad go only with --from tsv, csv or ws");
  if (syntax.quote &&
      (syntax.no_quotes || syntax.separator.find(*syntax.quote) != std::string::npos))
    throw usage_error("--quote cannot go with --no-quotes, or be a part of --delimiter");
  if (syntax.has_backslashes &&
      (syntax.quote == '\\' || syntax.separator.find('\\') != std::string::npos))
    throw usage_error("with --backslash, a backslash can be neither the quote nor the separator");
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

void add_reading_advice(const ReadingOptions& reading, Plan& plan) {
  plan.dialect = reading.dialect;
  plan.says_assumptions = true;
  plan.skip_last = reading.skip_last;
  plan.advice[Reason::bad_json] =
      "JSON input must be objects, or one array of them. Name an array within an object with "
      "--records, and pass over lines above it with --skip N.";
  plan.day_first_advice = "If the day comes first, give --day-first.";
  plan.advice[Reason::bad_time] = R"(Give the pattern, as in time(x, "%d/%m/%y %H:%M").)";
  plan.advice[Reason::bad_number] =
      "It is needed as a number. Take off a unit with amount(x), compare text with a \"quoted\" "
      "value, or declare a word for no value with --null.";
  plan.advice[Reason::out_of_range] = "A number has too many digits, or is divided by zero.";
  plan.advice[Reason::check] = "To drop such rows without failing, write --where for --check.";
  plan.advice[Reason::field_count] =
      "Rows do not have the table's columns. Give --skip N if the table begins lower down, "
      "--delimiter if the separator is misread, --pad for short rows, or --columns (a last "
      "`rest...` takes what is left).";
  plan.advice[Reason::bad_layout] =
      "A column cuts a character in two; --columns counts bytes of UTF-8.";
  plan.advice[Reason::no_match] = "Mend --pattern, or give --skip N if the lines begin lower down.";
}

}  // namespace mrclean
