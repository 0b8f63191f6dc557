#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/delimited/syntax.h"

namespace mrclean {

// What the user said about delimited input.
struct SyntaxOptions {
  std::string separator;  // empty to choose by the first rows
  bool no_quotes = false;
  std::optional<char> quote{};
  Escapes escapes = Escapes::none;
  std::string comment{};
};

// An input's first rows, as one syntax splits them. Its views live as long as it and the head do.
class Sample {
 public:
  struct Record {
    std::vector<std::string_view> fields{};  // padded
    size_t start = 0;                        // in the head
    size_t end = 0;
    size_t line = 0;            // from 0
    bool is_hash_line = false;  // it begins with a # that is not quoted
    bool bad_quote = false;
    size_t separators_past_bad_quote = 0;
    size_t filled = 0;  // fields, without the blank ones at its end
    size_t spaced = 0;  // the separators that a space follows
    size_t bare = 0;    // those that text follows, other than a quote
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

// The value that most records have, and of those the largest; 0 without records.
size_t commonest(std::span<const Sample::Record> records,
                 const std::function<size_t(const Sample::Record&)>& value);

}  // namespace mrclean
