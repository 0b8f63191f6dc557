#include "core/profile/extremes.h"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace mrclean {
namespace {

// The greatest numbers of one batch, by insertion sort.
class Ranking {
 public:
  struct Rank {
    double value;
    uint64_t count;
    Row first;
  };

  void add(double value, uint64_t count, Row row) {
    size_t place = size_;
    while (place > 0 && ranks_[place - 1].value < value) --place;
    if (place > 0 && ranks_[place - 1].value == value) {
      Rank& equal = ranks_[place - 1];
      equal.count += count;
      equal.first = std::min(equal.first, row);
      return;
    }
    if (place == ranks_.size()) return;
    size_ = std::min(size_ + 1, ranks_.size());
    for (size_t i = size_ - 1; i > place; --i) ranks_[i] = ranks_[i - 1];
    ranks_[place] = {value, count, row};
  }

  std::span<const Rank> ranks() const { return {ranks_.data(), size_}; }

 private:
  std::array<Rank, Extremes::limit> ranks_;
  size_t size_ = 0;
};

Extremes::Entry entry_for(const Ranking::Rank& rank, const WeightedValues& values) {
  const Field& field = values.fields[rank.first];
  Extremes::Entry entry{rank.value, rank.count, values.places[rank.first], {}, 0};
  static_assert(sizeof entry.text <= padding);
  std::memcpy(entry.text.data(), field.data, entry.text.size());
  entry.size = static_cast<uint8_t>(std::min<size_t>(field.size, entry.text.size()));
  return entry;
}

// Both entries are of one value.
Extremes::Entry sum_of(const Extremes::Entry& a, const Extremes::Entry& b) {
  Extremes::Entry sum = a.first.position < b.first.position ? a : b;
  sum.count = a.count + b.count;
  return sum;
}

}  // namespace

void Extremes::add(const WeightedValues& values, Rows rows, const double* numbers, double sign) {
  if (rows.empty()) return;
  Ranking ranking;
  // In a column that rises, such as an id, every row is wanted. Taken backwards, they need no move.
  const bool rises = sign * numbers[rows.front()] < sign * numbers[rows.back()];
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row row = rows[rises ? rows.size() - 1 - i : i];
    ranking.add(sign * numbers[row], values.weights[row], row);
  }
  std::array<Entry, limit> added;
  const std::span<const Ranking::Rank> ranks = ranking.ranks();
  for (size_t i = 0; i < ranks.size(); ++i) added[i] = entry_for(ranks[i], values);
  merge(std::span(added).first(ranks.size()));
}

void Extremes::merge(std::span<const Entry> others) {
  assert(std::ranges::is_sorted(others, std::greater(), &Entry::value));
  std::array<Entry, limit> merged;
  std::span<const Entry> own = entries_;
  size_t count = 0;
  for (; count < limit && !(own.empty() && others.empty()); ++count) {
    if (others.empty() || (!own.empty() && own[0].value > others[0].value)) {
      merged[count] = own[0];
      own = own.subspan(1);
    } else if (own.empty() || others[0].value > own[0].value) {
      merged[count] = others[0];
      others = others.subspan(1);
    } else {
      merged[count] = sum_of(own[0], others[0]);
      own = own.subspan(1);
      others = others.subspan(1);
    }
  }
  entries_.assign(merged.begin(), merged.begin() + count);
  if (count == limit) threshold_ = entries_.back().value;
}

}  // namespace mrclean
