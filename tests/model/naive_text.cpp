#include "tests/model/naive_text.h"

#include <re2/re2.h>

#include <algorithm>
#include <iterator>

namespace naive {
namespace {

constexpr size_t npos = std::string::npos;

size_t start_of_text(const std::string& bytes) { return bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0; }

size_t line_end_size(const std::string& bytes, size_t at) {
  if (at >= bytes.size()) return 0;
  if (bytes[at] == '\r') return bytes[at + 1] == '\n' ? 2 : 1;
  return bytes[at] == '\n' ? 1 : 0;
}

struct Splitter {
  const std::string& bytes;
  const Syntax& syntax;
  size_t at = start_of_text(bytes);

  bool holds(size_t i, const std::string& text) const {
    return bytes.compare(i, text.size(), text) == 0;
  }
  bool ends_line(size_t i) const {
    const bool is_data =
        syntax.is_cr_data && bytes[i] == '\r' && i + 1 < bytes.size() && bytes[i + 1] != '\n';
    return i == bytes.size() || (line_end_size(bytes, i) > 0 && !is_data);
  }
  bool separates(size_t i) const {
    return holds(i, syntax.separator) || (syntax.separator == " " && bytes[i] == '\t');
  }

  char take_character(size_t& i, bool is_quoted) const {
    static const std::map<char, char> escapes{{'0', '\0'}, {'b', '\b'}, {'t', '\t'}, {'n', '\n'},
                                              {'r', '\r'}, {'f', '\f'}, {'v', '\v'}, {'Z', '\x1A'}};
    static const RE2 code("^(?:([1-7][0-7]{0,2})|x([[:xdigit:]]{1,2}))", RE2::Latin1);
    const auto take_byte = [&] {
      ++i;
      return bytes[i - 1];
    };
    const char first = take_byte();
    if (first != '\\' || i == bytes.size()) return first;
    if (syntax.has_escaped_quotes && is_quoted && (bytes[i] == '\\' || bytes[i] == syntax.quote))
      return take_byte();
    if (!syntax.has_backslashes) return first;
    if (std::string octal, hex; RE2::PartialMatch(bytes.substr(i, 3), code, &octal, &hex)) {
      i += hex.empty() ? octal.size() : 1 + hex.size();
      return static_cast<char>(hex.empty() ? std::stoi(octal, nullptr, 8)
                                           : std::stoi(hex, nullptr, 16));
    }
    const char letter = take_byte();
    return escapes.contains(letter) ? escapes.at(letter) : letter;
  }

  std::optional<std::string> text_formula() {
    if (!syntax.has_text_formulas || !holds(at, "=\"")) return std::nullopt;
    const size_t end = bytes.find_first_of("\"\r\n", at + 2);
    if (end == npos || bytes[end] != '"' || !(ends_line(end + 1) || separates(end + 1)))
      return std::nullopt;
    std::string text = bytes.substr(at + 2, end - at - 2);
    at = end + 1;
    return text;
  }

  std::optional<std::string> quoted_field() {
    std::string field;
    for (size_t i = at + 1; i < bytes.size() && (syntax.quotes_span_lines || !ends_line(i));) {
      const bool is_quote = bytes[i] == syntax.quote;
      if (is_quote) ++i;
      if (is_quote && bytes[i] != syntax.quote) {
        if (!ends_line(i) && !separates(i)) break;
        at = i;
        return field;
      }
      field += take_character(i, true);
    }
    return std::nullopt;
  }

  std::string field(Record& record) {
    if (const auto text = record.is_comment ? std::nullopt : text_formula()) return *text;
    if (syntax.has_quotes && bytes[at] == syntax.quote && !record.is_comment) {
      if (const auto quoted = quoted_field()) return *quoted;
      record.bad_quote = syntax.separator != "\t";
    }
    const size_t start = at;
    std::string field;
    while (!ends_line(at) && (record.bad_quote || record.is_comment || !separates(at)))
      field += take_character(at, false);
    if (!syntax.has_backslashes || bytes.substr(start, at - start) != "\\N") return field;
    record.nulls.insert(record.fields.size());
    return "";
  }

  Record record(size_t line) {
    const size_t start = at;
    const auto skip_spaces = [&] {
      while (syntax.separator == " " && separates(at)) ++at;
    };
    Record record{line, {}};
    record.is_comment = !syntax.comment.empty() && holds(at, syntax.comment);
    skip_spaces();
    for (;;) {
      record.fields.push_back(field(record));
      skip_spaces();
      if (ends_line(at)) break;
      if (syntax.separator != " ") at += syntax.separator.size();
    }
    record.raw = bytes.substr(start, at - start);
    at += line_end_size(bytes, at);
    return record;
  }
};

}  // namespace

bool is_utf8(const std::string& text) {
  static const RE2 pattern(
      R"((?:[\x00-\x7F]|[\xC2-\xDF][\x80-\xBF]|)"
      R"((?:\xE0[\xA0-\xBF]|\xED[\x80-\x9F]|[\xE1-\xEC\xEE\xEF][\x80-\xBF])[\x80-\xBF]|)"
      R"((?:\xF0[\x90-\xBF]|\xF4[\x80-\x8F]|[\xF1-\xF3][\x80-\xBF])[\x80-\xBF]{2})*)",
      RE2::Latin1);
  return RE2::FullMatch(text, pattern);
}

bool is_digits(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == npos;
}

bool is_null(const std::string& text) {
  static const RE2 pattern("|NA|N/A|n/a|NULL|null");
  return text.size() <= 4 && RE2::FullMatch(text, pattern);
}

bool is_null_in_task(const std::string& text) {
  static const RE2 pattern("(?i)|na|n/a|null");
  return text.size() <= 4 && RE2::FullMatch(text, pattern);
}

std::string trim(const std::string& text) {
  const size_t start = text.find_first_not_of(" \t");
  return start == npos ? "" : text.substr(start, text.find_last_not_of(" \t") + 1 - start);
}

std::string trim_white_space(const std::string& text) {
  static const RE2 ends(R"(^[\t-\r\x85\pZ\x{200B}\x{FEFF}]+|[\t-\r\x85\pZ\x{200B}\x{FEFF}]+$)");
  std::string trimmed = text;
  RE2::GlobalReplace(&trimmed, ends, "");
  return trimmed;
}

std::string with_swapped(std::string text, char a, char b) {
  for (char& c : text) {
    if (c == a) {
      c = b;
    } else if (c == b) {
      c = a;
    }
  }
  return text;
}

std::string join(const Texts& parts, const std::string& separator) {
  std::string text;
  for (size_t i = 0; i < parts.size(); ++i) text += (i > 0 ? separator : "") + parts[i];
  return text;
}

std::optional<Number> to_number(const std::string& text) {
  static const RE2 pattern(R"(([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?)");
  std::string sign, whole, fraction, exponent;
  if (!RE2::FullMatch(trim_white_space(text), pattern, &sign, &whole, &fraction, &exponent) ||
      (whole.empty() && fraction.empty())) {
    return std::nullopt;
  }
  Number number = 0;
  for (const char digit : whole + fraction) number = number * 10 + (digit - '0');
  const int zeros =
      decimal_places + (exponent.empty() ? 0 : std::stoi(exponent)) - std::ssize(fraction);
  for (int i = 0; i < zeros; ++i) number *= 10;
  return sign == "-" ? -number : number;
}

std::string to_text(Number number) {
  if (number < 0) return '-' + to_text(-number);
  std::string digits;
  for (; number > 0 || digits.size() <= decimal_places; number /= 10) {
    digits.insert(digits.begin(), static_cast<char>('0' + number % 10));
  }
  const std::string whole = digits.substr(0, digits.size() - decimal_places);
  std::string fraction = digits.substr(whole.size());
  while (fraction.ends_with('0')) fraction.pop_back();
  return fraction.empty() ? whole : whole + '.' + fraction;
}

// It rounds half to even.
Number mean(Number sum, Number count) {
  if (sum < 0) return -mean(-sum, count);
  const Number twice_rest = sum % count * 2;
  const Number quotient = sum / count;
  return quotient + (twice_rest > count || (twice_rest == count && quotient % 2 == 1) ? 1 : 0);
}

std::vector<Record> lines_of(const std::string& bytes) {
  std::vector<Record> lines;
  for (size_t at = start_of_text(bytes); at < bytes.size(); at += line_end_size(bytes, at)) {
    const size_t start = at;
    while (at < bytes.size() && line_end_size(bytes, at) == 0) ++at;
    lines.push_back({lines.size() + 1, bytes.substr(start, at - start)});
  }
  return lines;
}

std::vector<Record> records_of(const std::string& bytes, const Syntax& syntax) {
  std::vector<Record> records;
  Splitter splitter{bytes, syntax};
  for (size_t line = 1; splitter.at < bytes.size();) {
    records.push_back(splitter.record(line));
    const std::string& raw = records.back().raw;
    line += syntax.is_cr_data ? 1 + std::ranges::count(raw, '\n') : lines_of(raw + '.').size();
  }
  return records;
}

std::string delimited(const Texts& fields, char separator) {
  static const RE2 quote("\"", RE2::Latin1);
  Texts written;
  for (std::string field : fields) {
    const bool needs_quotes = field.find_first_of({separator, '\r', '\n'}) != npos ||
                              (separator == ',' ? field.find('"') != npos : field[0] == '"') ||
                              (fields.size() == 1 && trim(field).empty());
    if (needs_quotes) RE2::GlobalReplace(&field, quote, "\"\"");
    written.push_back(needs_quotes ? '"' + field + '"' : field);
  }
  return join(written, {separator});
}

}  // namespace naive
