#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/tally.h"
#include "core/profile/profile.h"

namespace mrclean {

// A line of a recipe. It changes only the values that its finding counts.
struct Mend {
  // In the order in which a recipe takes them.
  enum class Phase : uint8_t {
    reading,
    encoding,
    spaces,
    placeholders,
    spellings,
    values,
    rows,
    duplicates,
    keys,
    columns
  };

  std::string line{};    // empty if there is none
  bool is_live = false;  // it never makes two things one, and removes no fact
  Phase phase = Phase::values;
};

// Something that is wrong with the input, or may be.
struct Finding {
  std::string kind;
  const ColumnProfile* column;  // null if it is about whole rows
  Cases where;                  // its count is 0 if no one line is to blame
  std::string what;      // such as "3 times are not written like {}", without the user's text
  std::string advice{};  // perhaps empty; if it ends in a colon, the mend follows it
  Mend mend{};
  std::string example{};  // the value that {} stands for, which each report shows in its own way
  bool has_case = true;   // whether the first of `where` is worth showing
};

using Findings = std::vector<Finding>;

// What a finder needs besides its column.
struct FindingContext {
  const Profile& profile;
  Dialect dialect;
  bool follows_recipe;  // so a reading option would change what that sees
};

// Those about whole rows, and then each column's. They point into the profile.
Findings find_faults(const FindingContext& context, const Tally& total);

void find_duplicates(const Profile& profile, Findings& found);

// Each adds the findings of some kinds for one column. `found` holds that column's earlier ones,
// which may explain what a finder sees.
void find_mojibake(const ColumnProfile& column, Findings& found);
void find_units(const ColumnProfile& column, const FindingContext& context, Findings& found);
void find_affix(const ColumnProfile& column, Findings& found);
void find_serial_dates(const ColumnProfile& column, Findings& found);
void find_synonyms(const ColumnProfile& column, Findings& found);
void find_shapes(const ColumnProfile& column, Findings& found);
void find_misfits(const ColumnProfile& column, Findings& found);
void find_marks(const ColumnProfile& column, Findings& found);
void find_times(const ColumnProfile& column, const FindingContext& context, Findings& found);
void find_spaces(const ColumnProfile& column, const FindingContext& context, Findings& found);
void find_placeholder_words(const ColumnProfile& column, Findings& found);
void find_far_values(const ColumnProfile& column, Findings& found);
void find_variants(const ColumnProfile& column, Findings& found);
void find_repeated_key(const ColumnProfile& column, const Profile& profile, Findings& found);

// How many values the findings of a kind count.
uint64_t count_of(std::string_view kind, const Findings& found);

// Whether `part` is at least that many hundredths of `whole`.
inline bool reaches_percent(uint64_t part, uint64_t whole, uint64_t percent) {
  return part * 100 >= whole * percent;
}

}  // namespace mrclean
