#include "core/collect/accumulator.h"

#include <optional>
#include <string>
#include <vector>

#include "core/base/decimal.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/collect/packing.h"

namespace mrclean {
namespace {

Field number_field(const Decimal& number, Arena& arena) {
  return Field(arena.keep(write_decimal(arena.room(Decimal::longest_text), number)),
               FieldKind::literal);
}

// The states. add() is given only fields that are not null; an earlier step vouches for numbers.

struct Count {
  uint64_t count = 0;

  void add() { ++count; }
  void merge(const Count& other) { count += other.count; }
  Field result(const Aggregation& /*spec*/, Arena& arena) const {
    return number_field(Decimal(static_cast<int64_t>(count)), arena);
  }
};

struct Sum {
  DecimalSum sum;
  uint64_t count = 0;

  void add(const Decimal& number) {
    sum.add(number);
    ++count;
  }
  void merge(const Sum& other) {
    sum.merge(other.sum);
    count += other.count;
  }
  Field result(const Aggregation& spec, Arena& arena) const {
    if (count == 0) return Field(FieldKind::null);
    Decimal total;
    if (spec.function == Aggregate::mean ? sum.mean(count, total) : sum.total(total)) {
      return number_field(total, arena);
    }
    throw failure("the aggregate {} needs more than {} digits; round() its values first",
                  in_quotes(spec.name), Decimal::most_digits);
  }
};

template <typename Better>
struct BestNumber {
  Decimal best;
  bool any = false;

  void add(const Decimal& number) {
    if (!any || Better()(number, best)) *this = {number, true};
  }
  void merge(const BestNumber& other) {
    if (other.any) add(other.best);
  }
  Field result(const Aggregation& /*spec*/, Arena& arena) const {
    return any ? number_field(best, arena) : Field(FieldKind::null);
  }
};

// Of kinds that go with one text, the bits that all have name the right one: text before a
// literal, and null before absent.
struct Kind {
  uint8_t bits = static_cast<uint8_t>(FieldKind::absent);

  void merge(const Kind& other) { bits &= other.bits; }
  Field result(const Aggregation& /*spec*/, Arena& /*arena*/) const {
    return Field(std::min(static_cast<FieldKind>(bits), FieldKind::null));
  }
};

// States of a fixed size. `Add` takes the batch, and what gives a row's state.
template <typename State, typename Add>
class PlainAccumulator final : public Accumulator {
 public:
  PlainAccumulator(Aggregation spec, Add add) : spec_(std::move(spec)), add_(add) {}

  void resize(size_t groups) override { states_.resize(groups); }
  size_t footprint() const override { return states_.size() * sizeof(State); }
  void add(const Batch& batch, std::span<const uint32_t> groups) override {
    add_(batch,
         [states = states_.data(), groups](Row row) -> State& { return states[groups[row]]; });
  }
  void save(size_t group, Bytes& out) const override { out.append_value(states_[group]); }
  void merge(size_t group, const char*& saved) override {
    states_[group].merge(load<State>(std::exchange(saved, saved + sizeof(State))));
  }
  Field result(size_t group, Arena& arena) const override {
    return states_[group].result(spec_, arena);
  }

 private:
  Aggregation spec_;
  Add add_;
  std::vector<State> states_;
};

template <typename State, typename Add>
std::unique_ptr<Accumulator> make_plain(const Aggregation& spec, Add add) {
  return std::make_unique<PlainAccumulator<State, Add>>(spec, add);
}

template <typename State>
std::unique_ptr<Accumulator> make_numeric(const Aggregation& spec, const Dialect& dialect) {
  return make_plain<State>(spec, [&](const Batch& batch, auto state_of) {
    if (const Number* known = batch.numbers(spec.input)) {
      for (const Row row : batch.rows()) {
        if (!known[row].null) state_of(row).add(known[row].value);
      }
      return;
    }
    const Field* column = batch.column(spec.input);
    for (const Row row : batch.rows()) {
      const Field& field = column[row];
      Decimal number;
      if (!dialect.is_null(field, spec.computed) &&
          parse_decimal(field.text(), dialect.point_of(field), number) == NumberStatus::ok) {
        state_of(row).add(number);
      }
    }
  });
}

// Picks one field of each group: first, last, or the least or greatest text.
class Picker final : public Accumulator {
 public:
  Picker(const Aggregation& spec, const Dialect& dialect) : spec_(spec), dialect_(dialect) {}

  void resize(size_t groups) override {
    picks_.resize(groups);
    if (groups == 0) text_bytes_ = 0;
  }
  size_t footprint() const override { return picks_.size() * sizeof(Pick) + text_bytes_; }
  void add(const Batch& batch, std::span<const uint32_t> groups) override {
    const Field* column = batch.column(spec_.input);
    for (const Row row : batch.rows()) {
      if (dialect_.is_null(column[row], spec_.computed)) continue;
      offer(picks_[groups[row]], column[row], batch.position(row));
    }
  }
  void save(size_t group, Bytes& out) const override {
    const Pick& pick = picks_[group];
    out.append_value(Saved{pick.position, static_cast<uint32_t>(pick.text.size()), pick.kind});
    out.append(pick.text);
  }
  void merge(size_t group, const char*& saved) override {
    const auto head = load<Saved>(saved);
    const Field field({saved + sizeof head, head.size}, head.kind);
    if (head.size > 0) offer(picks_[group], field, head.position);
    saved = field.text().end();
  }
  Field result(size_t group, Arena& arena) const override {
    return Field(arena.copy(picks_[group].text), picks_[group].kind);
  }

 private:
  struct Pick {
    std::string text;  // empty until a field is picked
    uint64_t position = 0;
    FieldKind kind = FieldKind::null;
  };
  struct Saved {
    uint64_t position;
    uint32_t size;
    FieldKind kind;
  };

  // Numbers by value come before other text by bytes, as in a sort.
  std::strong_ordering compare(const Field& a, const Field& b) const {
    const auto number_in = [&](const Field& field) {
      Decimal number;
      const auto status = general::parse_decimal(field.text(), dialect_.point_of(field), number);
      return status == NumberStatus::ok ? std::optional(number) : std::nullopt;
    };
    const std::optional<Decimal> first = number_in(a);
    const std::optional<Decimal> second = number_in(b);
    if (first && second) return *first <=> *second;
    return first || second ? !first <=> !second : a.text() <=> b.text();
  }

  bool beats(const Field& field, uint64_t position, const Pick& pick) const {
    if (spec_.function == Aggregate::last) return position > pick.position;
    if (spec_.function != Aggregate::first) {
      const std::strong_ordering order = compare(field, Field(pick.text, pick.kind));
      if (std::is_neq(order)) return std::is_lt(order) == (spec_.function == Aggregate::min);
    }
    return position < pick.position;
  }

  void offer(Pick& pick, const Field& field, uint64_t position) {
    if (!pick.text.empty() && !beats(field, position, pick)) return;
    const size_t before = pick.text.capacity();
    pick.text = field.text();
    pick.position = position;
    pick.kind = field.kind;
    text_bytes_ += pick.text.capacity() - before;
  }

  const Aggregation& spec_;
  const Dialect& dialect_;
  std::vector<Pick> picks_;
  size_t text_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Accumulator> make_accumulator(const Aggregation& spec, const Dialect& dialect) {
  switch (spec.function) {
    case Aggregate::count_rows:
      return make_plain<Count>(spec, [](const Batch& batch, auto state_of) {
        for (const Row row : batch.rows()) state_of(row).add();
      });
    case Aggregate::count:
      return make_plain<Count>(spec, [&](const Batch& batch, auto state_of) {
        for (const Row row : batch.rows()) {
          if (!dialect.is_null(batch.column(spec.input)[row], spec.computed)) state_of(row).add();
        }
      });
    case Aggregate::sum:
    case Aggregate::mean: return make_numeric<Sum>(spec, dialect);
    case Aggregate::min:
      if (spec.numeric) return make_numeric<BestNumber<std::less<>>>(spec, dialect);
      break;
    case Aggregate::max:
      if (spec.numeric) return make_numeric<BestNumber<std::greater<>>>(spec, dialect);
      break;
    case Aggregate::first:
    case Aggregate::last: break;
  }
  return std::make_unique<Picker>(spec, dialect);
}

std::unique_ptr<Accumulator> make_kind_accumulator(Slot key) {
  return make_plain<Kind>({}, [key](const Batch& batch, auto state_of) {
    const Field* column = batch.column(key);
    for (const Row row : batch.rows())
      state_of(row).merge({static_cast<uint8_t>(column[row].kind)});
  });
}

}  // namespace mrclean
