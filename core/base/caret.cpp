#include "core/base/caret.h"

#include <algorithm>

#include "core/base/characters.h"

namespace mrclean {
namespace {

// Only so many characters are shown on each side of the place, lest the line wrap away from its
// caret. The right side also gets what the left one does not use.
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
  const size_t count_before = count_characters(before);
  const size_t shown_before = std::min(count_before, most_before);
  const size_t hidden_bytes = first_characters(before, count_before - shown_before).size();
  const std::string left =
      (hidden_bytes > 0 ? "..." : "") + on_one_line(before.substr(hidden_bytes));
  const std::string_view right = first_characters(after, most_before + most_after - shown_before);
  return usage_error("{}\n  {}{}{}\n  {}^", Lines{std::string(message)}, left, on_one_line(right),
                     right.size() < after.size() ? "..." : "",
                     std::string(display_width(left), ' '));
}

}  // namespace mrclean
