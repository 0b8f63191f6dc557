#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

#include "cmd/profile/findings.h"
#include "cmd/profile/page.h"
#include "core/base/characters.h"
#include "core/base/respelling.h"
#include "core/expr/quoting.h"
#include "core/profile/spelling.h"

namespace mrclean {

// One value in several spellings.

namespace {

// A value without the white space around it. Its cases keep their own text.
struct Spelling {
  std::u32string letters;
  std::string text;
  Cases cases;
};
using Spellings = std::vector<Spelling>;  // the commonest first

// The spellings that are to give way, and the one for each.
struct Merging {
  Cases cases;
  std::vector<std::string> pairs;
  std::string example;

  void add(const Spelling& odd, const Spelling& usual) {
    constexpr size_t most_pairs = 2000;
    if (odd.cases.first.position < cases.first.position) example = usual.text;
    cases += odd.cases;
    if (pairs.size() < 2 * most_pairs)
      pairs.insert(pairs.end(), {expr::quoted_text(odd.text), expr::quoted_text(usual.text)});
  }
};

bool is_digit_code(char32_t code) { return code >= '0' && code <= '9'; }

std::u32string characters_of(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) characters += take_character(text);
  return characters;
}

// Those that `is_unwanted` holds for stay where they part two digits.
std::u32string without(const std::u32string& text, bool (*is_unwanted)(char32_t)) {
  std::u32string kept;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!is_unwanted(text[i]) ||
        (is_digit_code(text[i + 1]) && (i == 0 || is_digit_code(text[i - 1]))))
      kept += text[i];
  }
  return kept;
}

std::u32string without_case_and_spaces(const Spelling& spelling) {
  return without(spelling.letters, is_white_space);
}

// A and A- are grades, and C and C# languages.
std::u32string without_marks(const Spelling& spelling) {
  Arena arena;
  const auto is_mark = [](char32_t code) {
    return is_white_space(code) || std::u32string_view(U".,'’‘\"“”-–_/()!;:·。，、").find(code) !=
                                       std::u32string_view::npos;
  };
  const std::u32string bare =
      without(characters_of(without_accents(
                  arena.copy(in_case(LetterCase::lower, arena.copy(spelling.text), arena)), arena)),
              is_mark);
  return bare.size() < 2 || (bare.size() < 3 && spelling.text.ends_with('-')) ? spelling.letters
                                                                              : bare;
}

// Such as aB3x, in which case is a part of the code.
bool has_odd_case(const Spelling& spelling) {
  const auto turns_upper = [](char a, char b) {
    return (is_digit(a) || (a >= 'a' && a <= 'z')) && b >= 'A' && b <= 'Z';
  };
  return std::ranges::adjacent_find(spelling.text, turns_upper) != spelling.text.end() &&
         std::ranges::any_of(spelling.text, [](char c) { return c >= 'a' && c <= 'z'; });
}

Spellings spellings_of(const ColumnProfile& column) {
  Spellings spellings;
  std::map<std::string_view, size_t> places;
  for (const Cases& value : column.vocabulary) {
    Arena arena;
    const std::string_view text = trim_white_space(value.sample);
    const std::string_view padded = arena.copy(text);
    if (text.empty() || is_placeholder(padded) || text.starts_with('{') || text.starts_with('['))
      continue;
    const auto [place, is_new] = places.emplace(text, spellings.size());
    if (is_new)
      spellings.push_back(
          {characters_of(in_case(LetterCase::lower, padded, arena)), std::string(text), {}});
    spellings[place->second].cases += value;
  }
  // Among equals, one that a person would have typed.
  std::ranges::stable_sort(spellings, {}, [](const Spelling& each) {
    return std::tuple(~each.cases.count, has_invisible(Bytes(each.text).view()),
                      each.text.find("  ") != each.text.npos);
  });
  return spellings;
}

// Leaves one spelling of each key, with the cases of all.
Merging merge_by(std::u32string (*key_of)(const Spelling&), Spellings& spellings) {
  Merging merging;
  std::map<std::u32string, size_t> places;
  Spellings kept;
  for (Spelling& spelling : spellings) {
    const auto [place, is_new] = places.emplace(key_of(spelling), kept.size());
    if (is_new) {
      kept.push_back(std::move(spelling));
    } else {
      merging.add(spelling, kept[place->second]);
      kept[place->second].cases.count += spelling.cases.count;
    }
  }
  spellings = std::move(kept);
  return merging;
}

// One letter is added, lost, changed or swapped with the next, in a word of some length.
bool is_typo(std::u32string_view rare, std::u32string_view common) {
  constexpr size_t shortest_word = 4;
  const auto at = static_cast<size_t>(std::ranges::mismatch(rare, common).in1 - rare.begin());
  const size_t word_start = common.rfind(U' ', at) + 1;
  if (std::min(common.find(U' ', at), common.size()) < word_start + shortest_word &&
      !(at < common.size() && common[at] == ' '))
    return false;
  const std::u32string_view a = rare.substr(at);
  const std::u32string_view b = common.substr(at);
  const auto is_letter_or_none = [](std::u32string_view rest) {
    return rest.empty() || (!is_digit_code(rest[0]) && rest[0] < 0x2E80);
  };
  if (!is_letter_or_none(a) || !is_letter_or_none(b)) return false;
  if (a.size() != b.size()) return a.size() > b.size() ? a.substr(1) == b : b.substr(1) == a;
  return !a.empty() && (a.substr(1) == b.substr(1) || (a.size() > 1 && a[0] == b[1] &&
                                                       a[1] == b[0] && a.substr(2) == b.substr(2)));
}

// Calls `visit` with the text, and with each text that lacks one of its characters.
void for_each_neighbour(const std::u32string& text,
                        const std::function<void(const std::u32string&)>& visit) {
  visit(text);
  for (size_t i = 0; i < text.size(); ++i) visit(std::u32string(text).erase(i, 1));
}

// Names have many rare values that lie near common ones. So a typo must stand out among the rare
// values, or else be long and very rare.
void add_typos(const Spellings& spellings, Merging& merging) {
  constexpr uint64_t least_common = 10;
  constexpr size_t shortest = 5;
  std::unordered_multimap<size_t, const Spelling*> commons;
  for (const Spelling& each : spellings) {
    if (each.cases.count >= least_common && each.letters.size() >= shortest - 1)
      for_each_neighbour(each.letters, [&](const std::u32string& text) {
        commons.emplace(std::hash<std::u32string>()(text), &each);
      });
  }
  std::vector<std::pair<const Spelling*, const Spelling*>> typos;
  size_t other_rare = 0;
  for (const Spelling& rare : spellings) {
    const Spelling* best = nullptr;
    for_each_neighbour(rare.letters, [&](const std::u32string& text) {
      for (auto [near, end] = commons.equal_range(std::hash<std::u32string>()(text)); near != end;
           ++near) {
        const Spelling& common = *near->second;
        const uint64_t count = common.cases.count;
        const bool is_rare =
            rare.cases.count <= std::max(std::min<uint64_t>(count / least_common, 3), count / 100);
        const bool is_long = std::max(rare.letters.size(), common.letters.size()) >= shortest ||
                             (rare.cases.count == 1 && count >= 50 && spellings.size() < 30);
        if (is_rare && is_long && (best == nullptr || &common < best) &&
            is_typo(rare.letters, common.letters))
          best = &common;
      }
    });
    if (best != nullptr) typos.emplace_back(&rare, best);
    other_rare += best == nullptr && rare.cases.count <= 3;
  }
  for (const auto& [rare, common] : typos) {
    const bool is_plain =
        rare->letters.size() >= 8 && rare->cases.count * 100 <= common->cases.count;
    if (other_rare <= typos.size() + 2 || is_plain) merging.add(*rare, *common);
  }
}

}  // namespace

void find_variants(const ColumnProfile& column, Findings& found) {
  if (column.type != ColumnType::text) return;
  Spellings spellings = spellings_of(column);
  const auto odd_cases = static_cast<size_t>(std::ranges::count_if(spellings, has_odd_case));
  const bool are_codes = spellings.size() > 20 && odd_cases * 3 > spellings.size() &&
                         column.values < 4 * spellings.size();
  if (spellings.size() < 2 || are_codes) return;
  const auto report = [&](const Merging& merging, std::string_view how, bool is_safe) {
    if (merging.cases.count == 0) return;
    found.push_back({"variants",
                     &column,
                     merging.cases,
                     fmt::format("{} from a commoner one, such as {}, {}",
                                 counted(merging.cases.count, "value differs", "values differ"),
                                 sample_text(merging.example), how),
                     is_safe ? "Merge them:" : "If they mean the same, merge them:",
                     {setting_by(column, "recode", merging.pairs), is_safe,
                      is_safe ? Finding::Phase::values : Finding::Phase::rows}});
  };
  report(merge_by(without_case_and_spaces, spellings), "only in case or spaces", true);
  // In free text and in names, punctuation and accents are the writer's own.
  if (spellings.size() > 20 && column.values < 2 * spellings.size()) return;
  Merging others = merge_by(without_marks, spellings);
  add_typos(spellings, others);
  report(others, "by punctuation, accents or one letter", false);
}

}  // namespace mrclean
