#include "cmd/run/operation.h"

#include <algorithm>
#include <array>

#include "cmd/run/steps/kinds.h"
#include "core/base/text.h"

namespace mrclean {

std::string as_shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return is_letter(c) || is_digit(c) ||
           std::string_view("_-.,:=/@%+").find(c) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return '\'' + join(split(text, '\''), R"('\'')") + '\'';
}

std::span<const OperationKind* const> operation_kinds() {
  static constexpr std::array kinds{&require_operation,     &fill_operation,    &where_operation,
                                    &check_operation,       &set_operation,     &explode_operation,
                                    &unpivot_operation,     &flatten_operation, &join_operation,
                                    &select_operation,      &drop_operation,    &rename_operation,
                                    &clean_names_operation, &dedupe_operation,  &group_operation,
                                    &window_operation,      &sort_operation,    &top_operation};
  return kinds;
}

void WrittenOption::blame(const std::function<void(const std::string&)>& take) const {
  blaming(name(), argument, [&] { take(argument.text); });
}

const WrittenOption& Operation::lead() const {
  const auto first = std::ranges::find_if(options, &WrittenOption::is_lead);
  return first != options.end() ? *first : options.front();
}

const WrittenOption* Operation::find(std::string_view name) const {
  const auto first = std::ranges::find(options, name, &WrittenOption::name);
  return first != options.end() ? &*first : nullptr;
}

void Operation::each(std::string_view name,
                     const std::function<void(const std::string&)>& take) const {
  for (const WrittenOption& written : options) {
    if (written.name() == name) written.blame(take);
  }
}

std::string spelled(std::span<const WrittenOption> options) {
  std::vector<std::string> words;
  for (const WrittenOption& written : options) {
    words.push_back("--" + std::string(written.name()));
    if (!written.option->value.empty()) words.push_back(as_shell_word(written.argument.text));
  }
  return join(words, " ");
}

}  // namespace mrclean
