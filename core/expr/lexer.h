#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/expr/quoting.h"

namespace mrclean::expr {

struct Token {
  enum class Kind : uint8_t { end, word, quoted_name, number, text, symbol };

  Kind kind;
  std::string value;  // without quotes and escapes
  size_t at;          // its offset in the source

  // Tells whether it is this symbol, or this word in any case.
  bool is(std::string_view spelling) const;
};

// Takes tokens one by one. The last is of kind `end`. Throws a Mistake.
class TokenReader {
 public:
  // Reads `source` from offset `from` on.
  TokenReader(std::string_view source, size_t from);

  const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& take() {
    const Token& token = peek();
    ++next_;
    return token;
  }
  bool take_if(std::string_view spelling);
  void expect(std::string_view symbol);
  void expect_end() const;
  [[noreturn]] void fail_expecting(std::string_view wanted) const;

 private:
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace mrclean::expr
