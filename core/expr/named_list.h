#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace mrclean::expr {

// One item of a list such as "Unit Price=mean(p), count()". The numbers are offsets in the list.
struct NamedItem {
  std::string name;  // empty if it has none
  size_t begin;
  size_t expression;
  size_t end;
};

// A name is whatever stands before its "=", as in --set, so it may hold spaces and signs.
std::vector<NamedItem> split_named_list(std::string_view list);

}  // namespace mrclean::expr
