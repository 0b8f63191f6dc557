#include <fmt/format.h>
#include <re2/re2.h>

#include "tests/model/naive_text.h"

namespace naive {
namespace {

constexpr std::string_view escape_letters = "\"\\bfnrt/";
constexpr std::string_view escaped_bytes = "\"\\\b\f\n\r\t/";

// After the first byte, each carries six bits of the code.
std::string to_utf8(unsigned code) {
  const auto first = [&](unsigned mark, int shift) {
    return static_cast<char>(mark | code >> shift);
  };
  const auto next = [&](int shift) { return static_cast<char>(0x80 | (code >> shift & 0x3F)); };
  if (code < 0x80) return {first(0, 0)};
  if (code < 0x800) return {first(0xC0, 6), next(0)};
  if (code < 0x10000) return {first(0xE0, 12), next(6), next(0)};
  return {first(0xF0, 18), next(12), next(6), next(0)};
}

// Each method takes its piece off the front of the text, or returns false.
struct Parser {
  re2::StringPiece rest;

  bool take(char mark) {
    skip_spaces();
    if (rest.empty() || rest[0] != mark) return false;
    rest.remove_prefix(1);
    return true;
  }

  void skip_spaces() {
    while (!rest.empty() && (rest[0] == ' ' || rest[0] == '\t')) rest.remove_prefix(1);
  }

  bool escape(std::string& text) {
    static const RE2 letter(R"(\\(["\\bfnrt/]))");
    static const RE2 pair(R"(\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2}))");
    static const RE2 single(R"(\\u([[:xdigit:]]{4}))");
    char name = 0;
    unsigned code = 0;
    unsigned low = 0;
    if (RE2::Consume(&rest, letter, &name)) {
      text += escaped_bytes[escape_letters.find(name)];
    } else if (RE2::Consume(&rest, pair, RE2::Hex(&code), RE2::Hex(&low))) {
      text += to_utf8(0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00));
    } else if (RE2::Consume(&rest, single, RE2::Hex(&code)) && (code < 0xD800 || code > 0xDFFF)) {
      text += to_utf8(code);
    } else {
      return false;
    }
    return true;
  }

  bool string(std::string& text) {
    if (!take('"')) return false;
    while (!rest.empty() && static_cast<unsigned char>(rest[0]) >= ' ' && rest[0] != '"') {
      if (rest[0] != '\\') {
        text += rest[0];
        rest.remove_prefix(1);
      } else if (!escape(text)) {
        return false;
      }
    }
    return rest.starts_with("\"") && take('"');
  }

  // Reads an object or an array from after its opening bracket. `compact` gets it without spaces.
  bool members(char closing, Object& object, std::string& compact) {
    Texts parts;
    while (!take(closing)) {
      std::string key;
      Value member;
      if (!parts.empty() && !take(',')) return false;
      const bool has_key = closing == '}';
      if (has_key && !(string(key) && take(':'))) return false;
      if (!value(member)) return false;
      parts.push_back((has_key ? json_string(key) + ':' : "") + json_value(member));
      object[key] = member;
    }
    compact = (closing == '}' ? '{' : '[') + join(parts, ",") + closing;
    return true;
  }

  bool value(Value& value) {
    static const RE2 word(R"((true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?))");
    Object nested;
    skip_spaces();
    value.kind = rest.starts_with("\"") ? Value::string : Value::literal;
    if (value.kind == Value::string) return string(value.text);
    if (take('{')) return members('}', nested, value.text);
    if (take('[')) return members(']', nested, value.text);
    if (!RE2::Consume(&rest, word, &value.text)) return false;
    if (value.text == "null") value = {"", Value::null};
    return true;
  }
};

}  // namespace

std::optional<Object> parse_object(const std::string& line) {
  Parser parser{line};
  Object object;
  std::string compact;
  if (!parser.take('{') || !parser.members('}', object, compact)) return std::nullopt;
  parser.skip_spaces();
  return parser.rest.empty() ? std::optional(object) : std::nullopt;
}

std::string json_value(const Value& value) {
  if (value.kind == Value::string) return json_string(value.text);
  return value.kind == Value::null ? "null" : value.text;
}

std::string json_string(const std::string& text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (const size_t index = escaped_bytes.find(c); index != text.npos && c != '/') {
      quoted += {'\\', escape_letters[index]};
    } else if (static_cast<unsigned char>(c) < ' ') {
      quoted += fmt::format("\\u{:04X}", static_cast<int>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

}  // namespace naive
