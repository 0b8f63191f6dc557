#include "cmd/spark/discards.h"

namespace mrclean::spark {

void save_discards(size_t split, uint64_t first_line, std::span<const Discard> all, Output& out) {
  std::string frame(sizeof(uint64_t), '\0');
  put(frame, split);
  put(frame, first_line);
  put(frame, all);
  store(frame.data(), uint64_t{frame.size() - sizeof(uint64_t)});
  out.write(frame);
}

void replay_discards(const Storage& storage, std::span<const DiscardFile> files,
                     ReadObserver& observer) {
  Bytes frame;
  for (const auto& [file, starts] : files) {
    const Fetch fetch = storage.open(file);
    for (uint64_t offset = 0; offset < file.size; offset += sizeof(uint64_t) + frame.size()) {
      frame.resize(sizeof(uint64_t));
      fetch(frame.data(), frame.size(), offset);
      frame.resize(load<uint64_t>(frame.data()));
      fetch(frame.data(), frame.size(), offset + sizeof(uint64_t));
      std::string_view rest = frame.view();
      const SplitStart& start = starts.at(take<size_t>(rest));
      const uint64_t first_line = start.line + take<uint64_t>(rest);
      observer.on_discards(start.input, first_line, take<std::vector<Discard>>(rest));
    }
  }
}

}  // namespace mrclean::spark
