#include <fmt/format.h>

#include <algorithm>

#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "cmd/profile/spellings.h"
#include "core/base/characters.h"
#include "core/expr/quoting.h"

// Characters that do not belong to a value: mojibake, a label in front, and white space.

namespace mrclean {
namespace {

bool has_mojibake(const ColumnProfile& column) { return column[Trait::mojibake].count > 0; }

// Mojibake may end in a no-break space that is half of a letter, so only ASCII is trimmed off it.
Mend trimming(const ColumnProfile& column, const FindingContext& context) {
  if (!column.is_nested && !context.follows_recipe &&
      std::ranges::none_of(context.profile.columns, has_mojibake))
    return {.line = "trim", .is_live = true, .phase = Mend::Phase::reading};
  const std::string name = reference_to(column);
  const std::string trimmed =
      fmt::format("trim({}{})", name, has_mojibake(column) ? R"(, " \t\r\n")" : "");
  return {.line = setting_where(column, fmt::format("{} != {}", trimmed, name), trimmed),
          .is_live = true,
          .phase = Mend::Phase::spaces};
}

Mend removal_of_invisible(const ColumnProfile& column) {
  // Joiners stay, since some scripts and emoji need them.
  constexpr std::string_view invisible = R"([^\P{Cc}\t\n\r]|[\xAD\x{200B}\x{2028}-\x{202E})"
                                         R"(\x{2060}\x{2066}-\x{2069}\x{FEFF}])";
  const std::string spaced = regex_replacing(reference_to(column), R"(\p{Zs})", " ");
  const std::string bare = fmt::format("trim({})", regex_replacing(spaced, invisible, ""));
  return {.line = setting_where(column, matching(column, "[^ -~]"), bare),
          .phase = Mend::Phase::spaces};
}

// Gives the start of the text up to its first colon or equals sign, and that sign.
std::pair<std::string_view, std::string_view> split_at_colon(std::string_view text) {
  constexpr std::string_view wide_colon = "：";
  const size_t narrow = text.find_first_of(":=");
  const size_t wide = text.find(wide_colon);
  if (wide < narrow) return {text.substr(0, wide), wide_colon};
  if (narrow == text.npos) return {text, ""};
  return {text.substr(0, narrow), text.substr(narrow, 1)};
}

// Gives the label that `prefix` begins with, which is words and a colon or an equals sign, or
// nothing. Capitals alone, as in GO:0008150, and the scheme of an address belong to the value.
std::string_view label_in(std::string_view prefix) {
  constexpr size_t shortest_label = 3;
  const auto [words, sign] = split_at_colon(prefix);
  if (sign.empty() || words.size() < shortest_label) return {};
  const size_t end = words.size() + sign.size();
  const std::string_view rest = prefix.substr(end);

  const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
  const auto is_of_words = [&](char c) {
    return is_letter(c) || !is_ascii(c) || c == ' ' || c == '_' || c == '.' || c == '-';
  };
  const bool is_acronym =
      std::ranges::none_of(words, [&](char c) { return is_small_letter(c) || !is_ascii(c); });
  const bool is_address = rest.starts_with('/') || rest.starts_with(':') || words == "urn" ||
                          words == "arn" || words == "doi" || words == "data";
  if (!std::ranges::all_of(words, is_of_words) || is_address ||
      (is_acronym && !rest.starts_with(' ')))
    return {};
  return prefix.substr(0, end);
}

}  // namespace

void find_mojibake(const ColumnProfile& column, Findings& found) {
  const Cases& damaged = column[Trait::mojibake];
  if (damaged.count == 0) return;
  found.push_back(
      {.kind = "mojibake",
       .column = &column,
       .where = damaged,
       .what =
           counted(damaged.count, "value was", "values were") + " once read in the wrong encoding",
       .advice = "To put them right:",
       .mend = {.line = setting(column, fmt::format("repair({})", reference_to(column))),
                .phase = Mend::Phase::encoding}});
}

void find_affix(const ColumnProfile& column, Findings& found) {
  constexpr uint64_t least_distinct = 2;
  constexpr uint64_t least_percent = 90;
  const Cases& texts = column[Trait::text];
  const uint64_t values = column.real_values() - column[Trait::mojibake].count;
  if (!column.formats.prefix || column.distinct < least_distinct ||
      !reaches_percent(texts.count, values, least_percent))
    return;
  const std::string_view label = label_in(*column.formats.prefix);
  if (label.empty()) return;
  const std::string pattern = '^' + expr::regex_for(label) + R"(\s*)";
  found.push_back(
      {.kind = "affix",
       .column = &column,
       .where = texts,
       .what = counted(texts.count, "value begins", "values begin") + " with {}",
       .advice = "To take it off:",
       .mend = {.line = setting_where(column, matching(column, pattern),
                                      regex_replacing(reference_to(column), pattern, ""))},
       .example = std::string(label)});
}

void find_spaces(const ColumnProfile& column, const FindingContext& context, Findings& found) {
  const auto add_trimmed = [&](std::string kind, const Cases& cases, std::string_view one,
                               std::string_view many) {
    if (cases.count == 0) return;
    const Mend trim = trimming(column, context);
    found.push_back({.kind = std::move(kind),
                     .column = &column,
                     .where = cases,
                     .what = counted(cases.count, one, many),
                     .advice = trim.phase == Mend::Phase::reading ? "Give --trim." : "Trim them:",
                     .mend = trim});
  };
  add_trimmed("spaces", column[Trait::spaced], "value has spaces around it",
              "values have spaces around them");
  add_trimmed("spaces", column[Trait::oddly_spaced], "value begins or ends with a line break",
              "values begin or end with a line break");

  Cases invisible = column[Trait::invisible];
  // A column with mojibake is trimmed only of ASCII, which would leave these.
  if (has_mojibake(column)) {
    invisible += column[Trait::invisible_around];
  } else {
    add_trimmed("invisible", column[Trait::invisible_around],
                "value has invisible characters around it",
                "values have invisible characters around them");
  }
  if (invisible.count == 0) return;
  const bool is_damaged = invisible.sample.find("\uFFFD") != std::string::npos;
  found.push_back(
      {.kind = "invisible",
       .column = &column,
       .where = invisible,
       .what = counted(invisible.count, "value has", "values have") + " invisible characters",
       .advice =
           is_damaged
               ? "U+FFFD stands where an earlier program lost a character. The others go with:"
               : "To take them out, and make odd spaces plain:",
       .mend = removal_of_invisible(column)});
}

}  // namespace mrclean
