#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace mrclean::expr {

struct Token {
  enum class Kind : uint8_t { end, word, quoted_name, number, text, symbol };

  Kind kind;
  std::string value;  // without quotes and escapes
  size_t at;          // its offset in the source

  // Whether it is this symbol, or this word in any case.
  bool is(std::string_view spelling) const;
};

// The tokens from offset `from` on. The last is of kind `end`. Throws a Mistake.
std::vector<Token> tokenize(std::string_view source, size_t from);

}  // namespace mrclean::expr
