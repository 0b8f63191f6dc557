#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/tally.h"
#include "core/profile/profile.h"

namespace mrclean {

// Something that is wrong with the input, or may be.
struct Finding {
  // In the order in which a recipe takes them.
  enum class Phase : uint8_t { reading, spaces, placeholders, values, rows, duplicates, keys };

  struct Mend {
    std::string line{};    // of a recipe; empty if there is none
    bool is_safe = false;  // it loses nothing, and needs no judgement
    Phase phase = Phase::values;
  };

  std::string kind;
  const ColumnProfile* column;  // null if it is about whole rows
  Cases where;                  // its count is 0 if no one line is to blame
  std::string what;             // such as "3 values are not numbers"
  std::string advice{};         // perhaps empty
  Mend mend{};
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

// Each adds those of some kinds for one column.
void find_spellings(const ColumnProfile& column, const FindingContext& context, Findings& found);
void find_far_values(const ColumnProfile& column, Findings& found);
void find_variants(const ColumnProfile& column, Findings& found);
void find_units(const ColumnProfile& column, const FindingContext& context, Findings& found);
void find_shapes(const ColumnProfile& column, Findings& found);
void find_repeated_key(const ColumnProfile& column, const Profile& profile, Findings& found);

bool is_named_as_key(const std::string& name);

// The recipe's line that sets a column. In `expression`, {0} stands for the column.
std::string setting(const ColumnProfile& column, std::string_view expression);
// The same with more arguments, whose braces are text.
std::string setting_by(const ColumnProfile& column, std::string_view function,
                       std::span<const std::string> arguments);

}  // namespace mrclean
