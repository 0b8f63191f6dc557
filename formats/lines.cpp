#include "formats/lines.h"

namespace mrclean {
namespace {

class RawLinesDecoder final : public Decoder {
 public:
  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    return for_each_line(chunk.text, [&](std::string_view line, uint32_t number) {
      batch.add_row(line, number);
      if (batch.room() == 0) flush();
    });
  }
};

}  // namespace

std::unique_ptr<Decoder> RawLinesFormat::open(const Head& /*head*/) const {
  return std::make_unique<RawLinesDecoder>();
}

void RawLinesEncoder::encode(const Batch& batch, Bytes& out, size_t* ends) const {
  if (batch.rows().empty()) return;
  // Rows lie in order in one chunk, so their span bounds the output.
  const char* first = batch.record(batch.rows().front()).data;
  const char* last = batch.record(batch.rows().back()).raw().end();
  char* next = out.room(static_cast<size_t>(last - first) + 1);
  const char* base = out.data();
  for (const Row row : batch.rows()) {
    next = copy_padded(next, batch.record(row).raw());
    *next++ = '\n';
    *ends++ = static_cast<size_t>(next - base);
  }
  out.end_at(next);
}

}  // namespace mrclean
