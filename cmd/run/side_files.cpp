#include "cmd/run/side_files.h"

#include <fmt/format.h>

#include <set>

#include "cmd/run/steps/foreign_keys.h"
#include "cmd/run/steps/join.h"
#include "cmd/run/steps/kinds.h"

namespace mrclean {

SideFiles::SideFiles(std::span<const Operation> operations, const SchemaOptions& options,
                     const ReadingOptions& reading, std::span<const Input> inputs,
                     const Settings& settings) {
  for (const Operation& operation : operations) {
    if (operation.kind == &join_operation)
      joined_[&operation] = &tables_.emplace_back(mrclean::table_of(operation), reading, settings);
    for (const WrittenOption& option : operation.options) {
      if (option.name() != "schema") continue;
      option.blame([&](const std::string& file) {
        schemas_.try_emplace(&option, file, fmt::format("(schema {}) ", schemas_.size()), options,
                             inputs, settings);
        for (const TableSchema::ForeignKey& key : schemas_.at(&option).foreign_keys) {
          referred_[&key] =
              &tables_.emplace_back(request_for(key, reading), plain_reading(reading), settings);
        }
      });
    }
  }
  if (schemas_.empty() && !(options.unchecked.empty() && options.resource.empty())) {
    throw usage_error("--unchecked and --resource are about a --schema, and the job has none");
  }
}

std::vector<SideTable*> SideFiles::tables() {
  std::vector<SideTable*> all;
  for (JoinedTable& table : tables_) all.push_back(&table);
  return all;
}

std::vector<std::string> SideFiles::found_files() const {
  std::set<std::string> files;
  for (const auto& [option, schema] : schemas_) {
    files.insert(schema.other_files.begin(), schema.other_files.end());
  }
  return {files.begin(), files.end()};
}

}  // namespace mrclean
