#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/collect/collector.h"
#include "core/data/decoder.h"
#include "core/data/encoder.h"
#include "core/data/step.h"

namespace mrclean {

// What to do, as every task and every recipe describes it.
struct Job {
  std::unique_ptr<Format> format;
  std::vector<std::string> slot_names;  // one for each column of a batch
  std::vector<std::unique_ptr<Step>> steps;
  std::vector<std::unique_ptr<Collector>> collectors;  // with none, rows stream in input order
  std::shared_ptr<const Encoder> encoder;
  // Set if the last collector splits its rows into parts: how the files' names end.
  std::optional<std::string> part_extension;
};

}  // namespace mrclean
