#include "cmd/session/sorted_lines.h"

#include <algorithm>
#include <array>

#include "cmd/session/resources.h"
#include "core/collect/sort_key.h"

namespace mrclean {

void SortedLines::add(const ListPlace& place, std::string_view line) {
  if (!sorter_) {
    constexpr size_t least = size_t{2} << 20;
    constexpr size_t most = size_t{32} << 20;
    constexpr size_t share_of_memory = 16;
    const Resources resources(settings_, {});
    const size_t memory = std::clamp(resources.memory / share_of_memory, least, most);
    sorter_.emplace(pool_, memory, resources.spill_folder, nullptr);
  }
  // write_position() writes any two numbers so that they compare as bytes. The key is four such
  // pairs, and ends in a count that keeps the sort stable.
  std::array<char, 4 * longest_position + padding> key{};
  char* end = write_position(key.data(), {place.section, place.origin.input});
  end = write_position(end, {place.origin.line, place.level});
  end = write_position(end, place.position);
  end = write_position(end, {count_});
  ++count_;
  sorter_->lane(0).add({key.data(), end}, line);
}

void SortedLines::write_to(Output& output) {
  if (!sorter_) return;
  Bytes lines;
  sorter_->merge([&](size_t /*worker*/, const Shard& shard) {
    lines.clear();
    for (const SortEntry& entry : shard.entries) lines.append(entry.record.value());
    output.write(lines.view());
  });
  sorter_.reset();
}

}  // namespace mrclean
