#pragma once

#include <string_view>
#include <vector>

#include "formats/json/members.h"

namespace mrclean {

// The fast path of ObjectParser, for flat objects without escapes. It remembers the text between
// the values of the last object, which the next one nearly always repeats. That text and the
// members are views of what it scanned, so one scanner serves one chunk.
class FlatScanner {
 public:
  // False means only that the padded text is not of this kind.
  bool scan(std::string_view text);

  const Members& members() const { return members_; }
  // Whether the keys may differ from those at the last call of this.
  bool take_keys_changed() { return std::exchange(keys_changed_, false); }

 private:
  bool learn_lead(std::string_view rest, size_t index);

  std::vector<std::string_view> leads_;  // from the end of the previous value to this one's start
  Members members_;
  bool keys_changed_ = true;
};

}  // namespace mrclean
