#include "core/engine/chunk_queue.h"

namespace mrclean {

ChunkQueue::ChunkQueue(std::span<const Input> inputs, ThreadPool& pool, size_t most_waiting_bytes,
                       Commit commit)
    : inputs_(inputs),
      pool_(pool),
      most_waiting_bytes_(most_waiting_bytes),
      commit_(std::move(commit)) {}

void ChunkQueue::announce() {
  ++changes_;
  pool_.notify();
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
        index == first_open_ && input.issued - input.committed < pool_.size() + 2;
    if ((may_run_ahead || is_awaited) && !input.busy) return index;
  }
  const size_t next = first_open_ + open_.size();
  if (next == inputs_.size() || unfinished_.size() == pool_.size()) return std::nullopt;
  // Whoever feeds a pipe may be waiting for an earlier one to be read.
  if (!open_.empty() && !(may_run_ahead && inputs_[next].regular)) return std::nullopt;
  open_.emplace_back();
  unfinished_.push_back(next);
  return next;
}

std::optional<ChunkQueue::Ticket> ChunkQueue::take() {
  while (!pool_.failed()) {
    std::unique_lock lock(mutex_);
    if (const std::optional<size_t> index = pick_input()) {
      OpenInput& input = open_[*index - first_open_];
      input.busy = !input.step_count;
      if (spare_results_.empty()) spare_results_.push_back(std::make_unique<ChunkResult>());
      Ticket ticket{*index, input.issued++, std::move(spare_results_.back())};
      spare_results_.pop_back();
      return ticket;
    }
    if (unfinished_.empty() && first_open_ + open_.size() == inputs_.size()) break;
    const uint64_t seen = changes_;
    lock.unlock();
    pool_.wait_until([&] { return changes_ != seen; });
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

void ChunkQueue::await_turn(const Ticket& ticket) {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (ticket.input == first_open_ && ticket.step == open_.front().committed) return;
    const uint64_t seen = changes_;
    lock.unlock();
    pool_.wait_until([&] { return changes_ != seen; });
  }
}

void ChunkQueue::finish(Ticket ticket) {
  std::unique_lock lock(mutex_);
  waiting_bytes_ += ticket.result->footprint();
  open_[ticket.input - first_open_].finished.emplace(ticket.step, std::move(ticket.result));
  while (commit_next(lock)) {
  }
}

// Returns whether there was a result to commit, and no other worker was committing one.
bool ChunkQueue::commit_next(std::unique_lock<std::mutex>& lock) {
  if (committing_ || open_.empty()) return false;
  OpenInput& input = open_.front();
  auto next = input.finished.extract(input.committed);
  if (!next) return false;
  ChunkResult& result = *next.mapped();
  const size_t footprint = result.footprint();
  const bool ends_input = input.committed + 1 == input.step_count;
  committing_ = true;
  lock.unlock();
  const Remainder remainder = [&] {
    const WorkScope in_turn(Work::serial);
    return commit_(first_open_, result, ends_input);
  }();

  lock.lock();
  committing_ = false;
  ++input.committed;
  if (ends_input) {
    open_.pop_front();
    ++first_open_;
  }
  announce();
  lock.unlock();
  remainder();
  result.clear();

  lock.lock();
  waiting_bytes_ -= footprint;
  if (spare_results_.size() <= pool_.size()) spare_results_.push_back(std::move(next.mapped()));
  announce();
  return true;
}

}  // namespace mrclean
