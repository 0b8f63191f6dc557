#include "cmd/spark/discards.h"

namespace mrclean::spark {

// A file is made of frames: their size, then each discard as it is in memory, followed by its
// texts.

void save_discards(std::span<const Discard> all, Output& out) {
  Bytes frame;
  frame.resize(sizeof(uint64_t));
  for (const Discard& discard : all) {
    frame.append_value(discard);
    frame.append(discard.failed);
    frame.append(discard.raw);
  }
  store(frame.data(), uint64_t{frame.size() - sizeof(uint64_t)});
  out.write(frame.view());
}

void replay_discards(const Storage& storage, const SavedDiscards& saved, Observer& observer) {
  Bytes frame;
  for (const StoredFile& file : saved.files) {
    const Fetch fetch = storage.open(file);
    for (uint64_t offset = 0; offset < file.size; offset += sizeof(uint64_t) + frame.size()) {
      frame.resize(sizeof(uint64_t));
      fetch(frame.data(), frame.size(), offset);
      frame.resize(load<uint64_t>(frame.data()));
      fetch(frame.data(), frame.size(), offset + sizeof(uint64_t));
      std::vector<Discard> all;
      for (const char* next = frame.data(); next != frame.view().end();
           next = all.back().raw.end()) {
        Discard& discard = all.emplace_back(load<Discard>(next));
        discard.origin = saved.true_origin(discard.origin);
        discard.failed = {next + sizeof(Discard), discard.failed.size()};
        discard.raw = {discard.failed.end(), discard.raw.size()};
      }
      observer.on_discards(all);
    }
  }
}

}  // namespace mrclean::spark
