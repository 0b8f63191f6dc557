#include "formats/delimited/syntax.h"

#include <algorithm>
#include <cstring>

#include "core/base/text.h"
#include "core/base/vector/lanes.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

bool begins_with_separator(std::string_view text, const Syntax& syntax) {
  return syntax.is_spaces() ? !text.empty() && is_space(text.front())
                            : text.starts_with(syntax.separator);
}

bool at_field_end(std::string_view after, const Syntax& syntax) {
  return after.empty() || is_line_end(after.front()) || begins_with_separator(after, syntax);
}

bool at_field_start(std::string_view before, const Syntax& syntax) {
  return before.empty() || is_line_end(before.back()) ||
         (syntax.is_spaces() ? is_space(before.back()) : before.ends_with(syntax.separator));
}

// The offset of the first `a`, `b` or line end from `from` on, or the size of the text.
size_t find_stop(std::string_view text, size_t from, char a, char b) {
  const auto first = static_cast<unsigned char>(a);
  const auto second = static_cast<unsigned char>(b);
  const size_t found = find_first(text.substr(from), [&](Lanes bytes) {
    return (bytes == first) | (bytes == second) | (bytes == '\n') | (bytes == '\r');
  });
  return std::min(from + found, text.size());
}

size_t size_of_line(std::string_view text) { return find_stop(text, 0, '\n', '\n'); }

size_t size_of_bare_field(std::string_view text, const Syntax& syntax) {
  const char lead = syntax.separator.front();
  size_t end = find_stop(text, 0, lead, syntax.is_spaces() ? '\t' : lead);
  while (syntax.separator.size() > 1 && !at_field_end(text.substr(end), syntax)) {
    end = find_stop(text, end + 1, lead, lead);
  }
  return end;
}

struct Closing {
  size_t at = npos;      // npos if the field does not close as it must
  bool ran_out = false;  // more text might yet close it
};

// `text` begins with an opening quote.
Closing find_closing(std::string_view text, const Syntax& syntax) {
  const std::string_view reach = text.substr(0, quoted_field_limit + 2);
  const bool one_line = syntax.quoting == Quoting::within_line;
  for (size_t from = 1; from < reach.size();) {
    const size_t at = one_line ? find_stop(reach, from, '"', '"') : reach.find('"', from);
    if (at >= reach.size()) break;
    if (reach[at] != '"') return {};
    if (!text.substr(at + 1).starts_with('"')) {
      return {at_field_end(text.substr(at + 1), syntax) ? at : npos};
    }
    from = at + 2;
  }
  return {npos, reach.size() == text.size()};
}

std::string_view without_doubled_quotes(std::string_view inside, Arena& arena) {
  if (inside.find('"') == npos) return inside;
  char* out = arena.room(inside.size());
  for (size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) *out++ = inside[i];
  return arena.keep(out);
}

// Takes one field off `rest`.
std::string_view take_field(std::string_view& rest, const Syntax& syntax, Arena& arena,
                            SplitRecord& record) {
  if (syntax.quoting != Quoting::none && rest.starts_with('"')) {
    if (const size_t closing = find_closing(rest, syntax).at; closing != npos) {
      const std::string_view inside = rest.substr(1, closing - 1);
      if (size_of_line(inside) < inside.size()) record.line_breaks += count_line_ends(inside);
      rest.remove_prefix(closing + 1);
      return without_doubled_quotes(inside, arena);
    }
    record.bad_quote = !syntax.is_tab();
  }
  const std::string_view field =
      rest.substr(0, record.bad_quote ? size_of_line(rest) : size_of_bare_field(rest, syntax));
  rest.remove_prefix(field.size());
  return field;
}

// The start of the line that holds the end of `text`, or npos if it has no line end.
size_t start_of_last_line(std::string_view text) {
  const size_t end = text.find_last_of("\r\n");
  return end == npos ? npos : end + 1;
}

// A quoted field is open at a line end only if the last odd run of quotes before it could open
// one. So this goes back from the end, usually by a few bytes, to where none can be open.
size_t last_sure_record_start(std::string_view lines, const Syntax& syntax) {
  size_t sure = lines.size();
  for (size_t end = sure; end > 0;) {
    const void* quote = memrchr(lines.data(), '"', end);
    if (quote == nullptr) break;
    const auto last = static_cast<size_t>(static_cast<const char*>(quote) - lines.data());
    end = lines.find_last_not_of('"', last) + 1;
    if ((last - end) % 2 == 1) continue;
    if (!at_field_start(lines.substr(0, end), syntax)) break;
    end = sure = start_of_last_line(lines.substr(0, end));
    if (sure == npos) return 0;
  }
  return sure;
}

}  // namespace

std::string Syntax::name() const {
  return is_tab() ? "tabs" : is_spaces() ? "spaces" : in_quotes(separator);
}

void split_record(std::string_view& text, const Syntax& syntax, Arena& arena, SplitRecord& record) {
  const char* start = text.data();
  const auto skip_spaces = [&] {
    while (begins_with_separator(text, syntax)) text.remove_prefix(1);
  };
  const auto at_end = [&] { return text.empty() || is_line_end(text.front()); };
  record.cells.clear();
  record.line_breaks = 0;
  record.bad_quote = false;
  const bool spaces = syntax.is_spaces();
  if (spaces) skip_spaces();
  for (;;) {
    const char* cell_start = text.data();
    record.cells.push_back({take_field(text, syntax, arena, record), cell_start});
    if (spaces) skip_spaces();
    if (at_end()) break;
    if (!spaces) text.remove_prefix(syntax.separator.size());
  }
  record.raw = {start, text.data()};
  take_line(text);
}

size_t find_record_start(std::string_view lines, const Syntax& syntax) {
  if (lines.empty()) return npos;
  if (syntax.quoting != Quoting::across_lines) return lines.size();
  // A field that opened before the text, or in its first character, has closed or failed by then.
  const size_t sure = last_sure_record_start(lines, syntax);
  return sure > quoted_field_limit + 8 ? sure : npos;
}

size_t size_of_whole_records(std::string_view lines, const Syntax& syntax) {
  if (syntax.quoting != Quoting::across_lines) return lines.size();
  size_t record_start = last_sure_record_start(lines, syntax);
  // From there on, hop from quote to quote as split_record would.
  for (size_t at = record_start;;) {
    const size_t quote = lines.find('"', at);
    if (quote == npos) return lines.size();
    const size_t line = start_of_last_line(lines.substr(at, quote - at));
    if (line != npos) record_start = at + line;
    at = quote + 1;
    if (!at_field_start(lines.substr(0, quote), syntax)) continue;
    const Closing closing = find_closing(lines.substr(quote), syntax);
    if (closing.ran_out) return record_start;
    if (closing.at != npos) {
      at += closing.at;
    } else if (!syntax.is_tab()) {
      at += size_of_line(lines.substr(at));
    }
  }
}

}  // namespace mrclean
