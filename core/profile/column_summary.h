#pragma once

#include <array>
#include <cstdint>

#include "core/data/batch.h"
#include "core/profile/measures.h"
#include "core/profile/value_counts.h"

namespace mrclean {

inline Event first_event_of(Slot slot) { return events::first_free + slot * trait_count; }

// What some rows hold in one column. However the rows are shared out among summaries, merging
// those gives the same profile.
class ColumnSummary {
 public:
  ColumnSummary(Slot slot, size_t value_limit) : slot_(slot), values_(value_limit) {}

  // Batches must come in input order. The first field of each trait goes into the batch's tally.
  void add(Batch& batch);
  void merge(ColumnSummary other);

  // These are for a summary that was made by merging.
  // How many more dates fit only day-first than only month-first.
  int64_t day_first_lead() const;
  // `total` is the job's tally. The whole table's lead settles dates that show no order themselves.
  ColumnProfile finish(const Tally& total, int64_t table_lead) &&;

 private:
  uint64_t& count_of(Trait trait) { return counts_[static_cast<size_t>(trait)]; }
  uint64_t count_of(Trait trait) const { return counts_[static_cast<size_t>(trait)]; }
  Event event_of(Trait trait) const { return first_event_of(slot_) + static_cast<Event>(trait); }
  void measure_repeats();

  Slot slot_;
  const Dialect* dialect_ = nullptr;  // known from the first batch on
  std::array<uint64_t, trait_count> counts_{};
  ValueCounts values_;
  Measures measures_;
};

}  // namespace mrclean
