#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/expr/lexer.h"
#include "core/expr/term.h"

namespace mrclean::expr {

// Bounds the recursion of parsing and of evaluation. Each link of a chain like a+b+c is a level.
inline constexpr size_t nesting_limit = 200;

// Stands for each column of a list in turn.
inline constexpr std::string_view placeholder = "_";

// Compiles expressions as it reads them, and marks their columns as used. Throws a Mistake.
class Parser : public TokenReader {
 public:
  // The placeholder stands for the column in `each`, if there is one.
  Parser(std::string_view source, size_t from, Schema& schema, Slot each = no_slot)
      : TokenReader(source, from), schema_(schema), each_(each) {}

  Term expression();
  // Reads a list of expressions in brackets.
  void append_list(std::vector<Term>& terms);

 private:
  // How tightly an operator binds, from the loosest to the tightest.
  enum class Level : uint8_t { disjunction, conjunction, negation, comparison, sum, product, sign };
  struct Operator;

  const Operator* next_operator() const;
  Term operators_from(Level least);
  Term operand(Level least);
  Term primary();
  Term call(const Token& name);
  Term named(const Token& name);

  size_t nesting_ = 0;
  bool is_trying_ = false;  // within the brackets of try()
  Schema& schema_;
  Slot each_;
};

}  // namespace mrclean::expr
