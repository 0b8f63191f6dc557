#include "core/engine/write_queue.h"

#include "core/system/cpu_shares.h"

namespace mrclean {

Bytes WriteQueue::take_spare_text() {
  if (spare_texts_.empty()) return {};
  Bytes text = std::move(spare_texts_.back());
  spare_texts_.pop_back();
  return text;
}

void WriteQueue::run(PendingWrite write, Bytes& text) {
  std::unique_lock lock(mutex_);
  if (writers_ > 0 && text.capacity() <= free_bytes_) {
    free_bytes_ -= text.capacity();
    waiting_.push_back({std::move(write), std::move(text)});
    text = take_spare_text();
    return;
  }
  const WorkScope writing(Work::writing);
  ++writers_;
  lock.unlock();
  write();
  lock.lock();
  // The last writer takes over what waits.
  while (writers_ == 1 && !waiting_.empty()) {
    Waiting next = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    next.write();
    lock.lock();
    free_bytes_ += next.text.capacity();
    spare_texts_.push_back(std::move(next.text));
  }
  --writers_;
}

}  // namespace mrclean
