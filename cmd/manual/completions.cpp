#include <fmt/format.h>

#include <array>

#include "cmd/manual/manual.h"

namespace mrclean {
namespace {

constexpr std::string_view bash_script = R"sh(# bash completion for mrclean

# Sets `options` to those of command $1, and `offer` and `words` for the value of its option $2.
_mrclean_options() {{
  case $1 in
{chapters}  esac
}}

_mrclean() {{
  local word=$2 at=$((COMP_CWORD - 1)) options='' offer=operand words=''
  # Bash cuts --option=value into three words.
  [[ ${{COMP_WORDS[at]}} != = ]] || at=$((at - 1))
  _mrclean_options "${{COMP_WORDS[1]}}" "${{COMP_WORDS[at]}}"
  if ((COMP_CWORD == 1)) || [[ ${{COMP_WORDS[at]}} == help && $at == 1 ]]; then
    offer=choices words='{commands}'
    [[ $word != -* ]] || words='--help --version'
  elif [[ $offer == operand && $word == -* ]]; then
    offer=choices words=$options
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  case $offer in
  operand | files) compopt -o default ;;
  folders) compopt -o dirnames ;;
  recipes)
    compopt -o filenames
    mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$word")
    ;;
  esac
  return 0
}}

complete -F _mrclean mrclean
)sh";

constexpr std::string_view zsh_script = R"sh(#compdef mrclean

local -a subcommands=({commands}
) recipes=({recipes})

if ((CURRENT == 2)) && [[ $PREFIX == -* ]]; then
  compadd -- --help --version
  return
elif ((CURRENT == 2)) || [[ $CURRENT == 3 && $words[2] == help ]]; then
  _describe command subcommands
  return
fi

shift words
((CURRENT--))
case $words[1] in
{chapters}esac
)sh";

// The branch of the script's `case` that says what to offer for one option's value.
std::string bash_case(const Option& option, const Manual& manual) {
  // These are in the order of Offer.
  constexpr std::array offers{"nothing", "choices", "recipes", "files", "folders"};
  const Offer offer = offer_for(option);
  const std::string words =
      join(offer == Offer::recipes ? manual.recipes : choices_for(option), " ");
  std::string pattern = "--" + option.name;
  if (option.letter != 0) pattern = fmt::format("-{} | {}", option.letter, pattern);
  std::string settings = fmt::format("offer={}", offers[static_cast<size_t>(offer)]);
  if (!words.empty()) settings += fmt::format(" words='{}'", words);
  return fmt::format("    {}) {} ;;\n", pattern, settings);
}

// Escapes a part of a specification for _arguments, which stands in single quotes.
std::string zsh_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '[' || c == ']' || c == ':' || c == '\\') escaped += '\\';
    escaped += c == '\'' ? R"('\'')" : std::string(1, c);
  }
  return escaped;
}

std::string zsh_action(const Option& option) {
  switch (offer_for(option)) {
    case Offer::choices: return fmt::format("({})", join(choices_for(option), " "));
    case Offer::recipes: return "{compadd -a recipes; _files}";
    case Offer::files: return "_files";
    case Offer::folders: return "_files -/";
    default: return " ";
  }
}

std::string zsh_specifications(const Option& option) {
  const bool is_flag = option.value.empty();
  const std::string rest =
      fmt::format("[{}]{}", zsh_text(option.help),
                  is_flag ? "" : fmt::format(":{}:{}", zsh_text(option.value), zsh_action(option)));
  std::string text = fmt::format("    '*--{}{}{}' \\\n", option.name, is_flag ? "" : "=", rest);
  if (option.letter != 0) {
    text += fmt::format("    '*-{}{}{}' \\\n", option.letter, is_flag ? "" : "+", rest);
  }
  return text;
}

}  // namespace

std::string bash_completion(const Manual& manual) {
  std::vector<std::string> names;
  std::string chapters;
  for (const auto& [entry, options] : manual.chapters) {
    names.emplace_back(entry.name);
    std::vector<std::string> flags;
    std::string cases;
    for (const Option& option : options) {
      flags.push_back("--" + option.name);
      if (!option.value.empty()) cases += bash_case(option, manual);
    }
    chapters += fmt::format("  {})\n    options='{}'\n    case $2 in\n{}    esac\n    ;;\n",
                            entry.name, join(flags, " "), cases);
  }
  return fmt::format(bash_script, fmt::arg("chapters", chapters),
                     fmt::arg("commands", join(names, " ")));
}

std::string zsh_completion(const Manual& manual) {
  std::string summaries;
  std::string chapters;
  for (const auto& [entry, options] : manual.chapters) {
    summaries += fmt::format("\n  '{}:{}'", entry.name, zsh_text(entry.summary));
    chapters += fmt::format("{})\n  _arguments -s -S \\\n", entry.name);
    for (const Option& option : options) chapters += zsh_specifications(option);
    chapters += "    '*:input:_files'\n  ;;\n";
  }
  return fmt::format(zsh_script, fmt::arg("chapters", chapters), fmt::arg("commands", summaries),
                     fmt::arg("recipes", join(manual.recipes, " ")));
}

}  // namespace mrclean
