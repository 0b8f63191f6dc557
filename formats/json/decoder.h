#pragma once

#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/json/object_reader.h"

namespace mrclean {

// A slot whose strings are of another kind than the layout's style gives.
struct OwnKind {
  Slot slot;
  FieldKind kind;
};

// JSON objects: one a line, in one array, or one after another. An input's first rows tell which.
class JsonFormat final : public Format {
 public:
  explicit JsonFormat(JsonLayout layout, std::vector<OwnKind> kinds = {})
      : layout_(std::move(layout)), kinds_(std::move(kinds)) {}

  bool has_first_rows(std::string_view text) const override {
    return JsonFirstRows(text, layout_.options).are_complete();
  }
  std::unique_ptr<Decoder> open(const Head& head) const override;

 private:
  JsonLayout layout_;
  std::vector<OwnKind> kinds_;
};

}  // namespace mrclean
