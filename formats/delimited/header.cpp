// Where a table's header is. Each row gives its evidence (row_evidence.h), from which comes the
// plain reading: titles, and then names or data. Where a rival reading fits too (header_rivals.h),
// and the options have not chosen, the run stops with the options for each.

#include "formats/delimited/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "formats/delimited/header_rivals.h"
#include "formats/delimited/separator.h"

namespace mrclean {
namespace {

using Record = Sample::Record;

HeaderPlace no_header_above(size_t first) { return {.first = first, .rows = 0}; }

class HeaderDecision {
 public:
  HeaderDecision(const Head& head, const Sample& sample, const LayoutHints& hints, size_t start)
      : head_(head),
        hints_(hints),
        evidence_(sample, hints),
        rows_(sample.records()),
        start_(start) {}

  HeaderPlace decide() const {
    size_t first = start_;
    while (may_have_titles() && first < rows_.size() && evidence_.role(first) == RowRole::title)
      ++first;
    if (first == rows_.size()) return {start_};
    first = past_titles_of_full_width(first);

    const RowRole role = evidence_.role_in_table(first);
    if (role == RowRole::names || !evidence_.has_width_of_later_rows(start_))
      refuse_table_among_titles(first);
    const HeaderPlace place = plain_reading(first, role);
    if (place.rows > 0) return with_all_its_rows(place);
    return hints_.is_later_input ? no_header_above(start_) : place;
  }

 private:
  bool may_have_titles() const { return !hints_.skipped_lines; }

  // The plain reading

  HeaderPlace plain_reading(size_t first, RowRole role) const {
    if (role == RowRole::names) {
      const bool counts_up = evidence_.kinds_below(first).count_names(rows_[first]) == 0;
      return {.first = first, .is_evident = true, .counts_up = counts_up};
    }
    if (first == start_)
      return role == RowRole::data && !hints_.has_header ? no_header_above(first)
                                                         : HeaderPlace{first};
    return role == RowRole::data ? header_above_data(first) : header_of_text(first);
  }

  size_t past_titles_of_full_width(size_t first) const {
    if (!may_have_titles() || evidence_.width() == 1 || evidence_.role(first) == RowRole::data)
      return first;
    const std::optional<LaterHeader> later = find_later_header(evidence_, first);
    if (!later) return first;
    bool may_be_table = later->has_data_above;
    for (size_t row = first; row < later->row; ++row) may_be_table |= evidence_.fills_table(row);
    if (!may_be_table) return later->row;

    // The rival of a header of several rows has a message of its own.
    const size_t given_rows = hints_.header_rows.value_or(1) + hints_.rows_below.value_or(0);
    if (later->row < first + std::max(given_rows, 1 + count_text_rows(evidence_, first)))
      return first;
    refuse_titles(first, later->row, "could be titles, or the start of the table");
  }

  // The row at `first` is like those below it, so the header is above it, or there is none.
  HeaderPlace header_above_data(size_t first) const {
    const size_t above = first - 1;
    const bool is_near = !evidence_.follows_gap(first);
    const bool has_several_cells = evidence_.count_filled(above) > 1;
    const bool may_be_names = has_several_cells && evidence_.has_only_text(above);
    const bool is_over_values = evidence_.kinds_below(first).count_names(rows_[above]) > 0;
    if (evidence_.has_table_width(above) && is_over_values &&
        (may_be_names || (is_near && has_several_cells)))
      return {.first = above, .is_evident = true};
    if (evidence_.has_width_of_later_rows(start_)) return start_of_uneven_table();

    if (is_near && !rows_[above].is_hash_line) {
      const bool is_one_column = may_be_one_column(first);
      if (!is_one_column && has_row_names(first))
        return {.first = above, .has_row_names = true, .is_evident = true};
      if (may_be_names || is_one_column)
        refuse_titles(start_, first,
                      "could be titles, or end with a header that does not fit the rows");
    }
    return hints_.has_header ? HeaderPlace{above} : no_header_above(first);
  }

  // Nothing tells whether the row at `first` is names, so only the plainest titles are dropped.
  HeaderPlace header_of_text(size_t first) const {
    if (evidence_.has_width_of_later_rows(start_)) return start_of_uneven_table();
    const size_t above = first - 1;
    const bool is_full_hash_line = rows_[above].is_hash_line && evidence_.has_table_width(above);
    if (is_full_hash_line && !rows_[above].fields.front().starts_with("# ")) return {above};

    const auto is_plain = [](const Record& row) { return row.filled == 0 || row.is_hash_line; };
    const bool may_be_names = is_full_hash_line && evidence_.width() > 1 &&
                              evidence_.fills_table(above) && !evidence_.is_prose(above);
    if (may_be_names) refuse_titles(above, first, "could be titles, or end with the header");
    const bool has_upper_rows = hints_.header_rows.value_or(1) > 1 &&
                                count_possible_upper_rows(evidence_, start_, first) > 0;
    if (!has_upper_rows && !std::ranges::all_of(rows_.subspan(start_, first - start_), is_plain))
      refuse_titles(start_, first, "could be titles, or begin with the header");
    return {first};
  }

  // The first row is no title, though most rows have another width.
  HeaderPlace start_of_uneven_table() const {
    const Record& top = rows_[start_];
    const ColumnKinds kinds(rows_.subspan(start_ + 1), top.fields.size(), evidence_.nulls());
    return !hints_.has_header && kinds.is_like_data(top) ? no_header_above(start_)
                                                         : HeaderPlace{start_};
  }

  // One name over numbers with a decimal comma.
  bool may_be_one_column(size_t first) const {
    const size_t start = rows_[first].start;
    return rows_[first - 1].fields.size() == 1 && evidence_.width() == 2 &&
           evidence_.syntax().separator == "," &&
           are_commas_decimal(head_.text.substr(start, rows_.back().end - start));
  }

  bool has_row_names(size_t first) const {
    const Record& names = rows_[first - 1];
    const ColumnKinds& kinds = evidence_.kinds_below(first);
    if (names.fields.size() + 1 != evidence_.width() || kinds.count_names(names, 1) == 0)
      return false;
    // A header that has lost a separator is one short too. R would have quoted row names that are
    // times.
    if (kinds[0] == CellKind::time && head_.text[rows_[first].start] != evidence_.syntax().quote)
      return false;
    std::set<std::string_view> seen;
    return std::ranges::all_of(rows_.subspan(first), [&](const Record& row) {
      return seen.insert(row.fields.front()).second;
    });
  }

  // Headers of several rows

  HeaderPlace with_all_its_rows(HeaderPlace place) const {
    const size_t text_rows = place.has_row_names ? 0 : count_text_rows(evidence_, place.first);
    if (!hints_.header_rows) {
      const size_t upper_rows = count_naming_upper_rows(evidence_, start_, place.first);
      if (upper_rows > 0) refuse_upper_rows(place.first, upper_rows, text_rows);
      if (text_rows > 0 && !hints_.rows_below) refuse_text_rows(place.first, text_rows);
      return place;
    }
    // Sparse upper rows look like titles. The header takes those that it needs to end at the data.
    place.rows = *hints_.header_rows;
    const size_t dropped = hints_.rows_below.value_or(0);
    const size_t found = 1 + text_rows - std::min(text_rows, dropped);
    const size_t lacking = place.rows - std::min(place.rows, found);
    place.first -= std::min(lacking, count_possible_upper_rows(evidence_, start_, place.first));
    return place;
  }

  // Where two readings fit

  size_t lines_above(size_t row) const { return evidence_.line_of(row) - 1; }

  void refuse_table_among_titles(size_t first) const {
    const std::optional<size_t> other = find_table_among(evidence_, start_, first);
    if (!other) return;
    throw wrong_input(
        "{}: one table seems to begin at line {}, and another at line {}.\n"
        "Give --skip {} to read the second. To read the first, cut it out: sed -n {},{}p",
        head_.name, evidence_.line_of(*other), evidence_.line_of(first), lines_above(first),
        evidence_.line_of(*other), lines_above(first));
  }

  [[noreturn]] void refuse_upper_rows(size_t header, size_t upper_rows, size_t text_rows) const {
    const size_t top = header - upper_rows;
    const size_t kept_rows = text_rows - std::min(text_rows, hints_.rows_below.value_or(0));
    throw wrong_input(
        "{}:{}: this row names columns that the header at line {} leaves unnamed or names alike.\n"
        "Give --header-rows {} to join the rows into one header, or --skip {} if this is a title.",
        head_.name, evidence_.line_of(top), evidence_.line_of(header), upper_rows + 1 + kept_rows,
        lines_above(header));
  }

  [[noreturn]] void refuse_text_rows(size_t header, size_t count) const {
    const std::string_view them = count == 1 ? "it" : "them";
    throw wrong_input(
        "{}:{}: {} under the header {} text over columns of numbers or times.\n"
        "Give --header-rows {} to join {} to the names, --skip-below {} to drop {}, or "
        "--header-rows 1 to read {} as data. If the header is line {}, give --skip {}.",
        head_.name, evidence_.line_of(header + 1),
        count == 1 ? "the row" : fmt::format("the {} rows", count), count == 1 ? "has" : "have",
        count + 1, them, count, them, them, evidence_.line_of(header + count),
        lines_above(header + count));
  }

  [[noreturn]] void refuse_titles(size_t top, size_t first, std::string_view doubt) const {
    const size_t count = rows_[top].fields.size();
    const std::string widths =
        count == evidence_.width()
            ? ""
            : fmt::format("the first row has {}, and most rows have {}, separated by {}. ",
                          count == 1 ? "one field" : fmt::format("{} fields", count),
                          evidence_.width(), evidence_.syntax().name());
    std::string_view other_way;
    if (count == 1) {
      other_way = " If each line is one field, give --from lines.";
    } else if (count < evidence_.width()) {
      other_way = " To name all the columns, add --columns.";
    }
    throw wrong_input(
        "{}:{}: {}{} lines above line {} {}.\n"
        "If the table begins at line {}, give --skip {}. If line {} is the header, give "
        "--header --skip {}{}.{}",
        head_.name, evidence_.line_of(top), widths, widths.empty() ? "the" : "The",
        evidence_.line_of(first), doubt, evidence_.line_of(first), lines_above(first),
        evidence_.line_of(top), lines_above(top),
        count > evidence_.width() ? ", and --pad for the short rows" : "", other_way);
  }

  const Head& head_;
  const LayoutHints& hints_;
  RowEvidence evidence_;
  std::span<const Record> rows_;
  size_t start_;  // past Excel's line sep=
};

}  // namespace

HeaderPlace find_header(const Head& head, const Sample& sample, const LayoutHints& hints) {
  const size_t start = hints.skipped_lines || declared_separator(head.text).empty() ? 0 : 1;
  if (hints.has_header == false) return no_header_above(start);
  return HeaderDecision(head, sample, hints, start).decide();
}

}  // namespace mrclean
