#include "cmd/tasks/bike_degrees.h"

#include "core/base/decimal.h"

namespace mrclean::bike {
namespace {

// Nearly all coordinates are short and in range, and are worked on as whole numbers of a fixed
// unit. The others take the way of any decimal.
class DegreeChange final : public Step {
 public:
  DegreeChange(Slot first, Slot last, int64_t limit, char point, Slot target)
      : first_(first), last_(last), target_(target), limit_(limit), point_(point) {}

  [[gnu::flatten]] void apply(Batch& batch) const override {
    const std::span<const int64_t> before = read_units(batch, first_);
    const std::span<const int64_t> after = read_units(batch, last_);
    Field* written = batch.column(target_);
    Arena& arena = batch.arena();
    batch.sift([&](Row row) {
      if (before[row] == unusual || after[row] == unusual) [[unlikely]]
        return write_exactly(batch, row);
      const Decimal change(after[row] - before[row], places);
      written[row] = Field(arena.keep(write_decimal(arena.room(Decimal::longest_text), change)));
      return Verdict{};
    });
  }

 private:
  static constexpr int32_t places = 8;
  static constexpr int64_t unusual = INT64_MIN;

  [[gnu::noinline]] std::span<int64_t> read_units(Batch& batch, Slot slot) const {
    const std::span<int64_t> all = batch.arena().array<int64_t>(batch.size());
    const Field* column = batch.column(slot);
    const int64_t most = limit_ * power_of_ten(places);
    for (const Row row : batch.rows()) {
      int64_t units = 0;
      const bool usual = parse_hundred_millionths(column[row].text(), point_, units);
      all[row] = usual && std::abs(units) <= most ? units : unusual;
    }
    return all;
  }

  Reason read_exactly(const Field& field, Decimal& degrees) const {
    const NumberStatus status = general::parse_decimal(field.text(), point_, degrees);
    if (status == NumberStatus::malformed) return Reason::bad_number;
    const bool fits = status == NumberStatus::ok && abs(degrees) <= Decimal(limit_);
    return fits ? Reason::none : Reason::out_of_range;
  }

  [[gnu::noinline]] Verdict write_exactly(Batch& batch, Row row) const {
    Decimal before;
    Decimal after;
    Reason fault = read_exactly(batch.column(first_)[row], before);
    if (fault != Reason::none) return {fault, first_};
    fault = read_exactly(batch.column(last_)[row], after);
    if (fault != Reason::none) return {fault, last_};
    if (!subtract(after, before, after)) return {Reason::out_of_range, last_};
    char* out = batch.arena().room(Decimal::longest_text);
    batch.column(target_)[row] = Field(batch.arena().keep(write_decimal(out, after)));
    return {};
  }

  Slot first_;
  Slot last_;
  Slot target_;
  int64_t limit_;
  char point_;
};

}  // namespace

std::unique_ptr<Step> make_degree_change(Slot first, Slot last, int64_t limit, char decimal_point,
                                         Slot target) {
  return std::make_unique<DegreeChange>(first, last, limit, decimal_point, target);
}

}  // namespace mrclean::bike
