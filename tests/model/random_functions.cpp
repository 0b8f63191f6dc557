#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "tests/model/random_job.h"

namespace naive {
namespace {

// Each call takes one column, whose name is put in for {0}.
struct TextFunction {
  const char* call;
  std::function<std::string(std::string)> compute;
};

struct NumberFunction {
  const char* call;
  std::function<std::optional<Number>(std::optional<Number>)> compute;
};

std::string replaced(std::string text, const char* pattern, const char* replacement) {
  RE2::GlobalReplace(&text, RE2(pattern), replacement);
  return text;
}

std::string in_title_case(std::string text) {
  text = replaced(text, "[^ -~]", "");
  bool is_within = false;
  for (char& c : text) {
    c = static_cast<char>(is_within ? std::tolower(c) : std::toupper(c));
    is_within = std::isalnum(c) != 0 || (is_within && c == '\'');
  }
  return text;
}

Number floor_of(Number n) { return n - (n % one + one) % one; }

const std::vector<TextFunction> text_functions{
    {R"x(regex_replace({0}, "(a+)(b?)", "\2\1."))x",
     [](const auto& text) { return replaced(text, "(a+)(b?)", R"(\2\1.)"); }},
    {R"(trim({0}, "k北a"))",
     [](const auto& text) { return replaced(text, "^[k北a]+|[k北a]+$", ""); }},
    {"squeeze({0})",
     [](const auto& text) { return replaced(trim_white_space(text), R"([\t-\r ]+)", " "); }},
    {R"(title(regex_replace({0}, "[^ -~]", "")))", in_title_case},
    {"normalize({0})", [](const auto& text) { return replaced(text, R"([\x00-\x08\x7F])", ""); }},
    {R"(recode({0}, "a", "b", "b", "9"))",
     [](const auto& text) { return replaced(replaced(text, "^b$", "9"), "^a$", "b"); }},
    {R"(pad(concat("x", {0}), 3, "-"))",
     [](const auto& text) {
       return std::string(2 - std::min<size_t>(2, replaced(text, "(?s).", ".").size()), '-') + 'x' +
              text;
     }},
};

const std::vector<NumberFunction> number_functions{
    {"floor({0})", [](auto n) { return n ? floor_of(*n) : n; }},
    {"ceil({0})", [](auto n) { return n ? -floor_of(-*n) : n; }},
    {"least({0}, 7, null)", [](auto n) { return std::min(n.value_or(7 * one), 7 * one); }},
    {"greatest(-2, {0})", [](auto n) { return std::max(n.value_or(-2 * one), -2 * one); }},
    {"case({0} < 0, -1, {0} < 9, 0.5, null)",
     [](auto n) -> std::optional<Number> {
       if (!n || *n >= 9 * one) return std::nullopt;
       return *n < 0 ? -one : one / 2;
     }},
    {R"x(try(amount(concat("($", abs({0}), " net)"))))x",
     [](auto n) { return n && *n > 0 ? -*n : n; }},
};

}  // namespace

RowStep set_by_function(mrclean::Trial& trial, Table& table) {
  const bool of_text = table.numeric.empty() || trial.dice.percent(50);
  const std::string name = any_of(trial, of_text ? table.columns : table.numeric);
  const size_t choice = trial.dice.below(of_text ? text_functions.size() : number_functions.size());
  const std::string call = fmt::format(
      fmt::runtime(of_text ? text_functions[choice].call : number_functions[choice].call), name);
  trial.add_words({"--set", of_text ? R"(f=concat("<", )" + call + ')' : "f=" + call});
  const RowStep step = [=](Row& row) {
    Fate fate = of_text || call.starts_with("try") ? Fate{} : table.needs_number(row, name);
    row["f"] = of_text ? Value{'<' + text_functions[choice].compute(row[name].text), Value::string}
                       : number_value(number_functions[choice].compute(table.number_in(row[name])));
    return fate;
  };
  table.set("f", !of_text);
  return step;
}

}  // namespace naive
