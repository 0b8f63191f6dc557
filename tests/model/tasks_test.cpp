#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "tests/model/trial.h"

using mrclean::run_trials;
using mrclean::Trial;
using namespace naive;

namespace {

void expect_distinct(Trial& trial, const Texts& lines) {
  const std::set<std::string> distinct(lines.begin(), lines.end());
  trial.account.merge(lines.size() - distinct.size());
  for (const std::string& line : distinct) trial.parts[""] += line + '\n';
}

void make_lines(Trial& trial) {
  trial.words = {"lines"};
  for (size_t input = 0; input < trial.input_count; ++input) {
    const std::string bytes = trial.dirty_text({}, 0, [&] {
      const std::string start = trial.dice.pick({"", "", "", " ", "\t"});
      return start +
             (trial.is_odd() ? trial.odd_text() : trial.dice.text(trial.dice.below(90), "ab "));
    });
    const std::string file = trial.add_input(".txt", bytes);
    for (const Record& line : lines_of(bytes)) {
      Fate fate;
      if (line.raw.starts_with(' ')) fate = {"leading-space"};
      if (trim(line.raw).empty()) fate = {"blank"};
      if (trial.account.admits(file, line, fate)) trial.parts[""] += line.raw + '\n';
    }
  }
}

void make_weather(Trial& trial) {
  const Texts keys{"date", "temp", "city", "url", "weather", "wind"};
  Texts wanted{"city", "date", "weather", "temp", "wind"};
  trial.words = {"weather"};
  if (trial.dice.percent(40)) {
    wanted = {"wind", "city"};
    trial.add_words({"--fields", join(wanted, ",")});
  }
  const bool trims = trial.dice.percent(30);
  if (trims) trial.add_words({"--trim"});
  const auto random_value = [&](const std::string& key) -> std::string {
    if (trial.is_odd()) return trial.odd_text();
    if (key == "city") return trial.key();
    return trial.dice.pick({" 多云", " 多云", " 多云", "17-28"});
  };
  const auto random_line = [&] {
    Object object;
    for (const std::string& key : keys) object[key] = {random_value(key), Value::string};
    return trial.json_line(trial.is_odd() ? Texts{"url"} : keys, object, /*may_repeat_keys=*/true);
  };
  Texts lines;
  for (size_t input = 0; input < trial.input_count; ++input) {
    const std::string bytes = trial.dirty_text({}, 0, random_line);
    const std::string file = trial.add_input(".jsonl", bytes);
    for (const Record& line : lines_of(bytes)) {
      Object object;
      Fate fate = read_object(line, object);
      const auto is_present = [&](const std::string& key) { return object.contains(key); };
      if (fate.reason.empty() && std::ranges::none_of(wanted, is_present)) fate = {"bad-layout"};
      if (!trial.account.admits(file, line, fate)) continue;
      Texts values;
      for (const auto& key : wanted)
        values.push_back(trims ? trim_white_space(object[key].text) : object[key].text);
      lines.push_back(delimited(values, ','));
    }
  }
  expect_distinct(trial, lines);
}

std::string random_observation(Trial& trial) {
  mrclean::Dice& dice = trial.dice;
  const bool is_short = dice.percent(50);
  std::string line = dice.text(is_short ? dice.between(51, 60) : dice.between(105, 200), "01");
  line.replace(15, 2, "19");
  std::string reading = dice.pick({"+0", "-0", "-0"});
  reading += dice.digits(3);
  reading += dice.text(1, "1114590");
  if (trial.is_odd())
    reading = dice.pick({"+99991", "-99991", "+00122", "+0x121", "-00001", " 00121"});
  return line.replace(is_short ? 45 : 87, 6, reading);
}

Fate read_observation(const std::string& line, bool by_day, std::string& key, Number& tenths) {
  const auto has_sign = [&](size_t at) {
    return at < line.size() && (line[at] == '+' || line[at] == '-');
  };
  const size_t at = has_sign(45) ? 45 : 87;
  if (trim(line).empty()) return {"blank"};
  if (!has_sign(at) || line.size() < (at == 45 ? 51 : 105)) return {"bad-layout"};
  if (!is_digits(line.substr(15, 4))) return {"bad-layout", "year"};
  if (by_day && !is_digits(line.substr(21, 2))) return {"bad-layout", "day"};
  if (!is_digits(line.substr(at + 1, 4))) return {"bad-number", "temperature"};
  if (line.substr(at + 1, 4) == "9999") return {"null", "temperature"};
  if (std::string("01459").find(line[at + 5]) == line.npos) return {"quality", "quality"};
  Texts keys{line.substr(15, 4)};
  if (by_day) keys = {line.substr(4, 6) + '-' + line.substr(10, 5), keys[0], line.substr(21, 2)};
  key = join(keys, "\t");
  tenths = *to_number(line.substr(at, 5));
  return {};
}

void make_ncdc(Trial& trial) {
  trial.words = {"ncdc"};
  const bool by_day = trial.dice.percent(60);
  if (by_day) trial.add_words({"--by", "station,year,day", "--stat", "max,min,mean,count"});
  std::map<std::string, std::vector<Number>> groups;
  for (size_t input = 0; input < trial.input_count; ++input) {
    const std::string bytes = trial.dirty_text({}, 0, [&] { return random_observation(trial); });
    const std::string file = trial.add_input("", bytes);
    for (const Record& line : lines_of(bytes)) {
      std::string key;
      Number tenths = 0;
      if (trial.account.admits(file, line, read_observation(line.raw, by_day, key, tenths))) {
        groups[key].push_back(tenths);
      }
    }
  }
  for (const auto& [key, all] : groups) {
    trial.account.merge(all.size() - 1);
    Texts row{key, to_text(std::ranges::max(all)), to_text(std::ranges::min(all)),
              to_text(mean(std::accumulate(all.begin(), all.end(), Number{0}), all.size())),
              std::to_string(all.size())};
    if (!by_day) row.resize(2);
    trial.parts[""] += join(row, "\t") + '\n';
  }
}

struct PhoneLayout {
  char separator;
  size_t segment;
  size_t names;
  size_t width() const { return segment + 1 + names + 3; }
};

Texts random_segment(Trial& trial, const PhoneLayout& layout) {
  const std::string prefix = trial.dice.pick({"134", "150"});
  const std::string segment = prefix + trial.dice.digits(trial.is_odd() ? 3 : 4);
  Texts fields{prefix, segment, "广东", trial.key(), trial.dice.pick({"移动", "联通", "电信"})};
  if (trial.is_odd()) fields[trial.dice.between(2, 4)] = trial.odd_text();
  if (layout.names == 1) fields = {prefix, segment, fields[2] + fields[3] + fields[4]};
  fields.insert(fields.end(), {trial.is_odd() ? "more" : "516000", "0752", "441300"});
  return {fields.begin() + 1 - layout.segment, fields.end()};
}

Fate read_segment(const Record& record, const PhoneLayout& layout, Texts& written) {
  const auto begins_with_digit = [](const std::string& text) {
    return is_digits(text.substr(0, 1));
  };
  const Texts blamed{"segment", "province", "city", "carrier"};
  if (trim(join(record.fields, "")).empty()) return {"blank"};
  if (!is_utf8(record.raw)) return {"bad-encoding"};
  if (record.bad_quote) return {"bad-quote"};
  if (record.fields.size() < layout.width()) return {"field-count"};
  const auto field = [&](size_t i) { return trim(record.fields[layout.segment + i]); };
  if (!is_digits(field(0)) || field(0).size() < 7) return {"bad-number", blamed[0]};
  const std::string next = field(layout.names + 1);
  if (!is_null_in_task(next) && !begins_with_digit(next)) return {"bad-layout"};
  written = {field(0).substr(0, 3)};
  for (size_t i = 1; i <= layout.names; ++i) {
    if (begins_with_digit(field(i)) && to_number(field(i))) return {"bad-layout", blamed[i]};
    written.push_back(field(i));
  }
  return {};
}

void make_phone(Trial& trial) {
  const std::vector<PhoneLayout> layouts{{'\t', 1, 3}, {'\t', 0, 3}, {',', 0, 3}, {' ', 1, 1}};
  trial.words = {"phone"};
  const bool first_carrier = trial.dice.percent(40);
  if (first_carrier) trial.add_words({"--first-carrier"});
  std::map<Texts, std::string> line_of_place;
  Texts lines;
  for (size_t input = 0; input < trial.input_count; ++input) {
    const PhoneLayout& layout = layouts[trial.dice.below(layouts.size())];
    const std::string bytes = trial.dirty_text({}, layout.separator, [&] {
      return trial.table_line(random_segment(trial, layout), layout.separator);
    });
    const std::string file = trial.add_input(".txt", bytes);
    for (const Record& record : records_of(bytes, {{layout.separator}, layout.separator != '\t'})) {
      Texts row;
      if (!trial.account.admits(file, record, read_segment(record, layout, row))) continue;
      const std::string line = delimited(row, '\t');
      if (first_carrier && layout.names == 3) row.pop_back();
      lines.push_back(line_of_place.emplace(row, line).first->second);
    }
  }
  expect_distinct(trial, lines);
}

}  // namespace

TEST_CASE("lines agrees with the model") { run_trials(100, make_lines); }
TEST_CASE("weather agrees with the model") { CHECK(run_trials(100, make_weather) >= 10); }
TEST_CASE("ncdc agrees with the model") { CHECK(run_trials(100, make_ncdc) >= 10); }
TEST_CASE("phone agrees with the model") { CHECK(run_trials(100, make_phone) >= 10); }
