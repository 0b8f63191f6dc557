// A chunk is read a window at a time. A RowIndex finds the ends of the window's fields, and each
// record that is plainly a row is only noted by where its offsets begin. The columns that the job
// uses are then cut for all such rows at once. Every other record goes through split_record and
// judge_record, which define the result.

#include "formats/delimited/chunk_reader.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "formats/delimited/indexed_fields.h"
#include "formats/delimited/record_judge.h"

namespace mrclean {
namespace {

using Extra = TableLayout::Extra;

// Where the next record of a RowIndex begins.
struct Cursor {
  const Offset* line_end;
  const Offset* field_ends;
  const Offset* inner_line_end;
  ptrdiff_t start;

  size_t count_fields() const {
    size_t count = 1;
    while (field_ends[count - 1] != *line_end) ++count;
    return count;
  }

  void advance(std::string_view text, size_t fields) {
    start = *line_end + 1;
    const bool is_crlf = text[*line_end] == '\r' && start < std::ssize(text) && text[start] == '\n';
    ++line_end;
    field_ends += fields;
    if (!is_crlf) return;
    ++start;
    ++field_ends;
  }
};

class ChunkReader {
 public:
  ChunkReader(std::string_view text, const TableLayout& layout, const RepeatedHeader& header,
              Batch& batch, const Flush& flush)
      : layout_(layout),
        header_(header),
        rest_(text),
        batch_(batch),
        flush_(flush),
        is_utf8_(is_utf8(text)) {
    // A header in other words may be a little wider than the table.
    constexpr size_t most_spare_names = 64;
    record_.most_cells = layout.width + most_spare_names;
    for (const auto& pick : layout.picks) {
      const FieldKind kind = pick.kind.value_or(layout.style.kind);
      targets_.push_back({pick.column, batch.column(pick.slot), kind});
    }
  }

  uint32_t read_all() {
    if (!is_utf8_ || layout_.scalar_only || !RowIndex::can_read(layout_.syntax)) {
      while (!rest_.empty()) read_record();
      return line_;
    }
    // Among odd lines, a narrow window wastes less.
    constexpr size_t narrowest_window = 256;
    RowIndex index;
    for (size_t window = RowIndex::widest_window; !rest_.empty();) {
      index.build(rest_.substr(0, window), layout_.syntax,
                  layout_.style.trim == Trim::spaces_and_tabs);
      read_window(index);
      window =
          index.stopped_early() ? narrowest_window : std::min(2 * window, RowIndex::widest_window);
      const bool is_stuck = index.stopped_early() || index.line_ends().empty();
      if (is_stuck && !rest_.empty()) read_record();
    }
    return line_;
  }

 private:
  // A column that the job uses, and its fields in the batch.
  struct Target {
    size_t column;
    Field* fields;
    FieldKind kind;
  };

  // The last rows of the batch, whose fields are yet to be cut.
  using UncutRows = std::span<const Offset*>;

  void read_window(const RowIndex& index) {
    const bool trims = index.may_have_spaces() && layout_.style.trim != Trim::nothing;
    if (index.has_margins() || index.has_escapes()) {
      read_indexed<Wrapping::anything>(index);
    } else if (index.has_quoted_fields() || trims) {
      read_indexed<Wrapping::quotes>(index);
    } else {
      read_indexed<Wrapping::none>(index);
    }
  }

  template <Wrapping wrapping>
  void read_indexed(const RowIndex& index) {
    const std::string_view text = rest_;
    const IndexedFields<wrapping> fields(text.data(), index, layout_.syntax, layout_.style.trim);
    std::array<const Offset*, most_rows> space;
    UncutRows uncut(space.data(), 0);
    const auto cut_fields = [&] {
      const size_t first = batch_.size() - uncut.size();
      for (const Target target : targets_)
        fields.fill(uncut, target.column, target.kind, target.fields + first, batch_.arena());
      uncut = uncut.first(0);
    };

    Cursor at{index.line_ends().data(), index.field_ends(), index.inner_line_ends(), 0};
    const Offset* const stop = at.line_end + index.line_ends().size();
    while (at.line_end != stop) {
      at = take_rows(text, index, fields, at, uncut);
      if (batch_.room() > 0 && at.line_end != stop) {
        rest_ = text.substr(at.start);
        // The quotes of a comment mislead the index.
        if (index.has_quoted_fields() && layout_.syntax.is_comment(rest_)) break;
        cut_fields();
        read_record();
        while (*at.inner_line_end < *at.line_end) ++at.inner_line_end;
        at.advance(text, at.count_fields());
        assert(rest_.data() == text.data() + at.start);
      }
      if (batch_.room() == 0) {
        cut_fields();
        flush_();
      }
    }
    cut_fields();
    rest_ = text.substr(at.start);
    if (layout_.syntax.is_comment(rest_)) read_record();
  }

  // Takes records for as long as they are plainly rows or empty, and the batch has room. It makes
  // no call for the usual row, so all that it needs stays in registers.
  template <Wrapping wrapping>
  [[gnu::flatten, gnu::noinline]] Cursor take_rows(std::string_view text, const RowIndex& index,
                                                   const IndexedFields<wrapping> fields, Cursor at,
                                                   UncutRows& uncut) {
    const char* base = text.data();
    const size_t width = layout_.width;
    const bool may_be_other_text = !layout_.syntax.comment.empty() || layout_.digit_column;
    const Offset* const stop = index.line_ends().data() + index.line_ends().size();
    const Offset* const limit = index.field_ends_limit();
    const Offset** next = uncut.data() + uncut.size();
    uint32_t line = line_;
    while (at.line_end != stop && batch_.room() > 0) {
      const Offset end = *at.line_end;
      if (end == at.start) [[unlikely]] {
        batch_.skip({base + at.start, base + end}, line, Reason::blank);
        ++line;
        at.advance(text, 1);
        continue;
      }
      size_t count = width;
      if (width > static_cast<size_t>(limit - at.field_ends) || at.field_ends[width - 1] != end)
          [[unlikely]] {
        count = at.count_fields();
        if (!has_only_spare_fields(at.field_ends, count)) break;
      }
      if (!begins_like_row(fields, at.field_ends)) break;
      if (may_be_other_text && !is_data(text, fields, at)) break;
      *next++ = at.field_ends;
      batch_.add_row({base + at.start, base + end}, line);
      if (wrapping != Wrapping::none && *at.inner_line_end < end) {
        note_spanning(line);
        for (; *at.inner_line_end < end; ++at.inner_line_end) ++line;
      }
      ++line;
      at.advance(text, count);
    }
    line_ = line;
    uncut = {uncut.data(), next};
    return at;
  }

  // Whether a row of `count` fields has the table's, and past those only what may be dropped.
  bool has_only_spare_fields(const Offset* ends, size_t count) const {
    const size_t width = layout_.width;
    if (count < width || layout_.extra == Extra::remainder) return false;
    if (layout_.extra == Extra::ignored) return true;
    const size_t spare = count - width;
    const size_t size_if_empty = spare * layout_.syntax.separator.size();
    return spare <= layout_.most_spare &&
           std::cmp_equal(ends[count - 1] - ends[width - 1], size_if_empty);
  }

  // Whether a row can be neither blank nor a header, by its first field or else its second.
  template <Wrapping wrapping>
  bool begins_like_row(const IndexedFields<wrapping>& fields, const Offset* row) const {
    std::string_view first = fields.peek(row, 0);
    if (first.empty() && layout_.width > 1) first = fields.peek(row, 1);
    const auto is_visible = [](unsigned char c) { return c > ' '; };
    return !first.empty() && is_visible(first.front()) && is_visible(first.back()) &&
           !header_.may_begin_with(first) && !fields.holds_escape(first);
  }

  // Whether a row can be neither a comment nor a header in other words.
  template <Wrapping wrapping>
  bool is_data(std::string_view text, const IndexedFields<wrapping>& fields,
               const Cursor& at) const {
    const std::optional<size_t> column = layout_.digit_column;
    return !layout_.syntax.is_comment(text.substr(at.start)) &&
           (!column || is_digit(*fields.peek(at.field_ends, *column).data()));
  }

  // The plain path, for any one record.
  void read_record() {
    split_record(rest_, layout_.syntax, batch_.arena(), record_);
    const uint32_t line = line_;
    line_ += 1 + record_.line_breaks;
    if (record_.line_breaks > 0) note_spanning(line);
    const Reason reason = judge_record(record_, line, layout_, header_, is_utf8_);
    if (reason == Reason::none) {
      add_record(line);
    } else {
      batch_.skip(record_.raw, line, reason);
      if (reason == Reason::bad_quote) note_escaped_quote(line);
    }
    if (batch_.room() == 0) flush_();
  }

  void add_record(uint32_t line) {
    if (layout_.extra == Extra::remainder && record_.count > layout_.width) {
      SplitRecord::Cell& last = record_.cells[layout_.width - 1];
      last.text = {last.start, record_.raw.end()};
    }
    for (const Target& target : targets_) target.fields[batch_.size()] = field_of_record(target);
    batch_.add_row(record_.raw, line);
  }

  Field field_of_record(const Target& target) const {
    if (target.column >= record_.count) return {};
    const SplitRecord::Cell& cell = record_.cells[target.column];
    // Only \N begins with a backslash and leaves no text.
    const bool is_null_mark = layout_.syntax.escapes == Escapes::all && cell.text.empty() &&
                              cell.start != record_.raw.end() && *cell.start == '\\';
    if (is_null_mark) return Field(FieldKind::null);
    return Field(layout_.style.trimmed(cell.text), target.kind);
  }

  [[gnu::noinline]] void note_spanning(uint32_t line) {
    batch_.tally().events[events::spans_lines].note({batch_.result().input, line});
  }

  void note_escaped_quote(uint32_t line) {
    const Syntax& syntax = layout_.syntax;
    if (syntax.escapes != Escapes::none) return;
    if (record_.raw.find(std::string{'\\', syntax.quote}) != std::string_view::npos)
      batch_.tally().events[events::escaped_quote].note({batch_.result().input, line});
  }

  const TableLayout& layout_;
  const RepeatedHeader& header_;
  std::string_view rest_;
  Batch& batch_;
  const Flush& flush_;
  bool is_utf8_;  // the whole chunk
  std::vector<Target> targets_;
  SplitRecord record_;
  uint32_t line_ = 0;
};

}  // namespace

uint32_t read_chunk(std::string_view text, const TableLayout& layout, const RepeatedHeader& header,
                    Batch& batch, const Flush& flush) {
  return ChunkReader(text, layout, header, batch, flush).read_all();
}

}  // namespace mrclean
