#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/system/file.h"

namespace mrclean::spark {

// A socket to the Python that serves this process; driver/channel.py is the other end. A message is
//
//   [count][size of field 1]...[size of field N][field 1]...[field N]
//
// where the count and the sizes are 64-bit numbers in this machine's byte order. A request's first
// field is its name. A reply's first field is empty, unless it says what went wrong.
class Channel {
 public:
  using Fields = std::vector<std::string_view>;
  // Thrown once the other end has gone.
  class Closed : public SystemError {
   public:
    Closed() : SystemError(failure("Spark has stopped")) {}
  };

  explicit Channel(File socket) : socket_(std::move(socket)) {}

  // Sends a request that has no reply.
  void tell(const Fields& request);
  // Sends a request and returns its reply, whose fields are padded and live until the next reply.
  // Throws SystemError if the request failed at the other end.
  Fields ask(const Fields& request);
  // Ends the connection. Unlike the other members, any thread may call it.
  void hang_up() const;

 private:
  void send_all(std::string_view bytes);
  void receive_all(void* out, size_t size);

  File socket_;
  Bytes reply_;
};

}  // namespace mrclean::spark
