#pragma once

#include <algorithm>
#include <cassert>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/base/characters.h"
#include "core/base/field.h"
#include "core/regex/subject.h"

namespace mrclean {

// A regular expression with RE2's syntax, results and linear time, but whose \w, \s and \b know
// all of Unicode. Any number of threads may share one.
class Regex {
 public:
  // With `general_only`, RE2 does all the work. Tests compare the fast paths with that.
  explicit Regex(const std::string& pattern, bool general_only = false);

  // Returns why the pattern is not valid. The other members may be called only if that is empty.
  const std::string& fault() const;
  size_t group_count() const;
  const std::map<int, std::string>& group_names() const;
  // Tells whether PCRE2 has compiled the pattern to machine code.
  bool is_compiled() const;

  // Finds the first match in padded UTF-8 that begins at `from` or later. groups[0] is all of it,
  // and a group that took no part is a null view.
  bool find(std::string_view text, size_t from, std::span<std::string_view> groups) const {
    Subject subject(text);
    return find(subject, from, groups);
  }

  // Sets matches[row] for each of the `rows` of a column.
  void test(const Field* texts, Rows rows, bool* matches) const;

  // Calls `visit()` with each match in `groups`, until that returns false. An empty match that
  // directly follows another match is passed over.
  template <typename Visit>
  void for_each_match(std::string_view text, std::span<std::string_view> groups,
                      Visit visit) const {
    assert(!groups.empty());
    Subject subject(text);
    const char* last_end = nullptr;
    for (size_t from = 0; from <= text.size() && find(subject, from, groups);) {
      const bool is_repeat = groups[0].empty() && groups[0].data() == last_end;
      last_end = groups[0].data() + groups[0].size();
      from = static_cast<size_t>(last_end - text.data());
      if (groups[0].empty())
        from += std::max<size_t>(first_characters(text.substr(from), 1).size(), 1);
      if (!is_repeat && !visit()) return;
    }
  }

 private:
  class Engines;

  bool find(Subject& subject, size_t from, std::span<std::string_view> groups) const;

  std::shared_ptr<const Engines> engines_;
};

}  // namespace mrclean
