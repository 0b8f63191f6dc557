#include <algorithm>
#include <array>

#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "cmd/profile/spellings.h"

// Different words for one meaning, such as Y beside Yes. The mend writes every meaning of a family
// in the column's commonest style, so that it does not leave Yes beside N.

namespace mrclean {
namespace {

using Word = std::u32string_view;

// Meanings that go together in a column. A semicolon parts the meanings, and a comma their words.
struct Family {
  Word meanings;
  // The first words of each meaning are in these many styles, in the same order. With none, each
  // meaning keeps its own commonest word.
  size_t style_count;
  // The share of the column's values that must be of the family, as short words mean other things
  // too.
  uint64_t least_percent;
};

constexpr uint64_t nearly_all = 80;  // percent
constexpr uint64_t any_share = 0;

constexpr auto families = std::to_array<Family>({
    {U"yes,y,true,t,1;no,n,false,f,0", 5, nearly_all},
    {U"male,m,man;female,f,woman", 3, nearly_all},
    {U"monday,mon;tuesday,tue,tues;wednesday,wed;thursday,thu,thur,thurs;friday,fri;saturday,sat;"
     U"sunday,sun",
     2, nearly_all},
    {U"january,jan;february,feb;march,mar;april,apr;may,may;june,jun;july,jul;august,aug;"
     U"september,sep,sept;october,oct;november,nov;december,dec",
     2, nearly_all},
    {U"united states,united states of america,usa,us,u.s.,u.s.a.;united kingdom,uk,u.k.;"
     U"united arab emirates,uae",
     0, any_share},
});

std::vector<Word> parts_of(Word text, char32_t separator) {
  std::vector<Word> parts;
  for (size_t start = 0; start < text.size(); start += parts.back().size() + 1)
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  return parts;
}

// Spellings that differ only in case or in their points are variants, and no synonyms.
bool is_same_word(Word a, Word b) {
  const auto without_points = [](Word word) {
    std::u32string letters(word);
    std::erase(letters, '.');
    return letters;
  };
  return without_points(a) == without_points(b);
}

// One meaning of a family, and how a column spells it.
struct Meaning {
  // Gives the commonest spelling of the word, or null.
  const Spelling* spelling_of(Word word) const {
    const auto found = std::ranges::find(spellings, word, &Spelling::letters);
    return found == spellings.end() ? nullptr : &*found;
  }
  bool has_synonyms() const {
    return std::ranges::any_of(spellings, [&](const Spelling& each) {
      return !is_same_word(each.letters, spellings.front().letters);
    });
  }

  std::vector<Word> words;
  Spellings spellings;  // the commonest comes first
};

// Gives the family's meanings that the column has.
std::vector<Meaning> meanings_in(const Spellings& spellings, const Family& family) {
  std::vector<Meaning> meanings;
  for (const Word words : parts_of(family.meanings, ';')) {
    Meaning meaning{parts_of(words, ','), {}};
    for (const Spelling& each : spellings) {
      if (std::ranges::count(meaning.words, each.letters) > 0) meaning.spellings.push_back(each);
    }
    if (!meaning.spellings.empty()) meanings.push_back(std::move(meaning));
  }
  return meanings;
}

bool is_of_family(std::span<const Meaning> meanings, const Family& family, uint64_t values) {
  uint64_t members = 0;
  // Single letters and digits are codes for all sorts of things, so one word must be spelled out.
  bool has_whole_word = false;
  for (const Meaning& meaning : meanings) {
    for (const Spelling& each : meaning.spellings) {
      members += each.cases.count;
      has_whole_word |= each.letters.size() > 1;
    }
  }
  return has_whole_word && reaches_percent(members, values, family.least_percent);
}

// One of a family's styles, and how much a column uses it.
struct WordStyle {
  size_t index = 0;
  uint64_t count = 0;
  const Spelling* commonest = nullptr;  // shows the case of the style's letters
};

// Gives the style of the most values. With no value in any style, its count is 0.
WordStyle commonest_style(std::span<const Meaning> meanings, const Family& family) {
  WordStyle best;
  for (size_t index = 0; index < family.style_count; ++index) {
    WordStyle style{.index = index};
    for (const Meaning& meaning : meanings) {
      for (const Spelling& each : meaning.spellings) {
        if (each.letters != meaning.words[index]) continue;
        style.count += each.cases.count;
        if (style.commonest == nullptr || each.cases.count > style.commonest->cases.count)
          style.commonest = &each;
      }
    }
    if (style.count > best.count) best = style;
  }
  return best;
}

// Writes a word of ASCII in the model's case: in capitals, with one capital, or with none.
std::string in_case_of(std::string_view model, Word word) {
  const bool has_small_letters = std::ranges::any_of(model, is_small_letter);
  std::string text;
  for (const char32_t code : word) {
    const bool is_capital = text.empty() ? is_capital_letter(model.front()) : !has_small_letters;
    text += static_cast<char>(is_capital && is_small_letter(code) ? code - 'a' + 'A' : code);
  }
  return text;
}

Replacements synonyms_in(const Spellings& spellings, const Family& family, uint64_t values) {
  const std::vector<Meaning> meanings = meanings_in(spellings, family);
  if (std::ranges::none_of(meanings, &Meaning::has_synonyms) ||
      !is_of_family(meanings, family, values))
    return {};

  const WordStyle style = commonest_style(meanings, family);
  Replacements replacements;
  for (const Meaning& meaning : meanings) {
    const Word word =
        style.count > 0 ? meaning.words[style.index] : Word(meaning.spellings.front().letters);
    const Spelling* written = meaning.spelling_of(word);
    const std::string usual =
        written != nullptr ? written->text : in_case_of(style.commonest->text, word);
    for (const Spelling& each : meaning.spellings) {
      if (!is_same_word(each.letters, word)) replacements.add(each, usual);
    }
  }
  return replacements;
}

// In a column of numbers with any but 0 and 1, those two are counts, and no words for no and yes.
bool has_counts(const ColumnProfile& column) {
  return column.type == ColumnType::number &&
         (column.formats.has_fractions || column.histogram.low() < 0 ||
          column.histogram.high() > 1);
}

}  // namespace

void find_synonyms(const ColumnProfile& column, Findings& found) {
  constexpr uint64_t most_distinct = 500;
  if (column[Trait::text].count == 0 || column.distinct > most_distinct || has_counts(column))
    return;
  const Spellings spellings = spellings_of(column);
  for (const Family& family : families) {
    const Replacements synonyms = synonyms_in(spellings, family, column.real_values());
    if (synonyms.cases.count == 0) continue;
    found.push_back(
        {.kind = "synonyms",
         .column = &column,
         .where = synonyms.cases,
         .what = counted(synonyms.cases.count, "value is another word", "values are other words") +
                 " for a usual one, such as {}",
         .advice = "If they mean the same, merge them:",
         .mend = {.line = recoding(column, synonyms.constants)},
         .example = synonyms.example});
    return;
  }
}

}  // namespace mrclean
