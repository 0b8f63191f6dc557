#include "cmd/session/row_list.h"

namespace mrclean {

PendingWrite RowList::add(const Listing& listing) {
  constexpr size_t write_size = size_t{256} << 10;
  Bytes in_order;
  Bytes line;
  listing.for_each_entry([&](const ListEntry& entry) {
    Bytes& out = entry.comes_in_order ? in_order : line;
    renderer_.append_start(entry.place.origin, out);
    out.append(entry.rest);
    if (!entry.comes_in_order) {
      later_.add(entry.place, line.view());
      line.clear();
    } else if (in_order.size() >= write_size) {
      output_.write(in_order.view());
      in_order.clear();
    }
  });
  if (!in_order.empty()) output_.write(in_order.view());
  if (listing.lines.empty()) return [] {};
  return output_.reserve(listing.lines.view());
}

}  // namespace mrclean
