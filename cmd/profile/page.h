#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Text laid out for a terminal of some width.
namespace mrclean {

struct Screen {
  size_t width = 100;
  bool colour = false;

  // Gives the terminal's own width and colours if `output` leads to one, and the defaults if not.
  static Screen of(const std::string& output);
};

enum class Style : uint8_t { plain, bold, faint, red, yellow, cyan };

struct TableCell {
  std::string text;  // as visible() leaves it
  Style style = Style::plain;
};

struct TableColumn {
  enum class Sizing : uint8_t {
    whole,
    figure,  // whole, and aligned to the right
    may_be_cut,
  };

  Sizing sizing;
  std::vector<TableCell> cells;  // the first is the heading
  size_t needed_width = 0;       // it is cut below this only if nothing else helps

  size_t width() const;
};

inline constexpr size_t column_gap = 2;

// Gives one line, with an escape for each character that would be unseen or would steer a terminal.
std::string visible(std::string_view text);
// A text that is wider is cut, and ends in an ellipsis.
std::string cut_to(size_t width, std::string_view text);
// Gives the text made visible, in quotes, and cut if it is long.
std::string sample_text(std::string_view text);
// Gives a count as 1,234,567.
std::string with_commas(uint64_t count);
// Gives a count with its noun, as "1 row" or "1,234 rows".
std::string counted(uint64_t count, std::string_view one, std::string_view many);

class Page {
 public:
  explicit Page(Screen screen) : screen_(screen) {}

  void add_table(std::span<const TableColumn> table);
  // Wraps at spaces. Lines after the first are indented by two more.
  void add_paragraph(std::string_view text, size_t indent = 0, Style style = Style::plain);
  void add_blank_line() { text_ += '\n'; }
  const std::string& text() const { return text_; }

 private:
  std::string styled(std::string_view text, Style style) const;

  Screen screen_;
  std::string text_;
};

}  // namespace mrclean
