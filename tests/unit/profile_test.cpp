#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>

#include "core/base/characters.h"
#include "core/data/key_table.h"
#include "core/profile/column_summary.h"
#include "core/value/amount.h"

// The profiler's short cuts, each against the plain way to the same answer.

namespace mrclean {
namespace {

using Dice = std::mt19937;

const Type field_type(ValueType::field, std::make_shared<const Dialect>());

// Each # becomes a random digit, and each ~ a random letter.
std::string filled_in(std::string_view pattern, Dice& dice) {
  std::string text(pattern);
  for (char& c : text) {
    if (c == '#') c = static_cast<char>('0' + dice() % 10);
    if (c == '~') c = "abeEXYZ"[dice() % 7];
  }
  return text;
}

using Patterns = std::vector<std::string_view>;

const std::vector<Patterns> patterns_of_columns{
    {"#", "##", "-#", "#####", "#.##", "#,###", "#,#", "1e#", "NA", "", " # ", "?"},
    {"2024-0#-1#", "#/1#/2024 #:0# PM", "2#/#/2024", "1#-#-2024", "1#.0#.2024", "# Mar 2024", "#"},
    {"$#,###", "$#.##", "#,### kg", "#e### m", "~#", "(#.#, #.#)", "#.#.#"},
    {"#~ ~", "~~#", "~ #,###"},
    {"~~", "~#@~.com", "é~", "~\u00A0", "KÃ¶ln", "n/a", "~ ~ ~ a text of over 32 bytes, #", "~-##"},
    {"the same start ##", "the same start", "the same start and more ~"}};

// A column of random values, which keeps their padded texts.
class RandomColumn {
 public:
  RandomColumn(const Patterns& patterns, size_t size, Dice& dice) {
    for (size_t row = 0; row < size; ++row) {
      fields_.emplace_back(arena_.copy(filled_in(patterns[dice() % patterns.size()], dice)));
      hashes_.push_back(hash_of(fields_.back().text()));
      places_.push_back({{row}, {0, row}});
    }
  }

  std::span<const Field> fields() const { return fields_; }

  void add_to(ColumnSummary& summary, size_t start, size_t size) const {
    RowSelection all;
    for (Row row = 0; row < size; ++row) all.add(row);
    const RowSelection filled =
        select_rows(all, [&](Row row) { return fields_[start + row].size > 0; });
    summary.add({&fields_[start], &places_[start], &hashes_[start], all, filled, true}, field_type);
  }

 private:
  Arena arena_;
  std::vector<Field> fields_;
  std::vector<uint64_t> hashes_;
  std::vector<RowPlace> places_;
};

// Gives each summary `rows_per_summary` rows, in batches that are as large as they can be.
ColumnProfile profile_of(const RandomColumn& column, size_t rows_per_summary, size_t value_limit) {
  const ProfiledColumn described{"x", 0, /*may_be_code=*/true};
  const size_t size = column.fields().size();
  ColumnSummary total(described, value_limit);
  for (size_t start = 0; start < size; start += rows_per_summary) {
    ColumnSummary summary(described, value_limit);
    const size_t end = std::min(start + rows_per_summary, size);
    for (size_t at = start; at < end; at += most_rows)
      column.add_to(summary, at, std::min(most_rows, end - at));
    summary.measure_deferred();
    total.merge(summary);
  }
  ColumnProfile profile = std::move(total).finish({}, 0);
  // Once the units are too many, their numbers are neither counted nor used.
  if (profile.formats.units.are_too_many()) profile.formats.amount_fits = {};
  return profile;
}

std::vector<Cases> cases_of(const Extremes& extremes) {
  std::vector<Cases> cases;
  for (const Extremes::Entry& entry : extremes.entries()) cases.push_back(entry.cases());
  return cases;
}

std::vector<std::pair<std::string, uint64_t>> commonest_of(const ColumnProfile& profile) {
  std::vector<std::pair<std::string, uint64_t>> pairs;
  for (const auto& [value, count] : profile.commonest) pairs.emplace_back(value, count);
  return pairs;
}

// A summary of one row defers nothing, groups nothing, ranks nothing and bypasses nothing.
TEST_CASE("a column's profile is the same from whole batches as from one row at a time") {
  constexpr size_t rows = 2000;
  Dice dice(1);
  for (const Patterns& patterns : patterns_of_columns) {
    const RandomColumn column(patterns, rows, dice);
    for (const size_t value_limit : {16, 2048}) {
      INFO(patterns.front(), " with a limit of ", value_limit);
      const ColumnProfile fast = profile_of(column, rows, value_limit);
      const ColumnProfile plain = profile_of(column, 1, value_limit);
      CHECK(fast.estimated == (value_limit == 16));
      CHECK((fast.formats == plain.formats));
      CHECK(fast.least == plain.least);
      CHECK(fast.greatest == plain.greatest);
      CHECK(fast.histogram.counts() == plain.histogram.counts());
      CHECK((cases_of(fast.highs) == cases_of(plain.highs)));
      CHECK((cases_of(fast.lows) == cases_of(plain.lows)));
      CHECK(fast.distinct == plain.distinct);
      CHECK(fast.key_values == plain.key_values);
      CHECK((commonest_of(fast) == commonest_of(plain)));
      CHECK((fast.vocabulary == plain.vocabulary));
    }
  }
}

TEST_CASE("the profiler's glances rule out no number, time or amount") {
  const Patterns pieces{"#", "##", "###", "2024", ",",  ", ", ".", " ", "  ",   "-",   "/",
                        "e", "E",  "'",   "’",    "\t", "$",  "~", ":", "#:0#", "Mar", "年"};
  Dice dice(2);
  std::array<size_t, 3> found{};
  for (int trial = 0; trial < 100'000; ++trial) {
    std::string pattern = trial % 4 == 0 ? "1# Mar" : "";
    for (size_t count = 1 + dice() % 5; count > 0; --count)
      pattern += pieces[dice() % pieces.size()];
    const Bytes padded(filled_in(pattern, dice));
    const std::string_view text = trim_white_space(padded.view());
    if (text.empty()) continue;
    INFO(text);
    Decimal number;
    if (parse_number(text, '.', number) == NumberStatus::ok ||
        parse_number(text, ',', number) == NumberStatus::ok) {
      ++found[0];
      REQUIRE(is_like_number(text));
    }
    if (CivilTime time; may_be_time(text) && parse_time(text, {}, time)) {
      ++found[1];
      REQUIRE(is_like_time(text));
    }
    if (find_amount(text).number.size() < text.size()) {
      ++found[2];
      REQUIRE(may_hold_one_number(text));
    }
  }
  CHECK(std::ranges::min(found) > 10);
}

TEST_CASE("a placeholder is known in any case, and a word that is only like one is none") {
  for (const char* word : {"?", "----", ".", "\\N", "NaN", "UNKNOWN", "Undefined", "N.A.", "#N/A",
                           "(NULL)", "<NA>", "—", "不详", "0000-00-00", "None", "TBD", "暂无"})
    CHECK_MESSAGE(is_placeholder(Bytes(word).view()), word);
  for (const char* word : {"-----", "nun", "nine", "unbeaten", "0000-00-10", "?!!?"})
    CHECK_MESSAGE(!is_placeholder(Bytes(word).view()), word);
}

TEST_CASE("holds_byte agrees with a search of each byte, at every size") {
  constexpr size_t longest = 3 * usual_field_reach;
  for (size_t place = 0; place < longest; ++place) {
    std::string text(longest, 'a');
    text[place] = '!';
    const Bytes padded(text);
    for (size_t size = 0; size <= longest; ++size) {
      const std::string_view start = padded.view().substr(0, size);
      REQUIRE(holds_byte(start, [](Lanes bytes) { return bytes == '!'; }) == (place < size));
    }
  }
}

}  // namespace
}  // namespace mrclean
