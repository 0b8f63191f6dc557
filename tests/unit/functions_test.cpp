#include <doctest/doctest.h>

#include "core/steps/row_steps.h"
#include "tests/support/thrown_by.h"
#include "tests/unit/step_table.h"

using namespace mrclean;

namespace {

// Rows are separated by ';'.
std::string values(std::string_view expression, std::string_view rows,
                   std::string_view header = "a") {
  StepTable table(header);
  table.add(make_set, "x=" + std::string(expression)).schema.select("x");
  return table.run(rows);
}

std::string mistake_in(std::string_view expression) {
  return thrown_by([&] { values(expression, "1"); });
}

}  // namespace

TEST_CASE("try gives null where its value would reject the row") {
  CHECK(values("try(a + 1)", "1;x;NA") == "#2;~;~");
  CHECK(values("try(1 / a) + num(b)", "0|1;2|x", "a|b") == "~;bad-number:b");
  CHECK(values("try(format_time(a, \"%Y\"))", "2020-01-02;x") == "2020;~");
  CHECK(values("try(a > 1)", "2;x") == "#true;#false");
}

TEST_CASE("case and recode choose a value") {
  CHECK(values(R"(case(a == "x", 0, a < 3, a * 2, null))", "x;2;5;y") == "#0;#4;~;bad-number:a");
  CHECK(values(R"(recode(a, "Y", "Yes", 0, null, "", "none"))", "Y;0;;y") == "Yes;~;none;y");
  CHECK(mistake_in("case(a > 1, 2, a > 0, 3)").find("needs a last value") != std::string::npos);
  CHECK(mistake_in("recode(a, 1, 2, 1, 3)").find("recoded twice") != std::string::npos);
}

TEST_CASE("regex_replace replaces every match") {
  CHECK(values(R"x(regex_replace(a, "(\d+)-(x)?", "<\2\1>"))x", "1-x 22-;none") ==
        "<x1> <22>;none");
  CHECK(values(R"(regex_replace(a, "b*", "-"))", "abbé") == "-a-é-");
  CHECK(values(R"(regex_replace(a, "\D", ""))", "abc;(5) 5") == ";55");
  CHECK(values(R"x(regex_replace(a, "(a)(?P<n>b)", "$2${1}0 ${n} $0 $10"))x", "ab") ==
        "ba0 b ab a0");
  CHECK(values(R"x(regex_replace(a, "(a)", "\$1 $2 ${2} ${x} $0.50 ${1 $"))x", "a") ==
        "$1 $2 ${2} ${x} $0.50 ${1 $");
  CHECK(values(R"(regex_replace(a, "\B", "-"))", "aéb ab") == "a-é-b a-b");
  CHECK(mistake_in(R"(regex_replace(a, "\C", ""))").find("half a character") != std::string::npos);
  CHECK(mistake_in(R"(regex_replace(a, "a", "\1"))").find("no group 1") != std::string::npos);
}

TEST_CASE("text is tidied") {
  CHECK(values("trim(a, \"·. \")", "·. a.b ·;..") == "a.b;");
  CHECK(values("squeeze(a)", "\u3000a \t\u00A0b  c ") == "a b c");
  CHECK(values("title(a)", "éVA jean-LUC;DON'T 'go' 1ST") == "Éva Jean-Luc;Don't 'Go' 1st");
  CHECK(values("pad(a, 3, \"·\")", "é;1234;;NA") == "··é;1234;;NA");
  CHECK(values("pad(a, b)", "7|3;7|-1", "a|b") == "007;out-of-range:b");
  CHECK(values("normalize(a)", "１２Ａ\u200B\x01;e\u0301\u00A0ﬁ") == "12A;é fi");
  CHECK(values("lower(a)", "A LONG ÉTUDE THAT SPANS VECTORS [@]") ==
        "a long étude that spans vectors [@]");
}

TEST_CASE("normalize orders a long run of marks") {
  constexpr size_t count = 100'000;
  std::string mixed = "x";
  std::string below;
  std::string above;
  for (size_t i = 0; i < count; ++i) {
    mixed += "\u0301\u0323";
    below += "\u0323";
    above += "\u0301";
  }
  CHECK((values("normalize(a)", mixed) == "x" + below + above));
}

TEST_CASE("the null words match as they are written") {
  CHECK(values("is_null(a)", "NA;N/A;n/a;NULL;null") == "#true;#true;#true;#true;#true");
  CHECK(values("is_null(a)", "Na;na;Null;N/a") == "#false;#false;#false;#false");
}

TEST_CASE("plain text is looked for") {
  const std::string_view rows = "a.b|.;a.b|a.;a.b|.b;ab|;|x";
  CHECK(values("contains(a, b)", rows, "a|b") == "#true;#true;#true;#true;#false");
  CHECK(values("starts_with(a, b)", rows, "a|b") == "#false;#true;#false;#true;#false");
  CHECK(values("ends_with(a, b)", rows, "a|b") == "#false;#false;#true;#true;#false");
}

TEST_CASE("url_decode leaves what would be no UTF-8") {
  CHECK(values("url_decode(a)", "caf%C3%a9+%2B;100%;%4;%-1;caf%E9+x;%2541") ==
        "café +;100%;%4;%-1;caf%E9+x;%41");
}

TEST_CASE("json finds a place in a cell's text") {
  CHECK(
      values(R"(json(a, "b.0"))", R"( {"b" : [1.50, 2]} ;{"b":["\u00e9"]};{"b":[{"c": null}]})") ==
      R"(#1.50;é;#{"c":null})");
  CHECK(values(R"(json(a, "b"))", R"({"c":1};{"b":null};7;"b";;NULL)") == "~;~;~;~;~;~");
  const std::string deep = std::string(300, '[') + std::string(300, ']');
  for (const std::string& bad : {std::string(R"({"b":1)"), std::string(R"({"b":1} x)"),
                                 std::string(R"({"\udc00":1})"), std::string("{}\0x", 4), deep})
    CHECK_MESSAGE(values(R"(json(a, "b"))", bad) == "bad-json:a", bad);
  CHECK(mistake_in(R"(json(a, "$.b"))").find("a.b") != std::string::npos);
}

TEST_CASE("sha256 leaves a null as it is") {
  CHECK(values("len(sha256(a, a))", "x;;NA") == "#64;#0;#2");
}

TEST_CASE("a time cannot be moved by part of a month, or out of the years") {
  CHECK(values(R"(add_time("2020-03-31", a, "month"))", "-1;0.5;1e5;1e30;") ==
        "2020-02-29 00:00:00;out-of-range:a;out-of-range:a;out-of-range:a;~");
  CHECK(values(R"(add_time("2020-03-31", a, "day"))", "-1e-30;1e7;1e390") ==
        "2020-03-31 00:00:00;out-of-range:a;out-of-range:a");
  CHECK(mistake_in(R"(add_time(a, 1.5, "year"))").find("must be whole") != std::string::npos);
  CHECK(mistake_in(R"(time_between(a, a, "days"))").find("the units are") != std::string::npos);
}

TEST_CASE("amount finds the one number") {
  CHECK(values("amount(a)", "$1,299.00;12 kg;45%;USD 1 200;Rs.50;$.50;1e3;NA") ==
        "#1299;#12;#45;#1200;#50;#0.5;#1000;~");
  CHECK(values("amount(a)", "(45.50);45-;-$5;$-5;5-star;45.-;500/-") ==
        "#-45.5;#-45;#-5;#-5;#5;#45;#500");
  CHECK(values("amount(a)", "10k;€1.5M;3MB;5km;1.2万/月;2千万") ==
        "#10000;#1500000;#3;#5;#12000;#20000000");
  CHECK(values("amount(a)", "–7;—$7;7－;7.–;〜7") == "#-7;#-7;#-7;#7;#7");
  CHECK(values("amount(a)", "4 Million;4bn;4 thousand people;4 millions;4 millionaires") ==
        "#4000000;#4000000000;#4000;#4000000;#4");
  CHECK(values("amount(a)", "£4m;4 m €;$4 B;$4 k;4m;4 B;4 K;€4 m²;$4 bag") ==
        "#4000000;#4000000;#4000000000;#4000;#4;#4;#4;#4;#4");
  CHECK(values("amount(a)", "$5MM;$3 mn;3 mn;2 Mio. €;5 lakhs;3 Crore;$1tn;1 tn") ==
        "#5000000;#3000000;#3;#2000000;#500000;#30000000;#1000000000000;#1");
  CHECK(values("amount(a)", "$1,234,567,890,123.50;1 234 567,890 123 456 789 x;12.;7e2 m") ==
        "#1234567890123.5;bad-number:a;#12;#700");
  CHECK(values("amount(a)", "4 百万;4百亿;4 万元;4 千克") == "#4000000;#40000000000;#40000;#4");
  CHECK(values("amount(a)", "free;10-15k;5 6;1.2.3") ==
        "bad-number:a;bad-number:a;bad-number:a;bad-number:a");
}

TEST_CASE("numbers are made whole, and the least or greatest is found") {
  CHECK(values("concat(floor(a), \" \", ceil(a))", "2.5;-2.5;3;-0.1") == "2 3;-3 -2;3 3;-1 0");
  CHECK(values("least(a, b, 5)", "9|10;|2;|", "a|b") == "#5;#2;#5");
  CHECK(values("greatest(a, null, \"2020-01-01\")", "3/14/2021;2019-05-05") ==
        "2021-03-14 00:00:00;2020-01-01 00:00:00");
}
