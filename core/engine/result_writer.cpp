#include "core/engine/result_writer.h"

namespace mrclean {

PendingWrite ResultWriter::reserve(const ChunkResult& result) {
  if (output_ == nullptr) return [] {};
  std::vector<PendingWrite> writes;
  size_t done = 0;
  const auto reserve_until = [&](size_t end) {
    if (end == done) return;
    if (take_header()) writes.push_back(output_->reserve(header_));
    writes.push_back(output_->reserve(result.text.view().substr(done, end - done)));
    done = end;
  };
  for (const ChunkResult::FileStart& part : result.parts) {
    if (!in_parts_ || part_ == part.key) continue;
    reserve_until(part.start);
    output_->begin_part(part.key);
    part_ = part.key;
    header_due_ = true;
  }
  reserve_until(result.text.size());
  PendingWrite write_all = [all = std::move(writes)] {
    for (const PendingWrite& write : all) write();
  };
  // Small files cost mostly their creation, for which threads would only fight over the folder.
  constexpr size_t small_file = size_t{32} << 10;
  if (!in_parts_ || result.text.size() >= result.parts.size() * small_file) return write_all;
  write_all();
  return [] {};
}

void ResultWriter::finish() {
  if (!in_parts_ && take_header()) output_->write(header_);
}

// Returns whether the header must be written now, which it then need not be again.
bool ResultWriter::take_header() {
  const bool is_due = header_due_ && !header_.empty();
  header_due_ = false;
  return is_due;
}

}  // namespace mrclean
