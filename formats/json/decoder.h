#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "formats/json/object_reader.h"

namespace mrclean {

// Objects, one a line, in one array, or one after another.
class JsonFormat final : public Format {
 public:
  explicit JsonFormat(JsonLayout layout) : layout_(std::move(layout)) {}

  bool has_first_rows(std::string_view text) const override {
    return JsonFirstRows(text, layout_.options).are_complete();
  }
  std::unique_ptr<Decoder> open(const Head& head) const override;

 private:
  JsonLayout layout_;
};

}  // namespace mrclean
