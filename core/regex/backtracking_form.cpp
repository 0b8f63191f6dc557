// The two syntaxes look alike but differ in many details, such as what $ and \s match. So the
// pattern is parsed by recursive descent, and written anew in a small part of PCRE2's syntax that
// leaves no doubt: each character by its number, and each set by its ranges. Whatever is not known
// to mean the same in both is declined, and RE2 then does all the work.
//
// On the way, the translator estimates how far a search could backtrack.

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

// Thrown at a part of the pattern that is left to RE2.
struct Declined {};

// Up to this many tries at each place in a text are taken for cheap.
constexpr int few_tries = 16;
// A longer pattern has classes so large that PCRE2 would go through them slowly.
constexpr size_t longest_pattern = 8000;

// Returns the ranges of \d, \s or \w as pairs of bytes, and nothing for any other letter.
std::string_view ranges_of(char letter) {
  switch (to_lower(letter)) {
    case 'd': return "09";
    case 's': return "\t\n\f\r  ";
    case 'w': return "09AZ__az";
    default: return "";
  }
}

std::string spelled(char32_t code) {
  return fmt::format("\\x{{{:X}}}", static_cast<uint32_t>(code));
}

std::string spelled_range(char32_t first, char32_t last) {
  return spelled(first) + '-' + spelled(last);
}

// A translated part of the pattern.
struct Subpattern {
  std::string text;
  bool may_be_empty = false;
  bool is_anchored = false;
  bool ends_in_loop = false;  // only a loop over single characters counts
  // With each loop taken as once round, these count the ways to go through the part, and the most
  // characters on one way. Only small counts matter, so they are doubles that may grow without
  // bound.
  double ways = 1;
  double length = 1;
};

// A sign such as *, +? or {2,5}.
struct Quantifier {
  std::string text;
  int least;
  int most;          // means nothing in a loop
  bool is_loop;      // it has no upper bound, or one far above the lower
  bool is_optional;  // it is ? or ??
};

class Translator {
 public:
  explicit Translator(std::string_view pattern) : rest_(pattern) {}

  BacktrackingForm translate() {
    ignores_case_ = take("(?i)");
    const Subpattern whole = alternatives();
    if (!rest_.empty() || (ignores_case_ && repertoire_ != Repertoire::all)) throw Declined();
    // PCRE2 counts its limit of steps anew at each start. So a pattern that can backtrack far gets
    // only one start, and moves along the text by itself.
    constexpr std::string_view skip_to_match = R"(\G(?s:.*?)\K)";
    const bool is_one_attempt = (loops_ > 1 || whole.ways > few_tries) && !whole.is_anchored;
    const bool loops_only_at_end = loops_ == 0 || (loops_ == 1 && whole.ends_in_loop);
    return {.pattern = fmt::format("(*LF){}{}(?:{})", ignores_case_ ? "(?i)" : "",
                                   is_one_attempt ? skip_to_match : "", whole.text),
            .repertoire = ignores_case_ ? Repertoire::plain : repertoire_,
            .is_linear = loops_only_at_end && whole.ways * whole.length <= few_tries,
            .tells_digits_apart = tells_digits_apart_};
  }

 private:
  bool take(std::string_view start) {
    const bool is_there = rest_.starts_with(start);
    if (is_there) rest_.remove_prefix(start.size());
    return is_there;
  }

  Subpattern alternatives() {
    Subpattern all = sequence();
    while (take("|")) {
      const Subpattern next = sequence();
      all = {.text = all.text + '|' + next.text,
             .may_be_empty = all.may_be_empty || next.may_be_empty,
             .ways = all.ways + next.ways,
             .length = std::max(all.length, next.length)};
    }
    return all;
  }

  Subpattern sequence() {
    Subpattern all{
        .text = "", .may_be_empty = true, .is_anchored = rest_.starts_with('^'), .length = 0};
    while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
      const Subpattern next = repeated(atom());
      all.text += next.text;
      all.may_be_empty &= next.may_be_empty;
      all.ends_in_loop = next.ends_in_loop;
      all.ways *= next.ways;
      all.length += next.length;
    }
    return all;
  }

  std::optional<Quantifier> quantifier() {
    static const RE2 syntax(R"((([*+?]|\{(0|[1-9]\d*)(?:,(0|[1-9]\d*)?)?\})\??))");
    // RE2 refuses a count over 1000, but takes one of ten digits for plain text.
    constexpr size_t most_digits = 4;
    re2::StringPiece rest(rest_.data(), rest_.size());
    std::string text;
    std::string sign;  // without the ? that makes it lazy
    std::string least_text;
    std::string most_text;
    if (!RE2::Consume(&rest, syntax, &text, &sign, &least_text, &most_text)) return std::nullopt;
    if (least_text.size() > most_digits || most_text.size() > most_digits) throw Declined();
    rest_.remove_prefix(text.size());

    const int least = least_text.empty() ? int{sign == "+"} : std::stoi(least_text);
    const int most = most_text.empty() ? std::max(least, 1) : std::stoi(most_text);
    const bool is_unbounded = sign == "*" || sign == "+" || sign.ends_with(",}");
    return Quantifier{.text = text,
                      .least = least,
                      .most = most,
                      .is_loop = is_unbounded || most - least > few_tries,
                      .is_optional = sign == "?"};
  }

  // Applies the quantifier that follows the part, if one does.
  Subpattern repeated(Subpattern part) {
    const std::optional<Quantifier> repeat = quantifier();
    if (!repeat) return part;
    const bool is_group = part.text.starts_with('(');
    // The two engines go different ways round a loop that can match nothing.
    if (part.may_be_empty && !(repeat->is_optional && is_group)) throw Declined();

    const int rounds = repeat->is_loop ? std::max(repeat->least, 1) : repeat->most;
    const int choices = repeat->is_loop ? 1 : repeat->most - repeat->least + 1;
    if (repeat->is_loop) loops_ += is_group ? 2 : 1;
    part.text += repeat->text;
    part.may_be_empty |= repeat->least == 0;
    part.ends_in_loop = repeat->is_loop && !is_group;
    part.ways = std::pow(part.ways, rounds) * choices;
    part.length *= rounds;
    return part;
  }

  Subpattern atom() {
    if (take("(")) return group();
    if (take("^") || take("\\A")) return {.text = "\\A", .may_be_empty = true};
    if (take("$") || take("\\z")) return {.text = "\\z", .may_be_empty = true};
    if (take("\\b")) return {.text = "\\b", .may_be_empty = true};
    if (take(".")) return {"."};
    if (take("[")) return {character_class()};
    if (const std::string set = named_set(); !set.empty()) return {'[' + set + ']'};
    const char32_t code = character();
    return {range(code, code)};
  }

  Subpattern group() {
    constexpr size_t deepest = 50;
    const bool captures = !take("?:");
    if (captures && (take("?P<") || take("?<"))) rest_.remove_prefix(rest_.find('>') + 1);
    ++depth_;
    if (rest_.starts_with('?') || depth_ > deepest) throw Declined();
    Subpattern inner = alternatives();
    take(")");
    --depth_;
    inner.text = (captures ? "(" : "(?:") + inner.text + ')';
    inner.is_anchored = false;
    return inner;
  }

  std::string character_class() {
    std::string text = take("^") ? "[^" : "[";
    // A bracket that comes first is a member.
    do {
      text += class_member();
    } while (!take("]"));
    return text + ']';
  }

  std::string class_member() {
    if (std::string set = named_set(); !set.empty()) return set;
    if (rest_.starts_with("[:")) throw Declined();
    const char32_t first = character();
    const bool is_range = !rest_.starts_with("-]") && take("-");
    const char32_t last = is_range ? character() : first;
    return range(first, last);
  }

  std::string range(char32_t first, char32_t last) {
    const bool has_some_digits = first <= '9' && last >= '0';
    const bool has_all_digits = first <= '0' && last >= '9';
    tells_digits_apart_ |= has_some_digits && !has_all_digits;
    return first == last ? spelled(first) : spelled_range(first, last);
  }

  // Takes a set such as \d or \pL, and spells it as within brackets. It is empty if none comes
  // next.
  std::string named_set() {
    for (const char* property : {"\\pL", "\\pN", "\\pM", "\\p{L}", "\\p{N}", "\\p{M}"}) {
      if (!take(property)) continue;
      repertoire_ = std::min(repertoire_, Repertoire::settled);
      return property;
    }
    // A new version of Unicode may move even an old letter into or out of these two.
    for (const char* property : {"\\p{Lu}", "\\p{Ll}"}) {
      if (!take(property)) continue;
      repertoire_ = Repertoire::plain;
      return property;
    }
    if (rest_.size() < 2 || rest_[0] != '\\' || ranges_of(rest_[1]).empty()) return {};
    const char letter = rest_[1];
    rest_.remove_prefix(2);
    return ascii_set(letter);
  }

  // Spells \d, \s or \w, or for a capital letter the gaps between its ranges.
  std::string ascii_set(char letter) const {
    const bool is_negated = letter != to_lower(letter);
    std::string text;
    char32_t gap_start = 0;
    for (std::string_view ranges = ranges_of(letter); !ranges.empty(); ranges.remove_prefix(2)) {
      const char32_t first = ranges[0];
      const char32_t last = ranges[1];
      text += is_negated ? spelled_range(gap_start, first - 1) : spelled_range(first, last);
      gap_start = last + 1;
    }
    if (!is_negated) return text;
    // Some letters past ASCII, such as the Kelvin sign, have their other case within it.
    return text + spelled_range(gap_start, ignores_case_ ? last_ascii_byte : last_unicode_code);
  }

  char32_t character() {
    constexpr std::string_view escape_letters = "tnrfv";
    constexpr std::string_view escaped_bytes = "\t\n\r\f\v";
    if (take("\\x{")) return character_by_number();
    const bool is_escaped = take("\\");
    if (rest_.empty()) throw Declined();
    const char lead = rest_.front();
    const char32_t code = take_character(rest_);
    if (ignores_case_ && !is_ascii_code(code)) throw Declined();
    if (!is_escaped || !(is_letter(lead) || is_digit(lead))) return code;
    const size_t escape = escape_letters.find(lead);
    if (escape == std::string_view::npos) throw Declined();
    return escaped_bytes[escape];
  }

  char32_t character_by_number() {
    constexpr int hexadecimal = 16;
    uint32_t code = 0;
    std::from_chars(rest_.data(), rest_.data() + rest_.size(), code, hexadecimal);
    rest_.remove_prefix(rest_.find('}') + 1);
    if (ignores_case_ && !is_ascii_code(code)) throw Declined();
    return code;
  }

  std::string_view rest_;
  size_t depth_ = 0;
  size_t loops_ = 0;  // a loop over a group counts twice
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
