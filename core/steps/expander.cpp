#include "core/steps/expander.h"

namespace mrclean {

Expander::Expander(Batch& old_rows, Downstream& next, const Slots& carried)
    : old_rows_(old_rows),
      next_(next),
      out_(next.spare_batch()),
      pending_(old_rows.pending_discards()) {
  out_.clear();  // a failed chunk leaves its rows behind
  columns_.reserve(carried.size());
  for (const Slot slot : carried) columns_.emplace_back(old_rows.text(slot), out_.column(slot));
}

void Expander::finish() {
  pass_discards(UINT32_MAX);
  flush();
}

// Moves the discards up to the old row `last` to the new batch, in their places among the rows.
void Expander::pass_discards(Row last) {
  while (!pending_.empty() && pending_.front().row <= last) {
    complete_rows();
    out_.add_discard(pending_.front());
    pending_ = pending_.subspan(1);
    if (out_.room() == 0) flush();
  }
}

// Gives the waiting rows their carried columns, and adds them to the new batch.
void Expander::complete_rows() {
  const Rows sources(sources_.data(), waiting_);
  waiting_ = 0;
  for (const auto& [from, to] : columns_) {
    Field* next = to + out_.size();
#pragma GCC unroll 4
    for (const Row row : sources) *next++ = from[row];
  }
  for (const Row row : sources)
    out_.add_row(next_.next_part(old_rows_.position(row)), old_rows_.record(row));
}

void Expander::flush() {
  complete_rows();
  out_.seal();
  next_.push(out_);
  out_.clear();
  bytes_ = 0;
}

}  // namespace mrclean
