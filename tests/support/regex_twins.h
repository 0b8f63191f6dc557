#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"
#include "core/value/regex.h"

namespace mrclean {

// The place of each group in each match.
inline std::string matches_of(const Regex& regex, std::string_view text) {
  const Bytes padded(text);
  std::vector<std::string_view> groups(regex.group_count() + 1);
  std::string places = regex.find(padded.view(), 0, {}) ? "some" : "none";
  regex.for_each_match(padded.view(), groups, [&] {
    for (const std::string_view group : groups)
      places += group.data() == nullptr
                    ? " -"
                    : fmt::format(" {}+{}", group.data() - padded.data(), group.size());
    places += ';';
    return true;
  });
  return places;
}

}  // namespace mrclean
