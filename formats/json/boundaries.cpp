#include "formats/json/boundaries.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "core/base/vector/kernels.h"
#include "core/data/decoder.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr unsigned last_bit = 63;
// With this bit set, [ is { and ] is }.
constexpr unsigned char curly_bit = 0x20;

// A member of an object that a dotted path goes through.
struct PathStep {
  std::string_view value;  // and whatever text follows it
  std::string_view path_below;
};

// Returns nothing unless the key that begins `member` also begins the path.
std::optional<PathStep> follow_key(std::string_view member, std::string_view path) {
  const size_t key_end = member.starts_with('"') ? member.find('"', 1) : npos;
  if (key_end == npos) return std::nullopt;
  const std::string_view key = member.substr(1, key_end - 1);
  const bool is_on_path = path == key || (path.starts_with(key) && path[key.size()] == '.');
  const std::string_view after_key = without_json_spaces(member.substr(key_end + 1));
  if (!is_on_path || !after_key.starts_with(':')) return std::nullopt;
  return PathStep{without_json_spaces(after_key.substr(1)),
                  path.substr(std::min(key.size() + 1, path.size()))};
}

}  // namespace

uint64_t JsonStringTracker::strings_in(uint64_t quotes, uint64_t backslashes) {
  // Each backslash that is not itself escaped takes the byte after it. They are rare, so a loop
  // will do.
  uint64_t escaped = is_escaped_ ? 1 : 0;
  is_escaped_ = false;
  backslashes &= ~escaped;
  while (backslashes != 0) {
    const uint64_t first = backslashes & -backslashes;
    const uint64_t next_byte = first << 1;
    is_escaped_ = next_byte == 0;
    escaped |= next_byte;
    backslashes &= ~(first | next_byte);
  }
  // If a string is open, the first quote closes it, and so inside and outside change places.
  const uint64_t strings = between_pairs(quotes & ~escaped) ^ open_string_;
  open_string_ = -(strings >> last_bit);
  return strings;
}

void JsonWalker::scan_next_bytes() {
  uint64_t quotes = 0;
  uint64_t backslashes = 0;
  uint64_t brackets = 0;
  uint64_t commas = 0;
  for (size_t at = 0; at < mask_bytes; at += lane_count) {
    const auto bytes = load<Lanes>(text_.data() + scanned_ + at);
    const Lanes curled = bytes | curly_bit;
    quotes |= uint64_t{lane_bits(bytes == '"')} << at;
    backslashes |= uint64_t{lane_bits(bytes == '\\')} << at;
    brackets |= uint64_t{lane_bits((curled == '{') | (curled == '}'))} << at;
    commas |= uint64_t{lane_bits(bytes == ',')} << at;
  }
  const size_t left = text_.size() - scanned_;
  const uint64_t in_text = left < mask_bytes ? (uint64_t{1} << left) - 1 : UINT64_MAX;
  const uint64_t outside_strings = in_text & ~strings_.strings_in(quotes & in_text, backslashes);
  brackets_ = brackets & outside_strings;
  commas_ = commas & outside_strings;
  scanned_ += mask_bytes;
}

size_t JsonWalker::next(Stop stop) {
  for (;;) {
    const bool minds_commas = depth_ == 0 && stop == Stop::after_element;
    const uint64_t marks = brackets_ | (minds_commas ? commas_ : 0);
    if (marks == 0) {
      if (scanned_ >= text_.size()) return npos;
      scan_next_bytes();
      continue;
    }
    const uint64_t up_to_first_mark = marks ^ (marks - 1);
    brackets_ &= ~up_to_first_mark;
    commas_ &= ~up_to_first_mark;
    const size_t at = scanned_ - mask_bytes + static_cast<size_t>(std::countr_zero(marks));
    if ((text_[at] | curly_bit) == '{') {
      ++depth_;
      continue;
    }
    if (depth_ == 0) return at;
    --depth_;
    if (depth_ == 0 && stop == Stop::after_value) return at;
  }
}

std::string_view without_json_spaces(std::string_view text) {
  text = after_json_spaces(text);
  while (!text.empty() && is_json_space(text.back())) text.remove_suffix(1);
  return text;
}

ArrayStart find_array(std::string_view text, std::string_view path) {
  std::string_view value = without_json_spaces(text);
  size_t depth = 0;
  for (; !path.empty(); ++depth) {
    if (!value.starts_with('{')) return {.needs_more = value.empty()};
    const std::string_view members = value.substr(1);
    JsonWalker walker(members);
    std::optional<PathStep> step = follow_key(without_json_spaces(members), path);
    while (!step) {
      const size_t end = walker.next_element_end();
      if (end == npos || members[end] != ',') return {.needs_more = end == npos};
      step = follow_key(without_json_spaces(members.substr(end + 1)), path);
    }
    value = step->value;
    path = step->path_below;
  }
  if (!value.starts_with('[')) return {.needs_more = value.empty()};
  return {static_cast<size_t>(value.data() - text.data()) + 1, depth};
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
