#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "formats/delimited/syntax.h"

namespace mrclean {

inline const std::vector<std::string> usual_separators{"\t", ",", ";", "|", " "};

// What the user said about delimited input.
struct SyntaxOptions {
  std::string separator;  // empty to choose by the first rows
  bool no_quotes = false;
  std::optional<char> quote{};
  bool has_backslashes = false;
  std::string comment{};
};

// An input's first rows, as one syntax splits them. Its views live as long as it and the head do.
class Sample {
 public:
  struct Record {
    std::vector<std::string_view> fields;  // padded
    size_t start;                          // in the head
    size_t end;
    size_t line;  // from 0
    bool bad_quote;
    size_t filled;  // fields, without the blank ones at its end
    size_t spaced;  // the separators that a space follows
    size_t bare;    // those that text follows, other than a quote

    bool is_hash_line() const { return fields.front().starts_with('#'); }
  };

  // It ends before a quote that is still open at the end of the first rows, unless too little would
  // be left.
  Sample(std::string_view head, Syntax syntax);

  const Syntax& syntax() const { return syntax_; }
  // No blank line or comment is among them.
  std::span<const Record> records() const { return records_; }

 private:
  Syntax syntax_;
  Arena arena_;
  std::vector<Record> records_;
};

// The sample of the separator with the highest score, and among equals the earliest.
template <typename Score>
Sample choose_sample(std::string_view head, std::span<const Syntax> candidates, Score score) {
  std::optional<Sample> best;
  std::invoke_result_t<Score, const Sample&> best_score{};
  for (const Syntax& syntax : candidates) {
    Sample sample(head, syntax);
    if (const auto scored = score(sample); !best || best_score < scored) {
      best = std::move(sample);
      best_score = scored;
    }
  }
  return std::move(*best);
}

// The value that most records have, and of those the largest; 0 without records.
size_t commonest(std::span<const Sample::Record> records,
                 const std::function<size_t(const Sample::Record&)>& value);

}  // namespace mrclean
