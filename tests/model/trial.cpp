#include "tests/model/trial.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/output/output.h"

namespace mrclean {
namespace {

using namespace std::string_view_literals;

std::string listing(const Parts& parts) {
  std::string text;
  for (const auto& [key, bytes] : parts) {
    if (!bytes.empty()) text += fmt::format("== {}\n{}", key, bytes);
  }
  return text;
}

// The rows that a step made of one record share its place in a list, in no promised order.
// So do all rows that stand for no record.
std::string with_ties_sorted(const std::string& list) {
  const auto record_of = [](const std::string& line) {
    if (!line.starts_with(R"({"file":)")) return std::string();
    const size_t content = std::min(line.find(R"("raw)"), line.find(R"("row":)"));
    const size_t place_end = std::min(line.find(R"("kind":)"), line.find(R"("column":)"));
    return line.substr(0, place_end) + line.substr(std::min(content, line.size()));
  };
  naive::Texts lines = split(list, '\n');
  for (auto start = lines.begin(), end = start; start != lines.end(); start = end) {
    end = std::find_if(start, lines.end(), [&](const std::string& line) {
      return record_of(line) != record_of(*start);
    });
    std::sort(start, end);
  }
  return naive::join(lines, "\n");
}

// Shows the text around the first difference. It is empty if there is none.
std::string difference(const std::string& actual, const std::string& expected) {
  if (actual == expected) return "";
  const size_t at = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  const auto near = [start = at - std::min<size_t>(at, 160)](const std::string& text) {
    return printable_lines(text.substr(start, 400));
  };
  return fmt::format("at byte {}\n-- mrclean:\n{}\n-- model:\n{}\n", at, near(actual),
                     near(expected));
}

// Most trials are small, for the sake of time, and one in a hundred is large.
size_t row_limit_of_trial(size_t index) {
  if (index % 100 == 99) return 30'000;
  if (index % 5 == 4) return 1500;
  return index % 2 == 0 ? 20 : 150;
}

}  // namespace

Trial::Trial(uint64_t seed, size_t row_limit)
    : dice(seed),
      input_count(dice.size({1, 1, 2, 4})),
      row_limit_(row_limit),
      dirt_(dice.size({0, 3, 30, 60})),
      key_range_(dice.size({4, 60, 100'000})) {}

std::string Trial::key() {
  const size_t choice = dice.below(key_range_);
  Dice fixed(choice);
  const std::string start = fixed.pick({"k", "k", "北京", "a long common start of many keys/"});
  return start + fixed.text(fixed.below(10), choice % 4 == 3 ? "\0\1\2a"sv : "abz"sv);
}

std::string Trial::odd_text() {
  if (dice.percent(3)) return dice.text(dice.size({300, 4090, 9000}), "long field ");
  return dice.pick({"",           "NA",           "n/a",         "Null",    " ",    " padded ",
                    "a,b",        "a\tb",         "5\" disk",    "\"",      "\"\"", "\"so\" it is",
                    "two\nlines", "two\r\nlines", "end\r",       "\n",      "\0"sv, "\1",
                    "k\0"sv,      "k\1",          "back\\slash", "é😀",      "\x7F", "7",
                    "007",        "-1.50",        "\\N",         "a\\,b\\", "it's", "#7",
                    "=\"07\"",    "\\f\\101\\x42"});
}

std::string Trial::damaged(std::string line, char separator) {
  const size_t at = dice.below(line.size() + 1);
  const size_t field = separator == 0 ? 0 : line.rfind(separator, at) + 1;
  switch (dice.below(separator == 0 ? 5 : 9)) {
    case 0: return dice.pick({"", " ", "\t", "  \t "});
    case 1: return line.insert(at, dice.pick({"\xFF", "\xC3", "\xED\xA0\x80", "\xC0\x80"}));
    case 2: return line.insert(at, dice.pick({"\"", "\r", "\0"sv, "\1"}));
    case 3: return line.substr(0, at);
    case 4: return line + dice.pick({" ", "x", "\""});
    case 5: return line.insert(field, "\"");
    case 6: return line + separator + dice.pick({"", "extra"});
    case 7: return line.substr(field);
    default: return std::string(dice.below(13), separator);
  }
}

std::string Trial::dirty_text(const naive::Texts& top, char separator,
                              const std::function<std::string()>& make_line) {
  const std::string usual_end = dice.pick({"\n", "\n", "\r\n", "\r"});
  std::string text = dice.percent(20) ? "\xEF\xBB\xBF" : "";
  for (const std::string& line : top) text += line + usual_end;
  const size_t rows = clean_rows + dice.between(row_limit_ / 4, row_limit_) / input_count;
  for (row_ = 0; row_ < rows; ++row_) {
    std::string line = make_line();
    if (is_odd() || is_odd()) line = damaged(line, separator);
    if (!top.empty() && is_odd() && dice.percent(20)) line = top.back();
    text += line + (is_odd() ? dice.pick({"\n", "\r\n", "\r"}) : usual_end);
  }
  if (dice.percent(30)) text.pop_back();
  return text;
}

std::string Trial::table_line(const naive::Texts& fields, char separator) {
  naive::Texts written;
  for (const std::string& field : fields) {
    const std::string text = naive::delimited({field, ""}, separator);
    const bool adds_quotes = text.find('"') == text.npos && is_odd();
    written.push_back(adds_quotes ? '"' + field + '"' : text.substr(0, text.size() - 1));
  }
  return naive::join(written, {separator});
}

std::string Trial::json_line(const naive::Texts& keys, const naive::Object& object,
                             bool may_repeat_keys) {
  naive::Texts members;
  for (const std::string& key : keys) {
    const naive::Value& value = object.at(key);
    std::string text =
        value.kind == naive::Value::string ? naive::json_string(value.text) : value.text;
    if (is_odd()) {
      text = dice.pick({"null", "true", "[1, {\"a\": \"b\"}]", "{ }", "1.50", "-2E+3", "01",
                        R"("\u00e9\/\ud83d\ude00")", R"("\ud83d")", R"("\udc00")", R"("\x")"});
    }
    const std::string name = naive::json_string(key) + (is_odd() ? " : " : ":");
    const bool repeats_key = is_odd() && dice.percent(20);
    if (repeats_key && may_repeat_keys) members.push_back(name + "\"the last one counts\"");
    if (!is_odd()) members.push_back(name + text);
  }
  if (is_odd()) std::ranges::reverse(members);
  return '{' + naive::join(members, is_odd() ? ", " : ",") + '}';
}

std::string Trial::add_input(const std::string& extension, const std::string& bytes) {
  const std::string compression = dice.pick({"", "", "", ".gz", ".zst"});
  const std::string path = folder.path(fmt::format("{}{}{}", words.size(), extension, compression));
  const auto file = open_output(path, false);
  file->write(bytes);
  file->finish();
  file->publish();
  input_bytes_ += bytes.size();
  return words.emplace_back(path);
}

size_t Trial::check() {
  // Large inputs get larger chunks and budgets, for the sake of time.
  const size_t least_chunk = input_bytes_ < 2000 ? 1 : input_bytes_ / 200;
  const size_t threads = dice.between(1, 8);
  const size_t least_budget = threads * std::max<size_t>(512, input_bytes_ / 12);
  const Conditions conditions{
      std::max(dice.size({1, 2, 7, 64, 1000, 5000, 256 << 10}), least_chunk),
      threads,
      std::max(dice.size({2 << 10, 6 << 10, 64 << 10, 256 << 20}), least_budget),
      folder.path(),
      dice.percent(70),
      words.front() == "run" && dice.percent(50) && knows_changes};
  const std::string command = naive::join(words, " ");
  INFO(command, "\n  chunks of ", conditions.chunk_size, ", threads ", conditions.threads,
       ", memory ", conditions.memory);
  const Outcome outcome = run_product(words, conditions);
  if (conditions.lists_discards)
    REQUIRE(difference(with_ties_sorted(outcome.rejects), with_ties_sorted(account.rejects())) ==
            "");
  const bool adds_rows =
      std::ranges::count(words, "--explode") + std::ranges::count(words, "--unpivot") > 0;
  if (conditions.lists_changes && adds_rows) {
    REQUIRE(difference(with_ties_sorted(outcome.changes), with_ties_sorted(account.changes())) ==
            "");
  } else if (conditions.lists_changes) {
    REQUIRE(difference(outcome.changes, account.changes()) == "");
  }
  REQUIRE(difference(listing(outcome.parts), listing(parts)) == "");
  REQUIRE(outcome.counts == account.counts());
  return outcome.merge_passes;
}

size_t run_trials(size_t count, const std::function<void(Trial&)>& make) {
  size_t with_several_passes = 0;
  for (size_t i = 0; i < count; i += MRCLEAN_TRIAL_STRIDE) {
    const uint64_t seed = doctest::getContextOptions()->rand_seed * count + i;
    CAPTURE(seed);
    Trial trial(seed, row_limit_of_trial(i));
    make(trial);
    if (trial.check() > 1) ++with_several_passes;
  }
  return with_several_passes;
}

}  // namespace mrclean
