#include "core/value/column_evidence.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/characters.h"
#include "core/value/amount.h"
#include "core/value/long_numeral.h"
#include "core/value/number_text.h"

namespace mrclean {
namespace {

bool is_code(std::string_view text) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  return text.size() == 2 && std::ranges::all_of(text, is_capital);
}

bool is_figure(std::string_view text) {
  return !is_letter(text.front()) &&
         std::ranges::count_if(text, is_digit) > std::ranges::count_if(text, is_letter);
}

bool is_number(std::string_view text, char mark) {
  Decimal unused;
  return read_long_numeral(text, mark, unused) ||
         parse_number(text, mark, unused) == NumberStatus::ok;
}

bool is_list(std::string_view text) {
  return std::ranges::count(text, ',') > 1 && text.find_first_not_of("0123456789,") == text.npos &&
         !is_number(text, '.');
}

// Returns whether the text is a date whose order could be either.
bool add_slashed_date(std::string_view text, ColumnEvidence& column) {
  if (!may_be_time(text) || !may_have_either_order(text)) return false;
  CivilTime time;
  Fit fit{};
  const bool is_time =
      parse_time(text, {.is_day_first = true, .is_order_guessed = true}, time, fit);
  if (!is_time && fit == Fit::plain) return false;
  ++column.slashed_dates;
  column.has_day_first |= fit == Fit::only_this && time.doubt == Doubt::none;
  column.has_month_first |= fit == Fit::only_other;
  return true;
}

bool is_mostly(size_t count, const ColumnEvidence& column) { return 2 * count > column.values; }

// Amounts count only where the bare numbers leave it open.
MarkEvidence numbers_before_amounts(MarkEvidence numbers, const MarkEvidence& amounts) {
  if (!numbers.tells()) numbers.add(amounts);
  return numbers;
}

// A comma among texts or lists says nothing of the other columns.
MarkEvidence marks_of_input(std::span<const ColumnEvidence> columns) {
  MarkEvidence numbers;
  MarkEvidence amounts;
  for (const ColumnEvidence& column : columns) {
    if (column.has_list || !is_mostly(column.figures, column)) continue;
    numbers.add(column.numbers);
    amounts.add(column.amounts);
  }
  return numbers_before_amounts(std::move(numbers), amounts);
}

void settle_marks(std::span<const ColumnEvidence> columns, CommaGuess guess, bool is_comma_likely,
                  Spellings& found) {
  const MarkEvidence all = marks_of_input(columns);
  const bool is_whole_input = guess == CommaGuess::whole_input;
  found.usual.has_comma = is_whole_input && (all.tells() ? all.tells_comma() : is_comma_likely);
  std::string example;
  for (size_t i = 0; i < columns.size(); ++i) {
    const MarkEvidence own = numbers_before_amounts(columns[i].numbers, columns[i].amounts);
    if (columns[i].has_list) continue;
    ColumnTraits& traits = found.columns[i];
    traits.shows_comma = own.tells_comma();
    // Under a comma that it does not show, 48.137 stops the run, as it should beside 3,53.
    const bool is_in_doubt = all.tells_comma() && !own.open_point.empty() && own.open_comma.empty();
    const bool follows_others = !own.tells() && (found.usual.has_comma || is_in_doubt);
    if (traits.shows_comma || follows_others) traits.kind = FieldKind::comma_text;
    if (traits.shows_comma && example.empty()) example = own.only_comma;
  }
  if (!example.empty()) {
    found.note_on_numbers = fmt::format(
        "the decimal mark was taken to be the comma, as in {}. If not, give --decimal-point.",
        in_quotes(example));
  } else if (is_whole_input && !all.tells() && !is_comma_likely && !all.open_point.empty()) {
    found.note_on_numbers = fmt::format(
        "the point in {} was taken for a decimal mark. If it parts thousands, give "
        "--decimal-comma.",
        in_quotes(all.open_point));
  }
}

void settle_orders(std::span<const ColumnEvidence> columns, bool is_day_first_likely,
                   Spellings& found) {
  const bool any_day_first = std::ranges::any_of(columns, &ColumnEvidence::has_day_first);
  const bool any_month_first = std::ranges::any_of(columns, &ColumnEvidence::has_month_first);
  found.usual.is_day_first = !any_month_first && (any_day_first || is_day_first_likely);
  for (size_t i = 0; i < columns.size(); ++i) {
    const ColumnEvidence& column = columns[i];
    FieldKind& kind = found.columns[i].kind;
    const bool is_day_first =
        !column.has_month_first && (column.has_day_first || found.usual.is_day_first);
    if (is_mostly(column.slashed_dates, column)) {
      kind = is_day_first ? FieldKind::day_first_text : FieldKind::text;
    } else if (is_day_first && kind == FieldKind::text &&
               (column.slashed_dates > 0 || !is_mostly(column.figures, column))) {
      // Dates may yet come, or stand within its texts.
      kind = FieldKind::day_first_text;
    }
  }
}

}  // namespace

void MarkEvidence::add(std::string_view number, std::string_view value) {
  const Fit fit = fit_of_number(number, '.', is_number(number, '.'));
  if (fit == Fit::only_this) only_point = value;
  if (fit == Fit::only_other) only_comma = value;
  if (fit != Fit::both) return;
  std::string& example = number.find(',') == number.npos ? open_point : open_comma;
  example = value;
}

void MarkEvidence::add(const MarkEvidence& other) {
  for (const auto example : {&MarkEvidence::only_point, &MarkEvidence::only_comma,
                             &MarkEvidence::open_point, &MarkEvidence::open_comma}) {
    if ((this->*example).empty()) this->*example = other.*example;
  }
}

[[gnu::flatten]] void ColumnEvidence::add(std::string_view text, const Nulls& nulls) {
  constexpr size_t longest_value = 64;
  text = trim_white_space(text);
  if (nulls.contains(Field(text))) return;
  ++values;
  codes += is_code(text);
  if (text.size() > longest_value || add_slashed_date(text, *this)) return;
  if (!is_figure(text)) return;
  ++figures;
  if (!holds_any(text, [](Lanes bytes) { return (bytes == '.') | (bytes == ','); })) return;
  has_list |= is_list(text);
  if (is_number(text, '.') || is_number(text, ',')) {
    numbers.add(text, text);
  } else {
    amounts.add(find_amount(text).number, text);
  }
}

Spellings settle_spellings(std::span<const ColumnEvidence> columns, const Dialect& dialect,
                           CommaGuess guess, UsualSpelling likely) {
  Spellings found;
  for (const ColumnEvidence& column : columns) {
    found.columns.push_back({.kind = dialect.text_kind(),
                             .holds_codes = dialect.nulls.are_usual() && column.codes > 0 &&
                                            column.codes == column.values,
                             .has_slashed_dates = column.slashed_dates > 0});
  }
  found.usual.has_comma = dialect.decimal_mark == ',';
  if (!dialect.is_mark_given && guess != CommaGuess::never)
    settle_marks(columns, guess, likely.has_comma, found);
  if (!dialect.is_day_first) settle_orders(columns, likely.is_day_first, found);
  return found;
}

}  // namespace mrclean
