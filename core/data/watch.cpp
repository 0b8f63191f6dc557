#include "core/data/watch.h"

namespace mrclean {

void Reading::count(const Fits& fits, const Field* fields, Slot blamed, Batch& batch) const {
  const auto add = [&](Count which, uint32_t count, std::optional<Row> first = {}) {
    if (count == 0) return;
    Occurrence& seen = batch.tally().events[event(which)];
    seen.count += count;
    // Two columns may share the counts, so the earlier line may come second.
    if (first && (!seen.first || batch.origin(*first) < *seen.first))
      seen.set_first(batch.origin(*first), fields[*first].text(), blamed);
  };
  add(Count::values, fits.values);
  add(Count::readable, fits.readable);
  add(Count::only_this, fits.only_this);
  add(Count::only_other, fits.only_other, fits.first_other);
  add(Count::both, fits.both, fits.first_both);
}

}  // namespace mrclean
