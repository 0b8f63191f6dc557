#include <doctest/doctest.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "tests/model/trial.h"

using mrclean::Trial;
using namespace naive;

namespace {

const Texts names{"trip", "start",     "end",       "bike",    "from",   "to",
                  "city", "start_lon", "start_lat", "end_lon", "end_lat"};

std::string random_time(Trial& trial) {
  mrclean::Dice& dice = trial.dice;
  if (trial.is_odd()) {
    return dice.pick({"2/30/2017 0:45", "2/29/2016 0:45", "2/29/1900 0:45", "7/1/2017 24:00",
                      "7/1/17 0:45", "7/1/2017 12:05 AM", "7/1/2017 1:05:09 PM", "soon", "NA",
                      "2017-07-01T00:45:59.5", "2017年7月1日 0:45", "2017.7.1 9:5", ""});
  }
  const std::array n{dice.between(1, 12), dice.between(1, 28), dice.below(24), dice.below(60)};
  return dice.percent(80) ? fmt::format("{}/{}/2017 {}:{:02}", n[0], n[1], n[2], n[3])
                          : fmt::format("2018-{:02}-{:02} {:02}:{:02}:30", n[0], n[1], n[2], n[3]);
}

Texts random_trip(Trial& trial) {
  mrclean::Dice& dice = trial.dice;
  const auto text = [&] { return trial.is_odd() ? trial.odd_text() : trial.key(); };
  const auto id = [&] {
    if (!trial.is_odd()) return dice.digits(dice.between(1, 4));
    return dice.pick({"W20784", "a-b_c", "010", "0", "18446744073709551616", "9999999999999999999",
                      "0000000000000000000000012", "12.5", "-3", "车", " 12 "});
  };
  const auto degrees = [&](const std::string& whole) {
    if (dice.percent(30)) {
      // Few kinds of digit make long borrows, equal ends, and zeros at either end of a change.
      std::string start = dice.pick({"", "-", "-"});
      // No longitude is near a latitude, or the columns could be taken to be in the other order.
      start += whole == "115." ? dice.pick({"0", "1", "099", "100", "0179"})
                               : dice.pick({"5", "09", "10", "89"});
      return dice.percent(10) ? start : start + "." + dice.text(dice.between(1, 12), "0009");
    }
    if (!trial.is_odd()) return whole + dice.digits(dice.between(1, 9));
    return dice.pick({"-73.98", "180", "-180.000001", "90.0", "90.5", "+1e1", "5E-3", "0", "-0.0",
                      ".5", "1.2.3", "east", "null", "-"});
  };
  return {dice.digits(3),
          random_time(trial),
          random_time(trial),
          id(),
          text(),
          text(),
          text(),
          degrees("115."),
          degrees("39."),
          degrees("115."),
          degrees("39.")};
}

std::optional<std::string> rewrite_time(const std::string& text) {
  static const std::string clock = R"([ T](\d\d?):(\d\d?)(?::\d\d?(?:\.\d+)?)?( [AP]M)?)";
  static const RE2 month_first(R"((\d\d?)/(\d\d?)/(\d{4}|17))" + clock);
  static const RE2 year_first(R"((\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?)" + clock);
  int year = 0, month = 0, day = 0, hour = 0, minute = 0;
  std::string half;
  if (!RE2::FullMatch(text, month_first, &month, &day, &year, &hour, &minute, &half) &&
      !RE2::FullMatch(text, year_first, &year, &month, &day, &hour, &minute, &half)) {
    return std::nullopt;
  }
  if (year == 17) year = 2017;
  if (!half.empty()) hour = hour % 12 + (half == " PM" ? 12 : 0);
  const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  const std::array days{0, 31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (month > 12 || day < 1 || day > days[month] || hour > 23 || minute > 59) return std::nullopt;
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}", year, month, day, hour, minute);
}

Fate clean_trip(const Record& record, bool has_header, Texts& written) {
  static const RE2 id("[A-Za-z0-9_-]+");
  Texts fields;
  for (const std::string& field : record.fields) fields.push_back(trim(field));
  if (join(fields, "").empty()) return {"blank"};
  if (!is_utf8(record.raw)) return {"bad-encoding"};
  if (record.bad_quote) return {"bad-quote"};
  if (has_header && fields == names) return {"header"};
  while (fields.size() > names.size() && fields.back().empty()) fields.pop_back();
  if (fields.size() != names.size()) return {"field-count"};
  for (size_t i = 0; i < names.size(); ++i) {
    if (is_null_in_task(fields[i])) return {"null", names[i]};
  }
  for (const size_t i : {1, 2}) {
    const std::optional<std::string> time = rewrite_time(fields[i]);
    if (!time) return {"bad-time", names[i]};
    written.push_back(*time);
  }
  if (!RE2::FullMatch(fields[3], id)) return {"bad-number", "bike"};
  written.insert(written.end(), &fields[3], &fields[7]);
  for (const auto& [start, limit] : {std::pair{7, 180}, {8, 90}}) {
    for (const int i : {start, start + 2}) {
      const std::optional<Number> degrees = to_number(fields[i]);
      if (!degrees) return {"bad-number", names[i]};
      if (std::max(*degrees, -*degrees) > limit * one) return {"out-of-range", names[i]};
    }
    written.push_back(to_text(*to_number(fields[start + 2]) - *to_number(fields[start])));
  }
  return {};
}

void make_bike(Trial& trial) {
  trial.words = {"bike"};
  std::multimap<std::tuple<bool, size_t, std::string>, Texts> by_id;
  for (size_t input = 0; input < trial.input_count; ++input) {
    const char separator = trial.dice.percent(60) ? '\t' : ',';
    Texts top{"Trips of July", join(names, {separator})};
    top.erase(top.begin(), top.begin() + trial.dice.below(3));
    const std::string bytes = trial.dirty_text(
        top, separator, [&] { return trial.table_line(random_trip(trial), separator); });
    const std::string file = trial.add_input(".txt", bytes);
    for (const Record& record : records_of(bytes, {{separator}, separator != '\t'})) {
      Texts trip;
      const Fate fate =
          record.line < top.size() ? Fate{"title"} : clean_trip(record, !top.empty(), trip);
      if (!trial.account.admits(file, record, fate)) continue;
      std::string id = trip[2];
      const bool is_code = !is_digits(id);
      if (!is_code) id.erase(0, id.find_first_not_of('0'));
      by_id.emplace(std::tuple(is_code, is_code ? 0 : id.size(), id), trip);
    }
  }
  for (const auto& [id, trip] : by_id) trial.parts[trip[5]] += delimited(trip, '\t') + '\n';
}

}  // namespace

TEST_CASE("bike agrees with the model") { CHECK(mrclean::run_trials(100, make_bike) >= 10); }
