#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/schema.h"
#include "core/data/step.h"
#include "core/engine/sink.h"

namespace mrclean {

// A table that is held in memory by its keys. It is filled as the sink of a job.
class LookupTable final : public Sink {
 public:
  // `columns` are the table's, and `keys` their names for the key. The file's name is for messages.
  LookupTable(std::string file, Schema& columns, std::span<const std::string> keys);

  void start(Workspace space) override { parts_.resize(space.pool.size()); }
  void add(size_t worker, Batch& batch) override;

  // The step that adds its other columns to a job, whose names for the key are given. Call it once
  // the table is filled. Throws a usage error if it has a key twice.
  std::unique_ptr<Step> join(Schema& schema, std::span<const std::string> key_names) &&;

 private:
  // One worker's rows. Each is its key's text and then its other fields, packed.
  struct alignas(64) Part {
    Arena memory;
    std::vector<std::string_view> stretches;
    size_t rows = 0;
    size_t longest = 0;
  };

  std::string file_;
  Slots keys_;
  std::vector<std::string> names_;  // of the others
  std::vector<Type> types_;
  Slots others_;
  bool is_json_;
  std::vector<Part> parts_;
};

}  // namespace mrclean
