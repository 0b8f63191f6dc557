#include <doctest/doctest.h>
#include <fmt/format.h>

#include "core/data/schema.h"

using namespace mrclean;

namespace {

std::string listed(const std::vector<Column>& columns) {
  std::string list;
  for (const Column& column : columns) list += fmt::format("{}@{} ", column.name, column.slot);
  return list;
}

}  // namespace

TEST_CASE("a schema knows which input columns are used") {
  Schema schema({{"a", "b, c", "d`", "e"}});
  CHECK(listed(schema.used_inputs()).empty());
  CHECK(schema.find_all(" e ,`b, c`,`d```,e") == std::vector<Slot>{3, 1, 2});
  CHECK(listed(schema.used_inputs()) == "b, c@1 d`@2 e@3 ");
  CHECK(schema.find_all("*") == std::vector<Slot>{0, 1, 2, 3});
}

TEST_CASE("setting a column gives it a new slot, and selecting moves only names") {
  Schema schema(InputColumns{{"a", "b"}});
  CHECK(schema.set("a", ValueType::number) == 2);
  CHECK(schema.set("c") == 3);
  CHECK(listed(schema.columns()) == "a@2 b@1 c@3 ");
  schema.select("c, `x=y`=a, a=b");
  CHECK(listed(schema.columns()) == "c@3 x=y@2 a@1 ");
  CHECK(schema.type_of(schema.find("x=y")) == ValueType::number);
  CHECK(listed(schema.used_inputs()) == "b@1 ");
  CHECK(schema.slots().size() == 4);
}

TEST_CASE("a nested JSON key becomes a hidden column") {
  Schema schema({{"u", "a.b"}, true});
  CHECK(schema.find("a.b") == 1);
  CHECK(schema.find("u.n") == 2);
  schema.select("user=u");
  CHECK(schema.find("user.n") == 2);
  CHECK(listed(schema.columns()) == "user@0 ");
  CHECK(listed(schema.used_inputs()) == "u@0 a.b@1 ");
  CHECK_THROWS(Schema(InputColumns{{"u"}}).find("u.n"));
}

TEST_CASE("a name may differ from one column's in case or spaces") {
  Schema schema({{" Unit Price", "ID", "Id", "x", "x", "", "Größe"}});
  CHECK(schema.find_column("unit price").name == " Unit Price");
  CHECK(schema.find("x_2") == 4);
  CHECK(schema.find("c6") == 5);
  CHECK(schema.find("GRÖßE") == 6);
  CHECK_THROWS(schema.find("id"));
  const Slot replaced = schema.set("größe");
  CHECK(schema.find("Größe") == replaced);
  schema.set("größe");
  CHECK(schema.columns().back().name == "größe");
}

TEST_CASE("a wrong column name is explained") {
  Schema schema({{"city", "score", "x", "x"}});
  CHECK_THROWS_WITH(schema.find("scroe"),
                    "unknown column 'scroe'; did you mean 'score'? The columns are 'city', "
                    "'score', 'x', 'x'");
  CHECK(schema.find("x") == schema.columns()[2].slot);
  CHECK(schema.find("x_2") == schema.columns()[3].slot);
  CHECK_THROWS_WITH(schema.select("city,city=score"),
                    "the column 'city' is selected twice; rename one, as in new=old");
}
