#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <ctime>
#include <random>

#include "core/value/time.h"

using namespace mrclean;

namespace {

std::string formatted(const TimeWriter& writer, const CivilTime& time) {
  std::vector<char> buffer(writer.longest());
  return {buffer.data(), writer.write(buffer.data(), time)};
}

std::string shown(const CivilTime& time) { return formatted(TimeWriter("%F %T.%3f"), time); }

std::string parsed(std::string_view text, TimeSpelling spelling = {.needs_clock = true}) {
  CivilTime time;
  return parse_time(text, spelling, time) ? shown(time) : "bad";
}

Fit fit_in(std::string_view text) {
  CivilTime time;
  Fit fit = Fit::both;
  parse_time(text, {}, time, fit);
  return fit;
}

std::string read_by(std::string_view pattern, std::string_view text) {
  CivilTime time;
  return TimeReader(pattern).read(text, time) ? shown(time) : "bad";
}

}  // namespace

TEST_CASE("times are read in the built-in spellings") {
  for (const char* text :
       {"7/1/2017 0:45", "07/01/2017 00:45:00", "2017-07-01T00:45", "2017/7/1 0:45",
        "2017.7.1 0:45:0", "2017年7月1日 00:45", "7/1/2017 12:45 am", " 7/1/2017 12:45:00AM ",
        "2017-07-01 00:45:00.0000000001", "2017-07-01T00:45:00Z", "2017-07-01 00:45 +08",
        "1.7.2017 0:45", "1 Jul 2017 0:45", "01-JUL-2017 00:45", "July 1, 2017 12:45 AM",
        "Sat, 1 Jul 2017 00:45:00 GMT", "7-1-2017 0:45", "7/1/17 0:45", "1-Jul-17   0:45"}) {
    CHECK_MESSAGE(parsed(text) == "2017-07-01 00:45:00.000", text);
  }
  CHECK(parsed("2/29/2016 12:05:09.25 PM") == "2016-02-29 12:05:09.250");
  CHECK(parsed("2017-7-1", {}) == "2017-07-01 00:00:00.000");
  CHECK(parsed("1/7/2017", {.is_day_first = true}) == "2017-07-01 00:00:00.000");
  for (const char* text : {"",
                           "7/1/017 0:45",
                           "1.7.17 0:45",
                           "1 Jul 17 0:45",
                           "2/30/2017 0:45",
                           "2/29/1900 0:45",
                           "2017-07-01",
                           "2017-07/01 0:45",
                           "7-1-17 0:45",
                           "7-1/2017 0:45",
                           "7/1/2017 24:00",
                           "7/1/2017 0:60",
                           "7/1/2017 0:0:60",
                           "7/1/2017 13:00 PM",
                           "7/1/2017 0:45:",
                           "7/1/2017 0:45:00.",
                           "2017-07-01T00:45:00+25",
                           "2017-07-01 00:45 CST",
                           "1 Jux 2017 0:45",
                           "0/1/2017 0:45"}) {
    CHECK_MESSAGE(parsed(text) == "bad", text);
  }
}

TEST_CASE("a date says in which orders it can be read") {
  CHECK(fit_in("7/1/2017 0:45") == Fit::both);
  CHECK(fit_in("7/13/2017 0:45") == Fit::only_this);
  CHECK(fit_in("13/7/2017 0:45") == Fit::only_other);
  for (const char* text :
       {"7/7/2017 0:45", "2017-07-01 00:45", "30/2/2017 0:45", "13/7/17/2", "soon"}) {
    CHECK(fit_in(text) == Fit::plain);
  }
}

TEST_CASE("the fast time parser agrees with the general one") {
  std::mt19937 random(1);
  const auto part = [&](unsigned limit) {
    return fmt::format("{:0{}}", random() % limit, 1 + random() % 2);
  };
  int good = 0;
  for (int round = 0; round < 100000; ++round) {
    const std::string year = std::to_string(1890 + random() % 200);
    std::string text =
        random() % 2 == 0
            ? fmt::format("{1}{0}{2}{0}{3}", "/-"[random() % 2], part(15), part(33), year)
            : fmt::format("{1}{0}{2}{0}{3}", "-/."[random() % 3], year, part(15), part(33));
    text += fmt::format("{}{}:{}", " T"[random() % 2], part(26), part(62));
    if (random() % 2 == 0) text += ":" + part(62);
    if (random() % 10 == 0) text.resize(text.find_first_of(" T"));
    if (random() % 4 == 0) text += std::array{"Z", ".25Z", "+08:00", ".123456-03:30"}[random() % 4];
    if (random() % 8 == 0) text += fmt::format("{}{}:{}", "+-"[random() % 2], part(26), part(62));
    if (random() % 4 == 0) text += std::array{" AM", " PM", "PM", " pm"}[random() % 4];
    const TimeSpelling spelling{round % 2 == 0, round % 3 == 0};
    if (random() % 2 == 0) {
      text.replace(random() % text.size(), random() % 3, random() % 2,
                   "0159/-.: T\xB1"[random() % 11]);
    }
    const Bytes padded(text + (random() % 2 == 0 ? ":12:34:56" : "1234"));
    const Field field(padded.view().substr(0, text.size()));
    Time fast;
    CivilTime plain;
    Fit fast_fit{};
    Fit plain_fit{};
    const bool valid = parse_time(text, spelling, plain, plain_fit);
    parse_times(&field, std::array{Row{0}}, spelling, &fast, &fast_fit);
    CAPTURE(text);
    REQUIRE(fast.null == !valid);
    REQUIRE(fast_fit == plain_fit);
    REQUIRE((!valid || (fast.value == plain && fast.value.zone == plain.zone &&
                        fast.value.offset == plain.offset)));
    good += valid;
  }
  CHECK(good > 15000);
}

TEST_CASE("times are read by a pattern") {
  CHECK(read_by("%d/%b/%Y:%T %z", "18/sep/2013:06:49:18 +0800") == "2013-09-18 06:49:18.000");
  CHECK(read_by("%FT%T.%f%z", "2013-09-18T06:49:18.5Z") == "2013-09-18 06:49:18.500");
  CHECK(read_by("%A, %B %-d %y %I%p", "Monday, July  3 68 12pm") == "2068-07-03 12:00:00.000");
  CHECK(read_by("%Y%m%d%H%M", "201707010045") == "2017-07-01 00:45:00.000");
  CHECK(read_by("%Y年%j", "2016年366") == "2016-12-31 00:00:00.000");
  CHECK(read_by("%s", "-1") == "1969-12-31 23:59:59.000");
  CHECK(read_by("%R", "8:30") == "1970-01-01 08:30:00.000");
  CHECK(read_by("%Y %j", "2017 366") == "bad");
  CHECK(read_by("%d/%m/%Y", "31/9/2013") == "bad");
  CHECK(read_by("%d/%m/%Y", "1/9/13") == "bad");
  CHECK(read_by("%d/%m/%Y", "1/9/2013 8:30") == "bad");
  CHECK(read_by("%s", "1500000000000") == "bad");
}

TEST_CASE("times are written as strftime writes them") {
  const std::vector<std::string> patterns = {
      "%Y-%m-%d %H:%M",
      "%y%m%d",
      "%F %T %d",
      "%Y年%-m月%-d日 %R",
      "%a %A %b %B %h %^b %10B %p %P",
      "%C %e %_m %j %-j %k %l %I %u %w %U %W %V %G %g %5d %%%n%t",
      "%c|%x|%X|%D|%r|%Ey|%Od|%z",
      "a pattern that is too long for a form: %H"};
  std::mt19937_64 random(2);
  for (const std::string& pattern : patterns) {
    const TimeWriter writer(pattern);
    for (int round = 0; round < 2000; ++round) {
      const time_t seconds = static_cast<time_t>(random() % 20'000'000'000) - 10'000'000'000;
      std::tm parts{};
      std::array<char, 200> expected{};
      std::strftime(expected.data(), expected.size(), pattern.c_str(), gmtime_r(&seconds, &parts));
      CivilTime time;
      REQUIRE(TimeReader("%s").read(std::to_string(seconds), time));
      REQUIRE(formatted(writer, time) == expected.data());
      REQUIRE(formatted(TimeWriter("%s"), time) == std::to_string(seconds));
      std::vector<char> plain(writer.longest());
      REQUIRE(std::string(plain.data(), writer.write_directives(plain.data(), time)) ==
              expected.data());
    }
  }
}

TEST_CASE("a bad time pattern is explained") {
  CHECK_THROWS_WITH(TimeWriter("%Y-%Q"),
                    "the time pattern '%Y-%Q' has the unknown conversion '%Q'; the usual ones are "
                    "%Y %m %d %H %M %S, and %% is a percent sign");
  CHECK_THROWS(TimeWriter("%Y%"));
  CHECK_THROWS_WITH(
      TimeWriter("yyyy-MM"),
      "the time pattern 'yyyy-MM' has no conversion; write one like '%Y-%m-%d %H:%M:%S'");
  CHECK_THROWS_WITH(
      TimeReader("%I:%M"),
      "the time pattern '%I:%M' has a 12-hour clock but no AM or PM; add %p, or use %H");
  CHECK_THROWS_WITH(
      TimeReader("%G-%V"),
      "the time pattern '%G-%V' has %G, which can only be written; read with %Y %m %d");
}
