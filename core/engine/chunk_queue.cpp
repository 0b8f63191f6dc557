#include "core/engine/chunk_queue.h"

#include <cassert>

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

// Unlocks the mutex while it waits.
void ChunkQueue::await_change(std::unique_lock<std::mutex>& lock) {
  const uint64_t seen = changes_;
  lock.unlock();
  pool_.wait_until([&] { return changes_ != seen; });
  lock.lock();
}

ChunkQueue::OpenInput& ChunkQueue::open_input(size_t index) {
  assert(index >= first_open_ && index - first_open_ < open_.size());
  return open_[index - first_open_];
}

std::optional<size_t> ChunkQueue::pick_input() {
  std::erase_if(unfinished_,
                [&](size_t index) { return index < first_open_ || !open_input(index).has_more(); });
  const bool may_run_ahead = waiting_bytes_ < most_waiting_bytes_;
  const size_t most_uncommitted = pool_.size() + 2;  // enough to keep every worker busy
  for (const size_t index : unfinished_) {
    const OpenInput& input = open_input(index);
    // What holds up the commit must go on, however much waits for it.
    const bool is_awaited =
        index == first_open_ && input.issued - input.committed < most_uncommitted;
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
  std::unique_lock lock(mutex_);
  while (!pool_.failed()) {
    if (const std::optional<size_t> index = pick_input()) {
      OpenInput& input = open_input(*index);
      input.busy = !input.step_count;
      if (spare_results_.empty()) spare_results_.push_back(std::make_unique<ChunkResult>());
      Ticket ticket{*index, input.issued, std::move(spare_results_.back())};
      ++input.issued;
      spare_results_.pop_back();
      return ticket;
    }
    if (unfinished_.empty() && first_open_ + open_.size() == inputs_.size()) break;
    await_change(lock);
  }
  return std::nullopt;
}

void ChunkQueue::release(Ticket& ticket, std::optional<uint64_t> step_count) {
  const std::lock_guard lock(mutex_);
  OpenInput& input = open_input(ticket.input);
  if (!input.step_count) {
    input.busy = false;
    input.step_count = step_count;
    announce();
  }
  ticket.ends_input = ticket.step + 1 == input.step_count;
}

void ChunkQueue::await_turn(const Ticket& ticket) {
  std::unique_lock lock(mutex_);
  while (ticket.input != first_open_ || ticket.step != open_.front().committed) await_change(lock);
}

void ChunkQueue::finish(Ticket ticket) {
  std::unique_lock lock(mutex_);
  waiting_bytes_ += ticket.result->footprint();
  open_input(ticket.input).finished.emplace(ticket.step, std::move(ticket.result));
  bool has_committed = true;
  while (has_committed) has_committed = commit_next(lock);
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
