#include "formats/delimited/record_judge.h"

#include <algorithm>

#include "core/base/error.h"
#include "formats/delimited/field_directive.h"

namespace mrclean {
namespace {

using Extra = TableLayout::Extra;

HeaderMatch match_header(const SplitRecord& record, const TableLayout& layout,
                         const RepeatedHeader& header) {
  const HeaderMatch match = header.match(record);
  if (match != HeaderMatch::none || !layout.judge_names || record.count < 2) return match;
  if (std::ranges::any_of(record.cells, begins_with_digit, &SplitRecord::Cell::text)) return match;
  std::vector<std::string_view> names;
  names.reserve(record.cells.size());
  for (const SplitRecord::Cell& cell : record.cells) names.push_back(cell.text);
  return layout.judge_names(names);
}

// A server that starts again writes its directives again, and may have been told to log more.
Reason judge_comment(std::string_view comment, uint32_t line, const TableLayout& layout) {
  if (!layout.is_header_directive) return Reason::comment;
  const std::vector<std::string> names = names_in_directive(comment);
  if (names.empty()) return Reason::comment;
  if (names == layout.header.front()) return Reason::header;
  throw LineError(line, wrong_input("the header comes again with other columns; cut the input "
                                    "before this line, and give the parts one by one"));
}

bool is_blank_record(const SplitRecord& record, const TableLayout& layout) {
  if (layout.drop_bare_separators) return record.filled_count == 0;
  const bool is_row_of_tabs =
      layout.syntax.is_tab() && layout.width > 1 && record.count >= layout.width;
  return is_blank(record.raw) && !is_row_of_tabs;
}

bool has_wrong_width(const SplitRecord& record, const TableLayout& layout) {
  const size_t width = layout.width;
  if (record.count <= width) {
    const size_t least = layout.extra == Extra::remainder ? width - 1 : width;
    return record.count < least && !layout.pads;
  }
  return layout.extra == Extra::must_be_empty &&
         (record.filled_count > width || record.count - width > layout.most_spare);
}

}  // namespace

Reason judge_record(const SplitRecord& record, uint32_t line, const TableLayout& layout,
                    const RepeatedHeader& header, bool is_known_utf8) {
  if (record.is_comment) return judge_comment(record.raw, line, layout);
  if (is_blank_record(record, layout)) return Reason::blank;
  if (record.bad_escape || (!is_known_utf8 && !is_utf8(record.raw))) return Reason::bad_encoding;
  const bool has_remainder = layout.extra == Extra::remainder && record.count >= layout.width;
  if (record.bad_quote && !has_remainder) return Reason::bad_quote;
  switch (match_header(record, layout, header)) {
    case HeaderMatch::none: break;
    case HeaderMatch::same: return Reason::header;
    case HeaderMatch::other_order:
      throw LineError(line, wrong_input("the header comes again with its columns in another "
                                        "order; give the files one by one, not joined"));
  }
  return has_wrong_width(record, layout) ? Reason::field_count : Reason::none;
}

}  // namespace mrclean
