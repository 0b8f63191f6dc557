#include "cmd/run/reading.h"

#include <algorithm>
#include <filesystem>

#include "cmd/cli/reading_options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/names.h"

namespace mrclean {

void ReadingOptions::add_options(Options& options) {
  static const std::string kinds = "tsv|csv|ws|jsonl|fixed|lines|regex";
  options.begin_group("Reading");
  options.add("from " + kinds, "the format (default: by extension, else by first rows)",
              [this](const Argument& name) {
                kind = static_cast<InputKind>(parse_choice(name.text, split(kinds, '|')));
              });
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
  if (!kind && !pattern.empty()) kind = InputKind::regex;
  if (!kind && std::ranges::any_of(columns, has_range)) kind = InputKind::fixed;
  if ((kind == InputKind::regex) == pattern.empty()) {
    throw usage_error("--from regex and --pattern go together");
  }
  if (kind == InputKind::fixed && columns.empty()) {
    throw usage_error("--from fixed needs --columns, such as year@16-19,quality@93");
  }
  if (kind == InputKind::regex && !columns.empty()) {
    throw usage_error(
        "--from regex takes its columns from the pattern's named groups, not --columns");
  }
  if (kind == InputKind::lines && columns.size() > 1) {
    throw usage_error("--from lines has one column, but --columns names {}", columns.size());
  }
  if (kind > InputKind::ws && !syntax.separator.empty()) {
    throw usage_error("--delimiter goes only with --from tsv or csv");
  }
  if (!syntax.separator.empty()) return;
  if (kind == InputKind::tsv) syntax.separator = "\t";
  if (kind == InputKind::ws) syntax.separator = " ";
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

std::optional<InputKind> kind_by_extension(std::string_view path) {
  std::string lower(path);
  std::ranges::transform(lower, lower.begin(), to_lower);
  std::filesystem::path name(lower);
  if (name.extension() == ".gz" || name.extension() == ".zst") name = name.stem();
  const std::string extension = name.extension();
  if (extension == ".csv") return InputKind::csv;
  if (extension == ".tsv" || extension == ".tab") return InputKind::tsv;
  if (extension == ".jsonl" || extension == ".ndjson" || extension == ".json")
    return InputKind::jsonl;
  return std::nullopt;
}

}  // namespace mrclean
