#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cmd/profile/report.h"
#include "core/base/characters.h"
#include "core/json/json_text.h"

namespace mrclean {
namespace {

// A sample of a rejected row may hold bytes that are not UTF-8.
std::string string_of(std::string_view text) {
  return is_utf8(text) ? json_string_of(text) : json_string_of(printable(text));
}

std::string first_of(const Cases& where, std::span<const Input> inputs) {
  if (where.count == 0) return "null";
  const auto [input, line] = where.first.origin;
  // A sample may have been cut within a character.
  const bool is_text = is_utf8(whole_characters(where.sample));
  return fmt::format(R"({{"file":{},"line":{},"value":{}}})",
                     input == Origin::none ? "null" : string_of(inputs[input].name),
                     input == Origin::none ? "null" : std::to_string(line + 1),
                     string_of(is_text ? whole_characters(where.sample) : where.sample));
}

std::string end_of_range(const ColumnProfile& column, const std::string& end) {
  if (end.empty()) return "null";
  return column.type == ColumnType::number ? end : string_of(end);
}

std::string histogram_of(const Histogram& histogram) {
  const std::vector<uint64_t> counts = histogram.counts();
  if (counts.empty()) return "null";
  return fmt::format(R"({{"start":{},"width":{},"counts":[{}]}})", histogram.start(),
                     histogram.width(), fmt::join(counts, ","));
}

std::string object_of(const ColumnProfile& column, std::span<const Input> inputs) {
  std::vector<std::string> commonest;
  for (const auto& [value, count] : column.commonest) {
    commonest.push_back(fmt::format(R"({{"value":{},"count":{}}})", string_of(value), count));
  }
  return fmt::format(
      R"({{"name":{},"type":"{}","nulls":{},"misfits":{},"first_misfit":{},"distinct":{},)"
      R"("estimated":{},"min":{},"max":{},"commonest":[{}],"histogram":{}}})",
      string_of(column.name), name_of(column.type), column[Trait::null].count, column.misfits.count,
      first_of(column.misfits, inputs), column.distinct, column.estimated,
      end_of_range(column, column.least), end_of_range(column, column.greatest),
      join(commonest, ","), histogram_of(column.histogram));
}

std::string string_or_null(const std::string& text) {
  return text.empty() ? "null" : string_of(text);
}

std::string object_of(const Finding& finding, std::span<const Input> inputs) {
  const std::string advice =
      finding.advice.ends_with(':') ? finding.advice + ' ' + finding.mend.line : finding.advice;
  return fmt::format(
      R"({{"kind":"{}","column":{},"count":{},"first":{},"advice":{},"step":{},"live":{}}})",
      finding.kind, finding.column != nullptr ? string_of(finding.column->name) : "null",
      finding.where.count, first_of(finding.where, inputs), string_or_null(advice),
      string_or_null(finding.mend.line), finding.mend.is_live);
}

// Each element gets a line of its own.
std::string array_of(const auto& elements, std::span<const Input> inputs) {
  std::vector<std::string> lines;
  for (const auto& element : elements) lines.push_back("\n  " + object_of(element, inputs));
  return fmt::format("[{}{}]", join(lines, ","), lines.empty() ? "" : "\n");
}

}  // namespace

std::string json_string_of(std::string_view text) {
  Bytes json;
  append_json_string(json, Bytes(text).view());
  escape_controls_in_json(json);
  return std::string(json.view());
}

std::string as_json(const Report& report) {
  return fmt::format(R"({{"rows":{},"columns":{},"findings":{}}})"
                     "\n",
                     report.profile.rows, array_of(report.profile.columns, report.inputs),
                     array_of(report.findings, report.inputs));
}

}  // namespace mrclean
