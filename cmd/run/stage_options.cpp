#include "cmd/run/stage_options.h"

#include <algorithm>

#include "core/base/error.h"

namespace mrclean {

bool have_one_source(const Argument& a, const Argument& b) {
  return a.origin.substr(0, a.origin.rfind(':')) == b.origin.substr(0, b.origin.rfind(':'));
}

const Argument* StageOptions::find(std::string_view name) const {
  const auto last = std::ranges::find(uses_.rbegin(), uses_.rend(), name, &Use::name);
  return last == uses_.rend() ? nullptr : &last->argument;
}

void StageOptions::add(std::string_view name, const Argument& argument, bool repeatable) {
  if (name != "lookup" && name != "schema" && !is_utf8(argument.text))
    throw usage_error("it is not UTF-8; check the terminal's encoding");
  // The command line may replace what a recipe says, but neither may say it twice.
  if (const Argument* same = find(name);
      same != nullptr && !repeatable && same->origin.empty() == argument.origin.empty()) {
    throw usage_error(
        "it is given twice; write one list, such as a,b, or begin another stage with --then");
  }
  if (const Argument* sort = find("sort");
      name == "dedupe" && sort != nullptr && have_one_source(*sort, argument)) {
    throw usage_error(
        "it runs before --sort, though it is written after.\nTo keep the first row in the sorted "
        "order, write --sort {0} --then --dedupe {1}\nTo sort what is left, write --dedupe {1} "
        "--sort {0}",
        sort->text, argument.text);
  }
  uses_.push_back({name, argument});
}

}  // namespace mrclean
