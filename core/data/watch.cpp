#include "core/data/watch.h"

namespace mrclean {

void Reading::count(const Fits& fits, const Field* fields, Slot blamed, Batch& batch) const {
  Tally& tally = batch.tally();
  tally.add(counter(Count::values), fits.values);
  tally.add(counter(Count::readable), fits.readable);
  tally.add(counter(Count::only_this), fits.only_this);
  const auto add = [&](Case which, uint32_t count, Row first) {
    if (count == 0) return;
    Occurrence& seen = tally.events[event(which)];
    seen.count += count;
    // Two columns may share the counts, so the earlier line may come second.
    if (!seen.first || batch.origin(first) < *seen.first)
      seen.set_first(batch.origin(first), fields[first].text(), blamed);
  };
  add(Case::only_other, fits.only_other, fits.first_other);
  add(Case::both, fits.both, fits.first_both);
}

}  // namespace mrclean
