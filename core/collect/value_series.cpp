#include "core/collect/value_series.h"

#include <algorithm>
#include <cassert>

#include "core/base/error.h"
#include "core/collect/accumulator.h"
#include "core/collect/partition_key.h"
#include "core/data/decoder.h"
#include "core/value/decimal_sum.h"

namespace mrclean {
namespace {

using Method = AggregateFunction::Method;
using Item = ValueSeries::Item;
using State = ValueSeries::State;

constexpr char count_of_one = 1;  // as a varint
constexpr size_t record_overhead = partition_overhead + sizeof(uint16_t) + sizeof count_of_one;

ValueSeries::Kind kind_for(const AggregateFunction& function) {
  assert(function.needs_all_values());
  if (function.method == Method::quantile) return ValueSeries::Kind::numbers;
  return function.method == Method::join ? ValueSeries::Kind::sequence : ValueSeries::Kind::texts;
}

// The quantile lies at (count - 1) * fraction among the values, counted from 0.
void locate_quantile(const Aggregation& function, uint64_t count, State& state) {
  Decimal place;
  Decimal whole;
  int64_t index = 0;
  const bool fits = multiply(Decimal(static_cast<int64_t>(count - 1)), function.fraction, place) &&
                    remainder(place, Decimal(1), state.share_of_high) &&
                    subtract(place, state.share_of_high, whole) && to_integer(whole, index);
  if (!fits) throw too_many_digits(function);
  state.low_index = static_cast<uint64_t>(index);
}

// Whether one of the two values around the quantile is among the next `count`.
bool is_quantile_near(uint64_t count, const State& state) {
  return state.low_index + 1 >= state.seen && state.low_index < state.seen + count;
}

void advance_quantile(const Item& item, State& state) {
  if (is_quantile_near(item.count, state)) {
    state.high = read_decimal_key(item.key);
    if (state.low_index >= state.seen) state.low = state.high;
  }
  state.seen += item.count;
}

Number quantile_of(const Aggregation& function, const State& state) {
  if (state.seen == 0) return {};
  if (state.share_of_high.mantissa == 0) return {state.low, false};
  // The two may be too far apart in size for their difference to be a Decimal.
  Decimal share_of_low;
  Decimal low_part;
  Decimal high_part;
  if (!subtract(Decimal(1), state.share_of_high, share_of_low) ||
      !multiply(state.low, share_of_low, low_part) ||
      !multiply(state.high, state.share_of_high, high_part))
    throw too_many_digits(function);
  DecimalSum sum;
  sum.add(low_part);
  sum.add(high_part);
  Number quantile{{}, false};
  if (!sum.total(quantile.value)) throw too_many_digits(function);
  return quantile;
}

// A detail begins with the rank, so the first to come wins among equally common texts.
bool is_commoner(const Item& item, uint64_t count, std::string_view detail) {
  return item.count != count ? item.count > count : item.detail < detail;
}

void advance_mode(const Item& item, State& state) {
  if (!is_commoner(item, state.mode_count, state.mode_detail.view())) return;
  state.mode_count = item.count;
  state.mode_detail.clear();
  state.mode_detail.append_padded(item.detail);
  state.text.clear();
  state.text.append_padded(item.key);
}

void advance_join(const Aggregation& function, std::string_view text, State& state) {
  if (state.seen > 0) state.text.append(function.separator);
  ++state.seen;
  state.text.append_padded(text);
  if (state.text.size() <= record_limit) return;
  throw failure(
      "the aggregate {} would be longer than {} MiB, the limit of a record; keep fewer rows of "
      "each group first, as --top N --per KEYS does",
      in_quotes(function.name), record_limit >> 20);
}

}  // namespace

ValueSeries::ValueSeries(size_t index, const Aggregation& first_user)
    : tag_(__builtin_bswap16(static_cast<Tag>(index))),
      kind_(kind_for(*first_user.function)),
      input_(first_user.input) {
  constexpr size_t most_series = 0xFF00;  // no tag may begin with after_all_tags
  if (index >= most_series)
    throw usage_error("one step may sort the values of {} columns", most_series);
  share_with(first_user);
}

bool ValueSeries::share_with(const Aggregation& user) {
  if (user.input != input_ || kind_for(*user.function) != kind_) return false;
  if (user.function->depends_on_order) {
    needs_ranks_ = true;
    order_ = user.order;
  }
  return true;
}

char* ValueSeries::write_start(char* out, const HashedKey& group) const {
  return store(write_partition(out, group), tag_);
}

void ValueSeries::add(Batch& batch, std::span<const HashedKey> groups, Sorter::Lane& lane) const {
  switch (kind_) {
    case Kind::numbers: return add_numbers(batch, groups, lane);
    case Kind::texts: return add_texts(batch, groups, lane);
    case Kind::sequence: return add_sequence(batch, groups, lane);
  }
}

std::span<bool> ValueSeries::find_values(Batch& batch) const {
  assert(kind_ != Kind::numbers);
  const Field* fields = batch.text(input_);
  const Type& type = batch.type(input_);
  const std::span<bool> has_value = batch.arena().array<bool>(batch.size());
  for (const Row row : batch.rows())
    has_value[row] = kind_ == Kind::texts ? !type.is_null(fields[row]) : fields[row].size > 0;
  return has_value;
}

std::unique_ptr<Accumulator> ValueSeries::make_count() const {
  if (kind_ == Kind::numbers) return make_number_count(input_);
  return kind_ == Kind::texts ? make_non_null_count(input_) : make_non_empty_count(input_);
}

void ValueSeries::add_numbers(Batch& batch, std::span<const HashedKey> groups,
                              Sorter::Lane& lane) const {
  const Number* numbers = batch.read<Number>(input_);
  for (const Row row : batch.rows()) {
    if (numbers[row].null) continue;
    char* start = lane.room(record_overhead + groups[row].key.size() + Decimal::longest_key);
    char* key_end = write_decimal_key(write_start(start, groups[row]), numbers[row].value);
    lane.add({start, key_end}, store(key_end, count_of_one));
  }
}

void ValueSeries::add_texts(Batch& batch, std::span<const HashedKey> groups,
                            Sorter::Lane& lane) const {
  const Field* fields = batch.text(input_);
  const Type& type = batch.type(input_);
  std::span<const std::string_view> ranks;
  if (needs_ranks_) ranks = make_row_keys(batch, order_);
  for (const Row row : batch.rows()) {
    const Field& field = fields[row];
    if (type.is_null(field)) continue;
    const size_t rank_size = needs_ranks_ ? ranks[row].size() + 1 : 0;
    char* start = lane.room(record_overhead + groups[row].key.size() + field.size + rank_size);
    char* key_end = copy_padded(write_start(start, groups[row]), field.text());
    char* end = store(key_end, count_of_one);
    if (needs_ranks_) end = store(copy_padded(end, ranks[row]), static_cast<char>(field.kind));
    lane.add({start, key_end}, end);
  }
}

void ValueSeries::add_sequence(Batch& batch, std::span<const HashedKey> groups,
                               Sorter::Lane& lane) const {
  const Field* fields = batch.text(input_);
  const std::span<const std::string_view> ranks = make_row_keys(batch, order_);
  for (const Row row : batch.rows()) {
    const std::string_view text = fields[row].text();
    if (text.empty()) continue;
    char* start =
        lane.room(record_overhead + groups[row].key.size() + ranks[row].size() + text.size());
    char* key_end = copy_padded(write_start(start, groups[row]), ranks[row]);
    lane.add({start, key_end}, copy_padded(store(key_end, count_of_one), text));
  }
}

// The least detail stays, which for a text is that of its first row.
SortRecord ValueSeries::merge(std::span<const SortEntry> same, Arena& arena) {
  uint64_t count = 0;
  std::string_view least;
  for (const SortEntry& entry : same) {
    const std::string_view value = entry.record.value();
    const char* next = value.data();
    count += read_varint(next);
    const std::string_view detail(next, value.end());
    if (&entry == same.data() || less_padded(detail, least)) least = detail;
  }
  const std::string_view key = same.front().record.key();
  char* start = arena.room(SortRecord::header_size + key.size() + longest_varint + least.size());
  char* key_end = copy_padded(start + SortRecord::header_size, key);
  char* end = copy_padded(write_varint(key_end, count), least);
  SortRecord::frame(start, key_end, end);
  return SortRecord(arena.keep(end).data());
}

ValueSeries::Stretch ValueSeries::summarize(std::span<const SortEntry> entries,
                                            size_t partition_size) const {
  Stretch stretch{entries, partition_size};
  const bool has_mode = kind_ == Kind::texts && needs_ranks_;
  for_each_record(entries, [&](SortRecord record) {
    const Item item = read(record, partition_size);
    stretch.value_count += item.count;
    if (has_mode && is_commoner(item, stretch.commonest.count, stretch.commonest.detail))
      stretch.commonest = item;
  });
  return stretch;
}

void ValueSeries::advance(const Aggregation& function, const Item& item, uint64_t group_size,
                          State& state) {
  switch (function.function->method) {
    case Method::quantile:
      if (state.seen == 0) locate_quantile(function, group_size, state);
      return advance_quantile(item, state);
    case Method::mode: return advance_mode(item, state);
    case Method::join: return advance_join(function, item.detail, state);
    default: ++state.seen;
  }
}

void ValueSeries::skip(const Aggregation& function, const Stretch& stretch, uint64_t group_size,
                       State& state) {
  if (stretch.entries.empty()) return;
  const Method method = function.function->method;
  if (method == Method::quantile && state.seen == 0) locate_quantile(function, group_size, state);

  if (method == Method::mode) {
    advance_mode(stretch.commonest, state);
  } else if (method == Method::count_distinct) {
    state.seen += stretch.entries.size();
  } else if (method == Method::quantile && !is_quantile_near(stretch.value_count, state)) {
    state.seen += stretch.value_count;
  } else {
    for (const SortEntry& entry : stretch.entries)
      advance(function, read(entry.record, stretch.partition_size), group_size, state);
  }
}

Field ValueSeries::result(const Aggregation& function, const State& state, Arena& arena) {
  const Method method = function.function->method;
  if (method == Method::quantile) return to_field(quantile_of(function, state), arena);
  if (method == Method::count_distinct)
    return to_field(Number{Decimal(static_cast<int64_t>(state.seen)), false}, arena);
  if (state.text.empty()) return Field(FieldKind::null);
  const FieldKind kind = method == Method::mode
                             ? static_cast<FieldKind>(state.mode_detail.view().back())
                             : FieldKind::text;
  return Field(arena.copy(state.text.view()), kind);
}

}  // namespace mrclean
