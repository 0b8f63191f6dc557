#include "cmd/tasks/bike_degrees.h"

#include "core/base/decimal.h"
#include "core/base/vector/stencils.h"

namespace mrclean::bike {
namespace {

// The size of a coordinate as 3 whole digits and 13 places, one in each byte, with the last place
// in the lowest. Such numbers compare as integers, and need no converting to be read or written.
using Digits = Uint128;
constexpr std::string_view whole_lanes = "pon";
constexpr std::string_view fraction_lanes = "mlkjihgfedcba";

Stencils make_stencils(char point) {
  Stencils stencils;
  for (const std::string_view sign : {"-", ""}) {
    for (size_t left_out = 0; left_out < whole_lanes.size(); ++left_out) {
      std::string pattern = std::string(sign).append(whole_lanes.substr(left_out));
      stencils.add(pattern);
      pattern += point;
      for (const char lane : fraction_lanes) stencils.add(pattern += lane);
    }
  }
  return stencils;
}

Digits digits_of_whole(uint32_t whole) {
  return Digits{__builtin_bswap64(digits_of(whole))} << 8 * fraction_lanes.size();
}

// Of a difference of Digits. A byte that borrowed got 256 where it should have got 10.
uint64_t settle_borrows(uint64_t half) { return half - (half >> 7 & in_each_byte(1)) * 246; }

constexpr size_t change_room = 24;

// As write_decimal would write it. May use all of change_room bytes.
char* write_change(char* out, Digits before, Digits after, bool both_negative) {
  const Digits signed_change = after - before;
  const Digits falls = static_cast<Digits>(static_cast<Int128>(signed_change) >> 127);
  const Digits change = (signed_change ^ falls) - falls;
  const uint64_t head = __builtin_bswap64(settle_borrows(static_cast<uint64_t>(change >> 64)));
  const uint64_t tail = __builtin_bswap64(settle_borrows(static_cast<uint64_t>(change)));
  *out = '-';
  out += (static_cast<bool>(falls & 1) != both_negative) & (change != 0);
  const auto leading_zeros = static_cast<size_t>(__builtin_ctzll(head | 1 << 16)) / 8;
  store(out, (head | in_each_byte('0')) >> 8 * leading_zeros);
  out += whole_lanes.size() - leading_zeros;
  const uint64_t first_places = head >> 24 | tail << 40;
  const uint64_t last_places = tail >> 24;
  store(store(store(out, '.'), first_places | in_each_byte('0')), last_places | in_each_byte('0'));
  const size_t bits =
      last_places != 0 ? 64 + std::bit_width(last_places) : std::bit_width(first_places);
  return out + (bits + 7) / 8 + (bits != 0);
}

// Nearly all coordinates are short, in range and of one sign in a trip, and are worked on as
// Digits. The others take the way of any decimal.
class DegreeChange final : public Step {
 public:
  DegreeChange(Slot first, Slot last, uint32_t limit, char point, Slot target)
      : stencils_(make_stencils(point)),
        first_(first),
        last_(last),
        target_(target),
        limit_(limit),
        point_(point) {}

  [[gnu::flatten]] void apply(Batch& batch) const override {
    const Lanes* befores = batch.read_digits(first_, stencils_);
    const Lanes* afters = batch.read_digits(last_, stencils_);
    const Field* first = batch.column(first_);
    const Field* last = batch.column(last_);
    const Digits most = digits_of_whole(limit_);
    Field* written = batch.column(target_);
    char* out = batch.arena().array<char>(batch.size() * change_room).data();
    batch.sift([&](Row row) {
      const auto before = std::bit_cast<Digits>(befores[row]);
      const auto after = std::bit_cast<Digits>(afters[row]);
      const bool negative = *first[row].data == '-';
      if (before > most || after > most || negative != (*last[row].data == '-')) [[unlikely]] {
        return write_exactly(batch, row);
      }
      const char* start = out;
      out = write_change(out, before, after, negative);
      written[row] = Field({start, out});
      return Verdict{};
    });
  }

 private:
  Reason read_exactly(const Field& field, Decimal& degrees) const {
    const NumberStatus status = parse_decimal(field.text(), point_, degrees);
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

  Stencils stencils_;
  Slot first_;
  Slot last_;
  Slot target_;
  uint32_t limit_;
  char point_;
};

}  // namespace

std::unique_ptr<Step> make_degree_change(Slot first, Slot last, uint32_t limit, char decimal_point,
                                         Slot target) {
  return std::make_unique<DegreeChange>(first, last, limit, decimal_point, target);
}

}  // namespace mrclean::bike
