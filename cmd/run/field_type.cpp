#include "cmd/run/field_type.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "core/expr/quoting.h"

namespace mrclean {
namespace {

using expr::quoted_text;
using expr::regex_for;

constexpr const char* day = R"(\d{4}-\d\d-\d\d)";
constexpr const char* clock = R"(\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d(?::?\d\d)?)?)";

const std::map<std::string, std::string> string_formats{
    {"email",
     R"([^\s@"(),:;<>\[\\\].]+(?:\.[^\s@"(),:;<>\[\\\].]+)*@(?:[^\s!-/:-@\[-`{-~][^\s!-,./:-@\[-`{-~]*\.)+[^\s!-,./:-@\[-`{-~]{2,})"},
    {"uri", R"([A-Za-z][A-Za-z0-9+.-]*:[^\s"<>\\^`{|}]*)"},
    {"uuid", R"([0-9A-Fa-f]{8}-[0-9A-Fa-f]{4}-[0-9A-Fa-f]{4}-[0-9A-Fa-f]{4}-[0-9A-Fa-f]{12})"}};

std::string matches(const std::string& text, const std::string& pattern) {
  return fmt::format("{} ~ {}", text, quoted_text('^' + pattern + '$'));
}

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  for (size_t at = 0; !old.empty() && (at = text.find(old, at)) != text.npos; at += fresh.size())
    text.replace(at, old.size(), fresh);
  return text;
}

// Takes away what stands around a number, but for its minus. A decimal mark before the first digit
// belongs to the number, as in $.50, unless it ends a word, as in Rs.50.
std::string without_surroundings(const std::string& text, const std::string& mark) {
  const std::string up_to_minus = R"((?:[^-\d]*(-))?)";
  const std::string up_to_mark = fmt::format(R"((?:[^-\d]*[^-\d\pL])?({}\d))", regex_for(mark));
  const std::string up_to_digit = R"([^-\d]*(\d))";
  const std::string pattern =
      fmt::format(R"(^{}(?:{}|{})|\D+$)", up_to_minus, up_to_mark, up_to_digit);
  return fmt::format(R"(regex_replace(replace({}, "−", "-"), {}, "\1\2\3"))", text,
                     quoted_text(pattern));
}

}  // namespace

std::string is_one_of(const std::string& text, std::span<const std::string> choices) {
  if (choices.empty()) return "false";
  // `in` would compare dates as times.
  const bool has_date = std::ranges::any_of(
      choices, [](const std::string& each) { return may_be_time(Bytes(each).view()); });
  std::vector<std::string> spelled;
  std::ranges::transform(choices, std::back_inserter(spelled), has_date ? regex_for : quoted_text);
  if (has_date) return matches(text, "(?:" + join(spelled, "|") + ')');
  return choices.size() == 1 ? fmt::format("{} == {}", text, spelled[0])
                             : fmt::format("{} in ({})", text, join(spelled, ", "));
}

void FieldType::check_name(const SchemaNode& field) {
  const std::vector<std::string> known{"string", "integer",  "number", "boolean",   "date",
                                       "time",   "datetime", "year",   "yearmonth", "any"};
  const std::string name = field["type"].string("any");
  if (std::ranges::count(known, name) > 0) return;
  field["type"].fail(message("the type {} cannot be checked. Those that can are {}.",
                             in_quotes(name), join(known, ", ")));
}

bool FieldType::is_time(const std::string& name) {
  return name == "date" || name == "time" || name == "datetime" || name == "yearmonth";
}

FieldType::FieldType(const SchemaNode& field, const std::string& column, std::string format)
    : name(field["type"].string("any")), value(column), format_(std::move(format)) {
  if (format_.starts_with("fmt:")) format_.erase(0, 4);
  const bool has_formats = name == "string" || (is_time(name) && name != "yearmonth");
  if (!has_formats && format_ != "default") {
    field["format"].fail(message("the type {} has no format {}", name, in_quotes(format_)));
  }
  if (name == "string") {
    be_string(field);
  } else if (name == "integer" || name == "number" || name == "year") {
    be_number(field);
  } else if (name == "boolean") {
    be_boolean(field);
  } else if (is_time(name)) {
    be_time(field);
  }
}

void FieldType::be_string(const SchemaNode& field) {
  if (format_ == "default") return;
  if (!string_formats.contains(format_))
    field["format"].fail(
        message("the format {} cannot be checked. Those that can are email, uri and uuid.",
                in_quotes(format_)));
  fits = matches(value, string_formats.at(format_));
}

void FieldType::be_number(const SchemaNode& field) {
  kind = ValueType::number;
  group_ = field["groupChar"].string();
  mark_ = field["decimalChar"].string(".");
  if (mark_.empty() || (mark_ == group_ && name == "number"))
    field["decimalChar"].fail("it may be neither empty nor the groupChar");
  if (!field["bareNumber"].truth(true)) {
    value = without_surroundings(value, mark_ == group_ ? "," : mark_);
  }
  if (!group_.empty()) value = fmt::format(R"(replace({}, {}, ""))", value, quoted_text(group_));
  if (name == "number") {
    special = value;
    fits = matches(value, fmt::format(R"( *[+-]?(?:\d+(?:{0}\d*)?|{0}\d+)(?:[eE][+-]?\d+)? *)",
                                      regex_for(mark_)));
    if (mark_ != "." && mark_ != ",")
      value = fmt::format(R"(replace({}, {}, "."))", value, quoted_text(mark_));
    // This also undoes any decimal comma that the input was taken to have.
    value = fmt::format(R"(replace({}, ",", "."))", value);
  } else {
    fits = matches(value, name == "year" ? R"(\d{4})" : R"( *[+-]?\d+ *)");
  }
  value = fmt::format("num({})", value);
}

void FieldType::be_boolean(const SchemaNode& field) {
  true_values_ = field["trueValues"].strings({"true", "True", "TRUE", "1"});
  false_values_ = field["falseValues"].strings({"false", "False", "FALSE", "0"});
  std::vector<std::string> all = true_values_;
  all.insert(all.end(), false_values_.begin(), false_values_.end());
  kind = ValueType::number;
  fits = is_one_of(value, all);
  value = fmt::format("if({}, 1, 0)", is_one_of(value, true_values_));
}

void FieldType::be_time(const SchemaNode& field) {
  kind = ValueType::time;
  if (format_ != "default" && format_ != "any") {
    try {
      const TimeReader known(format_);
    } catch (const Error& error) {
      field["format"].fail(error.what());
    }
    value = fmt::format("time({}, {})", value, quoted_text(format_));
    return;
  }
  if (format_ == "default") {
    fits = matches(value, name == "date"        ? day
                          : name == "time"      ? clock
                          : name == "yearmonth" ? R"(\d{4}-\d\d)"
                                                : fmt::format("{}T{}", day, clock));
  }
  if (name == "time")
    value = fmt::format("concat({}, {})", quoted_text(time_before_ = "1970-01-01 "), value);
  if (name == "yearmonth")
    value = fmt::format("concat({}, {})", value, quoted_text(time_after_ = "-01"));
  value =
      format_ == "default"
          ? fmt::format("time({})", value)
          : fmt::format(
                R"x(coalesce(try(time({0})), time(regex_replace({0}, "^(\d\d?)/(\d\d?)/", "\2/\1/"))))x",
                value);
}

std::string FieldType::constant(const SchemaNode& node) const {
  const std::string text = node.text();
  const auto refuse = [&] {
    node.fail(message("{} is not a value of the type {}", in_quotes(text), name));
  };
  if (name == "boolean") {
    const bool is_true =
        node.is_string() ? std::ranges::count(true_values_, text) > 0 : node.truth(false);
    if (!is_true && node.is_string() && std::ranges::count(false_values_, text) == 0) refuse();
    return is_true ? "1" : "0";
  }
  Arena arena;
  if (kind == ValueType::number) {
    Number number{{}, false};
    if (parse_decimal(node.is_string() ? replaced(replaced(text, group_, ""), mark_, ".") : text,
                      '.', number.value) != NumberStatus::ok)
      refuse();
    return std::string(to_field(number, arena).text());
  }
  Time time{{}, false};
  const bool has_pattern = format_ != "default" && format_ != "any";
  if (!(has_pattern && TimeReader(format_).read(text, time.value)) &&
      !parse_time(time_before_ + text + time_after_, {}, time.value))
    refuse();
  return quoted_text(to_field(time, arena).text());
}

}  // namespace mrclean
