#include "core/engine/row_writer.h"

#include <array>

namespace mrclean {
namespace {

class RowWriter final : public Sink {
 public:
  RowWriter(std::shared_ptr<const Encoder> encoder, Slot part)
      : encoder_(std::move(encoder)), part_(part) {}

  void add(size_t /*worker*/, Batch& batch) override {
    ChunkResult& result = batch.result();
    std::array<size_t, most_rows + 1> bounds;
    bounds[0] = result.text.size();
    encoder_->encode(batch, result.text, &bounds[1]);
    result.tally.rows_out += batch.rows().size();
    if (part_ == no_slot) return;
    const Field* keys = batch.text(part_);
    std::string_view previous;
    const size_t* start = bounds.data();
    for (const Row row : batch.rows()) {
      const std::string_view key = keys[row].text();
      const bool is_same_view = key.data() == previous.data() && key.size() == previous.size();
      if (!is_same_view && (result.parts.empty() || result.parts.back().key != key))
        result.parts.push_back({std::string(key), *start});
      previous = key;
      ++start;
    }
  }

 private:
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
    std::array<size_t, most_rows + 1> bounds;
    bounds[0] = 0;
    encoder->encode(batch, text, &bounds[1]);
    Field* lines = batch.column(line);
    const size_t* start = bounds.data();
    for (const Row row : batch.rows()) {
      lines[row] = Field({text.data() + start[0], start[1] - start[0] - 1});
      ++start;
    }
  });
}

std::shared_ptr<const Encoder> make_line_encoder(Slot line) {
  return std::make_shared<LineEncoder>(line);
}

}  // namespace mrclean
