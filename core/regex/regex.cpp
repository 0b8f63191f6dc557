#include "core/regex/regex.h"

#include <array>
#include <bit>
#include <mutex>

#include "core/base/error.h"
#include "core/regex/class_run.h"
#include "core/regex/matcher.h"
#include "core/regex/unicode_sets.h"

namespace mrclean {
namespace {

bool is_run_of_one_class(const std::string& pattern) {
  if (!pattern.ends_with('+')) return false;
  static const RE2 run(R"((\[\^?\]?([^\]\\]|\\[^Q])*\]|\\[dDsSwW]|\\[pP](\w|\{\w+\}))\+)");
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

// A short text with a 0 for each digit, filled up with a byte that UTF-8 never has.
using Shape = std::array<Lanes, 2>;

Shape shape_of(std::string_view text) {
  const Lanes places{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto half = [&](unsigned char start) {
    const auto bytes = load<Lanes>(text.data() + start);
    return (bytes - '0' <= 9 ? Lanes{} + '0' : bytes) |
           std::bit_cast<Lanes>(places + start >= static_cast<unsigned char>(text.size()));
  };
  return {half(0), half(lane_count)};
}

bool is_same(const Shape& a, const Shape& b) {
  return lane_bits((a[0] != b[0]) | (a[1] != b[1])) == 0;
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
    if (letters.find_first_of("wWsS") != letters.npos) plain_serves_ = Repertoire::plain;
    if (general_only || !is_run_of_one_class(pattern)) return;
    const bool has_spaces = letters.find_first_of("sS") != letters.npos;
    run = ClassRun::of([&](char c) {
      const Matcher& matcher = c == '\v' && has_spaces ? unicode() : plain;
      return RE2::FullMatch(std::string(1, c), matcher.general());
    });
  }

  const Matcher& matcher_for(Subject& subject) const {
    return subject.is_within(plain_serves_) ? plain : unicode();
  }

  Matcher plain;
  std::string fault;
  std::optional<ClassRun> run;

 private:
  const Matcher& unicode() const {
    const std::string& pattern = plain.general().pattern();
    std::call_once(is_unicode_made_, [&] {
      unicode_.emplace(with_unicode_sets(pattern), options_for_unicode_sets(plain.general()),
                       general_only_);
    });
    if (unicode_->general().ok()) return *unicode_;
    throw failure(
        "the regular expression {} repeats \\w too often for text beyond ASCII; write + for its "
        "counts",
        in_quotes(pattern));
  }

  bool general_only_;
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
void Regex::test(const Field* texts, Rows rows, bool* matches) const {
  std::array<std::pair<Shape, bool>, 8> known;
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
    for (size_t i = 0; i < count; ++i) place = is_same(known[i].first, shape) ? i : place;
    if (place == count) known[count++] = {shape, find(text, 0, {})};
    matches[row] = known[place].second;
    remembers = count < known.size();
  }
}

bool Regex::find(Subject& subject, size_t from, std::span<std::string_view> groups) const {
  const std::optional<ClassRun>& run = engines_->run;
  if (std::string_view found; run && run->find(subject.text().substr(from), found)) {
    if (!groups.empty()) groups[0] = found;
    return !found.empty();
  }
  return engines_->matcher_for(subject).find(subject, from, groups);
}

}  // namespace mrclean
