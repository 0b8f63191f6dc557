#include "formats/delimited/syntax.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace mrclean {
namespace {

constexpr size_t npos = std::string_view::npos;

bool begins_with_separator(std::string_view text, const Syntax& syntax) {
  return syntax.is_spaces() ? !text.empty() && is_space(text.front())
                            : text.starts_with(syntax.separator);
}

bool at_line_end(std::string_view text, const Syntax& syntax) {
  return text.empty() || syntax.line_end_size(text) > 0;
}

bool at_field_end(std::string_view text, const Syntax& syntax) {
  return at_line_end(text, syntax) || begins_with_separator(text, syntax);
}

// The offset of the first `a`, `b` or line end that `stops` holds for, or the size of the text.
// With `is_escaping`, the byte after a backslash is passed over.
template <typename Stops>
size_t find_stop(std::string_view text, char a, char b, bool is_escaping, const Syntax& syntax,
                 Stops stops) {
  const auto first = static_cast<unsigned char>(a);
  const auto second = static_cast<unsigned char>(b);
  const auto escape = static_cast<unsigned char>(is_escaping ? '\\' : a);
  for (size_t at = 0; at < text.size(); ++at) {
    at += find_first(text.substr(at), [&](Lanes bytes) {
      return (bytes == first) | (bytes == second) | (bytes == escape) | (bytes == '\n') |
             (bytes == '\r');
    });
    if (at >= text.size()) break;
    if (is_escaping && text[at] == '\\') {
      ++at;
    } else if (stops(text.substr(at), syntax)) {
      return at;
    }
  }
  return text.size();
}

size_t size_of_line(std::string_view text, const Syntax& syntax) {
  return find_stop(text, '\n', '\n', syntax.escapes == Escapes::all, syntax, at_line_end);
}

// Takes a byte's code in digits off the text, if it begins with one.
std::optional<char> take_code(std::string_view& text, int base, size_t most_digits) {
  unsigned code = 0;
  const std::string_view digits = text.substr(0, most_digits);
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, base);
  if (error != std::errc()) return std::nullopt;
  text = {end, text.end()};
  return static_cast<char>(code);
}

// Takes what follows a backslash off the text, and returns the byte that the two stand for.
// MySQL writes NUL as \0 also before digits, so no octal code begins with 0.
char take_escape(std::string_view& text) {
  using namespace std::string_view_literals;
  constexpr std::string_view letters = "0bfnrtvZ";
  constexpr std::string_view meanings = "\0\b\f\n\r\t\v\x1A"sv;
  const char first = text.front();
  if (first >= '1' && first <= '7') return take_code(text, 8, 3).value_or(first);
  text.remove_prefix(1);
  if (first == 'x') return take_code(text, 16, 2).value_or(first);
  const size_t letter = letters.find(first);
  return letter == npos ? first : meanings[letter];
}

std::string_view checked_unescaped(std::string_view text, bool is_quoted, const Syntax& syntax,
                                   Arena& arena, SplitRecord& record) {
  const std::string_view value = unescaped(text, is_quoted, syntax, arena);
  const bool has_changed = value.size() != text.size();
  record.bad_escape |= has_changed && syntax.escapes == Escapes::all && !is_utf8(value);
  return value;
}

// Takes Excel's ="007" off `rest` and returns the text within, if that is the whole field.
std::optional<std::string_view> take_text_formula(std::string_view& rest, const Syntax& syntax) {
  constexpr std::string_view opening = "=\"";
  if (!rest.starts_with(opening)) return std::nullopt;
  const std::string_view text = rest.substr(opening.size());
  const auto anywhere = [](std::string_view /*rest*/, const Syntax& /*rules*/) { return true; };
  const size_t size = find_stop(text, '"', '"', false, syntax, anywhere);
  if (!text.substr(size).starts_with('"') || !at_field_end(text.substr(size + 1), syntax))
    return std::nullopt;
  rest = text.substr(size + 1);
  return text.substr(0, size);
}

// Takes one field off `rest`.
std::string_view take_field(std::string_view& rest, const Syntax& syntax, Arena& arena,
                            SplitRecord& record) {
  if (syntax.quoting != Quoting::none && rest.starts_with(syntax.quote)) {
    bool closes = false;
    const std::string_view reach =
        syntax.quoting == Quoting::within_line ? rest.substr(0, size_of_line(rest, syntax)) : rest;
    const size_t closing = find_lone_quote(reach.substr(1), syntax, closes);
    // A CR that is data would look like a line end at the end of the reach.
    if (closes && at_field_end(rest.substr(closing + 2), syntax)) {
      const std::string_view inside = rest.substr(1, closing);
      rest.remove_prefix(closing + 2);
      return syntax.escapes == Escapes::none
                 ? without_doubled_quotes(inside, syntax.quote, arena)
                 : checked_unescaped(inside, true, syntax, arena, record);
    }
    record.ran_out |= closing == npos && syntax.quoting == Quoting::across_lines;
    record.bad_quote = !syntax.is_tab();
  } else if (syntax.has_text_formulas) {
    if (const auto text = take_text_formula(rest, syntax)) return *text;
  }
  const bool is_escaping = syntax.escapes == Escapes::all;
  const char lead = syntax.separator.front();
  const size_t size = record.bad_quote ? size_of_line(rest, syntax)
                                       : find_stop(rest, lead, syntax.is_spaces() ? '\t' : lead,
                                                   is_escaping, syntax, at_field_end);
  const std::string_view field = rest.substr(0, size);
  rest.remove_prefix(size);
  if (!is_escaping) return field;
  return field == null_mark ? field.substr(0, 0)
                            : checked_unescaped(field, false, syntax, arena, record);
}

}  // namespace

std::string Syntax::name() const {
  return is_tab() ? "tabs" : is_spaces() ? "spaces" : in_quotes(separator);
}

size_t find_lone_quote(std::string_view text, const Syntax& syntax, bool& closes) {
  const auto is_quote = [](std::string_view rest, const Syntax& rules) {
    return rest.front() == rules.quote;
  };
  closes = false;
  for (size_t at = 0; at < text.size(); at += 2) {
    if (syntax.escapes == Escapes::none) {
      at = text.find(syntax.quote, at);
    } else {
      at += find_stop(text.substr(at), syntax.quote, syntax.quote, true, syntax, is_quote);
    }
    if (at >= text.size()) break;
    if (text.substr(at + 1).starts_with(syntax.quote)) continue;
    closes = at_field_end(text.substr(at + 1), syntax);
    return at;
  }
  return npos;
}

[[gnu::flatten]] std::string_view without_doubled_quotes(std::string_view inside, char quote,
                                                         Arena& arena) {
  const auto is_quote = [wanted = static_cast<unsigned char>(quote)](Lanes bytes) {
    return bytes == wanted;
  };
  size_t at = find_first(inside, is_quote);
  if (at >= inside.size()) return inside;
  char* out = arena.room(inside.size());
  for (; at < inside.size(); at = find_first(inside, is_quote)) {
    out = copy_padded(out, inside.substr(0, at + 1));
    inside.remove_prefix(at + 2);
  }
  return arena.keep(copy_padded(out, inside));
}

[[gnu::flatten]] std::string_view unescaped(std::string_view text, bool is_quoted,
                                            const Syntax& syntax, Arena& arena) {
  const auto quote = static_cast<unsigned char>(is_quoted ? syntax.quote : '\\');
  const auto is_special = [&](Lanes bytes) { return (bytes == '\\') | (bytes == quote); };
  size_t at = find_first(text, is_special);
  if (at >= text.size()) return text;
  char* out = arena.room(text.size());
  // A special byte at the very end has nothing to escape.
  for (; at + 1 < text.size(); at = find_first(text, is_special)) {
    out = copy_padded(out, text.substr(0, at));
    const bool is_backslash = text[at] == '\\';
    text.remove_prefix(at + 1);
    if (is_backslash && syntax.escapes == Escapes::all) {
      *out++ = take_escape(text);
    } else if (is_backslash && text.front() != syntax.quote && text.front() != '\\') {
      *out++ = '\\';
    } else {
      *out++ = text.front();
      text.remove_prefix(1);
    }
  }
  return arena.keep(copy_padded(out, text));
}

void split_record(std::string_view& text, const Syntax& syntax, Arena& arena, SplitRecord& record) {
  const char* start = text.data();
  const bool spaces = syntax.is_spaces();
  const auto skip_spaces = [&] {
    while (spaces && !text.empty() && is_space(text.front())) text.remove_prefix(1);
  };
  record.cells.clear();
  record.count = 0;
  record.filled_count = 0;
  record.bad_quote = false;
  record.bad_escape = false;
  record.ran_out = false;
  record.is_comment = syntax.is_comment(text);
  if (record.is_comment) text.remove_prefix(size_of_line(text, syntax));

  skip_spaces();
  while (!record.is_comment) {
    const char* cell_start = text.data();
    const std::string_view field = take_field(text, syntax, arena, record);
    ++record.count;
    if (record.count <= record.most_cells) record.cells.push_back({field, cell_start});
    if (!std::ranges::all_of(field, [](char c) { return is_space(c) || is_line_end(c); }))
      record.filled_count = record.count;
    skip_spaces();
    if (at_line_end(text, syntax)) break;
    if (!spaces) text.remove_prefix(syntax.separator.size());
    if (syntax.skips_space && text.starts_with(' ')) text.remove_prefix(1);
  }
  record.raw = {start, text.data()};
  record.line_breaks =
      holds_any(record.raw, [](Lanes bytes) { return (bytes == '\n') | (bytes == '\r'); })
          ? syntax.count_lines(record.raw)
          : 0;
  text.remove_prefix(syntax.line_end_size(text));
}

}  // namespace mrclean
