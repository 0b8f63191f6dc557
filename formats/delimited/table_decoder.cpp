#include "formats/delimited/table_decoder.h"

#include <algorithm>

#include "formats/delimited/boundaries.h"
#include "formats/delimited/chunk_reader.h"
#include "formats/delimited/totals.h"

namespace mrclean {
namespace {

class TableDecoder final : public Decoder {
 public:
  explicit TableDecoder(TableLayout layout)
      : layout_(std::move(layout)), header_(layout_.header, layout_.is_header_evident) {
    for (const auto& constant : layout_.constants) constants_.emplace_back(constant.text);
    comment = layout_.syntax.comment;
  }

  size_t whole_records(std::string_view text, bool /*first*/) const override {
    return size_of_whole_records(text, layout_.syntax);
  }
  size_t sure_record_start(std::string_view text, bool begins_at_record) const override {
    return (begins_at_record ? size_of_whole_records : find_record_start)(text, layout_.syntax);
  }
  size_t start_of_last_record(std::string_view text) const override {
    return mrclean::start_of_last_record(text, layout_.syntax);
  }
  size_t size_without_empty_rows(std::string_view text) const override {
    return layout_.may_end_in_empty_rows ? mrclean::size_without_empty_rows(text, layout_.syntax)
                                         : text.size();
  }
  uint64_t count_lines(std::string_view text) const override {
    return layout_.syntax.count_lines(text);
  }

  size_t lines_if_quote_is_open(std::string_view text) const override {
    return size_of_whole_lines(text, layout_.syntax);
  }

  std::optional<bool> closes_quote(std::string_view text) const override {
    bool closes = false;
    if (find_lone_quote(text, layout_.syntax, closes) == text.npos) return std::nullopt;
    return closes;
  }

  uint64_t decode(const Chunk& chunk, Batch& batch, const Flush& flush) const override {
    const auto fill_constants = [&] {
      for (size_t i = 0; i < constants_.size(); ++i) {
        const Bytes& text = constants_[i];
        std::fill_n(batch.column(layout_.constants[i].slot), batch.size(),
                    text.empty() ? Field(FieldKind::absent) : Field(text.view()));
      }
    };
    const Flush complete_and_flush = [&] {
      fill_constants();
      flush();
    };
    const uint32_t lines = read_chunk(chunk.text, layout_, header_, batch, complete_and_flush);
    fill_constants();
    if (layout_.may_have_totals) note_totals(chunk, lines, batch);
    return lines;
  }

 private:
  void note_totals(const Chunk& chunk, uint64_t lines, Batch& batch) const {
    const uint32_t input = batch.result().input;
    Tally& tally = batch.tally();
    const size_t width = layout_.extra == TableLayout::Extra::remainder ? SIZE_MAX : layout_.width;
    tally.last_row = find_last_row(chunk.text, lines, layout_.syntax, width, input);
    if (!chunk.first) return;
    Occurrence leading = find_leading_total(chunk.text, layout_.syntax, input);
    leading.count += layout_.rows_below_header;
    if (leading.first) tally.events[events::leading_total] = std::move(leading);
  }

  TableLayout layout_;
  RepeatedHeader header_;
  std::vector<Bytes> constants_;
};

}  // namespace

std::unique_ptr<Decoder> make_table_decoder(TableLayout layout) {
  return std::make_unique<TableDecoder>(std::move(layout));
}

}  // namespace mrclean
