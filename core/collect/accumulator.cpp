#include "core/collect/accumulator.h"

#include <algorithm>
#include <type_traits>

#include "core/base/error.h"
#include "core/collect/state_accumulator.h"
#include "core/data/packing.h"
#include "core/value/decimal_sum.h"

// The states of the plain aggregates. See state_accumulator.h for what a state must have.
namespace mrclean {
namespace {

template <typename Integer>
struct Count {
  Integer count = 0;

  void save(Bytes& out) const { out.end_at(write_varint(out.room(longest_varint), count)); }
  void merge(const char*& saved) { count += read_saved_count(saved); }
  Field result(const Aggregation& /*spec*/, Arena& arena) const {
    return to_field(Number{Decimal(static_cast<int64_t>(count)), false}, arena);
  }
};

enum class SumResult : uint8_t { total, mean };

template <SumResult wanted = SumResult::total>
struct MergedSum {
  DecimalSum sum;
  uint64_t count = 0;

  void save(Bytes& out) const {
    out.end_at(sum.save(write_varint(out.room(longest_varint + DecimalSum::longest_saved), count)));
  }
  void merge(const char*& saved) {
    const bool was_empty = count == 0;
    count += read_varint(saved);
    if (was_empty) {
      sum = DecimalSum::restore(saved);
    } else {
      sum.merge(DecimalSum::restore(saved));
    }
  }
  Field result(const Aggregation& spec, Arena& arena) const {
    if (count == 0) return to_field(Number{}, arena);
    Number figure{{}, false};
    const bool fits =
        wanted == SumResult::mean ? sum.mean(count, figure.value) : sum.total(figure.value);
    if (!fits) throw too_many_digits(spec);
    return to_field(figure, arena);
  }
};

struct SumInTable {
  [[no_unique_address]] CompactSum sum;
  uint32_t count = 0;

  void add(const Decimal& number, Arena& arena) {
    sum.add(number, arena);
    ++count;
  }
  void save(Bytes& out) const { MergedSum<>{sum.whole(), count}.save(out); }
};

// The least or greatest number. It keeps the mantissa as two words, since a Decimal would have to
// be aligned to 16.
template <typename Better>
struct BestNumber {
  uint64_t low = 0;
  int64_t high = 0;
  int32_t scale = 0;
  bool any = false;

  Decimal best() const { return {Int128{high} << 64 | low, scale}; }
  bool yields_to(const Decimal& number) const {
    if (!any) return true;
    return number.scale == scale ? Better()(number.mantissa, best().mantissa)
                                 : Better()(number, best());
  }
  void add(const Decimal& number) {
    if (!yields_to(number)) return;
    *this = {static_cast<uint64_t>(number.mantissa), static_cast<int64_t>(number.mantissa >> 64),
             number.scale, true};
  }
  void save(Bytes& out) const {
    out.end_at(pack_number(out.room(longest_packed_number), {best(), !any}));
  }
  void merge(const char*& saved) {
    const Number other = unpack_number(saved);
    if (!other.null) add(other.value);
  }
  Field result(const Aggregation& /*spec*/, Arena& arena) const {
    return to_field(Number{best(), !any}, arena);
  }
};

// The earliest or latest time. Among equal instants, the one with the least offset wins.
template <typename Better>
struct BestTime {
  Time best;

  void add(const CivilTime& time) {
    const auto spelling = [](const CivilTime& t) { return std::pair(t.offset, t.zone); };
    const auto instant = time.instant();
    if (best.null || Better()(instant, best.value.instant()) ||
        (instant == best.value.instant() && spelling(time) < spelling(best.value)))
      best = {time, false};
  }
  void save(Bytes& out) const {
    out.push_back(static_cast<char>(best.null));
    out.append_value(best.value);
  }
  void merge(const char*& saved) {
    if (*saved == 0) add(load<CivilTime>(saved + 1));
    saved += 1 + sizeof(CivilTime);
  }
  Field result(const Aggregation& /*spec*/, Arena& arena) const { return to_field(best, arena); }
};

struct LeastKind {
  FieldKind least = FieldKind::null;

  void save(Bytes& out) const { out.push_back(static_cast<char>(least)); }
  void merge(const char*& saved) {
    least = std::min(least, static_cast<FieldKind>(*saved));
    ++saved;
  }
  Field result(const Aggregation& /*spec*/, Arena& /*arena*/) const { return Field(least); }
};

enum class BestRank : uint8_t { least, greatest };

// The field of the row that has the best rank. It is saved as:
//
//   | rank's size: varint | text's size and kind: varint | rank | text |
template <BestRank best>
struct BestField {
  static constexpr uint32_t kind_count = 8;

  char* bytes = nullptr;  // the rank, then the text; after merge(), a view that is only read
  uint32_t capacity = 0;
  uint32_t rank_size = 0;
  uint32_t size = 0;  // 0 until there is a field, since empty ones are null
  FieldKind kind = FieldKind::null;

  std::string_view rank() const { return {bytes, rank_size}; }
  Field field() const { return size == 0 ? Field(kind) : Field({bytes + rank_size, size}, kind); }
  bool yields_to(std::string_view other) const {
    if (size == 0) return true;
    return best == BestRank::greatest ? less_padded(rank(), other) : less_padded(other, rank());
  }
  void take(std::string_view new_rank, const Field& field, Arena& texts) {
    if (const size_t needed = new_rank.size() + field.size; needed > capacity) {
      capacity = static_cast<uint32_t>(std::max<size_t>(needed, 2 * capacity));
      bytes = texts.array<char>(capacity).data();
    }
    rank_size = static_cast<uint32_t>(new_rank.size());
    size = field.size;
    kind = field.kind;
    new_rank.copy(bytes, rank_size);
    field.text().copy(bytes + rank_size, size);
  }
  void save(Bytes& out) const {
    char* next = write_varint(out.room(2 * longest_varint), rank_size);
    out.end_at(write_varint(next, uint64_t{size} * kind_count + static_cast<uint32_t>(kind)));
    out.append({bytes, rank_size + size});
  }
  void merge(const char*& saved) {
    BestField other;
    other.rank_size = static_cast<uint32_t>(read_varint(saved));
    const uint64_t size_and_kind = read_varint(saved);
    other.size = static_cast<uint32_t>(size_and_kind / kind_count);
    other.kind = static_cast<FieldKind>(size_and_kind % kind_count);
    other.bytes = const_cast<char*>(saved);
    saved += other.rank_size + other.size;
    if (other.size > 0 && yields_to(other.rank())) *this = other;
  }
  Field result(const Aggregation& /*spec*/, Arena& /*arena*/) const { return field(); }
};

// Adds each number or time of the input that is not null.
template <typename Value, typename State, typename Merged = State>
std::unique_ptr<Accumulator> accumulate_values(const Aggregation& spec) {
  return accumulate<State, Merged>(
      spec, [slot = spec.input](Batch& batch, Rows rows, auto state_of, Arena& arena) {
        const Value* values = batch.read<Value>(slot);
        for (const Row row : rows) {
          if (values[row].null) continue;
          if constexpr (std::is_same_v<State, SumInTable>) {
            state_of(row).add(values[row].value, arena);
          } else {
            state_of(row).add(values[row].value);
          }
        }
      });
}

// A row's rank is its keys of `order`, and then its position.
template <BestRank best>
std::unique_ptr<Accumulator> accumulate_best_field(const Aggregation& spec,
                                                   std::vector<SortKey> order) {
  return accumulate<BestField<best>>(
      spec, [slot = spec.input, order = std::move(order)](Batch& batch, Rows rows, auto state_of,
                                                          Arena& texts) {
        const Field* fields = batch.text(slot);
        const std::span<const std::string_view> ranks = make_row_keys(batch, order, rows);
        for (const Row row : rows) {
          if (!batch.type(slot).is_null(fields[row]) && state_of(row).yields_to(ranks[row]))
            state_of(row).take(ranks[row], fields[row], texts);
        }
      });
}

template <typename Better>
std::unique_ptr<Accumulator> accumulate_best(const Aggregation& spec) {
  if (spec.kind == ValueType::number) return accumulate_values<Number, BestNumber<Better>>(spec);
  if (spec.kind == ValueType::time) return accumulate_values<Time, BestTime<Better>>(spec);
  std::vector<SortKey> order{{.slot = spec.input,
                              .order = KeyOrder::natural,
                              .descending = std::is_same_v<Better, std::greater<>>,
                              .reverses_classes = true}};
  order.insert(order.end(), spec.order.begin(), spec.order.end());
  return accumulate_best_field<BestRank::least>(spec, std::move(order));
}

// A table is emptied before a count in it can pass 32 bits.
template <typename Add>
std::unique_ptr<Accumulator> accumulate_count(Add add) {
  return accumulate<Count<uint32_t>, Count<uint64_t>>({}, std::move(add));
}

}  // namespace

std::unique_ptr<Accumulator> make_count(const Aggregation& spec) {
  if (spec.input != no_slot) return make_non_null_count(spec.input);
  return accumulate_count([](Batch&, Rows rows, auto state_of, Arena&) {
    for (const Row row : rows) ++state_of(row).count;
  });
}

std::unique_ptr<Accumulator> make_non_null_count(Slot input) {
  return accumulate_count([input](Batch& batch, Rows rows, auto state_of, Arena&) {
    const Field* fields = batch.text(input);
    for (const Row row : rows) state_of(row).count += !batch.type(input).is_null(fields[row]);
  });
}

std::unique_ptr<Accumulator> make_non_empty_count(Slot input) {
  return accumulate_count([input](Batch& batch, Rows rows, auto state_of, Arena&) {
    const Field* fields = batch.text(input);
    for (const Row row : rows) state_of(row).count += fields[row].size > 0;
  });
}

std::unique_ptr<Accumulator> make_number_count(Slot input) {
  return accumulate_count([input](Batch& batch, Rows rows, auto state_of, Arena&) {
    const Number* numbers = batch.read<Number>(input);
    for (const Row row : rows) state_of(row).count += !numbers[row].null;
  });
}

std::unique_ptr<Accumulator> make_sum(const Aggregation& spec) {
  return accumulate_values<Number, SumInTable, MergedSum<SumResult::total>>(spec);
}

std::unique_ptr<Accumulator> make_mean(const Aggregation& spec) {
  return accumulate_values<Number, SumInTable, MergedSum<SumResult::mean>>(spec);
}

std::unique_ptr<Accumulator> make_min(const Aggregation& spec) {
  return accumulate_best<std::less<>>(spec);
}

std::unique_ptr<Accumulator> make_max(const Aggregation& spec) {
  return accumulate_best<std::greater<>>(spec);
}

std::unique_ptr<Accumulator> make_first(const Aggregation& spec) {
  return accumulate_best_field<BestRank::least>(spec, spec.order);
}

std::unique_ptr<Accumulator> make_last(const Aggregation& spec) {
  return accumulate_best_field<BestRank::greatest>(spec, spec.order);
}

std::unique_ptr<Accumulator> make_kind_accumulator(Slot key) {
  return accumulate<LeastKind>({}, [key](Batch& batch, Rows rows, auto state_of, Arena&) {
    const Field* fields = batch.text(key);
    for (const Row row : rows)
      state_of(row).least = std::min(state_of(row).least, fields[row].kind);
  });
}

void Accumulators::push_back(std::unique_ptr<Accumulator> accumulator) {
  const std::string state = accumulator->empty_state();
  const size_t alignment = std::min(state.size(), alignof(uint64_t));
  while (empty_.size() % alignment != 0) empty_.push_back('\0');
  members_.push_back({std::move(accumulator), empty_.size()});
  empty_ += state;
}

SortRecord Accumulators::Merger::merge(std::span<const SortEntry> same, Arena& arena) {
  saved_.clear();
  merged_.clear();
  for (const SortEntry& entry : same) saved_.push_back(entry.record.value().data());
  for (const auto& [each, offset] : accumulators_.members_) each->merge(saved_, merged_);
  const std::string_view key = same.front().record.key();
  char* start = arena.room(SortRecord::header_size + key.size() + merged_.size());
  return SortRecord(arena.keep(SortRecord::write(start, key, merged_.view())).data());
}

size_t Accumulators::reduce(std::span<SortEntry> sorted, Arena& arena) const {
  size_t kept = 0;
  Merger merger(*this);
  for_each_key(sorted, [&](std::span<SortEntry> same) {
    sorted[kept++].record = same.size() > 1 ? merger.merge(same, arena) : same.front().record;
  });
  return kept;
}

}  // namespace mrclean
