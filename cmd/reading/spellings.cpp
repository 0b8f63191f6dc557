#include "cmd/reading/spellings.h"

#include <algorithm>

namespace mrclean {

void add_traits(std::span<const std::string> names, const Spellings& spellings,
                InputColumns& columns) {
  for (size_t i = 0; i < std::min(names.size(), spellings.columns.size()); ++i) {
    if (spellings.columns[i] != ColumnTraits()) {
      columns.traits.emplace(names[i], spellings.columns[i]);
    }
  }
}

bool are_all_day_first(const InputColumns& first) {
  bool has_dates = false;
  for (const auto& [name, traits] : first.traits) {
    if (traits.has_slashed_dates && traits.kind == FieldKind::text) return false;
    has_dates |= traits.kind == FieldKind::day_first_text;
  }
  return has_dates;
}

bool may_spell_otherwise(const InputShape& first, const Dialect& dialect) {
  const auto has_slashed_dates = [](const auto& column) { return column.second.has_slashed_dates; };
  // A decimal comma is never guessed between commas, nor in lines.
  const bool may_guess_comma =
      first.columns.is_json || (!first.separator.empty() && first.separator != ",");
  const bool may_guess_order = std::ranges::any_of(first.columns.traits, has_slashed_dates);
  return (may_guess_order && !dialect.is_day_first) || (may_guess_comma && !dialect.is_mark_given);
}

}  // namespace mrclean
