#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/tally.h"
#include "core/profile/profile.h"
#include "core/value/type.h"

namespace mrclean {

// A line of a recipe. It changes only the values that its finding counts.
struct Mend {
  // A recipe has its lines in the order of their phases.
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

// The line that gives --null no word at all. A recipe cannot have an empty argument, so it names a
// word that no field is.
inline constexpr std::string_view no_null_words = "null (no word)";

// Something that is wrong with the input, or may be.
struct Finding {
  static constexpr std::string_view example_mark = "{}";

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
  bool follows_recipe;  // if so, a reading option would change what that recipe sees
};

// Calls a function with the index of each column, perhaps on several threads at once.
using ForEachColumn = std::function<void(const std::function<void(size_t)>&)>;

// Gives the findings about whole rows, and then each column's. They point into the profile.
Findings find_faults(const FindingContext& context, const Tally& total,
                     const ForEachColumn& for_each_column);

void find_duplicates(const Profile& profile, Findings& found);

// Each finder adds the findings of some kinds for one column. `found` holds that column's earlier
// ones, which may explain what the finder sees. Finders run on several columns at once.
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
void find_na_among_codes(const ColumnProfile& column, const FindingContext& context,
                         Findings& found);
void find_far_values(const ColumnProfile& column, Findings& found);
void find_variants(const ColumnProfile& column, Findings& found);
void find_repeated_key(const ColumnProfile& column, const Profile& profile, Findings& found);

// Gives the number of values that the findings of a kind are about.
uint64_t count_of(std::string_view kind, const Findings& found);

// Whether `part` is at least that many hundredths of `whole`.
inline bool reaches_percent(uint64_t part, uint64_t whole, uint64_t percent) {
  return part * 100 >= whole * percent;
}

}  // namespace mrclean
