#include "core/input/skipped_lines.h"

#include "core/base/lines.h"

namespace mrclean {
namespace {

// What the user has dropped with --skip is a title, whatever it holds.
Reason reason_if_skipped(std::string_view line) {
  return is_blank(line) ? Reason::blank : Reason::title;
}

template <typename Judge>
void drop_lines(std::string_view lines, Judge judge, Batch& batch, const Flush& flush) {
  for_each_line(lines, [&](std::string_view line, uint32_t /*number*/) {
    batch.skip(line, batch.tally().lines, judge(line));
    ++batch.tally().lines;
    if (batch.room() == 0) flush();
  });
  flush();
}

}  // namespace

void SkippedLines::add(std::string_view lines) {
  constexpr size_t most_kept = size_t{256} << 10;
  for_each_line(lines, [&](std::string_view line, uint32_t /*number*/) {
    tally_[reason_if_skipped(line)].note({0, tally_.lines}, line);
    ++tally_.lines;
  });
  if (spill_folder_.empty()) return;
  kept_.append(lines);
  if (kept_.size() < most_kept) return;
  if (!spilled_.is_open()) spilled_ = File::temporary(spill_folder_);
  spilled_.write_at(kept_.view(), spilled_size_);
  spilled_sizes_.push_back(kept_.size());
  spilled_size_ += kept_.size();
  kept_.clear();
}

void SkippedLines::enter(Batch& batch, const Flush& flush) {
  if (spill_folder_.empty()) {
    tally_.read = tally_.lines;
    // The input's number was not known when the lines were counted.
    for (Occurrence& each : tally_.reasons) {
      if (each.first) each.first->input = batch.result().input;
    }
    batch.tally().append(tally_);
    return;
  }
  Bytes lines;
  uint64_t offset = 0;
  for (const size_t size : spilled_sizes_) {
    lines.resize(size);
    offset += spilled_.read_at(lines.data(), size, offset);
    drop_lines(lines.view(), reason_if_skipped, batch, flush);
  }
  drop_lines(kept_.view(), reason_if_skipped, batch, flush);
  spilled_ = {};
}

void drop_preamble(std::string_view head, const Decoder& decoder, Batch& batch,
                   const Flush& flush) {
  const Preamble& preamble = decoder.preamble;
  const auto judge = [&](std::string_view line) {
    if (is_blank(line)) return Reason::blank;
    if (decoder.is_comment(line)) return Reason::comment;
    return preamble.rejects_bad_titles && !is_utf8(line) ? Reason::bad_encoding : Reason::title;
  };
  head = head.substr(preamble.marks);
  std::vector<Preamble::Row> rows = preamble.header_rows;
  if (rows.empty()) rows.push_back({preamble.titles_end, preamble.end});
  size_t done = 0;
  for (const auto [start, end] : rows) {
    drop_lines(head.substr(done, start - done), judge, batch, flush);
    done = end;
    if (start == end) continue;
    const std::string_view row = without_line_end(head.substr(start, end - start));
    batch.skip(row, batch.tally().lines, Reason::header);
    batch.tally().lines += decoder.count_lines(row) + 1;
  }
  flush();
}

}  // namespace mrclean
