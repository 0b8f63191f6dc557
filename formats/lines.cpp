#include "formats/lines.h"

namespace mrclean {
namespace {

class RawLinesDecoder final : public Decoder {
 public:
  explicit RawLinesDecoder(Slot slot) : slot_(slot) {}

  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    Field* lines = batch.column(slot_);
    return for_each_line(chunk.text, [&](std::string_view line, uint32_t number) {
      lines[batch.size()] = Field(line);
      batch.add_row(line, number);
      if (batch.room() == 0) flush();
    });
  }

 private:
  Slot slot_;
};

}  // namespace

std::unique_ptr<Decoder> RawLinesFormat::open(const Head& /*head*/) const {
  return std::make_unique<RawLinesDecoder>(line_);
}

}  // namespace mrclean
