#include <doctest/doctest.h>

#include <random>

#include "core/base/error.h"
#include "core/steps/row_steps.h"
#include "tests/unit/step_table.h"

using namespace mrclean;

namespace {

// The value for each row of the columns a and b.
std::string values(const std::string& expression, std::string_view rows = "") {
  StepTable table("a|b");
  table.add(make_set, "result=" + expression).schema.select("result");
  return table.run(rows);
}

std::string mistake_in(const std::string& condition, std::string_view header = "a|b") {
  try {
    StepTable(header).add(make_where, condition);
  } catch (const Error& error) {
    CHECK(error.status() == ExitStatus::usage);
    return error.what();
  }
  return "no mistake";
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

std::string repeated(const std::string& text, int count) {
  return count == 0 ? "" : text + repeated(text, count - 1);
}

}  // namespace

TEST_CASE("operators bind as in arithmetic and logic") {
  CHECK(values("1 + 2 * 3 - -4 % 3") == "#8");
  CHECK(values("(1 + 2) * 3 / 2 / 3") == "#1.5");
  CHECK(values("10 - 2 - 1.5e+0") == "#6.5");
  CHECK(values("1 == 1 or 1 == 2 and 1 == 3") == "#true");
  CHECK(values("NOT 1 == 1 AND 1 == 2") == "#false");
  CHECK(values(R"(concat("\"\\\d\t", 'it\'s'))") == "\"\\\\d\tit's");
}

TEST_CASE("arithmetic passes nulls on and rejects what it cannot compute") {
  CHECK(values("a / b", "1|4;|4;1|NA;x|y;1|y;1|0;1e999|1") ==
        "#0.25;~;~;bad-number:a;bad-number:b;out-of-range:;out-of-range:a");
  CHECK(values("round(abs(-a), b)", "1.25|1;15|-1;1|0.5;1|") == "#1.3;#20;out-of-range:b;~");
  CHECK(values("num(a)", "+010.50") == "#10.5");
}

TEST_CASE("the operands' types decide how they are compared") {
  CHECK(values("a < b", "9|10;|10;9|x") == "#true;#false;bad-number:b");
  CHECK(values("a < \"10\"", "9;09;NA") == "#false;#true;#false");
  CHECK(values("a < \"NA\"", "DE") == "#true");
  CHECK(values("trim(a) >= b", "9|10") == "#true");
  CHECK(values("a == b", "1.0|1;x|x;|") == "#false;#true;#true");
  CHECK(values("a != 1", "1.0;2;NA;x") == "#false;#true;#false;bad-number:a");
  CHECK(values("a + 1 == \"\"", "1;") == "#false;#true");
  CHECK(values("(a > 1) == true", "2;1") == "#true;#false");
  CHECK(values("time(a) <= \"2017-07\"", "7/1/2017;2017-07-01 0:01;") == "#true;#false;#false");
  CHECK(values("time(a) == b", "7/1/2017|2017.7.1;7/1/2017|x") == "#true;bad-time:b");
}

TEST_CASE("comparing with a constant agrees with comparing with a column") {
  const std::vector<std::string> numbers = {"0",
                                            "1",
                                            "-1",
                                            "1.5",
                                            "1.50",
                                            "-1.5",
                                            "2",
                                            "-2",
                                            "1.49999999",
                                            "1.500000001",
                                            "0.000000004",
                                            "-0.000000004",
                                            "1e-300",
                                            "1e300",
                                            "-1e300",
                                            "92233720368.54775807",
                                            "9223372036854775808"};
  for (const char* op : {"==", "!=", "<", "<=", ">", ">="}) {
    for (const std::string& constant : numbers) {
      const std::string rows = join(numbers, "|" + constant + ";") + "|" + constant;
      CHECK(values(fmt::format("a {} {}", op, constant), rows) ==
            values(fmt::format("a {} num(b)", op), rows));
    }
  }
}

TEST_CASE("in tests against constants and against columns") {
  CHECK(values("a in (\"0\", \"5\")", "5;1;50;") == "#true;#false;#false;#false");
  CHECK(values("a in (\"北京\", \"x\", \"\")", "北京;北;x;") == "#true;#false;#true;#true");
  CHECK(values("a in (3, -1, 2.5)", "2.50;-1;0;;x") == "#true;#true;#false;#false;bad-number:a");
  CHECK(values("a in (b, 1)", "2|2.0;1|;3|4") == "#true;#true;#false");
  CHECK(values("a not in (b, \"x\")", "2|2.0;x|;y|y") == "#true;#false;#false");
  CHECK(values("time(a) in (\"2017-07-01\")", "7/1/2017;7/2/2017") == "#true;#false");
}

TEST_CASE("a guard keeps rows from being rejected") {
  CHECK(values("a ~ \"^\\d+$\" and a > 1", "2;x;1") == "#true;#false;#false");
  CHECK(values("a == \"x\" or a > 1", "x;y;2") == "#true;bad-number:a;#true");
  CHECK(values("if(b == 0, null, a / b)", "1|0;1|2") == "~;#0.5");
  CHECK(values("coalesce(a + 0, b + 0)", "1|x;|x;|2") == "#1;bad-number:b;#2");
  CHECK(values("coalesce(a, b) + 1", "1|x;|x") == "#2;bad-number:b");
  CHECK(values("coalesce(a, b, 0)", "1.50|;NA|x;|") == "1.50;x;#0");
  CHECK(values("if(a > 0, b > 0, false) or is_null(a * b)", "1|1;0|1;0|") == "#true;#false;#true");
}

TEST_CASE("text functions count characters") {
  CHECK(values("len(a)", "北京a;;NA") == "#3;#0;#2");
  CHECK(values("substr(a, b, 2)", "北京市区|2;abc|-2;abc|-9;abc|9;abc|0;abc|") ==
        "京市;bc;ab;;out-of-range:b;~");
  CHECK(values("substr(a, 2)", "abc") == "bc");
  CHECK(values("upper(a)", "aé北яɐ") == "AÉ北ЯⱯ");
  CHECK(values("lower(trim(a))", " AÉ𐐀\xE5 ") == "aé𐐨\xE5");
  CHECK(values("replace(a, b, \"--\")", "a.b.|.;aaa|aa;abc|") == "a--b--;--a;abc");
  CHECK(values("split(a, \", \", b)", "x, y, z|2;x, y, z|-1;x|1;x|2;x|-2") == "y;z;x;~;~");
  CHECK(values("extract(a, \"(\\d+)级\")", "风 3-4级;无") == "4;~");
  CHECK(values("extract(a, \"\\d+\")", "风 3-4级") == "3");
  CHECK(values("concat(a, \"-\", b + 1)", "x|1;NA|") == "x-2;NA-");
  CHECK(values("len(replace(a, \"x\", a))", std::string(5000, 'x')) == "out-of-range:");
}

TEST_CASE("times are read and written") {
  CHECK(values("time(a)", "7/1/2017 0:45:01.250;2017-7-1;NA;x") ==
        "2017-07-01 00:45:01.25;2017-07-01 00:00:00;~;bad-time:a");
  CHECK(values("format_time(time(a + 60, \"%s\"), \"%R\")", "0;") == "00:01;~");
  CHECK(values("format_time(a, \"%s\") - format_time(b, \"%s\")", "1970-01-02|1970-01-01") ==
        "#86400");
}

TEST_CASE("a mistake is shown with a caret under its place") {
  CHECK(mistake_in("城市 == \"北京\" and scroe > 1", "城市|score") ==
        "unknown column 'scroe'; did you mean 'score'? The columns are '城市', 'score'\n"
        "  城市 == \"北京\" and scroe > 1\n"
        "                     ^");
  CHECK(mistake_in("a > > 1") ==
        "expected a column, a number or \"text\", not '>'\n"
        "  a > > 1\n"
        "      ^");
  CHECK(mistake_in(repeated("a + ", 30) + "$" + repeated(" + a", 30)) ==
        "unexpected '$'; put text in \"quotes\" and an unusual name in `backquotes`\n"
        "  ...+ " +
            repeated("a + ", 12) + "$ + a + a + a + a + ...\n" + std::string(55, ' ') + "^");
}

TEST_CASE("each mistake says what to do") {
  for (const auto& [condition, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "expected a column, a number or \"text\" at the end"},
           {"a > 0 and b = 1", "expected an operator, not '='; to compare, write =="},
           {"a b > 1",
            "expected an operator or the end, not 'b'; put a name with spaces in `backquotes`"},
           {"a > 1 && b > 1", "unexpected '&&'; write 'and'"},
           {"len（a） > 1", "unexpected '（'; write '('"},
           {"(a > 1", "expected ')' at the end"},
           {"a == \"x", "this text never ends; close it with \""},
           {"`a > 1", "this name never ends; close it with `"},
           {"2nd > 1", "'2nd' is not a number; put a column of that name in `backquotes`"},
           {"1 < a < 5", "comparisons do not chain; write a < b and b < c"},
           {"a", "this is a value, not a condition; compare it, as in x > 0 or x == true"},
           {"a == null", "nothing compares with null; write is_null(x) or not is_null(x)"},
           {"a + \"x\" > 1", "'x' is not a number, and one is needed here"},
           {"a / 0 > 1", "cannot divide by zero"},
           {"time(a) + 1 > 1",
            "this is a time, not a number; add_time and time_between reckon with times"},
           {"time(a) > \"2017-02-30\"",
            "'2017-02-30' is not a time; write it like \"2017-07-01\" or \"2017-07-01 08:30\""},
           {"a ~ b", "a regular expression must be text in \"quotes\""},
           {"a ~ \"(\"", "this regular expression is not valid in RE2's syntax: missing ): ("},
           {"len() > 1", "wrong number of arguments; write len(text)"},
           {"substr(a, 0) == b",
            "a position must be a whole number: 1 is the first, and -1 the last"},
           {"a +", "expected a column, a number or \"text\" at the end"}}) {
    CHECK(first_line(mistake_in(condition)) == message);
  }
}

TEST_CASE("nesting is limited, in brackets and in chains") {
  CHECK(values(repeated("(", 200) + "1" + repeated(")", 200)) == "#1");
  CHECK(values("1" + repeated("+1", 200)) == "#201");
  for (const std::string& deep :
       {std::string(100000, '('), std::string(100000, '-'), repeated("not ", 300),
        repeated("abs(", 300), "1" + repeated("+1", 201)}) {
    CHECK(first_line(mistake_in(deep)) ==
          "the expression nests more than 200 deep; compute a part of it with --set");
  }
}

TEST_CASE("a row's result does not depend on the other rows of its batch") {
  std::mt19937 random(1);
  const std::vector<std::string> leaves = {"a", "b", "a", "b", "2", "-1", "\"1\"", "\"\"", "null"};
  const std::vector<std::string> forms = {
      "(_ + _)",          "(_ / _)",
      "if(_ < _, _, _)",  "if(_ == _ or _ > _, _, _)",
      "coalesce(_, _)",   "if(_ in (_, _) and not is_null(_), _, _)",
      "concat(_, _)",     "substr(_, _, _)",
      "len(_)",           "split(_, _, _)",
      "replace(_, _, _)", "round(_, _)",
      "upper(_)",         "time(_)"};
  const auto generate = [&](const auto& self, size_t depth) -> std::string {
    if (depth == 0 || random() % 4 == 0) return leaves[random() % leaves.size()];
    const std::string& form = forms[random() % forms.size()];
    std::string text;
    for (size_t at = 0; at < form.size(); ++at) {
      const bool blank = form[at] == '_' && !is_letter(form[at - 1]);
      text += blank ? self(self, depth - 1) : form.substr(at, 1);
    }
    return text;
  };
  const std::vector<std::string> rows = {"1|2", "0|0", "x|1", "|NA", "-2.5|é1", "2017-7-1|3"};
  int compiled = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string expression = generate(generate, 3);
    StepTable table("a|b");
    try {
      table.add(make_set, "c=" + expression);
    } catch (const Error&) {
      continue;
    }
    ++compiled;
    std::vector<std::string> alone;
    for (const std::string& row : rows) alone.push_back(table.run(row));
    REQUIRE_MESSAGE(table.run(join(rows, ";")) == join(alone, ";"), expression);
  }
  CHECK(compiled > 500);
}
