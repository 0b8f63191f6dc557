#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cmd/profile/figures.h"
#include "cmd/profile/kinds.h"
#include "cmd/profile/report.h"
#include "core/base/characters.h"

// The profile for a terminal: the findings, and then tables with a line for each column.

namespace mrclean {
namespace {

using Sizing = TableColumn::Sizing;
using Columns = std::span<const ColumnProfile>;

template <typename MakeCell>
TableColumn tabulate(std::string heading, Sizing sizing, Columns columns, MakeCell make_cell) {
  TableColumn made{sizing, {{std::move(heading), Style::bold}}};
  for (const ColumnProfile& column : columns) made.cells.push_back(make_cell(column));
  return made;
}

// Quotes show where spaces begin and end.
std::string value_text(std::string_view text) {
  return trim(text) == text ? visible(text) : sample_text(text);
}

std::string name_text(const ColumnProfile& column) {
  return column.name.empty() ? "''" : value_text(column.name);
}

TableCell fault_count(uint64_t count, Style style) {
  return {with_commas(count), count > 0 ? style : Style::faint};
}

// Heights are rounded up, so that only an empty bin is a dot and one stray value shows.
TableCell histogram_of(const ColumnProfile& column, size_t bins_per_bar) {
  constexpr std::array bars{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇"};
  const std::vector<uint64_t> bins = column.histogram.counts();
  if (bins.empty()) return {};
  std::vector<uint64_t> counts((bins.size() + bins_per_bar - 1) / bins_per_bar);
  for (size_t i = 0; i < bins.size(); ++i) counts[i / bins_per_bar] += bins[i];
  const uint64_t most = std::ranges::max(counts);
  std::string text;
  const uint64_t tallest = bars.size() - 1;
  for (const uint64_t count : counts) text += bars[(count * tallest + most - 1) / most];
  return {text, column.type == ColumnType::text ? Style::faint : Style::cyan};
}

TableCell length_of(const ColumnProfile& column) {
  if (column.type != ColumnType::text || column.values == 0) return {};
  const auto least = static_cast<uint64_t>(column.histogram.low());
  const auto most = static_cast<uint64_t>(column.histogram.high());
  return {least == most ? std::to_string(most) : fmt::format("{}-{}", least, most), Style::faint};
}

// Shows as many of the commonest values as fit in `width`.
TableCell commonest_of(const ColumnProfile& column, uint64_t rows, size_t width) {
  if (const std::string_view instead = instead_of_commonest(column); !instead.empty())
    return {std::string(instead), Style::faint};
  std::string text;
  for (const auto& [value, count] : column.commonest) {
    const std::string share =
        fmt::format(" ({}{})", column.estimated ? "~" : "", share_of(count, rows));
    if (text.empty()) {
      const size_t room = width - std::min(width - 1, display_width(share));
      text = cut_to(room, value_text(value)) + share;
      continue;
    }
    const std::string longer = fmt::format("{}  {}{}", text, value_text(value), share);
    if (count == 1 || display_width(longer) > width) break;
    text = longer;
  }
  return {text};
}

size_t width_of(std::span<const TableColumn> table) {
  size_t width = 0;
  for (const TableColumn& column : table) width += column.width() + column_gap;
  return width;
}

TableColumn names_of(Columns columns, size_t screen_width) {
  constexpr size_t most_percent_of_screen = 30;
  constexpr size_t narrowest = 6;
  constexpr size_t needed_width = 12;
  const size_t width = std::max(screen_width * most_percent_of_screen / 100, narrowest);
  TableColumn names = tabulate("column", Sizing::may_be_cut, columns, [&](auto& column) {
    return TableCell{cut_to(width, name_text(column))};
  });
  names.needed_width = needed_width;
  return names;
}

std::vector<TableColumn> counts_of(Columns columns) {
  return {
      tabulate("type", Sizing::whole, columns,
               [](auto& column) { return TableCell{std::string(name_of(column.type))}; }),
      tabulate("nulls", Sizing::figure, columns,
               [](auto& column) { return fault_count(column[Trait::null].count, Style::yellow); }),
      tabulate("misfits", Sizing::figure, columns,
               [](auto& column) { return fault_count(column.misfits.count, Style::red); }),
      tabulate("distinct", Sizing::figure, columns,
               [](auto& column) { return TableCell{distinct_of(column)}; })};
}

std::vector<TableColumn> ranges_of(Columns columns, size_t screen_width) {
  constexpr size_t widest_end = 24;
  constexpr size_t least_screen_for_all_bins = 90;
  constexpr size_t least_screen_for_lengths = 80;
  const size_t bins_per_bar = screen_width < least_screen_for_all_bins ? 2 : 1;
  const auto ends = [&](std::string heading, std::string ColumnProfile::*end) {
    TableColumn made{Sizing::may_be_cut, {{std::move(heading), Style::bold}}};
    for (const ColumnProfile& column : columns) {
      const std::string text = cut_to(widest_end, value_text(shortened_end(column, column.*end)));
      if (column.type != ColumnType::text)
        made.needed_width = std::max(made.needed_width, text.size());
      made.cells.push_back({text});
    }
    return made;
  };
  std::vector<TableColumn> table{
      ends("least", &ColumnProfile::least), ends("greatest", &ColumnProfile::greatest),
      tabulate("histogram", Sizing::whole, columns,
               [&](auto& column) { return histogram_of(column, bins_per_bar); })};
  const bool has_text = std::ranges::count(columns, ColumnType::text, &ColumnProfile::type) > 0;
  if (has_text && screen_width >= least_screen_for_lengths) {
    table.push_back(tabulate("length", Sizing::whole, columns, length_of));
  }
  return table;
}

// Writes one table if all fits side by side, and otherwise two or three.
void add_tables(const Profile& profile, size_t width, Page& page) {
  constexpr size_t least_for_commonest = 12;
  constexpr size_t ample_for_commonest = 24;
  const TableColumn names = names_of(profile.columns, width);
  std::vector<TableColumn> first = counts_of(profile.columns);
  std::vector<TableColumn> second = ranges_of(profile.columns, width);
  first.insert(first.begin(), names);
  if (width_of(first) + width_of(second) + ample_for_commonest <= width) {
    first.insert(first.end(), second.begin(), second.end());
    second.clear();
  }
  const auto commonest = [&](size_t room) {
    return tabulate("commonest", Sizing::whole, profile.columns,
                    [&](auto& column) { return commonest_of(column, profile.rows, room); });
  };
  const bool has_room = width_of(first) + least_for_commonest <= width;
  if (has_room) first.push_back(commonest(width - width_of(first)));
  page.add_table(first);
  if (!has_room) {
    page.add_blank_line();
    const size_t taken = std::min(names.width() + column_gap, width - 1);
    page.add_table(std::array{names, commonest(width - taken)});
  }
  if (second.empty()) return;
  second.insert(second.begin(), names);
  page.add_blank_line();
  page.add_table(second);
}

void add_findings(const Report& report, size_t width, Page& page) {
  constexpr size_t most_shown = 30;
  constexpr size_t indent = 2;
  constexpr size_t advice_indent = 4;
  const size_t widest_step = 2 * width / 3;
  const std::vector<const Finding*> sorted = by_gravity(report.findings);
  page.add_blank_line();
  page.add_paragraph("To look at", 0, Style::bold);
  for (const Finding* finding : std::span(sorted).first(std::min(sorted.size(), most_shown))) {
    page.add_paragraph(description_of(*finding, report.inputs), indent);
    std::string advice = finding->advice;
    if (advice.ends_with(':')) advice += ' ' + cut_to(widest_step, visible(finding->mend.line));
    page.add_paragraph(advice, advice_indent, Style::cyan);
  }
  if (sorted.size() > most_shown)
    page.add_paragraph(fmt::format("And {} more, which --json lists.", sorted.size() - most_shown),
                       indent);
  if (std::ranges::any_of(sorted, [](const Finding* each) { return !each->mend.line.empty(); }))
    page.add_paragraph("--suggest writes these mends as a recipe.", indent, Style::faint);
}

}  // namespace

std::string description_of(const Finding& finding, std::span<const Input> inputs) {
  std::string text = finding.what;
  if (const size_t at = text.find(Finding::example_mark); at != std::string::npos)
    text.replace(at, Finding::example_mark.size(), sample_text(finding.example));
  if (finding.column != nullptr) text = name_text(*finding.column) + ": " + text;
  if (!finding.has_case) return text;
  const auto& [count, first, sample] = finding.where;
  if (first.origin.input == Origin::none) return fmt::format("{}: {}", text, sample_text(sample));
  return fmt::format("{}, {}at {}{}: {}", text, count > 1 ? "first " : "",
                     inputs.size() > 1 ? visible(inputs[first.origin.input].name) + ":" : "line ",
                     first.origin.line + 1, sample_text(sample));
}

std::string as_tables(const Report& report, Screen screen) {
  const Profile& profile = report.profile;
  Page page(screen);
  page.add_paragraph(counted(profile.rows, "row", "rows") + ", " +
                         counted(profile.columns.size(), "column", "columns"),
                     0, Style::bold);
  if (!report.findings.empty()) add_findings(report, screen.width, page);
  if (!profile.columns.empty()) {
    page.add_blank_line();
    add_tables(profile, screen.width, page);
  }
  if (std::ranges::any_of(profile.columns, &ColumnProfile::estimated)) {
    page.add_blank_line();
    page.add_paragraph("~ marks an estimate.", 0, Style::faint);
  }
  return page.text();
}

}  // namespace mrclean
