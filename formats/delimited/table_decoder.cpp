#include "formats/delimited/table_decoder.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "formats/delimited/row_index.h"

namespace mrclean {
namespace {

using Extra = TableLayout::Extra;

// The reading of one chunk. The index takes the lines that are plainly rows, and split_record all
// the others.
class ChunkReading {
 public:
  ChunkReading(const TableLayout& layout, const RepeatedHeader& header, std::string_view text,
               Batch& batch, const Flush& flush)
      : layout_(layout), header_(header), rest_(text), batch_(batch), flush_(flush) {
    for (const auto& pick : layout.picks)
      targets_.push_back({pick.column, batch.column(pick.slot)});
  }

  uint32_t read_all() {
    constexpr size_t narrowest_window = 256;
    all_utf8_ = is_utf8(rest_);
    const bool indexed = all_utf8_ && !layout_.scalar_only && RowIndex::can_read(layout_.syntax);
    RowIndex index;
    for (size_t window = RowIndex::widest_window; !rest_.empty();) {
      if (indexed) {
        index.build(rest_.substr(0, window), layout_.syntax, trims_);
        index.is_bare() ? read_indexed<true>(index) : read_indexed<false>(index);
        // Among odd lines, a narrow window wastes less.
        window = index.stopped_early() ? narrowest_window
                                       : std::min(2 * window, RowIndex::widest_window);
        if (rest_.empty() || (!index.line_ends().empty() && !index.stopped_early())) continue;
      }
      read_record();
    }
    return line_;
  }

 private:
  struct Target {
    size_t column;
    Field* fields;
  };

  template <bool bare>
  std::string_view indexed_field(const char* base, const uint32_t* end) const {
    const uint32_t start = end[-1] + 1;
    std::string_view field(base + start, *end - start);
    if (bare) return field;
    const size_t quoted = (*field.data() == '"') & has_quotes_;
    field = {field.data() + quoted, field.size() - 2 * quoted};
    return trims_ ? trim(field) : field;
  }

  // Of the batch's last rows, given where their first fields end. A column at a time is quickest.
  template <bool bare>
  void fill_columns(const char* base, std::span<const uint32_t* const> rows) {
    const FieldKind kind = layout_.style.kind;
    for (const Target target : targets_) {
      Field* field = target.fields + batch_.size() - rows.size();
      for (const uint32_t* ends : rows)
        *field++ = Field(indexed_field<bare>(base, ends + target.column), kind);
    }
  }

  bool has_only_spare_fields(const uint32_t* ends, size_t count) const {
    const size_t width = layout_.width;
    if (count < width || layout_.extra == Extra::remainder) return false;
    return layout_.extra == Extra::ignored || ends[count - 1] - ends[width - 1] == count - width;
  }

  template <bool bare>
  void read_indexed(const RowIndex& index) {
    const std::string_view text = rest_;
    const char* base = text.data();
    const size_t width = layout_.width;
    const std::optional<size_t> digit_column = layout_.digit_column;
    std::array<const uint32_t*, most_rows> unfilled;
    size_t unfilled_count = 0;
    const auto fill = [&] {
      fill_columns<bare>(base, {unfilled.data(), std::exchange(unfilled_count, 0)});
    };
    const uint32_t* ends = index.field_ends();
    uint32_t start = 0;
    for (const uint32_t end : index.line_ends()) {
      size_t count = width;
      if (width > static_cast<size_t>(index.field_ends_limit() - ends) || ends[width - 1] != end) {
        for (count = 1; ends[count - 1] != end;) ++count;
      }
      if ((count == width || has_only_spare_fields(ends, count)) &&
          is_plain_start(indexed_field<bare>(base, ends), ends, base) &&
          (!digit_column || is_digit(*indexed_field<bare>(base, ends + *digit_column).data()))) {
        unfilled[unfilled_count++] = ends;
        batch_.add_row({base + start, end - start}, line_++);
        if (batch_.room() == 0) {
          fill();
          flush_();
        }
      } else {
        fill();
        rest_ = text.substr(start);
        read_record();
      }
      ends += count;
      start = end + 1;
      if (base[end] == '\r' && start < text.size() && base[start] == '\n') {
        ++start;
        ++ends;
      }
    }
    fill();
    rest_ = text.substr(start);
  }

  // Whether a row can be neither blank nor a header, by its first field or else its second.
  bool is_plain_start(std::string_view first, const uint32_t* ends, const char* base) const {
    if (first.empty() && layout_.width > 1) first = indexed_field<false>(base, ends + 1);
    return !first.empty() && !is_space(first.front()) && !is_space(first.back()) &&
           !header_.may_begin_with(first);
  }

  HeaderMatch match_header() const {
    const HeaderMatch match = header_.match(record_);
    if (match != HeaderMatch::none || !layout_.judge_names || record_.size() < 2) return match;
    if (std::ranges::any_of(record_.cells, begins_with_digit, &SplitRecord::Cell::text))
      return match;
    std::vector<std::string_view> names;
    for (const SplitRecord::Cell& cell : record_.cells) names.push_back(cell.text);
    return layout_.judge_names(names);
  }

  Reason judge_record(uint32_t line) const {
    const auto are_blank = [](std::span<const SplitRecord::Cell> cells) {
      return std::ranges::all_of(cells, is_blank, &SplitRecord::Cell::text);
    };
    const size_t width = layout_.width;
    const bool is_row_of_tabs = layout_.syntax.is_tab() && width > 1 && record_.size() >= width;
    if (layout_.drop_bare_separators ? are_blank(record_.cells)
                                     : is_blank(record_.raw) && !is_row_of_tabs) {
      return Reason::blank;
    }
    if (!all_utf8_ && !is_utf8(record_.raw)) return Reason::bad_encoding;
    const bool has_remainder = layout_.extra == Extra::remainder && record_.size() >= width;
    if (record_.bad_quote && !has_remainder) return Reason::bad_quote;
    switch (match_header()) {
      case HeaderMatch::none: break;
      case HeaderMatch::same: return Reason::header;
      case HeaderMatch::other_order:
        throw LineError(line, wrong_input("the header comes again with its columns in another "
                                          "order; give the files one by one, not joined"));
    }
    const bool fits =
        record_.size() >= width && (layout_.extra != Extra::must_be_empty ||
                                    are_blank(std::span(record_.cells).subspan(width)));
    return fits ? Reason::none : Reason::field_count;
  }

  void read_record() {
    split_record(rest_, layout_.syntax, batch_.arena(), record_);
    const uint32_t line = std::exchange(line_, line_ + 1 + record_.line_breaks);
    if (record_.line_breaks > 0)
      batch_.tally().events[events::spans_lines].note({batch_.result().input, line});
    if (const Reason reason = judge_record(line); reason != Reason::none) {
      return batch_.skip(record_.raw, line, reason);
    }
    if (layout_.extra == Extra::remainder && record_.size() > layout_.width) {
      SplitRecord::Cell& last = record_.cells[layout_.width - 1];
      last.text = {last.start, record_.raw.end()};
    }
    for (const Target& target : targets_) {
      target.fields[batch_.size()] = layout_.style(record_[target.column]);
    }
    batch_.add_row(record_.raw, line);
    if (batch_.room() == 0) flush_();
  }

  const TableLayout& layout_;
  const RepeatedHeader& header_;
  std::string_view rest_;
  Batch& batch_;
  const Flush& flush_;
  std::vector<Target> targets_;
  SplitRecord record_;
  const bool has_quotes_ = layout_.syntax.quoting != Quoting::none;
  const bool trims_ = layout_.style.trims;
  uint32_t line_ = 0;
  bool all_utf8_ = false;
};

class TableDecoder final : public Decoder {
 public:
  explicit TableDecoder(TableLayout layout) : layout_(std::move(layout)), header_(layout_.header) {
    for (const auto& constant : layout_.constants) constants_.emplace_back(constant.text);
  }

  size_t whole_records(std::string_view text, bool first) const override {
    return size_of_whole_records(text.substr(0, Decoder::whole_records(text, first)),
                                 layout_.syntax);
  }

  size_t sure_record_start(std::string_view text) const override {
    return find_record_start(text.substr(0, Decoder::whole_records(text, false)), layout_.syntax);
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
    const uint32_t lines =
        ChunkReading(layout_, header_, chunk.text, batch, complete_and_flush).read_all();
    fill_constants();
    return lines;
  }

 private:
  TableLayout layout_;
  RepeatedHeader header_;
  std::vector<Bytes> constants_;
};

}  // namespace

std::unique_ptr<Decoder> make_table_decoder(TableLayout layout) {
  return std::make_unique<TableDecoder>(std::move(layout));
}

}  // namespace mrclean
