#include "core/expr/functions.h"

#include <array>

#include "core/base/text.h"
#include "core/expr/mistake.h"

namespace mrclean::expr {
namespace {

constexpr size_t many = SIZE_MAX;

constexpr auto functions = std::to_array<Function>({
    {"abs", "number", 1, 1, make_abs},
    {"coalesce", "value, value, ...", 1, many, make_coalesce},
    {"concat", "text, text, ...", 1, many, make_concat},
    {"extract", "text, \"regex\"", 2, 2, make_extract},
    {"format_time", "time, \"pattern\"", 2, 2, make_format_time},
    {"if", "condition, then, else", 3, 3, make_if},
    {"is_null", "value", 1, 1, make_is_null},
    {"len", "text", 1, 1, make_len},
    {"lower", "text", 1, 1, make_lower},
    {"num", "text", 1, 1, make_num},
    {"replace", "text, old, new", 3, 3, make_replace},
    {"round", "number[, places]", 1, 2, make_round},
    {"split", "text, separator, n", 3, 3, make_split},
    {"substr", "text, from[, count]", 2, 3, make_substr},
    {"time", "text[, \"pattern\"]", 1, 2, make_time},
    {"trim", "text", 1, 1, make_trim},
    {"upper", "text", 1, 1, make_upper},
});

}  // namespace

const Function& find_function(const Token& name) {
  std::vector<std::string> names;
  for (const Function& function : functions) {
    if (name.is(function.name)) return function;
    names.emplace_back(function.name);
  }
  throw unknown_function(name.at, name.value, names);
}

}  // namespace mrclean::expr
