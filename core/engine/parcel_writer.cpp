#include "core/engine/parcel_writer.h"

#include <utility>

namespace mrclean {

void ParcelWriter::write(const Parcel& parcel) {
  size_t done = 0;
  for (const Parcel::Part& part : parcel.parts) {
    if (!in_parts_ || part_ == part.key) continue;
    write_rows(parcel.text.view().substr(done, part.start - done));
    done = part.start;
    output_.begin_part(part.key);
    part_ = part.key;
    header_due_ = true;
  }
  write_rows(parcel.text.view().substr(done));
}

void ParcelWriter::finish() {
  if (!in_parts_) write_header();
}

void ParcelWriter::write_rows(std::string_view rows) {
  if (rows.empty()) return;
  write_header();
  output_.write(rows);
}

void ParcelWriter::write_header() {
  if (std::exchange(header_due_, false) && !header_.empty()) output_.write(header_);
}

}  // namespace mrclean
