#include "cmd/profile/page.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <utility>

#include "core/base/characters.h"
#include "core/base/text.h"

namespace mrclean {
namespace {

std::string_view environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Whether a character shows as nothing or as a plain space, or turns the direction of writing.
bool is_unseen(char32_t code) {
  constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({
      {0x00A0, 0x00A0},  // no-break space
      {0x00AD, 0x00AD},  // soft hyphen
      {0x061C, 0x061C},  // Arabic letter mark
      {0x200B, 0x200F},  // zero-width spaces, joiners and marks of direction
      {0x2028, 0x202E},  // separators of lines, and overrides of direction
      {0x2060, 0x206F},  // word joiner, invisible operators and isolates
      {0xFEFF, 0xFEFF},  // byte order mark
  });
  return std::ranges::any_of(
      ranges, [&](const auto& range) { return code >= range.first && code <= range.second; });
}

// Gives the longest start of the text that fits the width.
std::string_view widest_start(size_t width, std::string_view text) {
  size_t size = 0;
  while (size < text.size()) {
    const std::string_view character = first_characters(text.substr(size), 1);
    const size_t columns = display_width(character);
    if (columns > width) break;
    width -= columns;
    size += character.size();
  }
  return text.substr(0, size);
}

// Gives the width of each column. Those that may be cut are narrowed, one step at a time, until all
// fit. A step is taken from the widest that has more than it needs, or failing that the widest.
std::vector<size_t> fit_columns(std::span<const TableColumn> table, size_t width) {
  constexpr size_t narrowest = 4;
  std::vector<size_t> widths;
  for (const TableColumn& column : table) widths.push_back(std::min(column.width(), width));
  const size_t gaps = column_gap * (table.size() - 1);
  const auto slack_of = [&](size_t i) {
    return std::pair(widths[i] > table[i].needed_width, widths[i]);
  };
  while (std::reduce(widths.begin(), widths.end(), gaps) > width) {
    std::optional<size_t> chosen;
    for (size_t i = 0; i < table.size(); ++i) {
      if (table[i].sizing != TableColumn::Sizing::may_be_cut || widths[i] <= narrowest) continue;
      if (!chosen || slack_of(i) > slack_of(*chosen)) chosen = i;
    }
    if (!chosen) break;
    --widths[*chosen];
  }
  return widths;
}

// The terminal's code (SGR) that turns a style on.
int code_of(Style style) {
  switch (style) {
    case Style::plain: break;
    case Style::bold: return 1;
    case Style::faint: return 2;
    case Style::red: return 31;
    case Style::yellow: return 33;
    case Style::cyan: return 36;
  }
  return 0;
}

}  // namespace

Screen Screen::of(const std::string& output) {
  Screen screen;
  if ((!output.empty() && output != "-") || isatty(STDOUT_FILENO) == 0) return screen;
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) screen.width = size.ws_col;
  screen.colour =
      environment_variable("NO_COLOR").empty() && environment_variable("TERM") != "dumb";
  return screen;
}

size_t TableColumn::width() const {
  size_t widest = 0;
  for (const TableCell& cell : cells) widest = std::max(widest, display_width(cell.text));
  return widest;
}

std::string visible(std::string_view text) {
  std::string shown;
  const std::string safe = printable(text);
  for (std::string_view rest = safe; !rest.empty();) {
    const std::string_view character = first_characters(rest, 1);
    if (is_unseen(take_character(rest))) {
      for (const unsigned char byte : character) shown += fmt::format("\\x{:02X}", byte);
    } else {
      shown += character;
    }
  }
  return shown;
}

std::string cut_to(size_t width, std::string_view text) {
  if (display_width(text) <= width) return std::string(text);
  return std::string(widest_start(width - 1, text)) + "…";
}

std::string sample_text(std::string_view text) {
  constexpr size_t widest = 40;
  return fmt::format("'{}'", cut_to(widest, visible(text)));
}

std::string with_commas(uint64_t count) {
  return count < 1000 ? std::to_string(count)
                      : fmt::format("{},{:03}", with_commas(count / 1000), count % 1000);
}

std::string counted(uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", with_commas(count), count == 1 ? one : many);
}

std::string Page::styled(std::string_view text, Style style) const {
  if (!screen_.colour || style == Style::plain) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", code_of(style), text);
}

void Page::add_table(std::span<const TableColumn> table) {
  const std::vector<size_t> widths = fit_columns(table, screen_.width);
  for (size_t row = 0; row < table.front().cells.size(); ++row) {
    // Spaces are written only before a text, so that no line ends in them.
    size_t spaces_due = 0;
    for (size_t i = 0; i < table.size(); ++i) {
      const TableCell& cell = table[i].cells[row];
      const std::string text = cut_to(widths[i], cell.text);
      const size_t spare = widths[i] - display_width(text);
      const bool is_right_aligned = table[i].sizing == TableColumn::Sizing::figure;
      if (is_right_aligned) spaces_due += spare;
      if (!text.empty()) {
        text_.append(spaces_due, ' ');
        text_ += styled(text, cell.style);
        spaces_due = 0;
      }
      if (!is_right_aligned) spaces_due += spare;
      spaces_due += column_gap;
    }
    text_ += '\n';
  }
}

void Page::add_paragraph(std::string_view text, size_t indent, Style style) {
  constexpr size_t narrowest = 10;
  constexpr size_t hanging_indent = 2;
  for (size_t margin = indent; !text.empty(); margin = indent + hanging_indent) {
    std::string_view line =
        widest_start(std::max(screen_.width, margin + narrowest) - margin, text);
    if (line.size() < text.size()) {
      const size_t space = text.rfind(' ', line.size());
      if (space != text.npos && space > 0) line = text.substr(0, space);
    }
    text_ += std::string(margin, ' ') + styled(line, style) + '\n';
    text = trim(text.substr(line.size()));
  }
}

}  // namespace mrclean
