#include "formats/json/block_outline.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/vector/kernels.h"
#include "formats/json/boundaries.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

struct Walk {
  size_t whole_size = 0;
  bool has_array_ended = false;
};

Walk walk_records(std::string_view text, RecordEnd record_end, JsonWalker& walker) {
  Walk walk;
  if (record_end == RecordEnd::bracket) {
    for (size_t end = walker.next_value_end(); end != npos; end = walker.next_value_end()) {
      walk.whole_size = end;
    }
    return walk;
  }
  for (size_t end = walker.next_element_end(); end != npos; end = walker.next_element_end()) {
    walk.has_array_ended = text[end] != ',';
    if (walk.has_array_ended) break;
    walk.whole_size = end + 1;
  }
  return walk;
}

// The block's first byte may be escaped by a backslash before the block. But a byte that follows
// any other byte than a backslash is surely not escaped.
std::string_view from_first_unescaped_byte(std::string_view block) {
  const size_t first_other = block.find_first_not_of('\\');
  return block.substr(first_other == npos ? block.size() : first_other + 1);
}

// The bytes of a window that matter to the outline, with a bit for each.
struct WindowMasks {
  static constexpr size_t window_size = 4096;
  using Masks = std::array<uint64_t, window_size / mask_bytes>;

  explicit WindowMasks(std::string_view window) {
    assert(window.size() <= window_size);
    const auto match = kernels().match;
    match(window, '"', '"', quotes.data());
    match(window, '\\', '\\', backslashes.data());
    match(window, '{', '[', opening.data());
    match(window, '}', ']', closing.data());
    match(window, ',', ',', commas.data());
  }

  Masks quotes;
  Masks backslashes;
  Masks opening;
  Masks closing;
  Masks commas;
};

}  // namespace

size_t size_of_whole_json_records(std::string_view text, RecordEnd record_end) {
  JsonWalker walker(text);
  return walk_records(text, record_end, walker).whole_size;
}

inline void BlockOutline::Depths::follow(size_t offset, uint64_t opening, uint64_t closing,
                                         uint64_t commas) {
  const auto note_commas = [&](uint64_t some) {
    if (present == lowest && some != 0) last_comma_end = offset + std::bit_width(some);
  };
  for (uint64_t brackets = opening | closing; brackets != 0; brackets &= brackets - 1) {
    const uint64_t bracket = brackets & -brackets;
    const uint64_t before_bracket = bracket - 1;
    note_commas(commas & before_bracket);
    commas &= ~before_bracket;

    present += (opening & bracket) != 0 ? 1 : -1;
    if (present < lowest) {
      lowest = present;
      last_comma_end = 0;
    }
    if (present == lowest) last_bracket_end = offset + std::countr_zero(bracket) + 1;
  }
  note_commas(commas);
}

BlockOutline::BlockOutline(std::string_view block) {
  const std::string_view text = from_first_unescaped_byte(block);
  size_ = text.size();
  JsonStringTracker tracker;
  for (size_t start = 0; start < text.size(); start += WindowMasks::window_size) {
    const std::string_view window = text.substr(start, WindowMasks::window_size);
    const WindowMasks masks(window);
    for (size_t i = 0; i < mask_count(window.size()); ++i) {
      const size_t offset = start + i * mask_bytes;
      // If the block begins within a string, these are just the bytes that are outside strings.
      const uint64_t strings = tracker.strings_in(masks.quotes[i], masks.backslashes[i]);
      if_outside_string_.follow(offset, masks.opening[i] & ~strings, masks.closing[i] & ~strings,
                                masks.commas[i] & ~strings);
      if_within_string_.follow(offset, masks.opening[i] & strings, masks.closing[i] & strings,
                               masks.commas[i] & strings);
    }
  }
}

size_t BlockOutline::size_of_whole_records(std::string_view text, RecordEnd record_end) const {
  // An array's first element may begin anywhere within the first block.
  if (text.size() < size_) return size_of_whole_json_records(text, record_end);

  const std::string_view before = text.substr(0, text.size() - size_);
  JsonWalker walker(before);
  const Walk walk = walk_records(before, record_end, walker);
  if (walk.has_array_ended) return walk.whole_size;

  const Depths& depths = walker.is_in_string() ? if_within_string_ : if_outside_string_;
  const ptrdiff_t lowest = static_cast<ptrdiff_t>(walker.depth()) + depths.lowest;
  // The array ends in this block, or the JSON is broken. The outline does not tell where.
  if (lowest < 0) return size_of_whole_json_records(text, record_end);

  const size_t end =
      record_end == RecordEnd::comma ? depths.last_comma_end : depths.last_bracket_end;
  const bool ends_record = lowest == 0 && end > 0;
  return ends_record ? before.size() + end : walk.whole_size;
}

}  // namespace mrclean
