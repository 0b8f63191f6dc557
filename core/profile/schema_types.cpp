#include "core/profile/schema_types.h"

#include <fmt/format.h>

#include <bit>
#include <cassert>
#include <functional>

#include "core/base/characters.h"
#include "core/profile/spelling.h"
#include "core/regex/regex.h"
#include "core/value/number_text.h"

// Each test here is at least as strict as that of `run --schema`, so an input passes the schema
// that was made from it. A column's first values rule out nearly all types, and the rest are
// tested only for those that are left.

namespace mrclean {
namespace {

using FieldTest = std::function<bool(const Field&)>;

struct TypeTest {
  SchemaType type;
  FieldTest fits;
};

FieldTest matches(std::string_view pattern) {
  return [regex = Regex(fmt::format("^(?:{})$", pattern))](const Field& field) {
    return regex.find(field.text(), 0, {});
  };
}

// The patterns refuse a zero in front, which makes a number a code. Parsing refuses one that is too
// large for a Decimal.
FieldTest is_number(std::string_view pattern, char mark) {
  return [is_spelled = matches(pattern), mark](const Field& field) {
    Decimal number;
    return is_spelled(field) && parse_number(field.text(), mark, number) == NumberStatus::ok;
  };
}

// A clock alone is checked with `date_before` in front of it.
FieldTest is_iso_time(std::string_view pattern, std::string_view date_before = "") {
  return [is_spelled = matches(pattern), date_before](const Field& field) {
    CivilTime time;
    const Bytes whole(fmt::format("{}{}", date_before, field.text()));
    return is_spelled(field) && parse_time(whole.view(), {}, time);
  };
}

TypeTest time_with_format(std::string_view name, std::string_view format) {
  return {{name, format}, [reader = TimeReader(format)](const Field& field) {
            CivilTime time;
            return trim_white_space(field.text()).size() == field.size &&
                   reader.read(field.text(), time);
          }};
}

// The narrowest type comes first.
std::vector<TypeTest> make_type_tests() {
  constexpr std::string_view date = R"(\d{4}-\d\d-\d\d)";
  constexpr std::string_view clock = R"(\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?)";
  std::vector<TypeTest> tests{
      {{"boolean"}, matches("true|True|TRUE|false|False|FALSE")},
      {{"integer"}, is_number(R"(0|-?[1-9]\d*)", '.')},
      {{"number"}, is_number(R"([-+]?((0|[1-9]\d*)(\.\d+)?|\.\d+)([eE][-+]?\d+)?)", '.')},
      {{"integer", "", ","}, is_number(R"(0|-?[1-9]\d{0,2}(,\d{3})*)", '.')},
      {{"number", "", ","}, is_number(R"(-?(0|[1-9]\d{0,2}(,\d{3})*)(\.\d+)?)", '.')},
      {{"number", "", "", ","}, is_number(R"(-?(0|[1-9]\d*)(,\d+)?)", ',')},
      {{"number", "", ".", ","}, is_number(R"(-?(0|[1-9]\d{0,2}(\.\d{3})*)(,\d+)?)", ',')},
      {{"date"}, is_iso_time(date)},
      {{"datetime"}, is_iso_time(fmt::format("{}T{}", date, clock))},
      {{"time"}, is_iso_time(clock, "1970-01-01 ")}};
  for (const std::string_view format : {"%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m-%d-%Y",
                                        "%d-%m-%Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y"})
    tests.push_back(time_with_format("date", format));
  for (const std::string_view format :
       {"%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M:%S.%f", "%Y-%m-%d %H:%M:%S%z", "%Y-%m-%d %H:%M",
        "%Y-%m-%dT%H:%M", "%Y/%m/%d %H:%M:%S", "%m/%d/%Y %H:%M", "%d/%m/%Y %H:%M",
        "%m/%d/%Y %H:%M:%S", "%d/%m/%Y %H:%M:%S", "%d.%m.%Y %H:%M", "%d.%m.%Y %H:%M:%S"})
    tests.push_back(time_with_format("datetime", format));
  tests.push_back({{"string"}, &Field::is_string});
  return tests;
}

const std::vector<TypeTest>& type_tests() {
  static const std::vector<TypeTest> all = make_type_tests();
  return all;
}

}  // namespace

void SchemaTypes::note(const Field& field) {
  const std::string_view text = field.text();
  if (trim_white_space(text).size() == text.size() && is_placeholder(text)) return;
  assert(type_tests().size() < 64);
  const uint64_t all = (uint64_t{1} << type_tests().size()) - 1;
  for (uint64_t left = all & ~unfit_; left != 0; left &= left - 1) {
    const auto index = static_cast<size_t>(std::countr_zero(left));
    if (!type_tests()[index].fits(field)) unfit_ |= uint64_t{1} << index;
  }
}

std::vector<SchemaType> SchemaTypes::fitting() const {
  std::vector<SchemaType> types;
  for (size_t i = 0; i < type_tests().size(); ++i) {
    if ((unfit_ >> i & 1) == 0) types.push_back(type_tests()[i].type);
  }
  types.push_back({"any"});
  return types;
}

}  // namespace mrclean
