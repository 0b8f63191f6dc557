#include "core/input/skipped_lines.h"

#include "core/base/lines.h"

namespace mrclean {

void SkippedLines::add(std::string_view lines) {
  constexpr size_t most_kept = size_t{256} << 10;
  for_each_line(lines, [&](std::string_view line, uint32_t /*number*/) {
    tally_[is_blank(line) ? Reason::blank : Reason::title].note({0, tally_.lines++}, line);
  });
  if (spill_folder_.empty()) return;
  kept_.append(lines);
  if (kept_.size() < most_kept) return;
  if (!spilled_.is_open()) spilled_ = File::temporary(spill_folder_);
  spilled_.write_at(kept_.view(), spilled_size_);
  spilled_size_ += spilled_sizes_.emplace_back(kept_.size());
  kept_.clear();
}

void SkippedLines::enter(Batch& batch, const Flush& flush) {
  if (spill_folder_.empty()) {
    tally_.read = tally_.lines;
    for (Occurrence& each : tally_.reasons) {
      if (each.first) each.first->input = batch.result().input;
    }
    return batch.tally().append(tally_);
  }
  Bytes lines;
  uint64_t offset = 0;
  for (const size_t size : spilled_sizes_) {
    lines.resize(size);
    offset += spilled_.read_at(lines.data(), size, offset);
    drop_titles(lines.view(), "", batch, flush);
  }
  drop_titles(kept_.view(), "", batch, flush);
  spilled_ = {};
}

void drop_titles(std::string_view lines, std::string_view comment, Batch& batch,
                 const Flush& flush) {
  for_each_line(lines, [&](std::string_view line, uint32_t /*number*/) {
    const bool is_comment = !comment.empty() && line.starts_with(comment);
    batch.skip(line, batch.tally().lines++,
               is_blank(line) ? Reason::blank
               : is_comment   ? Reason::comment
                              : Reason::title);
    if (batch.room() == 0) flush();
  });
  flush();
}

}  // namespace mrclean
