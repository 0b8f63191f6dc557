#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <vector>

#include "core/base/error.h"
#include "core/collect/state_accumulator.h"

// The variance is (n * Q - S * S) / (n * (n - 1)), where S is the sum and Q the sum of squares.
// With whole numbers that is exact, so it loses no digits and does not depend on the rows' order.
// The values of each scale are summed apart, in words that cannot overflow. Only the result needs
// numbers of any size.
namespace mrclean {
namespace {

// A whole number, lowest word first.
template <size_t size>
struct Words {
  std::array<uint64_t, size> words{};

  // Adds the term from word `at` on.
  void add(Uint128 term, size_t at = 0) {
    for (; term != 0; ++at) {
      assert(at < size);
      const Uint128 sum = Uint128{words[at]} + static_cast<uint64_t>(term);
      words[at] = static_cast<uint64_t>(sum);
      term = (term >> 64) + (sum >> 64);
    }
  }
  void save(Bytes& out) const {
    char* next = out.room(size * longest_varint);
    for (const uint64_t word : words) next = write_varint(next, word);
    out.end_at(next);
  }
  void merge(const char*& saved) {
    for (size_t at = 0; at < size; ++at) add(read_varint(saved), at);
  }
  mpz_class value() const {
    mpz_class whole;
    constexpr int lowest_first = -1;
    mpz_import(whole.get_mpz_t(), size, lowest_first, sizeof(uint64_t), /*endian=*/0, /*nails=*/0,
               words.data());
    return whole;
  }
};

// The sums of the values that have one scale. They cannot overflow, since a mantissa has 120 bits
// and there are fewer than 2^64 values.
struct Sums {
  int32_t scale;
  uint64_t count = 0;
  Words<3> gains{};
  Words<3> losses{};
  Words<5> squares{};
  Sums* next = nullptr;  // a table keeps a group's scales in a list

  void add(Int128 mantissa) {
    const auto magnitude = static_cast<Uint128>(mantissa < 0 ? -mantissa : mantissa);
    const Uint128 low = static_cast<uint64_t>(magnitude);
    const Uint128 high = magnitude >> 64;
    ++count;
    Words<3>& side = mantissa < 0 ? losses : gains;
    side.add(magnitude);
    squares.add(low * low);
    squares.add(2 * low * high, 1);
    squares.add(high * high, 2);
  }
  // The count is saved first and is never 0, so a 0 can end a list of these.
  void save(Bytes& out) const {
    char* end = write_varint(out.room(2 * longest_varint), count);
    out.end_at(write_varint(end, static_cast<uint16_t>(scale)));
    gains.save(out);
    losses.save(out);
    squares.save(out);
  }
};

struct SumsInTable {
  Sums* first = nullptr;  // in the table's arena

  void add(const Decimal& number, Arena& arena) {
    Sums* sums = first;
    while (sums != nullptr && sums->scale != number.scale) sums = sums->next;
    if (sums == nullptr) {
      sums = new (arena.array<Sums>(1).data()) Sums{.scale = number.scale, .next = first};
      first = sums;
    }
    sums->add(number.mantissa);
  }
  void save(Bytes& out) const {
    for (const Sums* sums = first; sums != nullptr; sums = sums->next) sums->save(out);
    out.push_back(0);
  }
};

mpz_class ten_to(int64_t power) {
  mpz_class result;
  mpz_ui_pow_ui(result.get_mpz_t(), 10, static_cast<uint64_t>(power));
  return result;
}

// Takes the square root, and rounds it as a quotient is rounded. Returns false if it does not fit.
// The whole part of twice the root tells on which side of a half the root lies.
bool rounded_root(const mpq_class& square, Decimal& out) {
  int places = Decimal::quotient_places;
  mpq_class scaled;  // the square of twice the root, in units of the last place
  mpz_class twice;
  const mpz_class enough = 2 * ten_to(Decimal::quotient_digits - 1);
  for (;; ++places) {
    scaled = 4 * square * ten_to(2 * places);
    twice = sqrt(mpz_class(scaled));
    if (twice >= enough || square == 0 || places == Decimal::most_scale) break;
  }
  mpz_class root = (twice + 1) / 2;
  const bool is_tie = twice % 2 == 1 && twice * twice == scaled;
  if (is_tie && root % 2 == 1) --root;
  while (root != 0 && root % 10 == 0) {
    root /= 10;
    --places;
  }
  if (root >= ten_to(Decimal::most_digits)) return false;
  const Uint128 mantissa = Uint128{mpz_class(root >> 64).get_ui()} << 64 | root.get_ui();
  return fit(static_cast<Int128>(mantissa), places, out);
}

struct MergedSums {
  std::vector<Sums> all;

  Sums& sums_at(int32_t scale) {
    const auto same = std::ranges::find(all, scale, &Sums::scale);
    if (same != all.end()) return *same;
    return all.emplace_back(Sums{scale});
  }
  void merge(const char*& saved) {
    for (;;) {
      const uint64_t count = read_varint(saved);
      if (count == 0) return;
      const int32_t scale = static_cast<int16_t>(read_varint(saved));
      Sums& sums = sums_at(scale);
      sums.count += count;
      sums.gains.merge(saved);
      sums.losses.merge(saved);
      sums.squares.merge(saved);
    }
  }
  void save(Bytes& out) const {
    for (const Sums& sums : all) sums.save(out);
    out.push_back(0);
  }

  Field result(const Aggregation& spec, Arena& arena) const {
    int32_t scale = 0;
    for (const Sums& sums : all) scale = std::max(scale, sums.scale);
    mpz_class count;
    mpz_class sum;
    mpz_class squares;
    for (const Sums& sums : all) {
      const mpz_class unit = ten_to(scale - sums.scale);
      count += sums.count;
      sum += (sums.gains.value() - sums.losses.value()) * unit;
      squares += sums.squares.value() * unit * unit;
    }
    if (count < 2) return Field(FieldKind::null);
    mpq_class variance(count * squares - sum * sum, count * (count - 1) * ten_to(2 * scale));
    variance.canonicalize();
    Number deviation{{}, false};
    if (!rounded_root(variance, deviation.value)) throw too_many_digits(spec);
    return to_field(deviation, arena);
  }
};

}  // namespace

std::unique_ptr<Accumulator> make_stddev(const Aggregation& spec) {
  return accumulate<SumsInTable, MergedSums>(
      spec, [slot = spec.input](Batch& batch, Rows rows, auto state_of, Arena& arena) {
        const Number* numbers = batch.read<Number>(slot);
        for (const Row row : rows) {
          if (!numbers[row].null) state_of(row).add(numbers[row].value, arena);
        }
      });
}

}  // namespace mrclean
