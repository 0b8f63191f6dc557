#include "formats/delimited/task_table.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "formats/delimited/separator.h"

namespace mrclean {

using Record = Sample::Record;

TaskTable::TaskTable(std::string_view head, const SyntaxOptions& options, const Test& is_header,
                     const Test& is_data)
    : sample_(find_task_syntax(
          head, options,
          [&](const Record& record) { return is_data(record) || is_header(record); })),
      rows_(sample_.records()) {
  const auto header = std::ranges::find_if(
      rows_, [&](const Record& record) { return !is_data(record) && is_header(record); });
  // Rows of data above a header are no titles: a file with a header was joined to one without.
  if (header == rows_.end() || std::any_of(rows_.begin(), header, is_data)) return;
  header_ = &*header;
  rows_ = {header + 1, rows_.end()};
}

std::unique_ptr<Decoder> TaskTable::make_decoder(TableLayout layout) const {
  layout.syntax = syntax();
  layout.style.trim = Trim::spaces_and_tabs;
  layout.drop_bare_separators = true;
  for (size_t column = 0; column < layout.width && !layout.digit_column; ++column) {
    const auto has_digit = [&](const Record& row) {
      return column < row.fields.size() && begins_with_digit(row.fields[column]);
    };
    if (std::ranges::count_if(rows_, has_digit) * 2 > std::ssize(rows_))
      layout.digit_column = column;
  }
  if (header_ != nullptr) {
    const auto names = std::span(header_->fields).first(header_->filled);
    layout.header.emplace_back(names.begin(), names.end());
  }
  std::unique_ptr<Decoder> decoder = make_table_decoder(std::move(layout));
  if (header_ != nullptr) decoder->preamble = {header_->start, header_->end};
  return decoder;
}

std::string name_key(std::string_view name) {
  constexpr auto wide_marks = std::to_array<std::string_view>(
      {"\u3000", "（", "）", "：", "，", "、", "【", "】", "－", "＿", "°", "\u00A0", utf8_mark});
  std::string key;
  while (!name.empty()) {
    const char c = name.front();
    const auto mark =
        std::ranges::find_if(wide_marks, [&](auto each) { return name.starts_with(each); });
    const bool is_mark = mark != wide_marks.end();
    if (!is_mark && (is_letter(c) || is_digit(c) || (c & 0x80) != 0)) key += to_lower(c);
    name.remove_prefix(is_mark ? mark->size() : 1);
  }
  return key;
}

}  // namespace mrclean
