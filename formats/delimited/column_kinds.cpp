#include "formats/delimited/column_kinds.h"

#include <algorithm>
#include <array>

#include "core/base/characters.h"
#include "core/value/long_numeral.h"
#include "core/value/number_text.h"

namespace mrclean {
namespace {

bool is_stand_in(std::string_view text) {
  constexpr auto words = std::to_array<std::string_view>(
      {"nan", "-nan", "nat",     "inf",     "-inf",  "infinity", "-infinity", "na",
       "n/a", "n.a.", "#n/a",    "null",    "none",  "nil",      "missing",   "unknown",
       "tbd", "\\n",  "#div/0!", "#value!", "#ref!", "–",        "—",         "…"});
  constexpr size_t longest_word = std::ranges::max(words, {}, &std::string_view::size).size();
  const auto is_word = [&](std::string_view word) {
    return text.size() == word.size() && std::ranges::equal(text, word, {}, to_lower);
  };
  if (!is_letter(text.front()) && text.find_first_not_of("?-.*/:_") == text.npos) return true;
  return text.size() <= longest_word && std::ranges::any_of(words, is_word);
}

bool is_number(std::string_view text) {
  if (!may_be_number(text)) return false;
  if (is_digits(text)) return true;
  Decimal number;
  return read_long_numeral(text, '.', number) ||
         parse_number(text, '.', number) != NumberStatus::malformed ||
         parse_number(text, ',', number) != NumberStatus::malformed;
}

bool is_figure(std::string_view text) {
  if (is_letter(text.front())) return false;
  const auto digits = std::ranges::count_if(text, is_digit);
  return digits > std::ranges::count_if(text, is_letter) &&
         count_characters(text) < 3 * static_cast<size_t>(digits);
}

}  // namespace

bool is_year(std::string_view text) {
  text = trim(text);
  return text.size() == 4 && is_digits(text) && text >= "1800" && text <= "2100";
}

[[gnu::flatten]] CellKind kind_of_cell(std::string_view text, const Nulls& nulls) {
  constexpr size_t longest_value = 64;
  text = trim_white_space(text);
  if (nulls.contains(Field(text))) return CellKind::null;
  if (text.size() > longest_value) return CellKind::text;
  if (is_number(text)) return CellKind::number;
  CivilTime time;
  Fit fit{};
  if (may_be_time(text) && (parse_time(text, {}, time, fit) || fit == Fit::only_other))
    return CellKind::time;
  if (is_stand_in(text)) return CellKind::null;
  return is_figure(text) ? CellKind::figure : CellKind::text;
}

ColumnKinds::Column ColumnKinds::survey(std::span<const Sample::Record> rows, size_t width,
                                        size_t column, const Nulls& nulls) {
  Column found;
  std::array<size_t, static_cast<size_t>(CellKind::time) + 1> counts{};
  for (const Sample::Record& row : rows) {
    if (row.fields.size() != width) continue;
    const CellKind kind = kind_of_cell(row.fields[column], nulls);
    ++counts[static_cast<size_t>(kind)];
    found.has_only_years &= kind != CellKind::number || is_year(row.fields[column]);
  }
  const auto [empty, texts, figures, numbers, times] = counts;
  const size_t values = texts + figures + numbers + times;
  if (values == 0) return found;

  const auto is_usual = [&](size_t count) { return 3 * count >= 2 * values; };
  if (is_usual(numbers)) {
    found.kind = CellKind::number;
  } else if (is_usual(times)) {
    found.kind = CellKind::time;
  } else {
    found.kind = is_usual(values - texts) ? CellKind::figure : CellKind::text;
  }
  constexpr size_t fewest_usual_texts = 3;
  constexpr size_t values_per_usual_text = 10;
  found.often_has_text = texts >= fewest_usual_texts && texts * values_per_usual_text >= values;
  return found;
}

ColumnKinds::ColumnKinds(std::span<const Sample::Record> rows, size_t width, const Nulls& nulls)
    : nulls_(&nulls) {
  for (size_t column = 0; column < width; ++column) {
    columns_.push_back(survey(rows, width, column, nulls));
    typed_count_ += columns_.back().kind > CellKind::text;
  }
}

bool ColumnKinds::holds_times(std::span<const Sample::Record> rows, size_t width, size_t column,
                              const Nulls& nulls) {
  const auto may_hold_time = [&](const Sample::Record& row) {
    return row.fields.size() == width && may_be_time(trim_white_space(row.fields[column]));
  };
  return std::ranges::any_of(rows, may_hold_time) &&
         survey(rows, width, column, nulls).kind == CellKind::time;
}

bool ColumnKinds::is_name(std::string_view cell, size_t column) const {
  const CellKind kind = columns_[column].kind;
  if (kind <= CellKind::text) return false;
  const CellKind own = kind_of_cell(cell, *nulls_);
  if (kind == CellKind::figure || own == CellKind::null) return own == CellKind::text;
  return own != kind || (is_year(cell) && !columns_[column].has_only_years);
}

size_t ColumnKinds::count_names(const Sample::Record& row, size_t first) const {
  size_t count = 0;
  for (size_t i = 0; i < row.fields.size() && first + i < columns_.size(); ++i)
    count += is_name(row.fields[i], first + i);
  return count;
}

bool ColumnKinds::is_like_data(const Sample::Record& row) const {
  bool has_value = false;
  for (size_t i = 0; i < std::min(row.fields.size(), columns_.size()); ++i) {
    const std::string_view cell = row.fields[i];
    const bool is_value =
        columns_[i].kind >= CellKind::number && kind_of_cell(cell, *nulls_) == columns_[i].kind;
    // A year may be a name or a value, so the other columns decide. An index has no name.
    const bool is_odd = is_name(cell, i) && !is_value && !(i > 0 && columns_[i].often_has_text);
    const bool is_over_index = i == 0 && columns_[i].kind == CellKind::number && is_blank(cell);
    if (is_odd || is_over_index) return false;
    has_value |= is_value && !is_name(cell, i);
  }
  return has_value;
}

}  // namespace mrclean
