#pragma once

#include <cassert>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/data/audit.h"
#include "core/data/decoder.h"
#include "core/data/step.h"
#include "core/engine/collector.h"

namespace mrclean {

// Rows come from a source, go through the steps, and end in the sink.
struct Stage {
  Collector* source = nullptr;  // an earlier stage's sink; null if the rows come from the inputs
  std::vector<std::unique_ptr<Step>> steps{};
  std::unique_ptr<Sink> sink = std::make_unique<Sink>();
  OriginSlots origins{};
};

// What to do, as every task and every recipe describes it.
struct Job {
  std::unique_ptr<Format> format;
  std::vector<SlotInfo> slots;
  std::deque<Stage> stages{1};
  Audit audit{};
  // Whether each chunk knows the number of its first line, which costs a pass over the text.
  bool numbers_lines = false;
  // Whether the lines of a list's first section come in their order, and so need no sorting.
  bool reads_in_list_order = true;
  // Whether --rejects lists dropped rows as well as rejected ones.
  bool lists_drops = true;
  std::string header{};  // of each output file
  // How the files' names end. It is set only if the rows are split into parts.
  std::optional<std::string> part_extension{};

  // These add to the last stage.
  void add(std::unique_ptr<Step> step) { stages.back().steps.push_back(std::move(step)); }
  void collect(std::unique_ptr<Collector> collector) {
    Collector* source = collector.get();
    end_in(std::move(collector));
    stages.push_back({source});
  }
  void end_in(std::unique_ptr<Sink> sink) { stages.back().sink = std::move(sink); }

  // The sink of any stage but the last.
  Collector& collector(size_t stage) const {
    Collector* source = stages.at(stage + 1).source;
    assert(source == stages[stage].sink.get());
    return *source;
  }

  // These two are for a job that has no Schema, and so numbers its own slots.
  void name_slots(std::span<const std::string> names, const Dialect& dialect = {}) {
    const Type type(ValueType::field, std::make_shared<Dialect>(dialect));
    for (const std::string& name : names) slots.push_back({name, type});
  }
  Slot add_slot(std::string name = {}, ValueType kind = ValueType::field) {
    slots.push_back({std::move(name), Type(kind)});
    return static_cast<Slot>(slots.size() - 1);
  }
};

}  // namespace mrclean
