#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/expr/lexer.h"
#include "core/expr/term.h"

namespace mrclean::expr {

// Bounds the recursion of parsing and of evaluation. Each link of a chain like a+b+c is a level.
inline constexpr size_t nesting_limit = 200;

// Compiles expressions as it reads them, and marks their columns as used. Throws a Mistake.
class Parser : public TokenReader {
 public:
  Parser(std::string_view source, size_t from, Schema& schema)
      : TokenReader(source, from), schema_(schema) {}

  Term expression();
  // In brackets.
  void append_list(std::vector<Term>& terms);

 private:
  enum class Level : uint8_t { any, both, negation, comparison, sum, product, sign };
  struct Operator;

  const Operator* next_operator() const;
  Term operators_from(Level least);
  Term operand(Level least);
  Term primary();
  Term call(const Token& name);
  Term named(const Token& name);
  size_t nesting_ = 0;
  bool is_trying_ = false;
  Schema& schema_;
};

}  // namespace mrclean::expr
