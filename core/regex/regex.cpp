// A search takes the first of these ways that can serve it:
//
// - A pattern that is a run of one class, such as \d+, is found in ASCII text by a ClassRun.
// - The pattern as it is written serves for ASCII text, and for any text if it has no \w, \s or \b.
// - Otherwise it is rewritten with the sets of Unicode, and for \b the text is marked too.
//
// Each form of the pattern has a Matcher, which chooses between PCRE2 and RE2.

#include "core/regex/regex.h"

#include <array>
#include <bit>
#include <mutex>

#include "core/base/error.h"
#include "core/regex/class_run.h"
#include "core/regex/matcher.h"
#include "core/regex/unicode_sets.h"
#include "core/regex/word_boundaries.h"

namespace mrclean {
namespace {

bool is_run_of_one_class(const std::string& pattern) {
  if (!pattern.ends_with('+')) return false;
  static const RE2 run(R"((\[\^?\]?([^\]\\]|\\[^Q])*\])"  // [a-z]
                       R"(|\\[dDsSwW])"                   // \d
                       R"(|\\[pP](\w|\{\w+\}))"           // \pL
                       R"()\+)");
  return RE2::FullMatch(pattern, run);
}

// Each \w that knows all of Unicode is over a thousand of RE2's instructions.
RE2::Options options_for_unicode_sets(const RE2& plain) {
  constexpr int64_t memory_for_instruction = 32 << 10;
  constexpr int64_t most_memory = 256 << 20;
  RE2::Options options(RE2::Quiet);
  options.set_max_mem(
      std::clamp(plain.ProgramSize() * memory_for_instruction, options.max_mem(), most_memory));
  return options;
}

// A text's shape is the text with a 0 for each digit, filled up with 0xFF, which UTF-8 never has.
using Shape = std::array<Lanes, 2>;

Shape shape_of(std::string_view text) {
  assert(text.size() < sizeof(Shape));
  const Lanes places{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto half = [&](unsigned char start) {
    const auto bytes = load<Lanes>(text.data() + start);
    const Lanes without_digits = bytes - '0' <= 9 ? Lanes{} + '0' : bytes;
    const LaneFlags is_past_end = places + start >= static_cast<unsigned char>(text.size());
    return without_digits | std::bit_cast<Lanes>(is_past_end);
  };
  return {half(0), half(lane_count)};
}

bool is_same(const Shape& a, const Shape& b) {
  return lane_bits((a[0] != b[0]) | (a[1] != b[1])) == 0;
}

// Searches the subject's marked text, with a matcher that is made for such, and turns the groups
// into views of the subject.
[[gnu::noinline]] bool find_marked(const Matcher& matcher, Subject& subject, size_t from,
                                   std::span<std::string_view> groups) {
  const MarkedText& marked = subject.marked();
  Subject units(marked.text());
  std::string_view whole;
  if (groups.empty()) groups = {&whole, 1};
  from = marked.unit_from_original(from);
  while (matcher.find(units, from, groups)) {
    const auto start = static_cast<size_t>(groups[0].data() - marked.text().data());
    from = marked.unit_from(start);
    if (from != start) continue;  // it is an empty match within a unit
    for (std::string_view& group : groups) {
      if (group.data() != nullptr) group = marked.original_of(group);
    }
    return true;
  }
  return false;
}

}  // namespace

// Most text is ASCII, for which the pattern serves as it is written. Its form with the sets of
// Unicode is far larger, so that is compiled only when some text needs it.
class Regex::Engines {
 public:
  Engines(const std::string& pattern, bool general_only)
      : plain(pattern, RE2::Quiet, general_only),
        fault(plain.general().error()),
        general_only_(general_only) {
    if (!fault.empty()) return;
    const std::string letters = escaped_letters(pattern);
    if (letters.find('C') != letters.npos)
      fault = "\\C could match half a character; write . instead";
    if (letters.find_first_of("wWsSbB") != letters.npos) plain_serves_ = Repertoire::plain;
    has_word_boundary_ = letters.find_first_of("bB") != letters.npos;
    if (general_only || !is_run_of_one_class(pattern)) return;
    const bool has_spaces = letters.find_first_of("sS") != letters.npos;
    run = ClassRun::of([&](char c) {
      const Matcher& matcher = c == '\v' && has_spaces ? unicode() : plain;
      return RE2::FullMatch(std::string(1, c), matcher.general());
    });
  }

  bool find(Subject& subject, size_t from, std::span<std::string_view> groups) const {
    if (subject.is_within(plain_serves_)) return plain.find(subject, from, groups);
    if (has_word_boundary_) return find_marked(unicode(), subject, from, groups);
    return unicode().find(subject, from, groups);
  }

  Matcher plain;
  std::string fault;
  std::optional<ClassRun> run;

 private:
  [[gnu::noinline]] const Matcher& unicode() const {
    const std::string& pattern = plain.general().pattern();
    std::call_once(is_unicode_made_, [&] {
      std::string rewritten = with_unicode_sets(pattern);
      if (has_word_boundary_) rewritten = for_marked_text(rewritten);
      unicode_.emplace(rewritten, options_for_unicode_sets(plain.general()), general_only_);
    });
    if (unicode_->general().ok()) return *unicode_;
    throw failure(
        "the regular expression {} repeats \\w too often for text beyond ASCII; write + for its "
        "counts",
        in_quotes(pattern));
  }

  bool general_only_;
  bool has_word_boundary_ = false;
  Repertoire plain_serves_ = Repertoire::all;
  mutable std::once_flag is_unicode_made_;
  mutable std::optional<Matcher> unicode_;
};

Regex::Regex(const std::string& pattern, bool general_only)
    : engines_(std::make_shared<Engines>(pattern, general_only)) {}

const std::string& Regex::fault() const { return engines_->fault; }
size_t Regex::group_count() const {
  return static_cast<size_t>(engines_->plain.general().NumberOfCapturingGroups());
}
const std::map<int, std::string>& Regex::group_names() const {
  return engines_->plain.general().CapturingGroupNames();
}
bool Regex::is_compiled() const { return engines_->plain.is_compiled(); }

// Most patterns take all digits alike, and the codes and numbers of a column then have few shapes.
// So the result for each shape is remembered, until the rows turn out to have many. That saves
// 23% of the time of the benchmark `schema`.
void Regex::test(const Field* texts, Rows rows, bool* matches) const {
  constexpr size_t most_shapes = 8;
  struct KnownShape {
    Shape shape;
    bool matches;
  };
  std::array<KnownShape, most_shapes> known;
  size_t count = 0;
  bool remembers = !engines_->plain.tells_digits_apart();
  for (const Row row : rows) {
    const std::string_view text = texts[row].text();
    if (!remembers || text.size() >= sizeof(Shape)) {
      matches[row] = find(text, 0, {});
      continue;
    }
    const Shape shape = shape_of(text);
    size_t place = count;
    for (size_t i = 0; i < count; ++i) place = is_same(known[i].shape, shape) ? i : place;
    if (place == count) {
      known[place] = {shape, find(text, 0, {})};
      ++count;
    }
    matches[row] = known[place].matches;
    remembers = count < known.size();
  }
}

// Flattening matters here: a call for each word would add a fifth to the benchmark `words`.
[[gnu::flatten]] bool Regex::find(Subject& subject, size_t from,
                                  std::span<std::string_view> groups) const {
  const std::optional<ClassRun>& run = engines_->run;
  if (std::string_view found; run && run->find(subject.text().substr(from), found)) {
    if (!groups.empty()) groups[0] = found;
    return !found.empty();
  }
  return engines_->find(subject, from, groups);
}

}  // namespace mrclean
