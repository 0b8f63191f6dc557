#include "core/expr/reader.h"

#include <algorithm>
#include <type_traits>

namespace mrclean::expr {
namespace {

// Returns the column whose field `text` is a view of. Computed text is blamed on its first source.
Slot source_of(RowContext context, const Field& text, std::span<const Slot> sources) {
  for (const Slot slot : sources) {
    if (context.pass.batch.type(slot) != ValueType::field) continue;
    const Field& field = context.pass.batch.column(slot)[context.row];
    if (std::less_equal()(field.data, text.data) && std::less()(text.data, field.data + field.size))
      return slot;
  }
  return sources.empty() ? no_slot : sources.front();
}

// Reads each text by the first pattern that fits it. A text that none fits gives null.
Fits read_by_patterns(std::span<const TimeReader> patterns, const Type& type, const Field* texts,
                      Rows rows, Time* times) {
  Fits fits;
  for (const Row row : rows) {
    const auto reads = [&](const TimeReader& pattern) {
      return pattern.read(texts[row].text(), times[row].value, type.dialect().first_year);
    };
    const bool is_value = !type.is_null(texts[row]);
    times[row].null = !is_value || std::ranges::none_of(patterns, reads);
    fits.values += is_value;
    fits.readable += !times[row].null;
    fits.count_doubt(times[row], row);
  }
  return fits;
}

}  // namespace

template <typename T>
Reader<T>::Reader(const Term& term, bool is_whole, std::vector<TimeReader> patterns)
    : type_(term.text_type()),
      sources_(term.sources),
      is_tried_(term.is_tried),
      patterns_(std::move(patterns)) {
  constexpr ValueType kind = std::is_same_v<T, Number> ? ValueType::number : ValueType::time;
  Schema& schema = *term.schema;
  if (!is_whole) {
    auto dialect = std::make_shared<Dialect>(type_.dialect());
    dialect->nulls = Nulls(std::vector<std::string>());
    type_ = Type(ValueType::text, std::move(dialect));
  }
  for (const Slot source : sources_) {
    if (const ColumnTraits& traits = schema.type_of(source).traits(); traits.shows_comma)
      type_.learn(traits);
  }
  // A Table Schema says how its values are spelled. So a value that it reads within try() has no
  // second reading, and nothing need be counted.
  if (is_tried_ && schema.is_dialect_changed()) return;
  if (is_whole && patterns_.empty()) slot_ = term.slot;
  if (slot_ == no_slot) {
    reading_ = schema.audit().add_reading(
        sources_.empty() ? "an expression" : schema.name_of(sources_.front()), kind);
  } else if (type_ == ValueType::field) {
    reading_ = schema.read_as(kind, slot_);
  }
}

template <typename T>
const T* Reader<T>::read(Evaluation& pass, const Field* texts, Rows rows) const {
  const T* values = slot_ != no_slot ? pass.batch.read<T>(slot_) : parse(pass, texts, rows);
  for (const Row row : rows) {
    if (values[row].null && !type_.is_null(texts[row])) [[unlikely]]
      reject({pass, row}, texts[row]);
  }
  return values;
}

template <typename T>
const T* Reader<T>::parse(Evaluation& pass, const Field* texts, Rows rows) const {
  T* values = pass.scratch<T>();
  Fits fits;
  if constexpr (std::is_same_v<T, Time>) {
    fits = patterns_.empty() ? type_.read(texts, rows, values)
                             : read_by_patterns(patterns_, type_, texts, rows, values);
  } else {
    fits = type_.read(texts, rows, values);
  }
  if (reading_) reading_->count(fits, texts, no_slot, pass.batch);
  return values;
}

template <typename T>
[[gnu::noinline]] void Reader<T>::reject(RowContext context, const Field& text) const {
  Decimal unused;
  context.reject(std::is_same_v<T, Time> ? Reason::bad_time : reason_for(type_.read(text, unused)),
                 source_of(context, text, sources_));
  Batch& batch = context.pass.batch;
  if (reading_ && !is_tried_)
    batch.tally().events[reading_->event(Reading::Case::rejected)].note(batch.origin(context.row),
                                                                        text.text());
}

template class Reader<Number>;
template class Reader<Time>;

}  // namespace mrclean::expr
