#include "core/value/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/re2.h>

#include <array>
#include <bit>
#include <vector>

#include "core/base/vector/lanes.h"
#include "core/value/regex_translation.h"

namespace mrclean {
namespace {

constexpr uint32_t most_groups = 48;
// Backtracking can take time by the square of the text, so a longer one is left to RE2.
constexpr size_t longest_text = 2048;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

struct Scratch {
  Owned<pcre2_match_data> data{pcre2_match_data_create(most_groups, nullptr),
                               pcre2_match_data_free};
  Owned<pcre2_match_context> context{pcre2_match_context_create(nullptr), pcre2_match_context_free};
  const size_t* offsets =
      data && context ? pcre2_get_ovector_pointer(data.get()) : throw std::bad_alloc();
};

Owned<pcre2_code> compile(const std::string& pattern) {
  int fault = 0;
  size_t offset = 0;
  Owned<pcre2_code> code(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                                       PCRE2_UTF, &fault, &offset, nullptr),
                         pcre2_code_free);
  if (code && pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE) != 0) code.reset();
  return code;
}

// The ASCII characters of a class, as ranges. The last one is repeated to fill the list.
struct AsciiClass {
  static constexpr size_t most_ranges = 5;

  LaneFlags holds(Lanes bytes) const {
    LaneFlags flags{};
#pragma GCC unroll 5
    for (size_t i = 0; i < most_ranges; ++i) flags |= bytes - firsts[i] <= spans[i];
    return flags;
  }

  std::array<Lanes, most_ranges> firsts{};
  std::array<Lanes, most_ranges> spans{};
};

// For a pattern such as [a-z]+ or \d+, which is a run of one class.
std::optional<AsciiClass> class_of_run(const RE2& regex) {
  static const RE2 run(R"((\[\^?\]?([^\]\\]|\\[^Q])*\]|\\[dDsSwW]|\\[pP](\w|\{\w+\}))\+)");
  if (!regex.pattern().ends_with('+') || !RE2::FullMatch(regex.pattern(), run)) return std::nullopt;
  const auto is_in = [&](unsigned char c) {
    return c < 0x80 && RE2::FullMatch(std::string(1, static_cast<char>(c)), regex);
  };
  AsciiClass ranges;
  size_t count = 0;
  for (unsigned char c = 0; c < 0x80; ++c) {
    if (!is_in(c)) continue;
    if (count == AsciiClass::most_ranges) return std::nullopt;
    const unsigned char first = c;
    while (is_in(c + 1)) ++c;
    std::fill(ranges.firsts.begin() + count, ranges.firsts.end(), Lanes{} + first);
    std::fill(ranges.spans.begin() + count++, ranges.spans.end(), Lanes{} + c - first);
  }
  return count > 0 ? std::optional(ranges) : std::nullopt;
}

// False if it meets a character past ASCII. The run is empty if there is none.
[[gnu::flatten]] bool find_run(const AsciiClass& ranges, std::string_view text,
                               std::string_view& run) {
  const auto can_begin = [&](Lanes bytes) { return ranges.holds(bytes) | (bytes >= 0x80); };
  const auto can_end = [&](Lanes bytes) { return ~ranges.holds(bytes); };
  // A word usually lies within the first load.
  const auto head = load<Lanes>(text.data());
  size_t start = std::countr_zero(lane_bits(can_begin(head)) | 1U << lane_count);
  size_t end = start + std::countr_one(lane_bits(ranges.holds(head)) >> start);
  if (end >= lane_count) {
    if (start == lane_count) end = start = find_first(text, can_begin);
    if (end < text.size()) end += find_first(text.substr(end), can_end);
  }
  run = {text.data() + std::min(start, text.size()), text.data() + std::min(end, text.size())};
  return end >= text.size() || (text[end] & 0x80) == 0;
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

bool is_ascii(std::string_view text) {
  return !holds_any(text, [](Lanes bytes) { return bytes >= 0x80; });
}

}  // namespace

struct Regex::Engines {
  explicit Engines(const std::string& pattern) : general(pattern, RE2::Quiet) {}

  RE2 general;
  BacktrackingForm form;
  Owned<pcre2_code> compiled{nullptr, pcre2_code_free};
  std::optional<AsciiClass> run;
};

Regex::Regex(const std::string& pattern, bool general_only) {
  auto engines = std::make_shared<Engines>(pattern);
  if (engines->general.ok() && !general_only &&
      engines->general.NumberOfCapturingGroups() < int{most_groups}) {
    if (const std::optional<BacktrackingForm> form = backtracking_form(pattern))
      engines->compiled = compile((engines->form = *form).pattern);
    engines->run = class_of_run(engines->general);
  }
  engines_ = std::move(engines);
}

const std::string& Regex::fault() const { return engines_->general.error(); }
size_t Regex::group_count() const {
  return static_cast<size_t>(engines_->general.NumberOfCapturingGroups());
}
const std::map<int, std::string>& Regex::group_names() const {
  return engines_->general.CapturingGroupNames();
}
bool Regex::is_compiled() const { return engines_->compiled != nullptr; }

// Most patterns take all digits alike, and the codes and numbers of a column then have few shapes.
void Regex::test(const Field* texts, Rows rows, bool* matches) const {
  std::array<std::pair<Shape, bool>, 8> known;
  size_t count = 0;
  bool remembers = !engines_->form.tells_digits_apart;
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

bool Regex::find(std::string_view text, size_t from, std::span<std::string_view> groups) const {
  const auto& [general, form, compiled, run] = *engines_;
  if (std::string_view found; run && find_run(*run, text.substr(from), found)) {
    if (!groups.empty()) groups[0] = found;
    return !found.empty();
  }
  const bool is_short = text.size() <= longest_text;
  if (compiled && (form.needs_ascii ? is_short && is_ascii(text) : is_short || form.is_linear)) {
    thread_local const Scratch scratch;
    pcre2_set_match_limit(scratch.context.get(), static_cast<uint32_t>(200 + 2 * text.size()));
    const int count =
        pcre2_jit_match(compiled.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                        from, 0, scratch.data.get(), scratch.context.get());
    for (size_t i = 0; count > 0 && i < groups.size(); ++i) {
      const size_t start = i < static_cast<size_t>(count) ? scratch.offsets[2 * i] : PCRE2_UNSET;
      groups[i] = start == PCRE2_UNSET
                      ? std::string_view()
                      : std::string_view(text.data() + start, scratch.offsets[2 * i + 1] - start);
    }
    if (count > 0 || count == PCRE2_ERROR_NOMATCH) return count > 0;
  }
  thread_local std::vector<re2::StringPiece> pieces;
  pieces.resize(groups.size());
  if (!general.Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, pieces.data(),
                     static_cast<int>(pieces.size())))
    return false;
  for (size_t i = 0; i < groups.size(); ++i) groups[i] = {pieces[i].data(), pieces[i].size()};
  return true;
}

}  // namespace mrclean
