#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/json/object_reader.h"

namespace mrclean {

// One object a line, or one array of objects, whose first rows are its first elements.
class JsonFormat final : public Format {
 public:
  explicit JsonFormat(JsonLayout layout) : layout_(std::move(layout)) {}

  bool has_first_rows(std::string_view text) const override { return holds_first_objects(text); }
  std::unique_ptr<Decoder> open(const Head& head) const override;

  static bool holds_first_objects(std::string_view text);
  // Whether text of an unknown kind is JSON.
  static bool recognises(std::string_view head);
  // The keys of the first rows, in the order in which they appear.
  static std::vector<std::string> first_keys(std::string_view head);

 private:
  JsonLayout layout_;
};

}  // namespace mrclean
