#include "core/input/stream.h"

#include <algorithm>
#include <cstring>

namespace mrclean {

size_t Lookahead::read(char* out, size_t size, bool wait) {
  const size_t copied = buffered().copy(out, size);
  take(copied);
  if (copied == size) return size;
  return copied + stream_->read(out + copied, size - copied, wait && copied == 0);
}

bool Lookahead::fill(size_t most, bool wait) {
  const std::string_view kept = buffered();
  if (!kept.empty()) std::memmove(buffer_.data(), kept.data(), kept.size());
  buffer_.resize(kept.size());
  taken_ = 0;
  char* room = buffer_.room(most);
  const size_t count = stream_->read(room, most, wait);
  buffer_.end_at(room + count);
  return count > 0;
}

std::string_view Lookahead::await(size_t size) {
  while (buffered().size() < size && fill(size, true)) {
  }
  return buffered();
}

std::string_view Lookahead::peek(size_t size) {
  constexpr size_t small_read = 512;
  const auto line = [&] {
    const std::string_view start = buffered().substr(0, size);
    return start.substr(0, start.find_first_of("\r\n"));
  };
  while (buffered().size() < size && line().size() == buffered().size()) {
    if (!fill(small_read, true)) break;
  }
  return line();
}

size_t Filter::read(char* out, size_t size, bool wait) {
  constexpr size_t largest_read = size_t{64} << 10;
  size_t done = 0;
  while (done < size) {
    const size_t offered = input_.buffered().size();
    const size_t written = convert({out + done, size - done});
    done += written;
    const bool has_progressed = written > 0 || input_.buffered().size() < offered;
    if (has_progressed) continue;
    if (input_ended_) break;

    const bool must_wait = wait && done == 0;
    const bool has_more = input_.fill(read_size_, must_wait);
    read_size_ = std::min(2 * read_size_, largest_read);
    if (has_more) continue;
    if (!must_wait) break;
    end_input();
    input_ended_ = true;
  }
  return done;
}

}  // namespace mrclean
