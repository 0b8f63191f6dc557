#pragma once

#include <re2/re2.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/regex/backtracking_form.h"
#include "core/regex/subject.h"

struct pcre2_real_code_8;

namespace mrclean {

// One pattern in two engines that find the same. RE2 takes linear time on any text. PCRE2's
// compiled code is several times faster on most, so it goes first as long as it keeps to its time.
// Any number of threads may share one.
class Matcher {
 public:
  // With `general_only`, RE2 does all the work.
  Matcher(const std::string& pattern, const RE2::Options& options, bool general_only);

  const RE2& general() const { return general_; }
  bool is_compiled() const { return compiled_ != nullptr; }
  bool tells_digits_apart() const { return form_.tells_digits_apart; }

  // Searches as Regex::find() does.
  bool find(Subject& subject, size_t from, std::span<std::string_view> groups) const;

 private:
  struct FreeCode {
    void operator()(pcre2_real_code_8* code) const;
  };
  struct ThreadState;

  bool may_backtrack(Subject& subject) const;
  // These two give nothing if PCRE2 has reached its limit of steps.
  std::optional<bool> backtrack(ThreadState& state, std::string_view text, size_t from,
                                std::span<std::string_view> groups) const;
  std::optional<bool> backtrack_timed(ThreadState& state, std::string_view text, size_t from,
                                      std::span<std::string_view> groups, int weight) const;
  bool find_in_general(std::string_view text, size_t from,
                       std::span<std::string_view> groups) const;

  RE2 general_;
  BacktrackingForm form_;
  std::unique_ptr<pcre2_real_code_8, FreeCode> compiled_;
};

}  // namespace mrclean
