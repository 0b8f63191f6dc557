#include "formats/delimited/separator.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>

#include "core/base/error.h"
#include "formats/delimited/column_kinds.h"

namespace mrclean {
namespace {

using Record = Sample::Record;

const std::vector<std::string> usual_separators{"\t", ",", ";", "|", " "};

// How well a separator suits the first rows. Earlier members count for more.
struct Suitability {
  size_t known_rows = 0;  // that a task knows for its own
  bool fits_most = false;
  bool is_not_spaces = false;  // which most text has
  bool is_hive = false;        // which text never has
  bool is_tab = false;         // which text seldom has
  bool fits_first = false;
  bool leaves_no_other = false;  // separator in the fields of most rows
  size_t rows = 0;
  size_t width = 0;
  bool is_likely = false;

  auto operator<=>(const Suitability&) const = default;
};

// The candidate that suits the first rows best, and among equals the earliest.
struct Choice {
  Sample sample;
  Suitability suitability;
  const Syntax* equal = nullptr;  // a later one that suits them as well
};

Choice choose(std::string_view head, std::span<const Syntax> candidates,
              const std::function<Suitability(const Sample&)>& judge) {
  std::optional<Choice> best;
  for (const Syntax& syntax : candidates) {
    Sample sample(head, syntax);
    const Suitability suitability = judge(sample);
    if (!best || best->suitability < suitability) {
      best = Choice{std::move(sample), suitability};
    } else if (best->suitability == suitability && best->equal == nullptr) {
      best->equal = &syntax;
    }
  }
  return std::move(best).value();
}

// A comma within a number or a sentence is no separator.
bool holds_separator(std::string_view field) {
  const auto are_separators = [](Lanes bytes) {
    return (bytes == ',') | (bytes == ';') | (bytes == '|') | (bytes == '\t');
  };
  for (size_t at = find_first(field, are_separators); at < field.size();
       at += 1 + find_first(field.substr(at + 1), are_separators)) {
    const char next = at + 1 < field.size() ? field[at + 1] : '\0';
    const bool is_in_number = at > 0 && is_digit(field[at - 1]) && is_digit(next);
    if (field[at] != ',' || (next != ' ' && !is_in_number)) return true;
  }
  return false;
}

// Rows that disagree are sentences, and a time or a number may have spaces too.
bool may_be_spaces(const Sample& sample, std::string_view head, size_t width,
                   const LayoutHints& hints) {
  const auto agrees = [&](const Record& row) {
    return row.is_hash_line ||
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
    if (record.bad_quote) return false;
    if (count < width) return hints.pads && count > 1;
    return hints.has_remainder || record.filled <= width;
  };
  // Titles have no say.
  const std::span table(std::ranges::find_if(records, fits), records.end());
  const auto rows = static_cast<size_t>(std::ranges::count_if(table, fits));
  constexpr size_t most_records_per_row = 10;
  const bool fits_most = rows * 2 > table.size() && rows * most_records_per_row >= records.size();
  const auto is_mixed = [&](const Record& row) {
    return &row != table.data() && std::ranges::any_of(row.fields, holds_separator);
  };
  const auto mixed_rows = static_cast<size_t>(std::ranges::count_if(table, is_mixed));
  const size_t rows_below_first = std::max<size_t>(rows, 2) - 1;
  const bool leaves_no_other = mixed_rows * 2 < rows_below_first;
  if (rows == 0 || (!fits_most && records.front().fields.size() < 2))
    return {.is_likely = is_likely};
  return {.fits_most = fits_most || (fits(records.front()) && !syntax.is_spaces()),
          .is_not_spaces = !syntax.is_spaces(),
          .is_hive = syntax.separator == hive_separator && fits_most && fits(records.front()),
          .is_tab = syntax.is_tab() && fits_most,
          .fits_first = fits(records.front()) && fits_most,
          .leaves_no_other = leaves_no_other,
          .rows = rows,
          .width = width,
          .is_likely = is_likely};
}

std::vector<std::string> separators_to_try(std::string_view head, const LayoutHints& hints) {
  if (!hints.syntax.separator.empty()) return {hints.syntax.separator};
  if (const std::string declared = declared_separator(head); !declared.empty()) return {declared};
  const std::string_view rows = head.substr(0, size_of_first_rows(head));
  std::vector<std::string> all = usual_separators;
  // With no header to show otherwise, a tab file without tabs has one column.
  if (hints.likely_separator == "\t" && hints.has_header == false && hints.width == 0) all = {"\t"};
  all.emplace_back(hive_separator);
  // A space after a closing quote belongs to the separator, as in "a" ; "b".
  for (const std::string padded : {" , ", " ; ", " | "}) {
    if (all.size() > 2 && rows.find('"' + padded + '"') != rows.npos) all.push_back(padded);
  }
  const std::string likeliest = hints.likely_separator.empty() ? "\t" : hints.likely_separator;
  std::erase_if(all, [&](const std::string& each) {
    return each != likeliest && rows.find(each) == rows.npos;
  });
  return all;
}

// The first line decides, or else most lines do.
bool ends_lines_in_lf(std::string_view head, const Syntax& syntax) {
  const std::string_view rows = head.substr(0, size_of_first_rows(head));
  if (rows.find('\r') == rows.npos) return rows.find('\n') != rows.npos;
  const Sample sample(head, syntax);
  const auto ends_in_lf = [&](const Record& record) { return head[record.end - 1] == '\n'; };
  const auto records = sample.records();
  return !records.empty() && (ends_in_lf(records.front()) ||
                              std::ranges::count_if(records, ends_in_lf) * 2 > std::ssize(records));
}

// Whether a space follows each separator in the rows of the table.
bool has_space_after_separators(std::string_view head, Syntax syntax) {
  const std::string& separator = syntax.separator;
  if (separator.size() > 1 || is_space(separator.front()) ||
      head.find(separator + ' ') >= size_of_first_rows(head))
    return false;
  syntax.skips_space = true;
  const Sample spaced(head, syntax);
  const size_t width = usual_width(spaced.records());
  const auto is_spaced = [&](const Record& row) {
    return row.bare == 0 || row.fields.size() != width;
  };
  return width > 1 && std::ranges::all_of(spaced.records(), is_spaced) &&
         std::ranges::any_of(spaced.records(), &Record::spaced);
}

// The first rows with ' for the quote, if clearly more of them fit that.
std::optional<Sample> with_apostrophes(std::string_view head, const Choice& best,
                                       const LayoutHints& hints) {
  Syntax syntax = best.sample.syntax();
  if (hints.syntax.quote || syntax.quoting == Quoting::none ||
      head.find(syntax.separator + '\'') >= size_of_first_rows(head))
    return std::nullopt;
  syntax.quote = '\'';
  syntax.has_text_formulas = false;
  Sample sample(head, syntax);
  const Suitability suitability = suitability_of(sample, head, hints);
  const size_t rows_to_beat = best.suitability.fits_first ? best.suitability.rows + 1 : 0;
  if (!suitability.fits_first || suitability.rows <= rows_to_beat) return std::nullopt;
  return sample;
}

}  // namespace

size_t usual_width(std::span<const Record> records) {
  struct Counts {
    size_t rows = 0;
    size_t filled_fields = 0;
  };
  std::map<size_t, Counts> by_width;
  for (const Record& record : records) {
    if (record.filled == 0 || (record.is_hash_line && records.size() > 1)) continue;
    Counts& counts = by_width[record.fields.size()];
    ++counts.rows;
    counts.filled_fields += record.filled;
  }
  size_t best = records.empty() ? 0 : records.front().fields.size();
  Counts of_best = by_width.contains(best) ? by_width[best] : Counts();
  for (const auto& [width, counts] : by_width) {
    if (counts.rows < 2 || (of_best.rows > 1 && counts.filled_fields <= of_best.filled_fields))
      continue;
    best = width;
    of_best = counts;
  }
  return best;
}

std::string declared_separator(std::string_view head) {
  std::string_view line = take_line(head);
  if (line.size() > 2 && line.front() == '"' && line.back() == '"')
    line = line.substr(1, line.size() - 2);
  constexpr std::string_view start = "sep=";
  const bool is_one = line.size() == start.size() + 1 &&
                      std::ranges::equal(line.substr(0, start.size()), start, {}, to_lower);
  return is_one ? std::string(line.substr(start.size())) : "";
}

bool are_commas_decimal(std::string_view rows) {
  for (size_t at = rows.find(','); at != rows.npos; at = rows.find(',', at + 1)) {
    if (at == 0 || at + 1 == rows.size() || !is_digit(rows[at - 1]) || !is_digit(rows[at + 1]))
      return false;
  }
  return rows.find(',') != rows.npos;
}

Syntax syntax_for(const std::string& separator, const SyntaxOptions& options) {
  Syntax syntax{.separator = separator,
                .quote = options.quote.value_or('"'),
                .escapes = options.escapes,
                .comment = options.comment};
  // The exports of databases have no quotes, unless someone has asked for them.
  const bool is_export = options.escapes == Escapes::all && !options.quote &&
                         (syntax.is_tab() || separator == hive_separator);
  if (options.no_quotes || is_export) syntax.quoting = Quoting::none;
  syntax.has_text_formulas = syntax.quoting != Quoting::none && syntax.quote == '"' &&
                             syntax.escapes == Escapes::none && separator.front() != '=';
  return syntax;
}

Sample find_task_syntax(std::string_view head, const SyntaxOptions& options,
                        const std::function<bool(const Record&)>& looks_right) {
  std::vector<Syntax> candidates;
  for (const std::string& separator :
       options.separator.empty() ? usual_separators : std::vector{options.separator}) {
    Syntax& syntax = candidates.emplace_back(Syntax{separator});
    if (syntax.is_tab()) syntax.quoting = Quoting::within_line;
    if (options.no_quotes) syntax.quoting = Quoting::none;
  }
  const auto judge = [&](const Sample& sample) {
    const auto records = sample.records();
    const auto known = static_cast<size_t>(std::ranges::count_if(records, looks_right));
    // Most rows settle it: runs of spaces would also take in tabs, and the spaces within fields.
    if (known * 2 > records.size()) return Suitability{.known_rows = SIZE_MAX};
    const auto is_split = [&](const Record& record) {
      return !sample.syntax().is_spaces() && record.fields.size() > 1;
    };
    return Suitability{.known_rows = known,
                       .rows = static_cast<size_t>(std::ranges::count_if(records, is_split))};
  };
  return choose(head, candidates, judge).sample;
}

Sample find_syntax(const Head& head, const LayoutHints& hints, std::vector<std::string>& notes) {
  std::vector<Syntax> candidates;
  for (const std::string& separator : separators_to_try(head.text, hints)) {
    Syntax& syntax = candidates.emplace_back(syntax_for(separator, hints.syntax));
    syntax.is_cr_data = ends_lines_in_lf(head.text, syntax);
    syntax.skips_space = has_space_after_separators(head.text, syntax);
  }
  Choice best = choose(head.text, candidates,
                       [&](const Sample& each) { return suitability_of(each, head.text, hints); });
  if (best.suitability.fits_most && best.equal != nullptr) {
    throw wrong_input(
        "{}: its first rows split as well by {} as by {}.\nName the separator with --delimiter.",
        head.name, best.sample.syntax().name(), best.equal->name());
  }
  if (std::optional<Sample> other = with_apostrophes(head.text, best, hints)) {
    notes.emplace_back("fields were taken to be quoted with '. If not, give --quote '\"'.");
    return std::move(*other);
  }
  return std::move(best.sample);
}

}  // namespace mrclean
