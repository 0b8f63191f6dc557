#include "formats/delimited/boundaries.h"

#include <algorithm>
#include <cstring>

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

size_t find_last(std::string_view text, char byte, size_t from = 0) {
  const void* found = memrchr(text.data() + from, byte, text.size() - from);
  return found == nullptr ? npos
                          : static_cast<size_t>(static_cast<const char*>(found) - text.data());
}

bool follows_odd_backslashes(std::string_view text, size_t at) {
  return (at - (text.substr(0, at).find_last_not_of('\\') + 1)) % 2 == 1;
}

// It looks no further back than it must, since the caller may go through the text line by line.
size_t find_last_line_end(std::string_view text, const Syntax& syntax) {
  constexpr size_t window = 256;
  if (syntax.is_cr_data) return find_last(text, '\n');
  while (!text.empty()) {
    const size_t from = text.size() - std::min(text.size(), window);
    const size_t feed = find_last(text, '\n', from);
    const size_t lone_return = find_last(text, '\r', feed == npos ? from : feed + 1);
    if (lone_return != npos) return lone_return;
    if (feed != npos) return feed;
    text = text.substr(0, from);
  }
  return npos;
}

// Just after the last line end, or 0. A CR at the very end counts as one.
size_t start_of_last_line(std::string_view text, const Syntax& syntax) {
  for (;;) {
    const size_t end = find_last_line_end(text, syntax);
    if (end == npos || syntax.escapes != Escapes::all || !follows_odd_backslashes(text, end))
      return end + 1;
    text = text.substr(0, end);
  }
}

bool may_begin_field(std::string_view before, const Syntax& syntax) {
  if (syntax.skips_space && before.ends_with(' ')) before.remove_suffix(1);
  return before.size() < syntax.separator.size() || is_line_end(before.back()) ||
         (syntax.is_spaces() ? is_space(before.back()) : before.ends_with(syntax.separator));
}

struct RecordStart {
  size_t offset;
  bool is_sure;  // whatever came before the text
};

// A quoted field is open at a line end only if the last odd run of quotes before it could open
// one. So this goes back from the end, usually by a few bytes, to where none can be open.
RecordStart last_record_start(std::string_view lines, const Syntax& syntax) {
  size_t start = lines.size();
  size_t end = start;  // of the text that is yet to be searched
  for (;;) {
    const size_t last_quote = find_last(lines.substr(0, end), syntax.quote);
    if (last_quote == npos) break;
    const size_t first_quote = lines.find_last_not_of(syntax.quote, last_quote) + 1;
    end = first_quote;
    const bool begins_escaped =
        syntax.escapes != Escapes::none && follows_odd_backslashes(lines, first_quote);
    const size_t quotes = last_quote - first_quote + 1 - begins_escaped;
    if (quotes % 2 == 0) continue;
    const std::string_view before = lines.substr(0, first_quote);
    if (!may_begin_field(before, syntax)) return {start, before.find_first_not_of('\\') != npos};
    start = start_of_last_line(before, syntax);
    end = start;
  }
  return {start, false};
}

}  // namespace

size_t size_of_whole_lines(std::string_view text, const Syntax& syntax) {
  if (text.ends_with('\r')) text.remove_suffix(1);  // an LF may follow
  return start_of_last_line(text, syntax);
}

size_t size_of_whole_records(std::string_view text, const Syntax& syntax) {
  const std::string_view lines = text.substr(0, size_of_whole_lines(text, syntax));
  if (syntax.quoting != Quoting::across_lines) return lines.size();
  Arena arena;
  SplitRecord record{0};
  for (std::string_view rest = lines.substr(last_record_start(lines, syntax).offset); !rest.empty();
       arena.clear()) {
    const size_t start = lines.size() - rest.size();
    split_record(rest, syntax, arena, record);
    if (record.ran_out) return start;
  }
  return lines.size();
}

size_t find_record_start(std::string_view text, const Syntax& syntax) {
  const std::string_view lines = text.substr(0, size_of_whole_lines(text, syntax));
  if (lines.find_first_not_of('\\') + 1 >= lines.size()) return npos;
  if (syntax.quoting != Quoting::across_lines) return lines.size();
  // A field that opened before the text has closed or failed within the limit of a record.
  const auto [start, is_sure] = last_record_start(lines, syntax);
  constexpr size_t longest_separator_and_line_end = 8;
  return is_sure || start > record_limit + longest_separator_and_line_end ? start : npos;
}

size_t size_without_empty_rows(std::string_view text, const Syntax& syntax) {
  const auto is_filler = [&](char c) {
    return is_space(c) || is_line_end(c) || syntax.separator.find(c) != npos;
  };
  size_t size = text.size();
  while (size > 0 && is_filler(text[size - 1])) --size;
  if (size > 0) {
    while (size < text.size() && syntax.line_end_size(text.substr(size)) == 0) ++size;
    size += syntax.line_end_size(text.substr(size));
  }
  return text.find(syntax.separator, size) == npos ? text.size() : size;
}

size_t start_of_last_record(std::string_view text, const Syntax& syntax) {
  // The last line of a record of several has a closing quote.
  const size_t line = start_of_last_line(without_line_end(text), syntax);
  if (syntax.quoting != Quoting::across_lines || text.find(syntax.quote, line) == npos) return line;
  Arena arena;
  SplitRecord record{0};
  std::string_view rest = text.substr(last_record_start(text.substr(0, line), syntax).offset);
  while (!rest.empty()) split_record(rest, syntax, arena, record);
  return static_cast<size_t>(record.raw.data() - text.data());
}

}  // namespace mrclean
