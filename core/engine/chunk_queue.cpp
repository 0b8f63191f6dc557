#include "core/engine/chunk_queue.h"

namespace mrclean {

ChunkQueue::ChunkQueue(std::span<const Input> inputs, Crew& crew, size_t most_waiting_bytes,
                       Commit commit)
    : inputs_(inputs),
      crew_(crew),
      most_waiting_bytes_(most_waiting_bytes),
      commit_(std::move(commit)) {}

void ChunkQueue::announce() {
  ++changes_;
  crew_.notify();
}

std::optional<size_t> ChunkQueue::pick_input() {
  std::erase_if(unfinished_, [&](size_t index) {
    return index < first_open_ || !open_[index - first_open_].has_more();
  });
  const bool may_run_ahead = waiting_bytes_ < most_waiting_bytes_;
  for (const size_t index : unfinished_) {
    const OpenInput& input = open_[index - first_open_];
    // What holds up the commit must go on, however much waits for it.
    const bool is_awaited =
        index == first_open_ && input.issued - input.committed < crew_.size() + 2;
    if ((may_run_ahead || is_awaited) && !input.busy) return index;
  }
  const size_t next = first_open_ + open_.size();
  if (next == inputs_.size() || unfinished_.size() == crew_.size()) return std::nullopt;
  // Whoever feeds a pipe may be waiting for an earlier one to be read.
  if (!open_.empty() && !(may_run_ahead && inputs_[next].regular)) return std::nullopt;
  open_.emplace_back();
  unfinished_.push_back(next);
  return next;
}

std::optional<ChunkQueue::Ticket> ChunkQueue::take() {
  while (!crew_.failed()) {
    std::unique_lock lock(mutex_);
    if (const std::optional<size_t> index = pick_input()) {
      OpenInput& input = open_[*index - first_open_];
      input.busy = !input.step_count;
      if (spare_parcels_.empty()) spare_parcels_.push_back(std::make_unique<Parcel>());
      Ticket ticket{*index, input.issued++, std::move(spare_parcels_.back())};
      spare_parcels_.pop_back();
      return ticket;
    }
    if (unfinished_.empty() && first_open_ + open_.size() == inputs_.size()) break;
    const uint64_t seen = changes_;
    lock.unlock();
    crew_.wait_until([&] { return changes_ != seen; });
  }
  return std::nullopt;
}

void ChunkQueue::release(const Ticket& ticket, std::optional<uint64_t> step_count) {
  const std::lock_guard lock(mutex_);
  OpenInput& input = open_[ticket.input - first_open_];
  if (input.step_count) return;
  input.busy = false;
  input.step_count = step_count;
  announce();
}

void ChunkQueue::finish(Ticket ticket) {
  std::unique_lock lock(mutex_);
  waiting_bytes_ += ticket.parcel->footprint();
  open_[ticket.input - first_open_].finished.emplace(ticket.step, std::move(ticket.parcel));
  if (std::exchange(committing_, true)) return;
  while (!open_.empty()) {
    OpenInput& input = open_.front();
    auto next = input.finished.extract(input.committed);
    if (!next) break;
    Parcel& parcel = *next.mapped();
    const size_t footprint = parcel.footprint();
    const bool ends_input = input.committed + 1 == input.step_count;
    lock.unlock();
    commit_(first_open_, parcel, ends_input);
    parcel.clear();
    lock.lock();
    waiting_bytes_ -= footprint;
    spare_parcels_.push_back(std::move(next.mapped()));
    ++input.committed;
    if (ends_input) {
      open_.pop_front();
      ++first_open_;
    }
    announce();
  }
  committing_ = false;
}

}  // namespace mrclean
