#include <algorithm>
#include <array>

#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "cmd/profile/spellings.h"

// Different words for one meaning, such as Y beside Yes.

namespace mrclean {
namespace {

// Meanings that go together in a column. A semicolon parts them, and a comma the words of each.
struct Family {
  std::u32string_view meanings;
  uint64_t least_percent;  // of the column's values, since short words have other meanings too
};

constexpr auto families = std::to_array<Family>({
    {U"yes,y,true,t,1;no,n,false,f,0", 80},
    {U"male,m,man;female,f,woman", 80},
    {U"monday,mon;tuesday,tue,tues;wednesday,wed;thursday,thu,thur,thurs;friday,fri;saturday,sat;"
     U"sunday,sun",
     80},
    {U"january,jan;february,feb;march,mar;april,apr;may;june,jun;july,jul;august,aug;"
     U"september,sep,sept;october,oct;november,nov;december,dec",
     80},
    {U"united states,united states of america,usa,us,u.s.,u.s.a.;united kingdom,uk,u.k.;"
     U"united arab emirates,uae",
     0},
});

std::vector<std::u32string_view> parts_of(std::u32string_view text, char32_t separator) {
  std::vector<std::u32string_view> parts;
  for (size_t start = 0; start < text.size(); start += parts.back().size() + 1)
    parts.push_back(text.substr(start, text.find(separator, start) - start));
  return parts;
}

// Single letters and digits are codes for all sorts of things, so one word must be spelled out.
bool is_spelled_out(const Spelling* spelling) { return spelling->letters.size() > 1; }

// Spellings that differ only in case or in their points are variants.
bool is_same_word(const Spelling& a, const Spelling& b) {
  const auto bare = [](std::u32string letters) {
    std::erase(letters, '.');
    return letters;
  };
  return bare(a.letters) == bare(b.letters);
}

Merging synonyms_in(const Spellings& spellings, const Family& family, uint64_t values) {
  Merging merging;
  uint64_t members = 0;
  bool has_word = false;
  for (const std::u32string_view meaning : parts_of(family.meanings, ';')) {
    const std::vector<std::u32string_view> words = parts_of(meaning, ',');
    const Spelling* usual = nullptr;
    for (const Spelling& each : spellings) {
      if (std::ranges::count(words, each.letters) == 0) continue;
      if (usual == nullptr) usual = &each;
      if (!is_same_word(each, *usual)) merging.add(each, *usual);
      members += each.cases.count;
      has_word |= is_spelled_out(&each);
    }
  }
  return has_word && reaches_percent(members, values, family.least_percent) ? merging : Merging();
}

// Where there is a 2, the 0 and the 1 are counts.
bool has_counts(const ColumnProfile& column) {
  return column.type == ColumnType::number &&
         (column.has_fractions || column.histogram.low() < 0 || column.histogram.high() > 1);
}

}  // namespace

void find_synonyms(const ColumnProfile& column, Findings& found) {
  constexpr uint64_t most_distinct = 500;
  if (column[Trait::text].count == 0 || column.distinct > most_distinct || has_counts(column))
    return;
  const Spellings spellings = spellings_of(column);
  for (const Family& family : families) {
    const Merging merging = synonyms_in(spellings, family, column.looks.count_meant(column.values));
    if (merging.cases.count == 0) continue;
    found.push_back(
        {"synonyms",
         &column,
         merging.cases,
         counted(merging.cases.count, "value is another word", "values are other words") +
             " for a commoner one, such as {}",
         "If they mean the same, merge them:",
         {recoding(column, merging.constants)},
         merging.example});
    return;
  }
}

}  // namespace mrclean
