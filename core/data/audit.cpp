#include "core/data/audit.h"

namespace mrclean {

void Reading::count(const Fits& fits, const Field* fields, Slot blamed, Batch& batch) const {
  Tally& tally = batch.tally();
  tally.add(counter(Count::values), fits.values);
  tally.add(counter(Count::readable), fits.readable);
  tally.add(counter(Count::only_this), fits.only_this);
  if (fits.day_first > 0) {
    tally.add(counter(Count::day_first), fits.day_first);
    tally.add(counter(Count::only_day_first), fits.only_day_first);
  }
  const auto add = [&](Case which, RowCount rows) {
    const auto [count, first] = rows;
    if (count == 0) return;
    Occurrence& seen = tally.events[event(which)];
    seen.count += count;
    // Two columns may share the counts, so the earlier line may come second.
    if (!seen.first || batch.origin(first) < *seen.first)
      seen.set_first(batch.origin(first), fields[first].text(), blamed);
  };
  add(Case::only_other, fits.only_other);
  add(Case::both, fits.both);
  add(Case::open_century, fits.open_century);
  add(Case::open_order, fits.open_order);
}

void CodeColumn::count(const Field* fields, Rows rows, Batch& batch) const {
  for (const Row row : rows) {
    if (fields[row].text() == "NA")
      batch.tally().events[taken_for_null].note(batch.origin(row), fields[row].text());
  }
}

std::optional<CodeColumn> Audit::audit_codes(const std::string& name, const Type& type) {
  if (!type.traits().holds_codes || !type.dialect().nulls.are_usual()) return std::nullopt;
  return codes.emplace_back(CodeColumn{name, add_events(1)});
}

}  // namespace mrclean
