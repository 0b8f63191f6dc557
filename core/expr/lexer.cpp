#include "core/expr/lexer.h"

#include <array>
#include <charconv>

#include "core/base/characters.h"
#include "core/expr/mistake.h"

namespace mrclean::expr {
namespace {

// A symbol stands before those that it begins with.
constexpr auto symbols = std::to_array<std::string_view>(
    {"==", "!=", "<=", ">=", "<", ">", "=", "~", "+", "-", "*", "/", "%", "(", ")", ","});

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
  return is_letter(c) || is_digit(c) || c == '_' || c == '.' || (c & 0x80) != 0;
}

class Lexer {
 public:
  Lexer(std::string_view source, size_t from) : source_(source), at_(from) {}

  Token next() {
    while (is_space(peek()) || is_line_end(peek())) ++at_;
    const size_t start = at_;
    if (at_ >= source_.size()) return {Token::Kind::end, {}, start};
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

  const ForeignSymbol* foreign_symbol() const {
    const auto* found = std::ranges::find_if(foreign_symbols, [&](const ForeignSymbol& symbol) {
      return rest().starts_with(symbol.spelling);
    });
    return found == foreign_symbols.end() ? nullptr : found;
  }

  std::string take_word() {
    std::string word;
    while (is_word_byte(peek()) && foreign_symbol() == nullptr) word += source_[at_++];
    return word;
  }

  // With any letters that stick to it, so that `2nd` is one mistake and not two tokens.
  std::string take_number() {
    std::string number = take_word();
    if (to_lower(number.back()) == 'e' && (peek() == '+' || peek() == '-')) {
      number += source_[at_++];
      number += take_word();
    }
    return number;
  }

  // Such as \u{A0}. It leaves the closing brace to the caller.
  bool take_code_point(std::string& text) {
    if (!rest().starts_with("\\u{")) return false;
    uint32_t code = 0;
    const auto [end, fault] = std::from_chars(rest().begin() + 3, rest().end(), code, 16);
    if (fault != std::errc() || end == rest().end() || *end != '}' || code > 0x10FFFF ||
        code - 0xD800 < 0x800)
      throw Mistake(at_, "write a character's code as in \\u{{A0}}");
    std::array<char, 4> bytes{};
    text.append(bytes.data(), write_character(bytes.data(), code));
    at_ = static_cast<size_t>(end - source_.data());
    return true;
  }

  // Any other backslash stays, so that a regular expression is written as usual.
  std::string take_text() {
    constexpr std::string_view escapes = "\\\"'tnr";
    constexpr std::string_view meanings = "\\\"'\t\n\r";
    const size_t start = at_;
    std::string text;
    for (++at_; at_ < source_.size() && peek() != source_[start]; ++at_) {
      if (take_code_point(text)) continue;
      const size_t escape = peek() == '\\' ? escapes.find(peek(1)) : std::string_view::npos;
      text += escape == std::string_view::npos ? peek() : meanings[escape];
      at_ += escape != std::string_view::npos;
    }
    if (at_++ == source_.size()) {
      throw Mistake(start, "this text never ends; close it with {}", source_[start]);
    }
    return text;
  }

  std::string take_quoted_name() {
    const size_t start = at_;
    std::string name;
    for (++at_; at_ < source_.size() && (peek() != '`' || peek(1) == '`'); ++at_) {
      name += peek();
      at_ += peek() == '`';
    }
    if (at_++ == source_.size()) throw Mistake(start, "this name never ends; close it with `");
    return name;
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
  while (tokens_.emplace_back(lexer.next()).kind != Token::Kind::end) {
  }
}

bool TokenReader::take_if(std::string_view spelling) {
  const bool found = peek().is(spelling);
  next_ += found;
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
  throw Mistake(found.at, "expected {}, not {}{}", wanted, in_quotes(found.value),
                found.is("=") ? "; to compare, write =="
                : two_words   ? "; put a name with spaces in `backquotes`"
                              : "");
}

}  // namespace mrclean::expr
