#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "core/base/text.h"
#include "core/steps/row_steps.h"

namespace mrclean {

// Runs steps over a few rows. Fields are separated by '|' and rows by ';'.
struct StepTable {
  explicit StepTable(std::string_view header) : schema(split(header, '|'), false) {}

  template <typename Make>
  StepTable& add(Make make, std::string_view argument) {
    steps.push_back(make(argument, schema, dialect));
    return *this;
  }

  // The visible columns of each row, or "reason:blamed column" if it was discarded. A field of
  // kind literal is shown as #text, and one of kind null as ~.
  std::string run(std::string_view rows) {
    Batch batch(schema.slot_count());
    std::vector<Discard> discards;
    batch.count_into(tally, &discards);
    std::vector<std::string> results = split(rows, ';');
    for (const std::string& row : results) {
      Slot slot = 0;
      for (const std::string& text : split(row, '|')) {
        batch.column(slot++)[batch.size()] = Field(batch.arena().copy(text));
      }
      batch.add_row(row, static_cast<uint32_t>(batch.size()));
    }
    batch.seal(0);
    for (const auto& step : steps) step->apply(batch);
    for (const auto& [line, verdict, raw] : discards) {
      results[line] = fmt::format("{}:{}", name_of(verdict.reason),
                                  verdict.blamed == no_slot ? "" : schema.name_of(verdict.blamed));
    }
    for (const Row row : batch.rows()) results[row] = shown(batch, row);
    return join(results, ";");
  }

  std::string shown(const Batch& batch, Row row) const {
    std::vector<std::string> fields;
    for (const Column& column : schema.columns()) {
      const Field& field = batch.column(column.slot)[row];
      const char* mark = field.kind == FieldKind::text ? "" : field.size > 0 ? "#" : "~";
      fields.push_back(fmt::format("{}{}", mark, field.text()));
    }
    return join(fields, "|");
  }

  Schema schema;
  Dialect dialect;
  Tally tally;
  std::vector<std::unique_ptr<Step>> steps;
};

}  // namespace mrclean
