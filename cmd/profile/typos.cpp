#include "cmd/profile/typos.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <set>
#include <unordered_set>

#include "cmd/profile/slips.h"

// A rare value near a common one is only a candidate, since names have many such neighbours. It is
// a typo if its odd word is no word of the column, and if it stands out: because the column's rare
// values are mostly such candidates, or because it is too long to lie so near by chance.

namespace mrclean {
namespace {

constexpr uint64_t least_common_count = 10;
constexpr uint64_t most_rare_count = 3;
constexpr size_t most_commons = 1000;
constexpr size_t shortest_sure_value = 5;

// A summary of a text, which rules out most pairs of spellings without a search for slips.
struct Signature {
  uint64_t characters = 0;  // a bit for each
  uint64_t pairs = 0;       // a bit for each two neighbouring characters
  uint64_t digit_hash = 0;
  size_t digit_count = 0;
  size_t length;

  explicit Signature(std::u32string_view text) : length(text.size()) {
    constexpr uint64_t odd_factor = 0x9E3779B97F4A7C15;
    constexpr unsigned unused_bits = 58;  // this leaves six, to pick one of 64
    char32_t previous = 0;
    for (const char32_t code : text) {
      characters |= uint64_t{1} << code % 64;
      pairs |= uint64_t{1} << ((previous * odd_factor + code) * odd_factor >> unused_bits);
      if (is_digit_code(code)) digit_hash = digit_hash * odd_factor + code;
      digit_count += is_digit_code(code);
      previous = code;
    }
  }

  bool may_be_near(const Signature& other, size_t slips) const {
    constexpr size_t characters_for_each_slip = 2;  // a change takes one away, and brings one
    constexpr size_t pairs_for_each_slip = 6;       // a swap takes three away, and brings three
    return std::max(length, other.length) - std::min(length, other.length) <= slips &&
           (digit_count != other.digit_count || digit_hash == other.digit_hash) &&
           static_cast<size_t>(std::popcount(characters ^ other.characters)) <=
               characters_for_each_slip * slips &&
           static_cast<size_t>(std::popcount(pairs ^ other.pairs)) <= pairs_for_each_slip * slips;
  }
};

struct TypoCandidate {
  const Spelling* rare;
  const Spelling* common;
  Mistyping mistyping;
};

// A typo is ten times rarer than its word and seen at most three times, or a hundred times rarer.
bool is_far_rarer(uint64_t count, uint64_t common_count) {
  constexpr uint64_t least_ratio = 10;
  constexpr uint64_t ample_ratio = 100;
  return count <= std::max(std::min(common_count / least_ratio, most_rare_count),
                           common_count / ample_ratio);
}

// Finds the common spelling that is the fewest slips away, and the commonest if there are several.
std::optional<TypoCandidate> nearest_common(const Spelling& rare, std::span<const Spelling> commons,
                                            std::span<const Signature> signatures) {
  const Signature signature(rare.letters);
  std::optional<TypoCandidate> best;
  for (size_t i = 0; i < commons.size(); ++i) {
    if (!is_far_rarer(rare.cases.count, commons[i].cases.count)) break;
    size_t most = most_slips(signatures[i].length);
    if (best) most = std::min(most, best->mistyping.slips - 1);
    if (most == 0) break;
    if (!signature.may_be_near(signatures[i], most)) continue;
    if (std::optional<Mistyping> mistyping = find_slips(rare.letters, commons[i].letters, most))
      best = {&rare, &commons[i], std::move(*mistyping)};
  }
  return best;
}

std::u32string without_digits(std::u32string text) {
  std::erase_if(text, is_digit_code);
  return text;
}

// Counts the rare spellings among those that are no candidates. Spellings that differ only in their
// digits count once.
size_t count_rare_kinds(std::span<const Spelling* const> others) {
  std::set<std::u32string> kinds;
  for (const Spelling* each : others) {
    if (each->cases.count <= most_rare_count) kinds.insert(without_digits(each->letters));
  }
  return kinds.size();
}

bool is_too_near_for_chance(const TypoCandidate& candidate) {
  constexpr size_t long_value = 10;
  constexpr uint64_t ratio_if_long = 15;
  constexpr size_t middling_value = 8;
  constexpr uint64_t ratio_if_middling = 100;
  const size_t length = candidate.common->letters.size();
  const uint64_t ratio = candidate.common->cases.count / candidate.rare->cases.count;
  return (length >= long_value * candidate.mistyping.slips && ratio >= ratio_if_long) ||
         (length >= 2 * long_value && ratio >= ratio_if_long) ||
         (length >= middling_value && ratio >= ratio_if_middling);
}

// Whether the slips are all in acronyms within a phrase, such as (WTA), whose letters are meant one
// by one.
bool is_in_acronym(const TypoCandidate& candidate) {
  const std::u32string written = characters_of(candidate.rare->text);
  const auto is_acronym = [&](std::u32string_view word) {
    const auto place = static_cast<size_t>(word.data() - candidate.rare->letters.data());
    return std::ranges::all_of(written.substr(place, word.size()), is_capital_letter);
  };
  const std::vector<std::u32string_view>& words = candidate.mistyping.words;
  return !words.empty() && std::ranges::all_of(words, is_acronym) &&
         std::ranges::any_of(written, is_small_letter) && written.find(' ') != std::u32string::npos;
}

// Short values lie near each other anyway, unless the column has only a few.
bool is_doubtful(const TypoCandidate& candidate, size_t spellings) {
  constexpr uint64_t very_common = 50;
  constexpr size_t few_spellings = 30;
  const size_t rare_length = candidate.rare->letters.size();
  const size_t common_length = candidate.common->letters.size();
  if (candidate.mistyping.is_doubtful || is_in_acronym(candidate)) return true;
  if (std::max(rare_length, common_length) >= shortest_sure_value) return false;
  return common_length < shortest_sure_value - 1 || candidate.rare->cases.count > 1 ||
         candidate.common->cases.count < very_common || spellings >= few_spellings;
}

}  // namespace

Replacements find_typos(const Spellings& spellings) {
  assert(std::ranges::is_sorted(spellings, std::greater(),
                                [](const Spelling& each) { return each.cases.count; }));
  std::vector<Signature> signatures;
  for (const Spelling& each : spellings) {
    if (each.cases.count < least_common_count || signatures.size() == most_commons) break;
    signatures.emplace_back(each.letters);
  }
  if (signatures.empty()) return {};

  std::vector<TypoCandidate> candidates;
  std::vector<const Spelling*> others;
  const std::span<const Spelling> commons(spellings.data(), signatures.size());
  for (const Spelling& each : spellings) {
    if (std::optional<TypoCandidate> candidate = nearest_common(each, commons, signatures)) {
      candidates.push_back(std::move(*candidate));
    } else {
      others.push_back(&each);
    }
  }
  if (candidates.empty()) return {};

  // A word that other values have too is no typo.
  std::unordered_set<std::u32string_view> known_words;
  for (const Spelling* each : others) {
    for (const std::u32string_view word : words_in(each->letters)) known_words.insert(word);
  }
  std::erase_if(candidates, [&](const TypoCandidate& each) {
    const auto is_known = [&](std::u32string_view word) { return known_words.contains(word); };
    return !each.mistyping.words.empty() && std::ranges::all_of(each.mistyping.words, is_known);
  });

  // Where typos abound, even the doubtful candidates are likely to be some.
  constexpr size_t abundant = 5;
  constexpr size_t spare_rare_kinds = 2;
  const auto sure = static_cast<size_t>(std::ranges::count_if(
      candidates, [&](const TypoCandidate& each) { return !is_doubtful(each, spellings.size()); }));
  const bool do_stand_out = count_rare_kinds(others) <= sure + spare_rare_kinds;
  Replacements replacements;
  for (const TypoCandidate& each : candidates) {
    const bool is_typo = is_doubtful(each, spellings.size())
                             ? do_stand_out && sure >= abundant
                             : do_stand_out || is_too_near_for_chance(each);
    if (is_typo) replacements.add(*each.rare, each.common->text);
  }
  return replacements;
}

}  // namespace mrclean
