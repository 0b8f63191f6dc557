#pragma once

#include <span>
#include <string>

#include "cmd/profile/findings.h"
#include "cmd/profile/page.h"
#include "core/input/inputs.h"

namespace mrclean {

// A profile with its findings, and the forms in which it is written.
struct Report {
  const Profile& profile;
  std::span<const Finding> findings;
  std::span<const Input> inputs;
};

std::string as_tables(const Report& report, Screen screen);
std::string as_json(const Report& report);
std::string as_table_schema(const Profile& profile);
// `recipe` may be empty.
std::string as_html(const Report& report, const std::string& recipe);

// `given` are the lines for the options that the profile was made with.
std::string as_recipe(const Report& report, std::span<const std::string> given);

// Gives one line with the column, what was found, and its first case.
std::string description_of(const Finding& finding, std::span<const Input> inputs);

// Gives UTF-8 as a string of JSON, with its quotes.
std::string json_string_of(std::string_view text);

}  // namespace mrclean
