#include "formats/delimited/totals.h"

#include <algorithm>
#include <array>

#include "core/base/characters.h"
#include "formats/delimited/boundaries.h"

namespace mrclean {
namespace {

using Cell = SplitRecord::Cell;

// A label and its figures come early even in a very wide row.
constexpr size_t most_cells_read = 256;

bool begins_with_word(std::string_view label, std::string_view word) {
  return std::ranges::equal(label.substr(0, word.size()), word, {}, to_lower);
}

bool is_bare_total(std::string_view label) {
  constexpr auto words =
      std::to_array<std::string_view>({"total", "totals", "grand total", "sum", "合计", "总计"});
  return std::ranges::any_of(words, [&](std::string_view word) {
    return label.size() == word.size() && begins_with_word(label, word);
  });
}

// As in "Total sales" and "Total (net)", but not "Totalisator" or "TotalEnergies".
bool begins_like_total(std::string_view label) {
  constexpr auto words =
      std::to_array<std::string_view>({"total", "totals", "grand total", "sum of", "合计", "总计"});
  constexpr std::string_view word_ends = " :,(*[/";
  return std::ranges::any_of(words, [&](std::string_view word) {
    if (label.size() <= word.size() || !begins_with_word(label, word)) return false;
    return !is_letter(word.back()) || word_ends.find(label[word.size()]) != word_ends.npos;
  });
}

// What one record shows.
struct RowSummary {
  std::string_view label;  // the first cell that is not empty
  size_t filled = 0;
  bool has_figure = false;  // after the label
};

bool is_figure(std::string_view cell) {
  const auto digits = std::ranges::count_if(cell, is_digit);
  return digits > 0 && 2 * digits >= std::ranges::count_if(cell, is_letter);
}

RowSummary summarize(const SplitRecord& record) {
  const auto is_trimmed = [](char32_t code) {
    return is_white_space(code) || code == ':' || code == U'：';
  };
  RowSummary row;
  for (const Cell& cell : record.cells) {
    if (is_blank(cell.text)) continue;
    if (++row.filled == 1) {
      row.label = trim_characters(cell.text, is_trimmed);
    } else if (is_figure(cell.text)) {
      row.has_figure = true;
      break;
    }
  }
  return row;
}

bool is_counted(const SplitRecord& record, const Syntax& syntax) {
  const bool is_row_of_tabs = syntax.is_tab() && record.count > 1;
  return !record.is_comment && (is_row_of_tabs || !is_blank(record.raw));
}

// Takes most of a run of empty lines off the end, without splitting them, and returns how many. It
// leaves two line ends, since the first of them may be escaped.
uint64_t drop_empty_lines(std::string_view& records) {
  const size_t run = records.size() - (records.find_last_not_of('\n') + 1);
  const size_t count = run - std::min<size_t>(run, 2);
  records.remove_suffix(count);
  return count;
}

}  // namespace

Occurrence find_leading_total(std::string_view records, const Syntax& syntax, uint32_t input) {
  Arena arena;
  SplitRecord record{most_cells_read};
  Occurrence total;
  for (uint64_t line = 0; !records.empty() && line < first_row_count; ++line) {
    split_record(records, syntax, arena, record);
    if (record.is_comment || is_blank(record.raw)) continue;
    ++total.count;
    if (record.filled_count == 0) continue;
    const RowSummary row = summarize(record);
    if (!is_bare_total(row.label) || !row.has_figure) break;
    total.set_first({input, line}, row.label, no_slot);
    return total;
  }
  return {};
}

Occurrence find_last_row(std::string_view records, uint64_t lines, const Syntax& syntax,
                         size_t width, uint32_t input) {
  constexpr size_t most_cells_of_footnote = 2;
  constexpr uint64_t most_footnotes = 30;
  Arena arena;
  SplitRecord record{most_cells_read};
  Occurrence last;
  uint64_t count = 0;
  while (!records.empty()) {
    lines -= drop_empty_lines(records);
    std::string_view text = records.substr(start_of_last_record(records, syntax));
    records.remove_suffix(text.size());
    split_record(text, syntax, arena, record);
    lines -= 1 + record.line_breaks;
    if (!is_counted(record, syntax)) continue;
    ++count;

    const RowSummary row = summarize(record);
    const bool is_whole = !record.bad_quote && record.filled_count <= width;
    const bool is_total =
        is_whole && (is_bare_total(row.label) || (row.has_figure && begins_like_total(row.label)));
    const bool is_footnote =
        width > 1 && (!is_whole || (!row.has_figure && row.filled <= most_cells_of_footnote));
    const bool is_data = (!is_total && !is_footnote) || count > most_footnotes;
    // If there are several totals, the upper one counts.
    if (is_total || (is_data && !last.first)) {
      last.set_first({input, lines}, is_total ? row.label : "", no_slot);
      last.count = count;
    }
    if (is_data) break;
  }
  if (!last.first) last.count = count;
  return last;
}

}  // namespace mrclean
