#include "core/engine/row_writer.h"

#include <array>

namespace mrclean {
namespace {

// The line of the nth live row goes from the nth of these offsets to the next.
using LineBounds = std::array<size_t, most_rows + 1>;

void encode_rows(const Encoder& encoder, Batch& batch, Bytes& out, LineBounds& bounds) {
  bounds[0] = out.size();
  encoder.encode(batch, out, &bounds[1]);
}

class RowWriter final : public Sink {
 public:
  RowWriter(std::shared_ptr<const Encoder> encoder, Slot part)
      : encoder_(std::move(encoder)), part_(part) {}

  void add(size_t /*worker*/, Batch& batch) override {
    LineBounds bounds;
    encode_rows(*encoder_, batch, batch.result().text, bounds);
    batch.tally().rows_out += batch.rows().size();
    if (part_ != no_slot) mark_parts(batch, bounds);
  }

 private:
  // Notes each line at which the file changes.
  void mark_parts(Batch& batch, const LineBounds& bounds) const {
    std::vector<ChunkResult::FileStart>& parts = batch.result().parts;
    const Field* keys = batch.text(part_);
    std::string_view previous;
    const size_t* start = bounds.data();
    for (const Row row : batch.rows()) {
      const std::string_view key = keys[row].text();
      // The sort gives the rows of one file the same view, which spares comparing their text.
      const bool is_same_view = key.data() == previous.data() && key.size() == previous.size();
      if (!is_same_view && (parts.empty() || parts.back().key != key))
        parts.push_back({std::string(key), *start});
      previous = key;
      ++start;
    }
  }

  std::shared_ptr<const Encoder> encoder_;
  Slot part_;
};

class LineEncoder final : public Encoder {
 public:
  explicit LineEncoder(Slot line) : line_(line) {}

  void encode(Batch& batch, Bytes& out, size_t* ends) const override {
    const Field* lines = batch.text(line_);
    size_t size = 0;
#pragma GCC unroll 8
    for (const Row row : batch.rows()) size += lines[row].size + 1;
    char* next = out.room(size);
    const char* base = out.data();
    for (const Row row : batch.rows()) {
      next = store(copy_padded(next, lines[row].text()), '\n');
      *ends++ = static_cast<size_t>(next - base);
    }
    out.end_at(next);
  }

 private:
  Slot line_;
};

}  // namespace

std::unique_ptr<Sink> make_row_writer(std::shared_ptr<const Encoder> encoder, Slot part) {
  return std::make_unique<RowWriter>(std::move(encoder), part);
}

std::unique_ptr<Step> make_render_step(std::shared_ptr<const Encoder> encoder, Slot line) {
  return make_step([encoder = std::move(encoder), line](Batch& batch) {
    Bytes& text = batch.new_buffer();
    LineBounds bounds;
    encode_rows(*encoder, batch, text, bounds);
    Field* lines = batch.column(line);
    const size_t* start = bounds.data();
    for (const Row row : batch.rows()) {
      const size_t size_without_end = start[1] - start[0] - 1;
      lines[row] = Field({text.data() + start[0], size_without_end});
      ++start;
    }
  });
}

std::shared_ptr<const Encoder> make_line_encoder(Slot line) {
  return std::make_shared<LineEncoder>(line);
}

}  // namespace mrclean
