#pragma once

#include <array>

#include "core/data/encoder.h"

namespace mrclean {

// One worker's space for turning a batch into separate output rows.
class alignas(64) Renderer {
 public:
  // Calls `visit(row, text)` for each live row. The padded text lives until the next render().
  template <typename Visit>
  void render(const Encoder& encoder, const Batch& batch, Visit visit) {
    text_.clear();
    encoder.encode(batch, text_, &bounds_[1]);
    const size_t* bound = bounds_.data();
    for (const Row row : batch.rows()) {
      visit(row, std::string_view(text_.data() + bound[0], bound[1] - bound[0]));
      ++bound;
    }
  }

 private:
  Bytes text_;
  std::array<size_t, Batch::most_rows + 1> bounds_{};
};

}  // namespace mrclean
