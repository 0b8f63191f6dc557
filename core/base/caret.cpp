#include "core/base/caret.h"

#include <algorithm>

#include "core/base/characters.h"

namespace mrclean {
namespace {

// Characters shown on each side of the place, so that the line does not wrap away from its caret.
constexpr size_t most_before = 50;
constexpr size_t most_after = 20;

std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](char c) { return c == '\t' || is_line_end(c); }, ' ');
  return printable(line);
}

}  // namespace

Error error_with_caret(std::string_view message, std::string_view text, size_t at) {
  const std::string_view before = text.substr(0, at);
  const std::string_view after = text.substr(before.size());
  const size_t count = count_characters(before);
  const size_t hidden = first_characters(before, count - std::min(count, most_before)).size();
  const std::string left = (hidden > 0 ? "..." : "") + on_one_line(before.substr(hidden));
  const std::string_view right =
      first_characters(after, most_before + most_after - std::min(count, most_before));
  return usage_error("{}\n  {}{}{}\n  {}^", Lines{std::string(message)}, left, on_one_line(right),
                     right.size() < after.size() ? "..." : "",
                     std::string(display_width(left), ' '));
}

}  // namespace mrclean
