#include <doctest/doctest.h>

#include "core/steps/row_steps.h"
#include "tests/unit/step_table.h"

using namespace mrclean;

namespace {

// Rows are separated by ';'.
std::string results_of(std::string_view function, std::string_view rows) {
  StepTable table("a");
  table.add(make_set, "x=" + std::string(function) + "(a)").schema.select("x");
  return table.run(rows);
}

}  // namespace

TEST_CASE("repair undoes a reading as Windows-1252 or Latin-1") {
  CHECK(results_of("repair", "MalmÃ¶;itâ€™s;åŒ—äº¬;ðŸ˜€;BucureÈ™ti;voilÃ\u00A0") ==
        "Malmö;it’s;北京;😀;București;voilà");
  CHECK(results_of("repair", "itâ\u0080\u0099s;â€œaâ€\u009D") == "it’s;“a”");
  CHECK(results_of("repair", "MalmÃƒÂ¶") == "Malmö");
}

TEST_CASE("repair leaves other text") {
  const std::string sound = "plain;Malmö;SÃO;北京 Ã¶;NESTLÉ®;JOSÉ’S;Fuß…;3×£5;café\u00A0»;Ã";
  CHECK(results_of("repair", sound) == sound);
}

TEST_CASE("unaccent takes only accents off") {
  CHECK(results_of("unaccent", "Łódź;Việt;e\u0301a;İzmir;Αθήνα;Tromsø") ==
        "Lodz;Viet;ea;Izmir;Αθηνα;Tromso");
  const std::string others = "서울;がぎ;й;हिंदी;≠ ½ ™ ß";
  CHECK(results_of("unaccent", others) == others);
}

TEST_CASE("fingerprint gives near repeats one key") {
  CHECK(results_of("fingerprint", "O'Neil, Zoë; zoe\u00A0ONEIL zoe.;Ｚｏｅ - O’Neil;?!;北京，") ==
        "oneil zoe;oneil zoe;oneil zoe;;北京");
}

TEST_CASE("excel_time reads serial days") {
  CHECK(results_of("excel_time", "1;59;61;25569;NA") ==
        "1900-01-01 00:00:00;1900-02-28 00:00:00;1900-03-01 00:00:00;1970-01-01 00:00:00;~");
  CHECK(results_of("excel_time", "44000.333333333336;44000.33333;44000.999999;100.00000289") ==
        "2020-06-18 08:00:00;2020-06-18 08:00:00;2020-06-19 00:00:00;1900-04-09 00:00:00.25");
  CHECK(results_of("excel_time", "60;-1;2958466;1e30;x") ==
        "bad-time:a;bad-time:a;bad-time:a;bad-time:a;bad-number:a");
}
