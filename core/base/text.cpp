#include "core/base/text.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <numeric>

#include "core/base/characters.h"
#include "core/base/vector/kernels.h"

namespace mrclean {
namespace {

// Returns the size of the character that begins `text`, or 0 if a terminal must not see it.
size_t printable_size(std::string_view text) {
  std::string_view rest = text;
  const char32_t code = take_character(rest);
  const size_t size = text.size() - rest.size();
  return is_control(code) || (code == not_utf8 && size == 1) ? 0 : size;
}

std::string shown_in_quotes(std::string_view character) {
  if (character == "\n") return "\\n";
  if (character == "\t") return "\\t";
  return printable(character);
}

}  // namespace

// This is the usual table of the optimal string alignment distance, of which only the last three
// rows are kept.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> two_above(b.size() + 1);
  std::vector<size_t> above(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  const auto same = [&](size_t i, size_t j) { return to_lower(a[i - 1]) == to_lower(b[j - 1]); };
  for (size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

bool is_utf8(std::string_view text) { return text.empty() || simdjson::validate_utf8(text); }

std::string_view take_line(std::string_view& text) {
  // Two searches of a window are far quicker than one for either byte.
  constexpr size_t window = 256;
  size_t size = 0;
  while (true) {
    const std::string_view part = text.substr(size, window);
    const size_t line_bytes = std::min({part.find('\n'), part.find('\r'), part.size()});
    size += line_bytes;
    if (line_bytes < window) break;
  }
  const std::string_view line = text.substr(0, size);
  text.remove_prefix(size);
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

size_t count_line_ends(std::string_view padded) {
  size_t count = count_bytes(padded, '\n', '\r');
  constexpr std::string_view crlf = "\r\n";
  for (size_t at = padded.find(crlf); at != padded.npos; at = padded.find(crlf, at + crlf.size()))
    --count;
  return count;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (true) {
    const size_t end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const size_t size = printable_size(text);
    safe += size > 0 ? std::string(text.substr(0, size))
                     : fmt::format("\\x{:02X}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return safe;
}

std::string printable_lines(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) line = printable(line);
  return join(lines, "\n");
}

std::string in_quotes(std::string_view text) {
  constexpr size_t longest = 60;
  std::string shown;
  while (!text.empty() && shown.size() < longest) {
    const std::string_view character = text.substr(0, std::max<size_t>(printable_size(text), 1));
    shown += shown_in_quotes(character);
    text.remove_prefix(character.size());
  }
  return fmt::format("'{}{}'", shown, text.empty() ? "" : "...");
}

std::string nearest_name(std::string_view name, std::span<const std::string> candidates) {
  std::string nearest;
  // At most half of the name may be wrong.
  size_t least = std::max<size_t>(name.size(), 2) / 2 + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > name.size() + least) continue;
    if (const size_t distance = edit_distance(name, candidate); distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace mrclean
