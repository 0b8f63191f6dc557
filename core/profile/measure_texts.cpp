#include <algorithm>
#include <array>
#include <optional>

#include "core/profile/measures.h"
#include "core/profile/text_form.h"
#include "core/value/amount.h"
#include "core/value/number_text.h"

namespace mrclean {
namespace {

// Says how an amount's number fits a decimal point and a comma, or nothing if it is no number.
std::optional<Fit> fit_of_amount(std::string_view digits) {
  if (is_digits(digits)) return Fit::plain;
  Decimal number;
  const bool fits_point = parse_number(digits, '.', number) == NumberStatus::ok;
  const bool fits_comma = parse_number(digits, ',', number) == NumberStatus::ok;
  if (!fits_point && !fits_comma) return std::nullopt;
  return fit_of(fits_point, fits_comma);
}

// Texts that have the same shape and the same unit, known by the first of them.
struct TextGroup {
  Row first;
  uint64_t weight;
};

void note_shape(const WeightedValues& values, std::string_view text, TextGroup group,
                FormatCounts& formats) {
  if (formats.shapes.are_too_many()) return;
  std::array<char, longest_shape> room;
  values.note(formats.shapes, shape_of(text, room), group.first, group.weight);
}

void note_unit(const WeightedValues& values, std::string_view text, TextGroup group,
               FormatCounts& formats) {
  if (formats.units.are_too_many() || !may_hold_one_number(text)) return;
  const Amount amount = find_amount(text);
  if (amount.number.size() == text.size()) return;
  const std::optional<Fit> fit = fit_of_amount(amount.number);
  if (!fit) return;
  formats.amount_fits[static_cast<size_t>(*fit)] += group.weight;
  std::string unit(amount.before.substr(0, longest_shape));
  unit += FormatCounts::number_in_unit;
  unit += amount.after.substr(0, longest_shape);
  values.note(formats.units, unit, group.first, group.weight);
}

// Gathers the texts of a batch by their form, so that each form's shape and unit are found once.
// Without it, a table of codes and phone numbers takes 28% longer.
class TextGrouper {
 public:
  void add(const TextForm& form, Row row, uint64_t weight) {
    uint8_t& slot = slots_[form.hash() % slots_.size()];
    if (slot != free_slot && forms_[slot - 1] == form) {
      groups_[slot - 1].weight += weight;
      return;
    }
    // A form that has lost its slot to another gets a second group, which does no harm.
    forms_[size_] = form;
    add_alone(row, weight);
    slot = static_cast<uint8_t>(size_);
  }
  void add_alone(Row row, uint64_t weight) {
    assert(size_ < groups_.size());
    groups_[size_] = {row, weight};
    ++size_;
  }

  std::span<const TextGroup> groups() const { return {groups_.data(), size_}; }

 private:
  static constexpr size_t slot_count = 512;
  static constexpr uint8_t free_slot = 0;
  static_assert(most_rows <= UINT8_MAX);

  std::array<uint8_t, slot_count> slots_{};  // a group's index plus one
  std::array<TextForm, most_rows> forms_;
  std::array<TextGroup, most_rows> groups_;
  size_t size_ = 0;
};

void note_shapes_and_units(const WeightedValues& values, const Field* trimmed, Rows rows,
                           FormatCounts& formats) {
  const bool wants_units = !formats.units.are_too_many();
  if (!wants_units && formats.shapes.are_too_many()) return;
  RowSelection emails;
  TextGrouper grouper;
  for (const Row row : rows) {
    const std::string_view text = trimmed[row].text();
    if (is_like_email(text)) {
      emails.add(row);
    } else if (const std::optional<TextForm> form = TextForm::of(text, wants_units)) {
      grouper.add(*form, row, values.weights[row]);
    } else {
      grouper.add_alone(row, values.weights[row]);
    }
  }
  if (!emails.empty())
    values.note(formats.shapes, email_shape, *emails.begin(), values.weight_of(emails));
  for (const TextGroup& group : grouper.groups()) {
    note_shape(values, trimmed[group.first].text(), group, formats);
    note_unit(values, trimmed[group.first].text(), group, formats);
  }
}

}  // namespace

void Measures::add_texts(const WeightedValues& values, const Field* trimmed, Rows rows) {
  RowSelection texts;
  for (const Row row : rows) {
    const std::string_view text = trimmed[row].text();
    if (is_placeholder(text)) {
      values.note(formats_[Trait::placeholder], row);
      values.note(formats_.placeholders, text, row, values.weights[row]);
    } else {
      texts.add(row);
    }
  }
  values.note(formats_[Trait::text], texts);
  for (const Row row : texts) {
    if (formats_.prefix && formats_.prefix->empty()) break;
    formats_.note_prefix(trimmed[row].text());
  }
  for (const Row row : texts) {
    if (formats_.texts.are_too_many()) break;
    values.note(formats_.texts, trimmed[row].text().substr(0, kept_size), row, values.weights[row]);
  }
  note_shapes_and_units(values, trimmed, texts, formats_);
}

}  // namespace mrclean
