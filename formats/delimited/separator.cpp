#include "formats/delimited/separator.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "core/base/error.h"
#include "formats/delimited/column_kinds.h"

namespace mrclean {
namespace {

using Record = Sample::Record;

// How well a separator suits the first rows. Earlier members count for more.
struct Suitability {
  bool fits_most = false;
  bool is_not_spaces = false;  // which most text has
  bool is_tab = false;         // which text seldom has
  bool fits_first = false;
  bool leaves_no_other = false;
  size_t rows = 0;
  size_t width = 0;
  bool is_likely = false;

  auto operator<=>(const Suitability&) const = default;
};

// A comma in a number or a sentence is none.
bool holds_separator(std::string_view field) {
  for (size_t at = 0; (at = field.find_first_of(",;|\t", at)) != field.npos; ++at) {
    const char next = at + 1 < field.size() ? field[at + 1] : '\0';
    if (field[at] != ',' || !(next == ' ' || (at > 0 && is_digit(field[at - 1]) && is_digit(next))))
      return true;
  }
  return false;
}

// Rows that disagree are sentences, and a time or a number may have spaces too.
bool may_be_spaces(const Sample& sample, std::string_view head, size_t width,
                   const LayoutHints& hints) {
  const auto agrees = [&](const Record& row) {
    return row.is_hash_line() ||
           (hints.has_remainder ? row.fields.size() + 1 >= width : row.fields.size() == width);
  };
  if (!std::ranges::all_of(sample.records(), agrees)) return false;
  if (hints.width > 0) return true;
  const Record& last = sample.records().back();
  const bool is_one_value = kind_of_cell(head.substr(last.start, last.end - last.start),
                                         hints.dialect.nulls) == CellKind::time;
  return !is_one_value &&
         (hints.likely_separator.empty() ||
          ColumnKinds(sample.records().subspan(1), width, hints.dialect.nulls).typed_count() * 2 >
              width);
}

Suitability suitability_of(const Sample& sample, std::string_view head, const LayoutHints& hints) {
  const auto records = sample.records();
  const Syntax& syntax = sample.syntax();
  const size_t width = hints.width > 0 ? hints.width : usual_width(records);
  const bool is_likely = syntax.separator == hints.likely_separator;
  if (records.empty() || width < 2 ||
      (syntax.is_spaces() && !may_be_spaces(sample, head, width, hints))) {
    return {.is_likely = is_likely};
  }
  const auto fits = [&](const Record& record) {
    const size_t count = record.fields.size();
    return !record.bad_quote && (count < width ? hints.pads && count > 1
                                               : hints.has_remainder || record.filled <= width);
  };
  // Titles have no say.
  const std::span table(std::ranges::find_if(records, fits), records.end());
  const auto rows = static_cast<size_t>(std::ranges::count_if(table, fits));
  const bool fits_most = rows * 2 > table.size() && rows * 10 >= records.size();
  const auto is_mixed = [&](const Record& row) {
    return &row != table.data() && std::ranges::any_of(row.fields, holds_separator);
  };
  const bool leaves_no_other = static_cast<size_t>(std::ranges::count_if(table, is_mixed)) * 2 <
                               std::max<size_t>(rows, 2) - 1;
  if (rows == 0 || (!fits_most && records.front().fields.size() < 2))
    return {.is_likely = is_likely};
  return {fits_most || (fits(records.front()) && !syntax.is_spaces()),
          !syntax.is_spaces(),
          syntax.is_tab() && fits_most,
          fits(records.front()) && fits_most,
          leaves_no_other,
          rows,
          width,
          is_likely};
}

std::vector<std::string> separators_to_try(std::string_view head, const LayoutHints& hints) {
  if (!hints.syntax.separator.empty()) return {hints.syntax.separator};
  if (const std::string declared = declared_separator(head); !declared.empty()) return {declared};
  // With no header to show otherwise, a tab file without tabs has one column.
  if (hints.likely_separator == "\t" && hints.has_header == false && hints.width == 0)
    return {"\t"};
  std::vector<std::string> all = usual_separators;
  std::erase_if(all, [&, rows = head.substr(0, size_of_first_rows(head))](const std::string& each) {
    return each != (hints.likely_separator.empty() ? "\t" : hints.likely_separator) &&
           rows.find(each) == rows.npos;
  });
  return all;
}

// By the first line, or else by most.
bool ends_lines_in_lf(std::string_view head, const Syntax& syntax) {
  const std::string_view rows = head.substr(0, size_of_first_rows(head));
  if (rows.find('\r') == rows.npos) return rows.find('\n') != rows.npos;
  const Sample sample(head, syntax);
  const auto ends_in_lf = [&](const Record& record) { return head[record.end - 1] == '\n'; };
  const auto records = sample.records();
  return !records.empty() && (ends_in_lf(records.front()) ||
                              std::ranges::count_if(records, ends_in_lf) * 2 > std::ssize(records));
}

}  // namespace

size_t usual_width(std::span<const Record> records) {
  std::map<size_t, std::pair<size_t, size_t>> by_width;  // the rows, and their filled fields
  for (const Record& record : records) {
    if (record.filled == 0 || (record.is_hash_line() && records.size() > 1)) continue;
    ++by_width[record.fields.size()].first;
    by_width[record.fields.size()].second += record.filled;
  }
  size_t best = records.empty() ? 0 : records.front().fields.size();
  for (const auto& [width, seen] : by_width) {
    const auto known = by_width.find(best);
    if (seen.first > 1 &&
        (known == by_width.end() || known->second.first == 1 || seen.second > known->second.second))
      best = width;
  }
  return best;
}

std::string declared_separator(std::string_view head) {
  std::string_view line = take_line(head);
  if (line.size() > 2 && line.front() == '"' && line.back() == '"')
    line = line.substr(1, line.size() - 2);
  const bool is_one = line.size() == 5 &&
                      std::ranges::equal(line.substr(0, 4), std::string_view("sep="), {}, to_lower);
  return is_one ? std::string(line.substr(4)) : "";
}

bool are_commas_decimal(std::string_view rows) {
  for (size_t at = rows.find(','); at != rows.npos; at = rows.find(',', at + 1)) {
    if (at == 0 || at + 1 == rows.size() || !is_digit(rows[at - 1]) || !is_digit(rows[at + 1]))
      return false;
  }
  return rows.find(',') != rows.npos;
}

Sample find_syntax(const Head& head, const LayoutHints& hints, std::vector<std::string>& notes) {
  const SyntaxOptions& given = hints.syntax;
  std::vector<Syntax> candidates;
  for (const std::string& separator : separators_to_try(head.text, hints)) {
    Syntax syntax{separator, given.no_quotes ? Quoting::none : Quoting::across_lines,
                  given.quote.value_or('"'), given.has_backslashes};
    syntax.comment = given.comment;
    syntax.is_cr_data = ends_lines_in_lf(head.text, syntax);
    candidates.push_back(syntax);
    if (separator.size() > 1 || is_space(separator.front()) ||
        head.text.find(separator + ' ') >= size_of_first_rows(head.text))
      continue;
    syntax.skips_space = true;
    const Sample spaced(head.text, syntax);
    const size_t width = usual_width(spaced.records());
    const auto is_spaced = [&](const Record& row) {
      return row.bare == 0 || row.fields.size() != width;
    };
    if (width > 1 && std::ranges::all_of(spaced.records(), is_spaced) &&
        std::ranges::any_of(spaced.records(), &Record::spaced))
      candidates.back() = syntax;
  }

  std::vector<Suitability> scores;
  Sample best = choose_sample(head.text, candidates, [&](const Sample& each) {
    return scores.emplace_back(suitability_of(each, head.text, hints));
  });
  const auto first = std::ranges::max_element(scores);
  if (const auto second = std::find(first + 1, scores.end(), *first);
      first->fits_most && second != scores.end()) {
    throw wrong_input(
        "{}: its first rows split as well by {} as by {}.\nName the separator with --delimiter.",
        head.name, best.syntax().name(),
        candidates[static_cast<size_t>(second - scores.begin())].name());
  }

  if (!given.quote && !given.no_quotes &&
      head.text.find(best.syntax().separator + '\'') < size_of_first_rows(head.text)) {
    Syntax syntax = best.syntax();
    syntax.quote = '\'';
    Sample other(head.text, syntax);
    const Suitability score = suitability_of(other, head.text, hints);
    if (score.fits_first && score.rows > (first->fits_first ? first->rows : 0) &&
        (first->rows + 1 < score.rows || !first->fits_first)) {
      notes.emplace_back("fields were taken to be quoted with '. If not, give --quote '\"'.");
      return other;
    }
  }
  return best;
}

}  // namespace mrclean
