#include "formats/json/boundaries.h"

#include <algorithm>
#include <bit>

#include "core/base/vector/kernels.h"
#include "core/data/decoder.h"
#include "formats/json/object_parser.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

// The rest of the path below the key that begins `member`, if that is on the path.
std::optional<std::string_view> below_key(std::string_view& member, std::string_view path) {
  const size_t end = member.starts_with('"') ? member.find('"', 1) : npos;
  if (end == npos) return std::nullopt;
  const std::string_view key = member.substr(1, end - 1);
  const std::string_view after = without_json_spaces(member.substr(end + 1));
  if (!after.starts_with(':') || !path.starts_with(key) ||
      (path.size() > key.size() && path[key.size()] != '.'))
    return std::nullopt;
  member = after.substr(1);
  return path.substr(std::min(key.size() + 1, path.size()));
}

}  // namespace

void JsonWalker::scan_block() {
  uint64_t quotes = 0;
  uint64_t backslashes = 0;
  brackets_ = commas_ = 0;
  for (size_t at = 0; at < mask_bytes; at += lane_count) {
    const auto bytes = load<Lanes>(text_.data() + next_block_ + at);
    quotes |= uint64_t{lane_bits(bytes == '"')} << at;
    backslashes |= uint64_t{lane_bits(bytes == '\\')} << at;
    commas_ |= uint64_t{lane_bits(bytes == ',')} << at;
    // With the bit 0x20 set, [ and ] are { and }.
    brackets_ |= uint64_t{lane_bits(((bytes | 0x20) == '{') | ((bytes | 0x20) == '}'))} << at;
  }
  uint64_t escaped = std::exchange(is_escaped_, false);
  for (backslashes &= ~escaped; backslashes != 0;) {
    const uint64_t first = backslashes & -backslashes;
    is_escaped_ = first >> 63 != 0;
    escaped |= first << 1;
    backslashes &= ~(first | first << 1);
  }
  const uint64_t inside = between_pairs(quotes & ~escaped) ^ in_string_;
  in_string_ = -(inside >> 63);
  const size_t left = text_.size() - next_block_;
  const uint64_t outside = ~inside & (left < mask_bytes ? (uint64_t{1} << left) - 1 : UINT64_MAX);
  brackets_ &= outside;
  commas_ &= outside;
  next_block_ += mask_bytes;
}

size_t JsonWalker::next(bool wants_values) {
  for (;;) {
    const uint64_t marks = brackets_ | (depth_ == 0 && !wants_values ? commas_ : 0);
    if (marks == 0) {
      if (next_block_ >= text_.size()) return npos;
      scan_block();
      continue;
    }
    const uint64_t later = ~(marks ^ (marks - 1));
    brackets_ &= later;
    commas_ &= later;
    const size_t at = next_block_ - mask_bytes + static_cast<size_t>(std::countr_zero(marks));
    if ((text_[at] | 0x20) == '{') {
      ++depth_;
      continue;
    }
    if (depth_ == 0) return at;
    --depth_;
    if (depth_ == 0 && wants_values) return at;
  }
}

std::string_view without_json_spaces(std::string_view text) {
  while (!text.empty() && is_json_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_json_space(text.back())) text.remove_suffix(1);
  return text;
}

ArrayStart find_array(std::string_view text, std::string_view path) {
  std::string_view rest = without_json_spaces(text);
  for (size_t depth = 0;; ++depth) {
    if (!rest.starts_with(path.empty() ? '[' : '{')) return {.needs_more = rest.empty()};
    rest.remove_prefix(1);
    if (path.empty()) return {static_cast<size_t>(rest.data() - text.data()), depth};
    JsonWalker walker(rest);
    for (size_t start = 0;;) {
      std::string_view member = without_json_spaces(rest.substr(start));
      if (const auto below = below_key(member, path)) {
        path = *below;
        rest = without_json_spaces(member);
        break;
      }
      const size_t end = walker.next_element_end();
      if (end == npos || rest[end] != ',') return {.needs_more = end == npos};
      start = end + 1;
    }
  }
}

bool is_one_array(std::string_view head) {
  const size_t start = find_array(head, {}).offset;
  if (start == npos) return false;
  std::string_view rest = head.substr(start);
  const std::string_view first_line = take_line(rest);
  JsonWalker walker(first_line);
  for (size_t count = 0; count < first_row_count; ++count) {
    const size_t end = walker.next_element_end();
    if (end == npos) break;
    if (first_line[end] != ',') return !without_json_spaces(rest).starts_with('{');
  }
  return true;  // the bracket does not close on its line, or only much later
}

}  // namespace mrclean
