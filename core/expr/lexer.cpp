#include "core/expr/lexer.h"

#include <array>
#include <charconv>

#include "core/base/characters.h"
#include "core/expr/mistake.h"

namespace mrclean::expr {
namespace {

// The first symbol that fits is taken, so <= must stand before <.
constexpr auto symbols = std::to_array<std::string_view>(
    {"==", "!=", "<=", ">=", "<", ">", "=", "~", "+", "-", "*", "/", "%", "(", ")", ","});

constexpr std::string_view code_point_start = "\\u{";

// A symbol of another language, or from a Chinese keyboard, and what to write in its place.
struct ForeignSymbol {
  std::string_view spelling;
  std::string_view ours;
};

constexpr auto foreign_symbols = std::to_array<ForeignSymbol>({
    {"&&", "and"},
    {"||", "or"},
    {"<>", "!="},
    {"=~", "~"},
    {"!~", "not (x ~ ...)"},
    {"（", "("},
    {"）", ")"},
    {"，", ","},
    {"“", "\""},
    {"”", "\""},
});

bool is_word_byte(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '.' ||
         !is_ascii_code(static_cast<unsigned char>(c));
}

bool is_character(char32_t code) {
  constexpr char32_t first_surrogate = 0xD800;
  constexpr char32_t last_surrogate = 0xDFFF;
  return code <= last_unicode_code && (code < first_surrogate || code > last_surrogate);
}

class Lexer {
 public:
  Lexer(std::string_view source, size_t from) : source_(source), at_(from) {}

  Token next() {
    while (is_space(peek()) || is_line_end(peek())) ++at_;
    const size_t start = at_;
    if (is_at_end()) return {Token::Kind::end, {}, start};
    if (const ForeignSymbol* foreign = foreign_symbol()) {
      throw Mistake(at_, "unexpected '{}'; write '{}'", foreign->spelling, foreign->ours);
    }
    const char c = peek();
    if (c == '"' || c == '\'') return {Token::Kind::text, take_text(), start};
    if (c == '`') return {Token::Kind::quoted_name, take_quoted_name(), start};
    if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
      return {Token::Kind::number, take_number(), start};
    }
    if (is_word_byte(c)) return {Token::Kind::word, take_word(), start};
    return {Token::Kind::symbol, take_symbol(), start};
  }

 private:
  std::string_view rest() const { return source_.substr(at_); }
  char peek(size_t ahead = 0) const { return ahead < rest().size() ? rest()[ahead] : '\0'; }
  bool is_at_end() const { return at_ >= source_.size(); }
  char take_byte() {
    const char byte = peek();
    ++at_;
    return byte;
  }

  const ForeignSymbol* foreign_symbol() const {
    const auto* found = std::ranges::find_if(foreign_symbols, [&](const ForeignSymbol& symbol) {
      return rest().starts_with(symbol.spelling);
    });
    return found == foreign_symbols.end() ? nullptr : found;
  }

  std::string take_word() {
    std::string word;
    while (is_word_byte(peek()) && foreign_symbol() == nullptr) word += take_byte();
    return word;
  }

  // Any letters that stick to a number are taken with it, so that `2nd` is one mistake and not two
  // tokens.
  std::string take_number() {
    std::string number = take_word();
    if (to_lower(number.back()) == 'e' && (peek() == '+' || peek() == '-')) {
      number += take_byte();
      number += take_word();
    }
    return number;
  }

  // Takes an escape such as \u{A0}, and returns its character.
  std::string take_code_point() {
    constexpr int hexadecimal = 16;
    const std::string_view digits = rest().substr(code_point_start.size());
    uint32_t code = 0;
    const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), code, hexadecimal);
    if (fault != std::errc() || end == digits.end() || *end != '}' || !is_character(code))
      throw Mistake(at_, "write a character's code as in \\u{{A0}}");
    at_ = static_cast<size_t>(end + 1 - source_.data());
    std::array<char, longest_utf8_character> bytes{};
    return {bytes.data(), write_character(bytes.data(), code)};
  }

  // A backslash that begins no known escape stays, so that a regular expression is written as
  // usual.
  std::string take_text() {
    constexpr std::string_view escapes = "\\\"'tnr";
    constexpr std::string_view meanings = "\\\"'\t\n\r";
    const size_t start = at_;
    const char quote = take_byte();
    std::string text;
    while (!is_at_end()) {
      if (rest().starts_with(code_point_start)) {
        text += take_code_point();
        continue;
      }
      const char byte = take_byte();
      if (byte == quote) return text;
      const bool is_escape = byte == '\\' && escapes.find(peek()) != std::string_view::npos;
      text += is_escape ? meanings[escapes.find(take_byte())] : byte;
    }
    throw Mistake(start, "this text never ends; close it with {}", quote);
  }

  std::string take_quoted_name() {
    const size_t start = at_;
    ++at_;
    std::string name;
    while (!is_at_end()) {
      const char byte = take_byte();
      if (byte == '`') {
        if (peek() != '`') return name;
        ++at_;  // a doubled backquote stands for one
      }
      name += byte;
    }
    throw Mistake(start, "this name never ends; close it with `");
  }

  std::string take_symbol() {
    for (const std::string_view symbol : symbols) {
      if (!rest().starts_with(symbol)) continue;
      at_ += symbol.size();
      return std::string(symbol);
    }
    if (peek() == '!') throw Mistake(at_, "unexpected '!'; write 'not'");
    throw Mistake(at_, "unexpected {}; put text in \"quotes\" and an unusual name in `backquotes`",
                  in_quotes(rest().substr(0, 1)));
  }

  std::string_view source_;
  size_t at_;
};

}  // namespace

bool Token::is(std::string_view spelling) const {
  return (kind == Kind::symbol || kind == Kind::word) &&
         std::ranges::equal(value, spelling, {}, to_lower);
}

TokenReader::TokenReader(std::string_view source, size_t from) {
  Lexer lexer(source, from);
  do {
    tokens_.push_back(lexer.next());
  } while (tokens_.back().kind != Token::Kind::end);
}

bool TokenReader::take_if(std::string_view spelling) {
  const bool found = peek().is(spelling);
  if (found) ++next_;
  return found;
}

void TokenReader::expect(std::string_view symbol) {
  if (!take_if(symbol)) fail_expecting(in_quotes(symbol));
}

void TokenReader::expect_end() const {
  if (peek().kind != Token::Kind::end) fail_expecting("an operator or the end");
}

void TokenReader::fail_expecting(std::string_view wanted) const {
  const Token& found = peek();
  if (found.kind == Token::Kind::end) throw Mistake(found.at, "expected {} at the end", wanted);
  const bool two_words =
      found.kind == Token::Kind::word && next_ > 0 && tokens_[next_ - 1].kind == Token::Kind::word;
  std::string_view hint;
  if (found.is("=")) hint = "; to compare, write ==";
  if (two_words) hint = "; put a name with spaces in `backquotes`";
  throw Mistake(found.at, "expected {}, not {}{}", wanted, in_quotes(found.value), hint);
}

}  // namespace mrclean::expr
