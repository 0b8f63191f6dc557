#include <fmt/format.h>

#include <algorithm>
#include <kainjow/mustache.hpp>
#include <map>

#include "cmd/profile/figures.h"
#include "cmd/profile/kinds.h"
#include "cmd/profile/report.h"
#include "core/base/characters.h"

// Fills in report.html.mustache. Mustache escapes every value. What a browser would not show, or
// would let reorder the page, is made visible here.

namespace mrclean {
namespace {

namespace mustache = kainjow::mustache;
using Data = mustache::data;
using List = mustache::list;
using Object = mustache::object;

// The build puts the template's text between the quotes of a raw string.
constexpr const char* page_template =
#include "report.html.inc"
    ;

// Mustache looks up a missing name in the enclosing objects, so an optional member is false.
Data text_or_false(const std::string& text) { return text.empty() ? Data(false) : Data(text); }

// Makes all characters visible. A line break is common in a cell, so it gets a sign and no escape.
std::string shown(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  for (std::string& line : lines) line = visible(line);
  return join(lines, "↵");
}

std::string name_of(const ColumnProfile& column) {
  return column.name.empty() ? "(no name)" : shown(column.name);
}

std::string anchor_of(const ColumnProfile& column, const Profile& profile) {
  return fmt::format("column-{}", &column - profile.columns.data() + 1);
}

std::string place_of(const Origin& origin, std::span<const Input> inputs) {
  if (origin.input == Origin::none) return "";
  const std::string line = "line " + with_commas(origin.line + 1);
  return inputs.size() > 1 ? fmt::format("{} of {}", line, shown(inputs[origin.input].name)) : line;
}

// A sample may have been cut within a character.
std::string sample_of(const Cases& cases) {
  const bool is_cut = cases.sample.size() == Cases::longest_sample;
  return is_cut ? shown(whole_characters(cases.sample)) + "…" : shown(cases.sample);
}

Object object_of(const Finding& finding, const Report& report) {
  const std::string& what = finding.what;
  const size_t example = std::min(what.find(Finding::example_mark), what.size());
  const size_t example_end = std::min(example + Finding::example_mark.size(), what.size());
  Data column(false);
  if (finding.column != nullptr) {
    column = Data(Object{{"name", name_of(*finding.column)},
                         {"anchor", anchor_of(*finding.column, report.profile)}});
  }
  return Object{{"column", column},
                {"before_example", what.substr(0, example)},
                {"example", text_or_false(shown(finding.example))},
                {"after_example", what.substr(example_end)},
                {"has_case", finding.has_case},
                {"is_one", finding.where.count == 1},
                {"place", text_or_false(place_of(finding.where.first.origin, report.inputs))},
                {"sample", sample_of(finding.where)},
                {"is_live", finding.mend.is_live}};
}

// A kind with many findings has most of them folded away, so that the other kinds stay in sight.
Data object_of(const KindOfFinding& kind, std::span<const Finding* const> findings,
               const Report& report) {
  constexpr size_t most_unfolded = 8;
  constexpr size_t above_fold = 5;
  const bool is_folded = findings.size() > most_unfolded;
  List objects;
  for (const Finding* finding : findings) {
    Object object = object_of(*finding, report);
    const bool begins_fold = is_folded && objects.size() == above_fold;
    object.emplace("folded",
                   text_or_false(begins_fold ? with_commas(findings.size() - above_fold) : ""));
    objects.emplace_back(object);
  }
  return Object{{"title", std::string(kind.title)},
                {"meaning", std::string(kind.meaning)},
                {"findings", objects},
                {"is_folded", is_folded}};
}

Data findings_by_kind(const Report& report) {
  const std::vector<const Finding*> sorted = by_gravity(report.findings);
  List kinds;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const KindOfFinding& kind = kind_of(**first);
    const auto end = std::find_if(first, sorted.end(),
                                  [&](const Finding* each) { return &kind_of(*each) != &kind; });
    kinds.push_back(object_of(kind, {first, end}, report));
    first = end;
  }
  return kinds;
}

// Only an empty bin has no height, so that one stray value shows.
Data bars_of(const Histogram& histogram) {
  constexpr uint64_t least_percent = 4;
  const std::vector<uint64_t> counts = histogram.counts();
  const uint64_t most = counts.empty() ? 0 : std::ranges::max(counts);
  List bars;
  for (const uint64_t count : counts) {
    const uint64_t percent = count == 0 ? 0 : std::max(count * 100 / most, least_percent);
    bars.emplace_back(Object{{"height", std::to_string(percent)}, {"count", with_commas(count)}});
  }
  return bars;
}

Data range_of(const ColumnProfile& column) {
  if (column.least.empty() || column.histogram.counts().empty()) return false;
  const bool is_text = column.type == ColumnType::text;
  const auto end = [&](const std::string& value, double length) {
    return is_text ? counted(static_cast<uint64_t>(length), "character", "characters")
                   : std::string(shortened_end(column, value));
  };
  return Object{{"bars", bars_of(column.histogram)},
                {"least", end(column.least, column.histogram.low())},
                {"greatest", end(column.greatest, column.histogram.high())}};
}

Data commonest_of(const ColumnProfile& column, uint64_t rows) {
  constexpr size_t most_shown = 5;
  List values;
  if (!instead_of_commonest(column).empty()) return values;
  for (const auto& [value, count] : column.commonest) {
    if (values.size() == most_shown) break;
    values.emplace_back(Object{{"value", shown(value)},
                               {"share", (column.estimated ? "~" : "") + share_of(count, rows)}});
  }
  return values;
}

Data object_of(const ColumnProfile& column, const Profile& profile, size_t findings) {
  return Object{
      {"name", name_of(column)},
      {"anchor", anchor_of(column, profile)},
      {"type", std::string(name_of(column.type))},
      {"flag", findings == 0 ? Data(false) : Data(counted(findings, "finding", "findings"))},
      {"nulls", with_commas(column[Trait::null].count)},
      {"misfits", with_commas(column.misfits.count)},
      {"distinct", distinct_of(column)},
      {"range", range_of(column)},
      {"commonest", commonest_of(column, profile.rows)},
      {"no_commonest", text_or_false(std::string(instead_of_commonest(column)))}};
}

Data columns_of(const Report& report) {
  std::map<const ColumnProfile*, size_t> findings;
  for (const Finding& finding : report.findings) ++findings[finding.column];
  List columns;
  for (const ColumnProfile& column : report.profile.columns)
    columns.push_back(object_of(column, report.profile, findings[&column]));
  return columns;
}

std::string title_of(std::span<const Input> inputs) {
  if (inputs.empty()) return "no input";
  std::string first = inputs[0].name == "-" ? "standard input" : shown(inputs[0].name);
  if (inputs.size() == 1) return first;
  return fmt::format("{} and {}", first, counted(inputs.size() - 1, "other file", "other files"));
}

}  // namespace

std::string as_html(const Report& report, const std::string& recipe) {
  constexpr size_t most_columns_without_index = 12;
  const Profile& profile = report.profile;
  const Data page(
      Object{{"input", title_of(report.inputs)},
             {"row_count", counted(profile.rows, "row", "rows")},
             {"column_count", counted(profile.columns.size(), "column", "columns")},
             {"finding_count", counted(report.findings.size(), "finding", "findings")},
             {"kinds", findings_by_kind(report)},
             {"columns", columns_of(report)},
             {"has_index", profile.columns.size() > most_columns_without_index},
             {"has_estimates", std::ranges::any_of(profile.columns, &ColumnProfile::estimated)},
             {"recipe", text_or_false(printable_lines(recipe))}});
  return mustache::mustache(page_template).render(page);
}

}  // namespace mrclean
