#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/data/key_table.h"
#include "core/data/schema.h"
#include "core/data/step.h"

namespace mrclean {

// A small table, held in memory by its key. It is filled as the sink of a job with one worker.
class LookupTable {
 public:
  // `columns` are the table's. The file's name is for messages.
  LookupTable(std::string file, Schema& columns, const std::string& key);

  // Throws a usage error for a key that it has already.
  void add(Batch& batch);

  // The step that adds its other columns to a job. Call it once the table is filled.
  std::unique_ptr<Step> join(Schema& schema, const std::string& key) &&;

 private:
  std::string file_;
  Slots keys_;
  std::vector<std::string> names_;  // of the others
  Slots others_;
  bool is_json_;
  KeyTable rows_;  // each key's other fields, packed
};

}  // namespace mrclean
