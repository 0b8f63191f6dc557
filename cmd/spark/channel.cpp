#include "cmd/spark/channel.h"

#include <sys/socket.h>

#include <cerrno>
#include <numeric>

namespace mrclean::spark {

void Channel::send_all(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(socket_.descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) throw Closed();
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
}

void Channel::receive_all(void* out, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count =
        recv(socket_.descriptor(), static_cast<char*>(out) + done, size - done, 0);
    if (count == 0 || (count < 0 && errno != EINTR)) throw Closed();
    if (count > 0) done += static_cast<size_t>(count);
  }
}

void Channel::tell(const Fields& request) {
  Bytes sizes;
  sizes.append_value(uint64_t{request.size()});
  for (const std::string_view field : request) sizes.append_value(uint64_t{field.size()});
  send_all(sizes.view());
  for (const std::string_view field : request) send_all(field);
}

Channel::Fields Channel::ask(const Fields& request) {
  tell(request);
  uint64_t count = 0;
  receive_all(&count, sizeof count);
  std::vector<uint64_t> sizes(count);
  receive_all(sizes.data(), count * sizeof(uint64_t));
  reply_.resize(std::reduce(sizes.begin(), sizes.end()));
  receive_all(reply_.data(), reply_.size());

  // The first field is empty, or says what went wrong, perhaps in several lines.
  if (sizes.at(0) > 0) throw SystemError(failure("{}", Lines{printable_lines(reply_.view())}));
  Fields reply;
  const char* next = reply_.data();
  for (const uint64_t size : std::span(sizes).subspan(1)) {
    reply.emplace_back(next, size);
    next += size;
  }
  return reply;
}

void Channel::hang_up() const { shutdown(socket_.descriptor(), SHUT_RDWR); }

}  // namespace mrclean::spark
