#include "core/data/batch.h"

#include <algorithm>
#include <numeric>

namespace mrclean {
namespace {

// Wider tables get fewer rows, so that a batch stays in the first-level cache, even where another
// thread has half of it. Below a few dozen rows the calls would cost more than the cache saves.
size_t rows_for(size_t slots) {
  const auto rows_in = [&](size_t fields) { return std::max<size_t>(fields / (slots + 1), 1); };
  return std::min(std::max(rows_in(900), std::min<size_t>(rows_in(3000), 48)), Batch::most_rows);
}

}  // namespace

Batch::Batch(size_t slots)
    : capacity_(rows_for(slots)),
      fields_(slots * capacity_),
      numbers_(slots),
      records_(capacity_),
      live_(capacity_),
      losses_(capacity_) {}

void Batch::count_into(Tally& tally, std::vector<Discard>* discards) {
  tally_ = &tally;
  discards_ = discards;
}

void Batch::skip(std::string_view raw, uint32_t line, Reason reason) {
  ++tally_->read;
  (*tally_)[reason].note(line, raw);
  if (discards_ != nullptr) discards_->push_back({line, {reason}, raw});
}

void Batch::seal(uint64_t first_position) {
  first_position_ = first_position;
  live_count_ = size_;
  std::iota(live_.data(), live_.data() + size_, Row{0});
}

const Lanes* Batch::read_digits(Slot slot, const Stencils& stencils) {
  Lanes* digits = arena_.array<Lanes>(size_).data();
  stencils.read(column(slot), rows(), digits);
  return digits;
}

void Batch::clear() {
  size_ = live_count_ = 0;
  std::ranges::fill(numbers_, nullptr);
  own_positions_.clear();
  arena_.clear();
}

void Batch::count_losses(std::span<const Loss> losses) {
  for (const auto& [row, verdict] : losses) {
    const Record& lost = records_[row];
    const bool blames = verdict.blamed != no_slot;
    (*tally_)[verdict.reason].note(
        lost.line, blames ? column(verdict.blamed)[row].text() : lost.raw(), verdict.blamed);
    if (discards_ != nullptr) discards_->push_back({lost.line, verdict, lost.raw()});
  }
}

}  // namespace mrclean
