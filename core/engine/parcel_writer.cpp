#include "core/engine/parcel_writer.h"

#include <utility>

namespace mrclean {

PendingWrite ParcelWriter::reserve(const Parcel& parcel) {
  std::vector<PendingWrite> writes;
  size_t done = 0;
  const auto reserve_until = [&](size_t end) {
    if (end == done) return;
    if (take_header()) writes.push_back(output_.reserve(header_));
    writes.push_back(output_.reserve(parcel.text.view().substr(done, end - done)));
    done = end;
  };
  for (const Parcel::Part& part : parcel.parts) {
    if (!in_parts_ || part_ == part.key) continue;
    reserve_until(part.start);
    output_.begin_part(part.key);
    part_ = part.key;
    header_due_ = true;
  }
  reserve_until(parcel.text.size());
  PendingWrite write_all = [all = std::move(writes)] {
    for (const PendingWrite& write : all) write();
  };
  // Small files cost mostly their creation, for which threads would only fight over the folder.
  constexpr size_t small_file = size_t{32} << 10;
  if (!in_parts_ || parcel.text.size() >= parcel.parts.size() * small_file) return write_all;
  write_all();
  return [] {};
}

void ParcelWriter::finish() {
  if (!in_parts_ && take_header()) output_.write(header_);
}

bool ParcelWriter::take_header() { return std::exchange(header_due_, false) && !header_.empty(); }

}  // namespace mrclean
