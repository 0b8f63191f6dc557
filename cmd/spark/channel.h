#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/system/file.h"

namespace mrclean::spark {

// A socket to the Python that serves this process; driver/channel.py is the other end. A message is
// a count, that many sizes, and that many fields. A request's first field names it.
class Channel {
 public:
  using Fields = std::vector<std::string_view>;
  // Thrown once the other end has gone.
  class Closed : public SystemError {
   public:
    Closed() : SystemError(failure("Spark has stopped")) {}
  };

  explicit Channel(File socket) : socket_(std::move(socket)) {}

  // For a request that has no reply.
  void tell(const Fields& request);
  // The fields are padded, and live until the next reply. Throws SystemError if it failed there.
  Fields ask(const Fields& request);
  // Any thread may call it.
  void hang_up() const;

 private:
  void send_all(std::string_view bytes);
  void receive_all(void* out, size_t size);

  File socket_;
  Bytes reply_;
};

}  // namespace mrclean::spark
