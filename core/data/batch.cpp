#include "core/data/batch.h"

#include <algorithm>
#include <numeric>

namespace mrclean {
namespace {

// Wider tables get fewer rows, so that a batch stays near the size of the first-level cache.
constexpr size_t most_fields = 3000;

}  // namespace

Batch::Batch(size_t slots)
    : capacity_(std::clamp<size_t>(most_fields / std::max<size_t>(slots, 1), 1, most_rows)),
      fields_(slots * capacity_),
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

void Batch::clear() {
  size_ = live_count_ = 0;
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
