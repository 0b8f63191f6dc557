#include "cmd/profile/page.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/base/characters.h"
#include "core/base/text.h"

namespace mrclean {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

// Marks of no width, line separators, and those that turn the direction of writing.
bool is_unseen(std::string_view character) {
  const auto within = [&](std::string_view first, std::string_view last) {
    return character >= first && character <= last;
  };
  return within("\u200B", "\u200F") || (character > "\u2027" && character < "\u202F") ||
         within("\u2060", "\u206F") || character == "\u00A0" || character == "\u00AD" ||
         character == "\u061C" || character == utf8_mark;
}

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

// The width of each column, with the widest of those that may be cut narrowed until all fit.
std::vector<size_t> fit_columns(std::span<const TableColumn> table, size_t width) {
  constexpr size_t narrowest = 4;
  std::vector<size_t> widths;
  for (const TableColumn& column : table) widths.push_back(std::min(column.width(), width));
  const size_t gaps = column_gap * (table.size() - 1);
  const auto readiness = [&](size_t i) {
    const bool can = table[i].fit == TableColumn::Sizing::may_be_cut && widths[i] > narrowest;
    return std::tuple(can, widths[i] > table[i].needs, widths[i]);
  };
  while (std::reduce(widths.begin(), widths.end(), gaps) > width) {
    size_t readiest = 0;
    for (size_t i = 1; i < table.size(); ++i) {
      if (readiness(i) > readiness(readiest)) readiest = i;
    }
    if (!std::get<0>(readiness(readiest))) break;
    --widths[readiest];
  }
  return widths;
}

}  // namespace

Screen Screen::of(const std::string& output) {
  Screen screen;
  if ((!output.empty() && output != "-") || isatty(STDOUT_FILENO) == 0) return screen;
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) screen.width = size.ws_col;
  screen.colour = variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  return screen;
}

size_t TableColumn::width() const {
  size_t widest = 0;
  for (const Cell& cell : cells) widest = std::max(widest, display_width(cell.text));
  return widest;
}

std::string visible(std::string_view text) {
  std::string shown;
  const std::string safe = printable(text);
  for (std::string_view rest = safe; !rest.empty();) {
    const std::string_view character = first_characters(rest, 1);
    rest.remove_prefix(character.size());
    if (is_unseen(character)) {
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
  constexpr std::array codes{0, 1, 2, 31, 33, 36};
  if (!screen_.colour || style == Style::plain) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", codes[static_cast<size_t>(style)], text);
}

void Page::add_table(std::span<const TableColumn> table) {
  const std::vector<size_t> widths = fit_columns(table, screen_.width);
  for (size_t row = 0; row < table.front().cells.size(); ++row) {
    size_t spaces_due = 0;
    for (size_t i = 0; i < table.size(); ++i) {
      const Cell& cell = table[i].cells[row];
      const std::string text = cut_to(widths[i], cell.text);
      const size_t spare = widths[i] - display_width(text);
      const size_t before = table[i].fit == TableColumn::Sizing::figure ? spare : 0;
      if (!text.empty()) {
        text_.append(std::exchange(spaces_due, 0) + before, ' ');
        text_ += styled(text, cell.style);
      }
      spaces_due += spare - (text.empty() ? 0 : before) + column_gap;
    }
    text_ += '\n';
  }
}

void Page::add_paragraph(std::string_view text, size_t indent, Style style) {
  constexpr size_t narrowest = 10;
  for (size_t margin = indent; !text.empty(); margin = indent + 2) {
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
