#include "cmd/run/schema_faults.h"

#include <algorithm>
#include <optional>

#include "cmd/run/operation.h"
#include "core/base/error.h"

namespace mrclean {
namespace {

std::optional<std::string> fault_in(const std::function<void()>& read) {
  try {
    read();
    return std::nullopt;
  } catch (const Error& error) {
    if (error.status() != ExitStatus::usage) throw;
    return error.what();
  }
}

void add_once(std::vector<std::string>& list, const std::string& text) {
  if (std::ranges::count(list, text) == 0) list.push_back(text);
}

}  // namespace

bool SchemaFaults::is_unchecked(const std::string& name_or_kind) const {
  return std::ranges::count(unchecked_, name_or_kind) > 0;
}

bool SchemaFaults::passes_over(const RuleName& rule) const {
  return is_unchecked(rule.kind) || is_unchecked(rule.text());
}

bool SchemaFaults::read_part(const std::function<void()>& read) {
  const std::optional<std::string> fault = fault_in(read);
  if (!fault) return true;
  add_once(faults_, *fault);
  has_fault_without_remedy_ = true;
  return false;
}

bool SchemaFaults::read_rule(const RuleName& rule, const std::function<void()>& read) {
  return !passes_over(rule) && try_rule(rule, read);
}

bool SchemaFaults::try_rule(const RuleName& rule, const std::function<void()>& read) {
  const std::optional<std::string> fault = fault_in(read);
  if (!fault) return true;
  if (!passes_over(rule)) {
    add_once(faults_, *fault);
    add_once(remedies_, "--unchecked " + as_shell_word(rule.text()));
  }
  return false;
}

void SchemaFaults::throw_if_any() const {
  if (faults_.empty()) return;
  std::string text = faults_.size() == 1 ? faults_.front()
                                         : fmt::format("{} things in it cannot be checked:\n  {}",
                                                       faults_.size(), join(faults_, "\n  "));
  if (!remedies_.empty()) {
    text += message("\nTo check all the rest, {}give: {}",
                    has_fault_without_remedy_ ? "mend what is not valid, and " : "",
                    join(remedies_, " "));
  }
  throw usage_error("{}", Lines{text});
}

}  // namespace mrclean
