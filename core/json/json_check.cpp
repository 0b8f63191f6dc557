#include "core/json/json_check.h"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "core/base/text.h"

namespace mrclean {
namespace {

// RapidJSON names the members.
// NOLINTBEGIN(readability-identifier-naming)
class Checker : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Checker> {
 public:
  // RapidJSON lets the escape of a lone surrogate pass, and decodes it to bytes that are no UTF-8.
  static bool String(const char* data, size_t size, bool /*copy*/) {
    constexpr char lead_of_surrogate = '\xED';
    const std::string_view text(data, size);
    return text.find(lead_of_surrogate) == text.npos || is_utf8(text);
  }
  bool StartObject() { return enter(); }
  bool StartArray() { return enter(); }
  bool EndObject(size_t /*count*/) { return leave(); }
  bool EndArray(size_t /*count*/) { return leave(); }
  // NOLINTEND(readability-identifier-naming)

 private:
  static constexpr size_t deepest = 256;

  bool enter() {
    ++depth_;
    return depth_ <= deepest;
  }
  bool leave() {
    --depth_;
    return true;
  }

  size_t depth_ = 0;
};

}  // namespace

bool is_json(std::string_view text) {
  thread_local rapidjson::Reader reader;
  rapidjson::MemoryStream stream(text.data(), text.size());
  Checker checker;
  // The reader takes a NUL for the end.
  return !reader.Parse(stream, checker).IsError() && stream.Tell() == text.size();
}

}  // namespace mrclean
