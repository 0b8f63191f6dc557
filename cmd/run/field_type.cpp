// A Table Schema's types are checked by ordinary expressions, which this file writes as text. So a
// schema needs no checking code of its own, and its rules run as fast as those of --check.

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

// The pattern for the standard's default format of a type of time.
std::string default_time_pattern(const std::string& type) {
  if (type == "date") return day;
  if (type == "time") return clock;
  if (type == "yearmonth") return R"(\d{4}-\d\d)";
  return fmt::format("{}T{}", day, clock);
}

// The format "any" reads a date month-first where it can, and otherwise swaps its first two
// numbers.
std::string time_in_any_order(const std::string& text) {
  const std::string swapped =
      fmt::format(R"x(regex_replace({}, "^(\d\d?)/(\d\d?)/", "\2/\1/"))x", text);
  return fmt::format("coalesce(try(time({})), time({}))", text, swapped);
}

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  if (old.empty()) return text;
  for (size_t at = text.find(old); at != text.npos; at = text.find(old, at + fresh.size())) {
    text.replace(at, old.size(), fresh);
  }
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
  constexpr std::string_view older_prefix = "fmt:";
  if (format_.starts_with(older_prefix)) format_.erase(0, older_prefix.size());
  const bool has_formats = name == "string" || (is_time(name) && name != "yearmonth");
  if (!has_formats && format_ != "default") {
    field["format"].fail(message("the type {} has no format {}", name, in_quotes(format_)));
  }
  if (name == "string") {
    read_string_type(field);
  } else if (name == "integer" || name == "number" || name == "year") {
    read_number_type(field);
  } else if (name == "boolean") {
    read_boolean_type(field);
  } else if (is_time(name)) {
    read_time_type(field);
  }
}

void FieldType::read_string_type(const SchemaNode& field) {
  if (format_ == "default") return;
  if (!string_formats.contains(format_))
    field["format"].fail(
        message("the format {} cannot be checked. Those that can are email, uri and uuid.",
                in_quotes(format_)));
  fits = matches(value, string_formats.at(format_));
}

void FieldType::read_number_type(const SchemaNode& field) {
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

void FieldType::read_boolean_type(const SchemaNode& field) {
  true_values_ = field["trueValues"].strings({"true", "True", "TRUE", "1"});
  false_values_ = field["falseValues"].strings({"false", "False", "FALSE", "0"});
  std::vector<std::string> all = true_values_;
  all.insert(all.end(), false_values_.begin(), false_values_.end());
  kind = ValueType::number;
  fits = is_one_of(value, all);
  value = fmt::format("if({}, 1, 0)", is_one_of(value, true_values_));
}

void FieldType::read_time_type(const SchemaNode& field) {
  kind = ValueType::time;
  if (format_ != "default" && format_ != "any") {
    try {
      const TimeReader check_of_pattern(format_);
    } catch (const Error& error) {
      field["format"].fail(error.what());
    }
    value = fmt::format("time({}, {})", value, quoted_text(format_));
    return;
  }
  if (format_ == "default") fits = matches(value, default_time_pattern(name));
  if (name == "time") {
    time_before_ = "1970-01-01 ";
    value = fmt::format("concat({}, {})", quoted_text(time_before_), value);
  } else if (name == "yearmonth") {
    time_after_ = "-01";
    value = fmt::format("concat({}, {})", value, quoted_text(time_after_));
  }
  value = format_ == "default" ? fmt::format("time({})", value) : time_in_any_order(value);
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
    const std::string plain =
        node.is_string() ? replaced(replaced(text, group_, ""), mark_, ".") : text;
    if (parse_decimal(plain, '.', number.value) != NumberStatus::ok) refuse();
    return std::string(to_field(number, arena).text());
  }
  Time time{{}, false};
  const bool has_pattern = format_ != "default" && format_ != "any";
  const bool fits_pattern = has_pattern && TimeReader(format_).read(text, time.value);
  if (!fits_pattern && !parse_time(time_before_ + text + time_after_, {}, time.value)) refuse();
  return quoted_text(to_field(time, arena).text());
}

}  // namespace mrclean
