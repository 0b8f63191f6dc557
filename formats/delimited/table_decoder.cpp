#include "formats/delimited/table_decoder.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "core/base/error.h"
#include "formats/delimited/boundaries.h"
#include "formats/delimited/field_directive.h"
#include "formats/delimited/row_index.h"
#include "formats/delimited/totals.h"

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
    record_.most_cells = layout.width + 64;  // a header in other words may be a little wider
    for (const auto& pick : layout.picks)
      targets_.push_back(
          {pick.column, batch.column(pick.slot), pick.kind.value_or(layout.style.kind)});
  }

  uint32_t read_all() {
    constexpr size_t narrowest_window = 256;
    all_utf8_ = is_utf8(rest_);
    const bool indexed = all_utf8_ && !layout_.scalar_only && RowIndex::can_read(layout_.syntax);
    RowIndex index;
    for (size_t window = RowIndex::widest_window; !rest_.empty();) {
      if (indexed) {
        index.build(rest_.substr(0, window), layout_.syntax, style_.trim == Trim::spaces_and_tabs);
        quote_ = index.has_quoted_fields() ? static_cast<unsigned char>(layout_.syntax.quote) : EOF;
        indexed_style_ = {index.may_have_spaces() ? style_.trim : Trim::nothing, style_.kind};
        index.has_quoted_fields() || indexed_style_.trim != Trim::nothing
            ? read_indexed<false>(index)
            : read_indexed<true>(index);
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
    FieldKind kind;
  };

  static std::string_view indexed_field(const char* base, const Offset* end) {
    return {base + end[-1] + 1, base + *end};
  }

  static std::string_view unquoted(std::string_view field, int quote) {
    const size_t is_quoted = static_cast<unsigned char>(*field.data()) == quote;
    return {field.data() + is_quoted, field.size() - 2 * is_quoted};
  }

  // Of the batch's last rows, given where their first fields end. A column at a time is quickest.
  template <bool bare>
  void fill_columns(const char* base, std::span<const Offset* const> rows,
                    bool has_doubled_quotes) {
    // Copies, which the stores below cannot be taken to change.
    const Trim trim = indexed_style_.trim;
    const int quote = quote_;
    const size_t count = rows.size();
    for (const Target target : targets_) {
      const std::span fields(target.fields + batch_.size() - count, count);
      const FieldStyle style{trim, target.kind};
      size_t quoted = 0;
#pragma GCC unroll 4
      for (size_t i = 0; i < count; ++i) {
        const std::string_view text = indexed_field(base, rows[i] + target.column);
        fields[i] = Field(bare ? text : unquoted(text, quote), style.kind);
        quoted += text.size() - fields[i].size;
      }
      if (quoted > 0 && has_doubled_quotes) undouble_quotes(base, rows, target.column, fields);
      if (bare || style.trim == Trim::nothing) continue;
      for (Field& field : fields) field = style(field.text());
    }
  }

  void undouble_quotes(const char* base, std::span<const Offset* const> rows, size_t column,
                       std::span<Field> fields) {
    std::array<Field*, most_rows> quoted;
    size_t count = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      quoted[count] = &fields[i];
      count += fields[i].data != indexed_field(base, rows[i] + column).data();
    }
    const char quote = layout_.syntax.quote;
    for (Field* field : std::span(quoted).first(count))
      *field = Field(without_doubled_quotes(field->text(), quote, batch_.arena()), field->kind);
  }

  bool has_only_spare_fields(const Offset* ends, size_t count) const {
    const size_t width = layout_.width;
    if (count < width || layout_.extra == Extra::remainder) return false;
    return layout_.extra == Extra::ignored ||
           (count - width <= layout_.most_spare &&
            std::cmp_equal(ends[count - 1] - ends[width - 1], count - width));
  }

  [[gnu::noinline]] void note_spanning(uint32_t line) {
    batch_.tally().events[events::spans_lines].note({batch_.result().input, line});
  }

  // Where the next record of an index begins.
  struct Cursor {
    const Offset* line_end;
    const Offset* field_ends;
    const Offset* inner_line_end;
    ptrdiff_t start;

    void advance(std::string_view text, size_t fields) {
      const bool is_crlf = text[*line_end] == '\r' && *line_end + 1 < std::ssize(text) &&
                           text[*line_end + 1] == '\n';
      start = *line_end++ + 1;
      field_ends += fields;
      if (!is_crlf) return;
      ++start;
      ++field_ends;
    }
  };

  // Takes records for as long as they are plainly rows or empty, and the batch has room. It makes
  // no call for the usual row, so all that it needs stays in registers.
  template <bool bare>
  [[gnu::flatten, gnu::noinline]] Cursor take_rows(const RowIndex& index, Cursor at,
                                                   std::span<const Offset*>& taken) {
    const std::string_view text = rest_;
    const char* base = text.data();
    const size_t width = layout_.width;
    const bool needs_care = !layout_.syntax.comment.empty() || layout_.digit_column;
    const Offset* const stop = index.line_ends().data() + index.line_ends().size();
    const Offset* const limit = index.field_ends_limit();
    const Offset** next = taken.data() + taken.size();
    uint32_t line = line_;
    while (at.line_end != stop && batch_.room() > 0) {
      const Offset end = *at.line_end;
      if (end == at.start) [[unlikely]] {
        batch_.skip({base + at.start, base + end}, line++, Reason::blank);
        at.advance(text, 1);
        continue;
      }
      size_t count = width;
      if (width > static_cast<size_t>(limit - at.field_ends) || at.field_ends[width - 1] != end)
          [[unlikely]] {
        count = count_fields(at);
        if (!has_only_spare_fields(at.field_ends, count)) break;
      }
      if (!is_plain_start<bare>(base, at.field_ends)) break;
      if (needs_care && !is_data<bare>(text, at)) break;
      *next++ = at.field_ends;
      batch_.add_row({base + at.start, base + end}, line);
      if (!bare && *at.inner_line_end < end) {
        note_spanning(line);
        for (; *at.inner_line_end < end; ++at.inner_line_end) ++line;
      }
      ++line;
      at.advance(text, count);
    }
    line_ = line;
    taken = {taken.data(), next};
    return at;
  }

  static size_t count_fields(const Cursor& at) {
    size_t count = 1;
    while (at.field_ends[count - 1] != *at.line_end) ++count;
    return count;
  }

  template <bool bare>
  void read_indexed(const RowIndex& index) {
    const std::string_view text = rest_;
    std::array<const Offset*, most_rows> space;
    std::span<const Offset*> unfilled(space.data(), 0);
    const auto fill = [&] {
      fill_columns<bare>(text.data(), std::exchange(unfilled, unfilled.first(0)),
                         index.has_doubled_quotes());
    };
    Cursor at{index.line_ends().data(), index.field_ends(), index.inner_line_ends(), 0};
    const Offset* const stop = at.line_end + index.line_ends().size();
    while (at.line_end != stop) {
      rest_ = text;
      at = take_rows<bare>(index, at, unfilled);
      if (batch_.room() > 0 && at.line_end != stop) {
        rest_ = text.substr(at.start);
        // The quotes of a comment mislead the index.
        if (!bare && layout_.syntax.is_comment(rest_)) break;
        fill();
        read_record();
        while (*at.inner_line_end < *at.line_end) ++at.inner_line_end;
        at.advance(text, count_fields(at));
      }
      if (batch_.room() == 0) {
        fill();
        flush_();
      }
    }
    fill();
    rest_ = text.substr(at.start);
    if (layout_.syntax.is_comment(rest_)) read_record();
  }

  // As it will be read, but for doubled quotes.
  template <bool bare>
  std::string_view field_text(const char* base, const Offset* end) const {
    const std::string_view field = indexed_field(base, end);
    return bare ? field : indexed_style_.trimmed(unquoted(field, quote_));
  }

  // Whether a row can be neither blank nor a header, by its first field or else its second.
  template <bool bare>
  bool is_plain_start(const char* base, const Offset* ends) const {
    std::string_view first = field_text<bare>(base, ends);
    if (first.empty() && layout_.width > 1) first = field_text<bare>(base, ends + 1);
    const auto is_visible = [](unsigned char c) { return c > ' '; };
    return !first.empty() && is_visible(first.front()) && is_visible(first.back()) &&
           !header_.may_begin_with(first);
  }

  template <bool bare>
  bool is_data(std::string_view text, const Cursor& at) const {
    const std::optional<size_t> column = layout_.digit_column;
    return !layout_.syntax.is_comment(text.substr(at.start)) &&
           (!column || is_digit(*field_text<bare>(text.data(), at.field_ends + *column).data()));
  }

  HeaderMatch match_header() const {
    const HeaderMatch match = header_.match(record_);
    if (match != HeaderMatch::none || !layout_.judge_names || record_.count < 2) return match;
    if (std::ranges::any_of(record_.cells, begins_with_digit, &SplitRecord::Cell::text))
      return match;
    std::vector<std::string_view> names;
    for (const SplitRecord::Cell& cell : record_.cells) names.push_back(cell.text);
    return layout_.judge_names(names);
  }

  // A server that starts again writes its directives again, and may have been told to log more.
  Reason judge_comment(uint32_t line) const {
    if (!layout_.is_header_directive) return Reason::comment;
    const std::vector<std::string> names = names_in_directive(record_.raw);
    if (names.empty()) return Reason::comment;
    if (names == layout_.header.front()) return Reason::header;
    throw LineError(line, wrong_input("the header comes again with other columns; cut the input "
                                      "before this line, and give the parts one by one"));
  }

  Reason judge_record(uint32_t line) const {
    const size_t width = layout_.width;
    const size_t count = record_.count;
    const bool is_row_of_tabs = layout_.syntax.is_tab() && width > 1 && count >= width;
    if (record_.is_comment) return judge_comment(line);
    if (layout_.drop_bare_separators ? record_.filled_count == 0
                                     : is_blank(record_.raw) && !is_row_of_tabs)
      return Reason::blank;
    if (record_.bad_escape || (!all_utf8_ && !is_utf8(record_.raw))) return Reason::bad_encoding;
    const bool has_remainder = layout_.extra == Extra::remainder && count >= width;
    if (record_.bad_quote && !has_remainder) return Reason::bad_quote;
    switch (match_header()) {
      case HeaderMatch::none: break;
      case HeaderMatch::same: return Reason::header;
      case HeaderMatch::other_order:
        throw LineError(line, wrong_input("the header comes again with its columns in another "
                                          "order; give the files one by one, not joined"));
    }
    const bool is_short = count + (layout_.extra == Extra::remainder) < width && !layout_.pads;
    const bool is_long = count > width && layout_.extra == Extra::must_be_empty &&
                         (record_.filled_count > width || count - width > layout_.most_spare);
    return is_short || is_long ? Reason::field_count : Reason::none;
  }

  void note_escaped_quote(uint32_t line) {
    const Syntax& syntax = layout_.syntax;
    if (syntax.escapes != Escapes::none) return;
    if (record_.raw.find(std::string{'\\', syntax.quote}) != std::string_view::npos)
      batch_.tally().events[events::escaped_quote].note({batch_.result().input, line});
  }

  // Only \N begins with a backslash and leaves no text.
  bool is_null_mark(const SplitRecord::Cell& cell) const {
    return layout_.syntax.escapes == Escapes::all && cell.text.empty() &&
           cell.start != record_.raw.end() && *cell.start == '\\';
  }

  void read_record() {
    split_record(rest_, layout_.syntax, batch_.arena(), record_);
    const uint32_t line = std::exchange(line_, line_ + 1 + record_.line_breaks);
    if (record_.line_breaks > 0) note_spanning(line);
    if (const Reason reason = judge_record(line); reason != Reason::none) {
      batch_.skip(record_.raw, line, reason);
      if (reason == Reason::bad_quote) note_escaped_quote(line);
      if (batch_.room() == 0) flush_();
      return;
    }
    if (layout_.extra == Extra::remainder && record_.count > layout_.width) {
      SplitRecord::Cell& last = record_.cells[layout_.width - 1];
      last.text = {last.start, record_.raw.end()};
    }
    for (const Target& target : targets_) {
      Field& field = target.fields[batch_.size()];
      const FieldStyle style{style_.trim, target.kind};
      field = target.column < record_.count ? style(record_[target.column]) : Field();
      if (target.column < record_.count && is_null_mark(record_.cells[target.column]))
        field.kind = FieldKind::null;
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
  // Of the present window, in which quotes or spaces may have been ruled out.
  int quote_ = EOF;
  FieldStyle indexed_style_;
  const FieldStyle style_ = layout_.style;
  uint32_t line_ = 0;
  bool all_utf8_ = false;
};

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
    return find_lone_quote(text, layout_.syntax, closes) == text.npos ? std::nullopt
                                                                      : std::optional(closes);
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
    if (layout_.may_have_totals) note_totals(chunk, lines, batch);
    return lines;
  }

 private:
  void note_totals(const Chunk& chunk, uint64_t lines, Batch& batch) const {
    const uint32_t input = batch.result().input;
    Tally& tally = batch.tally();
    const size_t width = layout_.extra == Extra::remainder ? SIZE_MAX : layout_.width;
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
