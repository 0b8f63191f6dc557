#include "cmd/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <cstring>
#include <map>

// CLI11 only splits the words into options and their values, since its own conversions would read
// 010 as 8 and unwrap [0-9]. The options are then applied here, in the order written.
namespace mrclean {
namespace {

// CLI11 wants the last word first. `--null=` becomes two words, or CLI11 would take the next word
// for its value.
std::vector<std::string> words_for_parser(std::span<const std::string> words,
                                          const Options& options) {
  std::vector<std::string> split_words;
  for (const std::string& word : words) {
    const bool is_empty_value = std::ranges::any_of(options.all(), [&](const Option& option) {
      return word.ends_with('=') && word == "--" + option.name + "=";
    });
    split_words.push_back(is_empty_value ? word.substr(0, word.size() - 1) : word);
    if (is_empty_value) split_words.emplace_back();
  }
  std::ranges::reverse(split_words);
  return split_words;
}

// Whether a word has the form of --quiet, --rejects=x or -q.
bool looks_like_option(std::string_view word, const Options& options) {
  if (word.size() == 2 && word[0] == '-') {
    return std::ranges::count(options.all(), word[1], &Option::letter) > 0;
  }
  const std::string_view name = word.substr(0, word.find('='));
  return name.size() > 2 && name.starts_with("--") && is_letter(name[2]) &&
         std::ranges::all_of(name, [](char c) { return is_letter(c) || c == '-'; });
}

using OptionsByParser = std::map<const CLI::Option*, const Option*>;

OptionsByParser declare_options(const Options& options, CLI::App& app) {
  app.set_help_flag();
  app.allow_extras();
  OptionsByParser declared;
  for (const Option& option : options.all()) {
    const std::string names = option.letter != 0
                                  ? fmt::format("-{},--{}", option.letter, option.name)
                                  : "--" + option.name;
    CLI::Option* added = option.value.empty() ? app.add_flag(names)->disable_flag_override()
                                              : app.add_option(names)->allow_extra_args(false);
    added->take_all();
    declared.emplace(added, &option);
  }
  return declared;
}

void split_into_options(std::span<const std::string> words, const Options& options, CLI::App& app) {
  try {
    app.parse(words_for_parser(words, options));
  } catch (const CLI::ArgumentMismatch& error) {
    // Its message begins with the option's name.
    const std::string_view text =
        std::string_view(error.what()).substr(std::strspn(error.what(), "-"));
    const Option& option = options.find(text.substr(0, text.find_first_of(": ")));
    throw usage_error("--{} {}", option.name,
                      option.value.empty() ? "takes no value" : "needs a value: " + option.value);
  } catch (const CLI::ParseError& error) {
    throw usage_error("{}; see --help", error.what());
  }
}

}  // namespace

CommandLine::CommandLine(const CommandEntry& entry) : command_(entry.make()) {
  command_->add_options(options_);
  settings_.add_options(options_, /*changes_cells=*/&entry == &run_command);
  options_.add("h,help", "show this help", wants_help_);
}

void CommandLine::take_operands(std::span<const std::string> words) {
  bool after_options = false;
  for (const std::string& word : words) {
    if (after_options || word.size() < 2 || word[0] != '-') {
      settings_.inputs.push_back(word);
    } else if (word == "--") {
      after_options = true;
    } else if (word[1] == '-') {
      // CLI11 has taken every known option, so this throws, with a suggestion.
      options_.find(word.substr(2, word.find('=') - 2));
    } else {
      throw usage_error("unknown option {}; see --help", in_quotes(word));
    }
  }
}

void CommandLine::parse(std::span<const std::string> words, std::vector<SideCopy> side_copies) {
  settings_.side_copies = std::move(side_copies);
  CLI::App app;
  const OptionsByParser ours = declare_options(options_, app);
  split_into_options(words, options_, app);
  if (app.count("--help") > 0) return options_.apply("help", {});
  take_operands(app.remaining());

  // Wherever a recipe stands, the other options come after it.
  std::vector<CLI::Option*> order = app.parse_order();
  std::ranges::stable_partition(order, [&](auto* each) { return ours.at(each)->name == "recipe"; });
  std::map<const CLI::Option*, size_t> taken;
  for (const CLI::Option* each : order) {
    const Option& option = *ours.at(each);
    const size_t nth = taken[each];
    ++taken[each];
    std::string text = option.value.empty() ? "" : each->results().at(nth);
    // CLI11 takes whatever word comes next, so a forgotten value would swallow an option.
    if (looks_like_option(text, options_) && std::ranges::count(words, text) > 0) {
      throw usage_error("--{0} needs a value: {1}; if {2} is that value, write --{0}={2}",
                        option.name, option.value, text);
    }
    // On one of Spark's executors, a recipe is read from the copy that was shipped.
    if (option.name == "recipe" && !settings_.side_copies.empty()) {
      text = settings_.side_copies.at(nth).copy;
    }
    options_.apply(option.name, {std::move(text), ""});
  }
}

const CommandEntry& find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const CommandEntry* entry : commands) {
    if (entry->name == name) return *entry;
    names.emplace_back(entry->name);
  }
  const std::string nearest = nearest_name(name, names);
  throw usage_error("unknown command {}; {}", in_quotes(name),
                    nearest.empty() ? "begin with one of " + join(names, ", ")
                                    : fmt::format("did you mean {}?", nearest));
}

}  // namespace mrclean
