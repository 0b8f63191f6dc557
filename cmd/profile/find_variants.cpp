#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <unordered_map>

#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "cmd/profile/typos.h"
#include "core/base/characters.h"
#include "core/base/folding.h"
#include "core/base/respelling.h"

// One value in several spellings. They are merged in rounds, from the surest to the least sure, and
// each round is a finding. Only the first is live.

namespace mrclean {
namespace {

// The spellings that share a key, the commonest first.
using SpellingGroup = std::span<const Spelling* const>;
using KeyOf = std::function<std::u32string(const Spelling&)>;

// Groups the spellings by their key. Each group that `should_merge` keeps only its commonest
// spelling, with the count of all.
Replacements merge_by(const KeyOf& key_of, const std::function<bool(SpellingGroup)>& should_merge,
                      Spellings& spellings) {
  std::unordered_map<std::u32string, size_t> places;
  std::vector<std::vector<const Spelling*>> groups;
  for (const Spelling& spelling : spellings) {
    const auto [place, is_new] = places.emplace(key_of(spelling), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&spelling);
  }
  if (groups.size() == spellings.size()) return {};

  Replacements replacements;
  Spellings kept;
  for (const SpellingGroup group : groups) {
    const bool merges = group.size() > 1 && should_merge(group);
    kept.push_back(*group.front());
    for (const Spelling* odd : group.subspan(1)) {
      if (merges) {
        replacements.add(*odd, group.front()->text);
        kept.back().cases.count += odd->cases.count;
      } else {
        kept.push_back(*odd);
      }
    }
  }
  sort_commonest_first(kept);
  spellings = std::move(kept);
  return replacements;
}

bool always(SpellingGroup /*group*/) { return true; }

// Whether capitals stand within a word, as in aB3x and MBps, where case may carry meaning.
bool has_odd_case(const Spelling& spelling) {
  const std::string& text = spelling.text;
  for (size_t i = 1; i < text.size(); ++i) {
    if (!is_capital_letter(text[i])) continue;
    if (is_small_letter(text[i - 1]) ||
        (is_capital_letter(text[i - 1]) && is_small_letter(text[i + 1])))
      return true;
    if (is_digit(text[i - 1]) && std::ranges::any_of(text, is_small_letter)) return true;
  }
  return false;
}

// Whether it is a number with a short unit, whose case matters: 10 mW is not 10 MW.
bool is_measure(const Spelling& spelling) {
  constexpr size_t longest_unit = 3;
  const size_t unit = spelling.text.find_first_not_of("0123456789., ");
  return unit > 0 && unit != std::string::npos && spelling.text.size() - unit <= longest_unit;
}

// Whether the spellings, which differ only in case and in the amount of white space, are surely
// one.
bool is_plainly_one(SpellingGroup group) {
  constexpr size_t shortest = 4;
  constexpr uint64_t least_ratio = 3;
  const Spelling& usual = *group.front();
  uint64_t others = 0;
  for (const Spelling* odd : group.subspan(1)) {
    const bool has_one_case = std::ranges::none_of(odd->text, is_small_letter) ||
                              std::ranges::none_of(odd->text, is_capital_letter);
    if (!has_one_case && has_odd_case(*odd) != has_odd_case(usual)) return false;
    others += odd->cases.count;
  }
  return usual.letters.size() >= shortest && usual.cases.count >= least_ratio * others &&
         !is_measure(usual);
}

// Erases the unwanted characters, except where they part two digits or begin a number.
std::u32string erased_outside_numbers(const std::u32string& text, bool (*is_unwanted)(char32_t)) {
  std::u32string kept;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_in_number = is_digit_code(text[i + 1]) && (i == 0 || is_digit_code(text[i - 1]));
    if (is_in_number || !is_unwanted(text[i])) kept += text[i];
  }
  return kept;
}

std::u32string without_spaces(const Spelling& spelling) {
  return erased_outside_numbers(spelling.letters, is_white_space);
}

bool is_mark(char32_t code) {
  constexpr std::u32string_view marks = U".,'’‘\"“”-–_/()!;:·。，、";
  return is_white_space(code) || marks.find(code) != std::u32string_view::npos;
}

// Gives the letters without accents and punctuation. Grades and Roman numerals keep theirs, since A
// is not A-, and I/II is not III.
std::u32string without_marks(const Spelling& spelling, Arena& arena) {
  arena.clear();
  const std::string_view plain = unaccented(normal_form(arena.copy(spelling.text), arena), arena);
  const std::u32string bare =
      erased_outside_numbers(characters_of(in_case(LetterCase::lower, plain, arena)), is_mark);
  const bool is_grade = bare.size() <= 1 || (bare.size() == 2 && spelling.text.ends_with('-'));
  const bool is_roman = bare.find_first_not_of(U"ivx") == std::u32string::npos;
  return is_grade || is_roman ? spelling.letters : bare;
}

// A name has two to four words, none of which gives them an order, as "to" does in a route.
bool is_like_name(const Spelling& spelling) {
  constexpr size_t most_words = 4;
  constexpr auto links = std::to_array<std::u32string_view>(
      {U" to ", U" vs", U" v ", U" v. ", U" at ", U" of ", U" in ", U" on ", U" over ", U" then ",
       U" from ", U" not ", U" than ", U" - "});
  const std::u32string& text = spelling.letters;
  const auto spaces = static_cast<size_t>(std::ranges::count(text, ' '));
  const auto is_within = [&](std::u32string_view link) { return text.find(link) != text.npos; };
  return spaces > 0 && spaces < most_words && std::ranges::count(text, ',') < 2 &&
         text.find_first_of(U"0123456789/;@&>|+→") == text.npos &&
         std::ranges::none_of(links, is_within);
}

// Gives a key that a name shares with its other orders of words. A fingerprint lacks repeated
// words, so the key also has the number of spaces.
std::u32string in_any_order(const Spelling& spelling, Arena& arena) {
  if (!is_like_name(spelling)) return U'=' + spelling.letters;
  arena.clear();
  const auto spaces = static_cast<char32_t>(std::ranges::count(spelling.letters, ' '));
  return spaces + characters_of(fingerprint_of(arena.copy(spelling.text), arena));
}

bool has_comma(const Spelling* spelling) { return spelling->text.find(',') != std::string::npos; }

// "Lee, Ann" is "Ann Lee". Two orders that both have a comma are lists, and two without one are
// the same name only if one is the rarer by far.
bool is_one_name(SpellingGroup group, Arena& arena) {
  constexpr uint64_t least_ratio = 2;
  const bool has_one_order = without_marks(*group[0], arena) == without_marks(*group[1], arena);
  if (has_one_order && group.size() == 2) return false;
  if (std::ranges::any_of(group, has_comma)) return !std::ranges::all_of(group, has_comma);
  return !has_one_order && group[0]->cases.count >= least_ratio * group[1]->cases.count;
}

void report(const Replacements& replacements, std::string_view how, bool is_live,
            const ColumnProfile& column, Findings& found) {
  if (replacements.cases.count == 0) return;
  found.push_back({.kind = "variants",
                   .column = &column,
                   .where = replacements.cases,
                   .what = fmt::format(
                       "{} from a commoner one, such as {{}}, {}",
                       counted(replacements.cases.count, "value differs", "values differ"), how),
                   .advice = is_live ? "Merge them:" : "If they mean the same, merge them:",
                   .mend = {.line = recoding(column, replacements.constants),
                            .is_live = is_live,
                            .phase = Mend::Phase::spellings},
                   .example = replacements.example});
}

// Among numbers, only a value with a letter in it can be a typo.
void find_mistyped_numbers(const ColumnProfile& column, Findings& found) {
  constexpr uint64_t too_many_percent = 10;
  const uint64_t misfits = count_of("misfits", found);
  if (misfits == 0 || reaches_percent(misfits, column.values, too_many_percent) ||
      column.formats.has_fractions)
    return;
  report(find_typos(spellings_of(column)), "by a letter or three", /*is_live=*/false, column,
         found);
}

}  // namespace

void find_variants(const ColumnProfile& column, Findings& found) {
  constexpr size_t many_spellings = 20;
  constexpr size_t spellings_per_odd_case_in_codes = 3;
  constexpr size_t values_per_spelling_in_codes = 4;
  constexpr size_t values_per_spelling_in_free_text = 2;
  if (column.type == ColumnType::number) find_mistyped_numbers(column, found);
  if (column.type != ColumnType::text) return;
  Spellings spellings = spellings_of(column);
  const bool are_many = spellings.size() > many_spellings;
  const auto odd_cases = static_cast<size_t>(std::ranges::count_if(spellings, has_odd_case));
  // Random codes, such as aB3x, differ in case by design.
  const bool are_codes = are_many &&
                         odd_cases * spellings_per_odd_case_in_codes > spellings.size() &&
                         column.values < values_per_spelling_in_codes * spellings.size();
  if (spellings.size() < 2 || are_codes) return;
  // In free text, in names and in keys, each spelling may be the writer's own.
  const bool mostly_differ =
      are_many && column.values < values_per_spelling_in_free_text * spellings.size();

  Arena arena;
  if (!mostly_differ) {
    report(merge_by(&Spelling::letters, is_plainly_one, spellings), "only in case or spaces",
           /*is_live=*/true, column, found);
  }
  report(merge_by(without_spaces, always, spellings), "in case or spaces", /*is_live=*/false,
         column, found);
  if (!mostly_differ) {
    const auto key = [&](const Spelling& each) { return without_marks(each, arena); };
    report(merge_by(key, always, spellings), "in punctuation or accents", /*is_live=*/false, column,
           found);
  }
  const auto key = [&](const Spelling& each) { return in_any_order(each, arena); };
  const auto is_one = [&](SpellingGroup group) { return is_one_name(group, arena); };
  report(merge_by(key, is_one, spellings), "in the order of words", /*is_live=*/false, column,
         found);
  report(find_typos(spellings), "by a letter or three", /*is_live=*/false, column, found);
}

}  // namespace mrclean
