#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"
#include "core/data/origin.h"

namespace mrclean {

// The files that say what became of each row: --rejects and --changes.
enum class List : uint8_t { rejects, changes };
inline constexpr std::array all_lists{List::rejects, List::changes};

// One value for each list.
template <typename T>
struct PerList {
  T rejects{};
  T changes{};

  T& operator[](List list) { return list == List::rejects ? rejects : changes; }
  const T& operator[](List list) const { return list == List::rejects ? rejects : changes; }
};

// Where a line belongs in its list, which is ordered by these members in turn.
struct ListPlace {
  uint32_t section = 0;  // each step that gathers rows begins one
  Origin origin;
  uint32_t level = 0;  // how many steps before it make several rows of one
  Position position{};
};

// A line that is not ready to be written. It lacks its start, which names its file and line.
struct ListEntry {
  ListPlace place;
  bool comes_in_order = false;  // so it need not be sorted
  std::string_view rest;
};

// What the rows of one chunk or shard add to a list.
class Listing {
 public:
  // The lines that are whole and in order, and so ready to be written.
  Bytes lines;
  // The other lines. Each is the bytes of a ListEntry, followed by the text of its `rest`.
  Bytes entries;

  void add_entry(const ListEntry& entry) {
    entries.append_value(entry);
    entries.append(entry.rest);
  }
  // Each entry's text is padded, and lives until the listing changes.
  template <typename Visit>
  void for_each_entry(Visit visit) const {
    for (size_t at = 0; at < entries.size();) {
      auto entry = load<ListEntry>(entries.data() + at);
      at += sizeof entry;
      entry.rest = entries.view().substr(at, entry.rest.size());
      at += entry.rest.size();
      visit(entry);
    }
  }

  size_t size() const { return lines.size() + entries.size(); }
  size_t footprint() const { return lines.capacity() + entries.capacity(); }
  void clear() {
    lines.clear();
    entries.clear();
  }
};

}  // namespace mrclean
