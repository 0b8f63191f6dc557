#include <doctest/doctest.h>

#include "core/base/error.h"
#include "formats/delimited/layout.h"

using namespace mrclean;

namespace {

// The separator, the line at which the table begins, and the names or else the width.
std::string layout_of(std::string_view text, const LayoutHints& hints = {}) try {
  const Bytes padded(text);
  const FoundLayout layout = find_layout({"in", padded.view()}, hints);
  const Syntax& syntax = layout.syntax;
  return fmt::format(
      "[{}{}] line {}: {}{}{}{}{}", syntax.separator, syntax.skips_space ? " " : "",
      count_line_ends(padded.view().substr(0, layout.preamble.titles_end)) + 1,
      layout.has_row_names ? "|" : "",
      layout.header.empty() ? fmt::format("{} unnamed", layout.width) : join(layout.header, "|"),
      layout.spare > 0 ? fmt::format(" +{}", layout.spare) : "",
      layout.spellings.usual.has_comma ? " comma" : "", syntax.quote == '"' ? "" : " apostrophes");
} catch (const Error& error) {
  return fmt::format("status {}", static_cast<int>(error.status()));
}

void check_layouts(std::initializer_list<std::pair<std::string_view, std::string_view>> cases,
                   const LayoutHints& hints = {}) {
  for (const auto& [text, expected] : cases)
    CHECK_MESSAGE(layout_of(text, hints) == expected, text);
}

}  // namespace

TEST_CASE("the separator is found") {
  check_layouts({
      {"a,b\n1,2\n", "[,] line 1: a|b"},
      {"a\tb, c\n1\t2, 3\n", "[\t] line 1: a|b, c"},
      {"a|b\nx,y|z\n", "[|] line 1: a|b"},
      {"d;price (net, EUR)\nx;2,50\ny;4,10\n", "[;] line 1: d|price (net, EUR) comma"},
      {"a, b\n1, \"x, y\"\n", "[, ] line 1: a|b"},
      {"a, b\n1,\"x, y\"\n2, z\n", "[, ] line 1: a|b"},
      {"\"a\",\"b\"\n\"1\",\"x, y\"\n", "[,] line 1: a|b"},
      {"a,b\n1, x\n", "[,] line 1: a|b"},
      {"a b  c\n1 2 3\n4   5 6\n", "[ ] line 1: a|b|c"},
      {"full name\nAnn Lee\nCy de Wit\n", "[\t] line 1: full name"},
      {"sep=|\na,x|b,y\n1,2|3,4\n", "[|] line 2: a,x|b,y"},
      {"a,b;c\nx,y;z\nu,v;w\n", "status 3"},
      {"id,name\n1,'Lee, Bo'\n2,'Roy, Di'\n3,'Wit, Cy'\n", "[,] line 1: id|name apostrophes"},
  });
  check_layouts({{"tags\na;b\nc;d\ne;f\n", "[,] line 1: tags"}, {"a;b\n1;2\n", "[;] line 1: a|b"}},
                {.likely_separator = ","});
}

TEST_CASE("titles are told from the header") {
  check_layouts({
      {"Report\n\nday,n\n2024-01-02,1\n2024-01-03,2\n", "[,] line 3: day|n"},
      {"Report,,\n,,\na,b,n\nx,y,1\nz,w,2\n", "[,] line 3: a|b|n"},
      {"# made by x, y\na,b\nx,y\n", "[,] line 2: a|b"},
      {"#a,b\n1,2\n3,4\n", "[,] line 1: #a|b"},
      {"Notes: a, b, c, d, e\nid,n\n1,2\n3,4\n5,6\n", "[,] line 2: id|n"},
      {"Account,DE1\nOwner,Eva\n\nday,sum\n2024-01-02,1\n2024-01-03,2\n", "status 3"},
      {"Account,DE1,,\n\nday,a,b,sum\n2024-01-02,x,y,1\n2024-01-03,x,y,2\n",
       "[,] line 3: day|a|b|sum"},
      {",a,b\nx,?,?\ny,-,-\nz,1,2\nw,3,4\n", "[,] line 1: |a|b"},
      {"\"# in\",\"out\"\nup,down\nleft,right\n", "[,] line 1: # in|out"},
      {"# in,out\nup,down\nleft,right\n", "status 3"},
      {"#F00,red,1\n#0F0,green,2\n#00F,blue,3\n", "[,] line 1: 3 unnamed"},
      {"a,b,c\nx,?,1\n?,2,y\nn,o,p\n1,2,q\n3,4,r\n", "[,] line 1: a|b|c"},
      {"Members\nname,city\nAnn,Oslo\nBo,Lima\n", "status 3"},
      {"name,city\nr1,Ann,Oslo\nr2,Bo,Lima\n", "status 3"},
      {"kg,cm\nr1,60,170\nr2,80,182\n", "[,] line 1: |kg|cm"},
      {"a,b\n1,2,\"\n\"\n", "[,] line 1: a|b +1"},
  });
  check_layouts({{"Report,\nx,1\ny,2\n", "[,] line 1: Report|"}},
                {.has_header = true, .skipped_lines = 0});
}

TEST_CASE("a narrow table above a wide one is not dropped as titles") {
  const std::string wide = "a,b,c,d,e,f,g,h,n\nq,q,q,q,q,q,q,q,1\nr,r,r,r,r,r,r,r,2\n";
  const auto above = [&](std::string_view rows) {
    return layout_of(fmt::format("Title,,,,,,,,\n{}{}", rows, wide));
  };
  CHECK(above("x,y,n,,,,,,\nu,v,1,,,,,,\nu,w,2,,,,,,\nu,z,3,,,,,,\n") == "status 3");
  CHECK(above("w,x,y,z,,,,,\ns,t,u,v,,,,,\nt,u,v,s,,,,,\nu,v,s,t,,,,,\n") == "status 3");
  CHECK(above("mode,ac,auto,,,,,,\nprobe,x,y,,,,,,\nrange,low,v,,,,,,\nby,me,too,,,,,,\n") ==
        "[,] line 6: a|b|c|d|e|f|g|h|n");
}

TEST_CASE("two columns among the titles are a table if one has values all the way down") {
  const auto above = [](std::string_view rows) {
    return layout_of(fmt::format("{}\na;b;c;n\nx;y;z;1\nx;y;z;2\nx;y;z;3\nx;y;z;4\n", rows));
  };
  CHECK(above("k;n\np;1\nq;2\nr;3\n") == "status 3");
  CHECK(above("2024-01-01;p\n2024-01-02;q\n2024-01-03;r\n") == "status 3");
  CHECK(above("Owner;Eva\nFrom;1.3.2024\nTo;31.3.2024\nLeft;5\n") == "[;] line 6: a|b|c|n");
  CHECK(above("Account;NO93\nIn;7\nOut;2\nLeft;5\n") == "[;] line 6: a|b|c|n");
}

TEST_CASE("numbers that count up are names, unless the rows below are like them") {
  check_layouts({
      {"k,0,1,2\na,.5,.7,.1\nb,.2,.4,.3\n", "[,] line 1: k|0|1|2"},
      {"10,20,30,40,50\n3,1,4,1,5\n9,2,6,5,3\n", "[,] line 1: 10|20|30|40|50"},
      {"1,2,3\n4,5,6\n7,8,9\n", "[,] line 1: 3 unnamed"},
      {"1,2,3\n3,3,1\n2,1,1\n", "[,] line 1: 3 unnamed"},
      {"1,2,3\n2,9,4\n3,7,7\n", "[,] line 1: 3 unnamed"},
      {"7,8,9\n1,5,2\n4,4,0\n", "[,] line 1: 3 unnamed"},
  });
}

TEST_CASE("a first row that is like the others is data") {
  check_layouts({
      {"x,1\ny,2\nz,3\n", "[,] line 1: 2 unnamed"},
      {"2024-01-01,a\n2024-01-02,b\n", "[,] line 1: 2 unnamed"},
      {"land,2019,2020\nPeru,5,6\nChad,7,8\n", "[,] line 1: land|2019|2020"},
      {"x,2019,5\ny,2020,6\nz,2021,7\n", "[,] line 1: 3 unnamed"},
      {"a,b\nc,d\n", "[,] line 1: a|b"},
      {"1,NaN,?\n2,5,6\n3,7,8\n", "[,] line 1: 3 unnamed"},
      {"k,missing\nx,1\ny,2\n", "[,] line 1: k|missing"},
      {",0,1\n0,5,6\n1,7,8\n", "[,] line 1: |0|1"},
  });
  check_layouts({{"x,1\ny,2\n", "[,] line 1: x|1"}}, {.has_header = true});
}

TEST_CASE("separators at the ends of lines add no columns") {
  check_layouts({
      {"a,b\n1,2,\n3,4,\n", "[,] line 1: a|b +1"},
      {"a,b\n1,2,\n3,4,,\n5,6\n", "[,] line 1: a|b +2"},
      {"a,b,,\n1,2\n3,4\n", "[,] line 1: a|b"},
      {"a,b,\n1,2,x\n3,4,y\n", "[,] line 1: a|b|"},
      {"a,b\n1,2\n3,4,\n5,6\n", "[,] line 1: a|b"},
  });
}

TEST_CASE("a semicolon table may settle the decimal mark") {
  check_layouts({
      {"a;b\nx;1,5\ny;1.200\n", "[;] line 1: a|b comma"},
      {"a;b\nx;1,5\ny;2.5\n", "[;] line 1: a|b"},
      {"a;b\nx;1,500\ny;2\n", "[;] line 1: a|b"},
      {"a\tb\nx\t1,5\n", "[\t] line 1: a|b"},
  });
}
