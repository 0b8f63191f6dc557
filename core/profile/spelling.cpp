#include "core/profile/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace mrclean {
namespace {

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

}  // namespace

bool has_grouped_digits(std::string_view text) {
  take(text, '-');
  const std::string_view lead = take_digits(text);
  if (lead.empty() || lead.size() > 3 || lead[0] == '0' || !text.starts_with(',')) return false;
  while (take(text, ',')) {
    if (take_digits(text).size() != 3) return false;
  }
  if (take(text, '.')) take_digits(text);
  return text.empty();
}

bool parse_day_first(std::string_view text, CivilTime& out) {
  std::array<char, 48> swapped;
  if (text.size() > swapped.size()) return false;
  const std::string_view day = take_digits(text);
  if (day.empty() || text.empty() || text[0] < '-' || text[0] > '/') return false;  // '.' between
  const char separator = text[0];
  text.remove_prefix(1);
  const std::string_view month = take_digits(text);
  if (!take(text, separator)) return false;
  char* end = swapped.data();
  for (const auto part : std::to_array<std::string_view>({month, "/", day, "/", text})) {
    end += part.copy(end, part.size());
  }
  return month.size() <= 2 && parse_time({swapped.data(), end}, {}, out);
}

std::string day_first_pattern(std::string_view text) {
  take_digits(text);
  std::string pattern = fmt::format("%d{0}%m{0}%Y", text[0]);
  const size_t date_end = text.find_first_of(" T");
  if (date_end == std::string_view::npos) return pattern;
  const bool has_half_day = is_letter(text.back());
  return fmt::format("{}{}{}:%M{}{}{}", pattern, text[date_end], has_half_day ? "%I" : "%H",
                     std::ranges::count(text, ':') > 1 ? ":%S" : "",
                     text.find('.', date_end) != std::string_view::npos ? ".%f" : "",
                     has_half_day ? " %p" : "");
}

}  // namespace mrclean
