#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/schema.h"
#include "core/data/step.h"
#include "core/profile/profile.h"

namespace mrclean {

// Runs steps over a few rows. Fields are separated by '|' and rows by ';'.
struct StepTable {
  explicit StepTable(std::string_view header, const Dialect& dialect = {})
      : schema({split(header, '|')}, dialect), kind(dialect.text_kind()) {
    for (const Column& column : schema.columns()) schema.use(column.slot);
  }

  template <typename Make>
  StepTable& add(Make make, std::string_view argument) {
    steps.push_back(make(argument, schema));
    return *this;
  }

  // The visible columns of each row, or "reason:blamed column" if it was discarded. A field that is
  // no string is shown as #text, or as ~ if it is null.
  std::string run(std::string_view rows) {
    const std::vector<SlotInfo> slots = schema.slots();
    Batch batch(slots);
    result.clear();
    result.lists_discards = true;
    batch.report_to(result);
    std::vector<std::string> results = split(rows, ';');
    for (uint32_t line = 0; line < results.size(); ++line) {
      Slot slot = 0;
      for (const std::string& text : split(results[line], '|'))
        batch.column(slot++)[batch.size()] = Field(batch.arena().copy(text), kind);
      batch.add_row(batch.arena().copy(results[line]), line);
      if (batch.room() > 0 && line + 1 < results.size()) continue;
      batch.seal();
      for (const auto& step : steps) step->apply(batch);
      batch.settle_discards();
      for (const Row row : batch.rows()) results[batch.record(row).line] = shown(batch, row);
      batch.clear();
    }
    for (const Discard& discard : result.discards) {
      const auto [reason, blamed] = discard.verdict;
      results[discard.origin.line] =
          fmt::format("{}:{}", name_of(reason), blamed == no_slot ? "" : schema.name_of(blamed));
    }
    return join(results, ";");
  }

  std::string shown(Batch& batch, Row row) const {
    std::vector<std::string> fields;
    for (const Column& column : schema.columns()) {
      const Field& field = batch.text(column.slot)[row];
      fields.push_back(fmt::format("{}{}",
                                   field.is_string() ? ""
                                   : field.size > 0  ? "#"
                                                     : "~",
                                   field.text()));
    }
    return join(fields, "|");
  }

  Schema schema;
  FieldKind kind;
  ChunkResult result;
  std::vector<std::unique_ptr<Step>> steps;
};

}  // namespace mrclean
