#include "cmd/help.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/collect/aggregate.h"
#include "core/expr/functions.h"

namespace mrclean {
namespace {

std::string indented(std::string_view lines) {
  std::string text;
  while (!lines.empty()) text += fmt::format("  {}\n", take_line(lines));
  return text;
}

// A titled section, or nothing if there are no items.
std::string in_two_columns(std::string_view title, const std::vector<std::string>& items) {
  constexpr size_t column_width = 40;
  std::string text = items.empty() ? "" : fmt::format("\n{}:\n", title);
  const size_t half = (items.size() + 1) / 2;
  for (size_t i = 0; i < half; ++i) {
    text += half + i < items.size()
                ? fmt::format("  {:{}}{}\n", items[i], column_width, items[half + i])
                : fmt::format("  {}\n", items[i]);
  }
  return text;
}

}  // namespace

std::string overview() {
  std::string text = fmt::format(
      "mrclean: {}\n\n"
      "  mrclean profile orders.csv\n"
      "  mrclean run orders.csv --require id --dedupe id --sort date -o clean.csv\n\n"
      "Usage: mrclean COMMAND [INPUT...] [options]\n\nYour own data:\n",
      tagline);
  for (const CommandEntry* entry : commands) {
    if (entry == &bike_command) text += "\nClassic jobs:\n";
    text += fmt::format("  {:9} {}\n", entry->name, entry->summary);
  }
  return text +
         "\nAn input is a file, a folder or a pipe, perhaps compressed, zipped or a workbook.\n"
         "See mrclean COMMAND --help, man mrclean, or mrclean --version.\n";
}

std::vector<std::string> function_synopses(std::span<const Option> options) {
  std::vector<std::string> synopses;
  if (std::ranges::none_of(options, &Option::takes_expression)) return synopses;
  for (const expr::Function* function : expr::named_functions())
    synopses.push_back(fmt::format("{}({})", function->name, function->parameters));
  return synopses;
}

std::vector<std::string> aggregate_synopses(std::span<const Option> options) {
  std::vector<std::string> synopses;
  if (std::ranges::count(options, "agg", &Option::name) == 0) return synopses;
  for (const AggregateFunction& function : aggregate_functions())
    synopses.push_back(function.synopsis() + (function.is_running() ? ", only for --window" : ""));
  return synopses;
}

std::string command_help(const CommandEntry& entry, const Options& options) {
  constexpr size_t synopsis_width = 20;
  std::string text =
      fmt::format("mrclean {0}: {1}\n\n{2}\nUsage: mrclean {0} [INPUT...] [options]\n\n{3}\n",
                  entry.name, entry.summary, indented(entry.example), entry.description);
  std::string_view group;
  for (const Option& option : options.all()) {
    if (option.name == "help") continue;
    if (option.group != group) text += fmt::format("\n{}:\n", option.group);
    group = option.group;
    std::string synopsis = option.synopsis();
    if (synopsis.size() > synopsis_width) synopsis += "\n" + std::string(2 + synopsis_width, ' ');
    text += fmt::format("  {:{}} {}\n", synopsis, synopsis_width, option.help);
  }
  return text + in_two_columns("Aggregates", aggregate_synopses(options.all())) +
         in_two_columns("Functions", function_synopses(options.all()));
}

}  // namespace mrclean
