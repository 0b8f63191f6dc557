#include "cmd/spark/saved_list.h"

#include <cassert>

#include "core/output/compress.h"
#include "core/output/extensions.h"

namespace mrclean::spark {

// A file is a row of frames. A frame is a 64-bit size, and then that many bytes: the entries of one
// listing, as they are in memory.

void save_listing(const Listing& listing, Output& out) {
  assert(listing.lines.empty());
  if (listing.entries.empty()) return;
  Bytes frame;
  frame.append_value(uint64_t{listing.entries.size()});
  frame.append(listing.entries.view());
  out.write(frame.view());
}

std::unique_ptr<Output> begin_list(std::unique_ptr<Output> file, std::string_view target,
                                   const Storage& storage,
                                   std::span<const StoredFile> table_lines) {
  std::unique_ptr<Output> list = compressed(std::move(file), compression_of(target));
  list->write({});  // even a list without lines is a file
  for (const StoredFile& lines : table_lines) storage.copy(lines, 0, *list);
  return list;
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
      const PendingWrite write = list.add(placed);
      write();
    }
  }
  list.finish();
}

}  // namespace mrclean::spark
