#include "cmd/run/kept_files.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <set>

#include "core/base/error.h"
#include "core/input/source.h"
#include "core/json/json_text.h"
#include "core/output/file_name.h"

namespace mrclean {
namespace {

using Texts = std::vector<std::string>;

// The column names and the first row of an old file. Either is empty if the file does not show it.
struct FirstRow {
  Texts names;
  Texts values;
};

// A file's first bytes, decompressed.
struct FileStart {
  Bytes text;
  bool is_whole = false;
};

FileStart read_start(const std::string& path, size_t header_size) {
  constexpr size_t block_size = size_t{64} << 10;
  constexpr size_t room_for_first_row = size_t{1} << 20;
  const std::atomic<bool> cancelled = false;
  const auto source = open_source({path}, {}, cancelled);
  FileStart start;
  while (!start.is_whole && start.text.size() < header_size + room_for_first_row) {
    char* block = start.text.room(block_size);
    const size_t size = source->read(block, block_size);
    start.text.end_at(block + size);
    start.is_whole = size == 0;
  }
  return start;
}

// Takes the first record off padded text, and returns its fields.
Texts take_fields(std::string_view& text, const Syntax& syntax) {
  if (text.empty()) return {};
  Arena arena;
  SplitRecord record;
  split_record(text, syntax, arena, record);
  Texts fields;
  for (size_t i = 0; i < record.cells.size(); ++i) fields.emplace_back(record[i]);
  return fields;
}

FirstRow first_table_row(const FileStart& start, const Syntax& syntax, bool has_header) {
  std::string_view rest = start.text.view();
  FirstRow row;
  if (has_header) row.names = take_fields(rest, syntax);
  row.values = take_fields(rest, syntax);
  const bool may_be_cut = rest.empty() && !start.is_whole;
  if (may_be_cut) row.values.clear();
  return row;
}

FirstRow first_json_row(const FileStart& start) {
  const std::string_view text = start.text.view();
  const size_t end = text.find('\n');
  FirstRow row;
  if (end == text.npos || !text.starts_with('{') || text[end - 1] != '}') return row;
  Arena arena;
  for_each_json_item(text.substr(0, end), [&](std::string_view key, std::string_view value) {
    const Bytes quoted_key(fmt::format("\"{}\"", key));
    row.names.emplace_back(json_field(quoted_key.view(), arena).text());
    row.values.emplace_back(value == "null" ? "" : json_field(value, arena).text());
    return true;
  });
  return row;
}

// Quotes the first few of the `names` that are not among the `others`.
std::string names_not_in(const Texts& names, const Texts& others) {
  constexpr size_t most_shown = 5;
  const std::set<std::string_view> known(others.begin(), others.end());
  Texts shown;
  for (const std::string& name : names) {
    if (!known.contains(name)) shown.push_back(in_quotes(name));
  }
  if (shown.size() > most_shown) {
    const size_t more = shown.size() - most_shown;
    shown.resize(most_shown);
    shown.push_back(fmt::format("and {} more", more));
  }
  return join(shown, ", ");
}

// Says how the old file's names differ from the run's. It is empty if they do not.
std::string difference_of_names(const Texts& old, const Texts& own, bool heeds_order) {
  const std::string only_old = names_not_in(old, own);
  const std::string only_own = names_not_in(own, old);
  Texts differences;
  if (!only_old.empty()) differences.push_back("only it has " + only_old);
  if (!only_own.empty()) differences.push_back("only this run has " + only_own);
  if (!differences.empty() || !heeds_order || old == own) return join(differences, ", and ");

  const auto [in_old, in_own] = std::ranges::mismatch(old, own);
  if (in_old == old.end() || in_own == own.end()) {
    return fmt::format("it has {} columns, and this run has {}", old.size(), own.size());
  }
  return fmt::format("it has {} where this run has {}", in_quotes(*in_old), in_quotes(*in_own));
}

// Says how the old file's columns differ from the shape's. It is empty if no difference shows.
std::string difference_of_columns(const FirstRow& old, const FileShape& shape) {
  if (!shape.syntax) {
    if (!shape.has_fixed_columns || old.names.empty()) return {};
    return difference_of_names(old.names, shape.columns, /*heeds_order=*/false);
  }
  if (!shape.header.empty()) {
    // The header is parsed too, since writing may have changed a name, as for Excel.
    const Bytes header(shape.header);
    std::string_view text = header.view();
    if (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
    return difference_of_names(old.names, take_fields(text, *shape.syntax), /*heeds_order=*/true);
  }
  if (old.values == shape.columns) return "it has a header, and this run writes none";
  if (!shape.has_fixed_columns || old.values.empty() || old.values.size() == shape.columns.size()) {
    return {};
  }
  return fmt::format("it has {} columns, and this run has {}", old.values.size(),
                     shape.columns.size());
}

// The value that the old file's first row has in the column of --split-by, if it shows one.
std::optional<std::string> key_in(const FirstRow& old, const FileShape& shape) {
  if (!shape.key_column) return std::nullopt;
  size_t index = *shape.key_column;
  if (!shape.syntax) {
    const auto found = std::ranges::find(old.names, shape.columns[index]);
    index = static_cast<size_t>(found - old.names.begin());
  }
  if (index >= old.values.size()) return std::nullopt;
  return old.values[index];
}

}  // namespace

void FileShape::check_old_file(const std::string& path, const std::string& name) const {
  const FileStart start = read_start(path, header.size());
  const FirstRow old =
      syntax ? first_table_row(start, *syntax, !header.empty()) : first_json_row(start);

  if (const std::string difference = difference_of_columns(old, *this); !difference.empty()) {
    throw usage_error(
        "--update would keep {}, whose columns are not those of this run: {}.\nWrite the same "
        "columns, as --select can, or leave out --update to replace the whole folder.",
        name, difference);
  }
  const std::optional<std::string> key = key_in(old, *this);
  if (key && file_name_for(*key, ending) != std::filesystem::path(path).filename()) {
    throw usage_error(
        "--update would keep {}, which was not split by {}: its first row has {} there. So a row "
        "could be in the folder twice.\nSplit as the earlier run did, or leave out --update to "
        "replace the whole folder.",
        name, in_quotes(columns[*key_column]), in_quotes(*key));
  }
}

}  // namespace mrclean
