#include "cmd/spark/saved_list.h"

#include <cassert>

namespace mrclean::spark {

// A file is made of frames: their size, and then the entries of one listing as they are in memory.

void save_listing(const Listing& listing, Output& out) {
  assert(listing.lines.empty());
  if (listing.entries.empty()) return;
  Bytes frame;
  frame.append_value(uint64_t{listing.entries.size()});
  frame.append(listing.entries.view());
  out.write(frame.view());
}

void write_saved_list(const Storage& storage, const SavedList& saved, RowList& list) {
  Listing stored;
  Listing placed;
  Bytes& frame = stored.entries;
  for (const StoredFile& file : saved.files) {
    const Fetch fetch = storage.open(file);
    for (uint64_t offset = 0; offset < file.size; offset += sizeof(uint64_t) + frame.size()) {
      frame.resize(sizeof(uint64_t));
      fetch(frame.data(), frame.size(), offset);
      frame.resize(load<uint64_t>(frame.data()));
      fetch(frame.data(), frame.size(), offset + sizeof(uint64_t));
      placed.clear();
      stored.for_each_entry([&](ListEntry entry) {
        entry.place.origin = saved.split_starts.true_origin(entry.place.origin);
        placed.add_entry(entry);
      });
      list.add(placed)();
    }
  }
  list.finish();
}

}  // namespace mrclean::spark
