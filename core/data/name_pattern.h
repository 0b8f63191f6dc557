#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mrclean {

// A name in which each * outside backquotes stands for any text.
class NamePattern {
 public:
  // The spelling must have such a *. A loose pattern heeds neither case nor the kind of space.
  explicit NamePattern(std::string_view spelling, bool is_loose = false);

  bool matches(std::string_view name) const;
  // Returns what stands before the first *.
  const std::string& start() const { return pieces_.front(); }

 private:
  std::string comparable(std::string_view text) const;

  std::vector<std::string> pieces_;  // around the stars
  bool is_loose_;
};

}  // namespace mrclean
