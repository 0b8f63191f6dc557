#include "core/regex/backtracking_form.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "core/base/characters.h"
#include "core/base/text.h"

namespace mrclean {
namespace {

struct Declined {};

// Up to this many tries at each place in a text are taken for cheap.
constexpr int few = 16;
// A longer pattern has classes so large that PCRE2 would go through them slowly.
constexpr size_t longest_pattern = 8000;

// The ranges of \d, \s and \w, as pairs of bytes.
std::string_view ranges_of(char letter) {
  return to_lower(letter) == 'd'   ? "09"
         : to_lower(letter) == 's' ? "\t\n\f\r  "
         : to_lower(letter) == 'w' ? "09AZ__az"
                                   : "";
}

std::string spelled(char32_t code) {
  return fmt::format("\\x{{{:X}}}", static_cast<uint32_t>(code));
}

class Translator {
 public:
  explicit Translator(std::string_view pattern) : rest_(pattern) {}

  BacktrackingForm translate() {
    ignores_case_ = take("(?i)");
    const Part whole = alternatives();
    if (!rest_.empty() || (ignores_case_ && repertoire_ != Repertoire::all)) throw Declined();
    // PCRE2 counts its limit anew at each start, so a pattern that can backtrack far gets only one.
    const bool is_one_attempt = (loops_ > 1 || whole.ways > few) && !whole.is_anchored;
    const bool loops_only_at_end = loops_ == 0 || (loops_ == 1 && whole.ends_in_loop);
    return {fmt::format("(*LF){}{}(?:{})", ignores_case_ ? "(?i)" : "",
                        is_one_attempt ? R"(\G(?s:.*?)\K)" : "", whole.text),
            ignores_case_ ? Repertoire::plain : repertoire_,
            loops_only_at_end && whole.ways * whole.length <= few, tells_digits_apart_};
  }

 private:
  struct Part {
    std::string text;
    bool may_be_empty = false;
    bool is_anchored = false;
    bool ends_in_loop = false;  // of single characters
    // With each loop taken as once round: the ways to go through the part, and the most characters
    // on one. Only small counts matter, so they are doubles that may grow without bound.
    double ways = 1;
    double length = 1;
  };

  bool take(std::string_view start) {
    const bool is_there = rest_.starts_with(start);
    if (is_there) rest_.remove_prefix(start.size());
    return is_there;
  }

  Part alternatives() {
    Part all = sequence();
    while (take("|")) {
      const Part next = sequence();
      all = {.text = all.text + '|' + next.text,
             .may_be_empty = all.may_be_empty || next.may_be_empty,
             .ways = all.ways + next.ways,
             .length = std::max(all.length, next.length)};
    }
    return all;
  }

  Part sequence() {
    Part all{.text = "", .may_be_empty = true, .is_anchored = rest_.starts_with('^'), .length = 0};
    while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
      const Part next = repeated(atom());
      all.text += next.text;
      all.may_be_empty &= next.may_be_empty;
      all.ends_in_loop = next.ends_in_loop;
      all.ways *= next.ways;
      all.length += next.length;
    }
    return all;
  }

  Part repeated(Part part) {
    static const RE2 repeat(R"(([*+?]|\{(0|[1-9]\d*)(?:,(0|[1-9]\d*)?)?\})\??)");
    re2::StringPiece rest(rest_.data(), rest_.size());
    std::string how, least_text, most_text;
    if (!RE2::Consume(&rest, repeat, &how, &least_text, &most_text)) return part;
    // RE2 refuses a count over 1000, but takes one of ten digits for plain text.
    if (least_text.size() > 4 || most_text.size() > 4) throw Declined();
    const bool is_group = part.text.starts_with('(');
    // The two go different ways round a loop that can match nothing.
    if (part.may_be_empty && (how != "?" || !is_group)) throw Declined();

    const int least = least_text.empty() ? int{how == "+"} : std::stoi(least_text);
    const int most = most_text.empty() ? std::max(least, 1) : std::stoi(most_text);
    const bool is_loop = how == "*" || how == "+" || how.ends_with(",}") || most - least > few;
    const int rounds = is_loop ? std::max(least, 1) : most;
    loops_ += is_loop ? 1 + is_group : 0;
    part.text += rest_.substr(0, rest_.size() - rest.size());
    rest_.remove_prefix(rest_.size() - rest.size());
    part.may_be_empty |= least == 0;
    part.ends_in_loop = is_loop && !is_group;
    part.ways = std::pow(part.ways, rounds) * (is_loop ? 1 : most - least + 1);
    part.length *= rounds;
    return part;
  }

  Part atom() {
    if (take("(")) return group();
    if (take("^") || take("\\A")) return {"\\A", true};
    if (take("$") || take("\\z")) return {"\\z", true};
    if (take("\\b")) return {"\\b", true};
    if (take(".")) return {"."};
    if (take("[")) return {character_class()};
    if (const std::string set = named_set(); !set.empty()) return {'[' + set + ']'};
    const char32_t code = character();
    return {range(code, code)};
  }

  Part group() {
    constexpr size_t deepest = 50;
    const bool captures = !take("?:");
    if (captures && (take("?P<") || take("?<"))) rest_.remove_prefix(rest_.find('>') + 1);
    if (rest_.starts_with('?') || ++depth_ > deepest) throw Declined();
    Part inner = alternatives();
    take(")");
    --depth_;
    inner.text = (captures ? "(" : "(?:") + inner.text + ')';
    inner.is_anchored = false;
    return inner;
  }

  std::string character_class() {
    std::string text = take("^") ? "[^" : "[";
    for (bool is_first = true; is_first || !take("]"); is_first = false) {
      if (const std::string set = named_set(); !set.empty()) {
        text += set;
        continue;
      }
      if (rest_.starts_with("[:")) throw Declined();
      const char32_t first = character();
      text += range(first, !rest_.starts_with("-]") && take("-") ? character() : first);
    }
    return text + ']';
  }

  std::string range(char32_t first, char32_t last) {
    tells_digits_apart_ |= first <= '9' && last >= '0' && (first > '0' || last < '9');
    return first == last ? spelled(first) : spelled(first) + '-' + spelled(last);
  }

  // Such as \d or \pL, as it stands within brackets. Empty if none comes next.
  std::string named_set() {
    for (const char* property : {"\\pL", "\\pN", "\\pM", "\\p{L}", "\\p{N}", "\\p{M}"}) {
      if (!take(property)) continue;
      repertoire_ = std::min(repertoire_, Repertoire::settled);
      return property;
    }
    // Old letters too may move from one of these to another.
    for (const char* property : {"\\p{Lu}", "\\p{Ll}"}) {
      if (!take(property)) continue;
      repertoire_ = Repertoire::plain;
      return property;
    }
    if (rest_.size() < 2 || rest_[0] != '\\' || ranges_of(rest_[1]).empty()) return {};
    const bool is_negated = rest_[1] < 'a';
    std::string text;
    char32_t next = 0;
    for (std::string_view ranges = ranges_of(rest_[1]); !ranges.empty(); ranges.remove_prefix(2)) {
      text += is_negated ? spelled(next) + '-' + spelled(ranges[0] - 1)
                         : spelled(ranges[0]) + '-' + spelled(ranges[1]);
      next = ranges[1] + 1;
    }
    rest_.remove_prefix(2);
    // Past ASCII are letters whose other case is within it.
    return is_negated ? text + spelled(next) + '-' + spelled(ignores_case_ ? 0x7F : 0x10FFFF)
                      : text;
  }

  char32_t character() {
    constexpr std::string_view letters = "tnrfv";
    if (take("\\x{")) return character_by_number();
    const bool is_escaped = take("\\");
    if (rest_.empty()) throw Declined();
    const char lead = rest_.front();
    const char32_t code = take_character(rest_);
    if (ignores_case_ && code >= 0x80) throw Declined();
    if (!is_escaped || !(is_letter(lead) || is_digit(lead))) return code;
    return letters.find(lead) != letters.npos ? "\t\n\r\f\v"[letters.find(lead)] : throw Declined();
  }

  char32_t character_by_number() {
    uint32_t code = 0;
    std::from_chars(rest_.data(), rest_.data() + rest_.size(), code, 16);
    rest_.remove_prefix(rest_.find('}') + 1);
    if (ignores_case_ && code >= 0x80) throw Declined();
    return code;
  }

  std::string_view rest_;
  size_t depth_ = 0;
  size_t loops_ = 0;  // one of a group counts twice
  bool ignores_case_ = false;
  Repertoire repertoire_ = Repertoire::all;
  bool tells_digits_apart_ = false;
};

}  // namespace

std::optional<BacktrackingForm> backtracking_form(std::string_view pattern) try {
  if (pattern.size() > longest_pattern) return std::nullopt;
  return Translator(pattern).translate();
} catch (const Declined&) {
  return std::nullopt;
}

}  // namespace mrclean
