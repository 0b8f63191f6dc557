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
    if (operation.kind == &join_operation) {
      tables_.emplace_back(request_for(operation), reading, settings);
      joined_[&operation] = &tables_.back();
    }
    for (const WrittenOption& option : operation.options) {
      if (option.name() != "schema") continue;
      option.blame([&](const std::string& file) {
        const std::string helper_prefix = fmt::format("(schema {}) ", schemas_.size());
        schemas_.try_emplace(&option, file, helper_prefix, options, inputs, settings);
        open_foreign_tables(schemas_.at(&option), reading, settings);
      });
    }
  }
  if (schemas_.empty() && !(options.unchecked.empty() && options.resource.empty())) {
    throw usage_error("--unchecked and --resource are about a --schema, and the job has none");
  }
}

void SideFiles::open_foreign_tables(const TableSchema& schema, const ReadingOptions& reading,
                                    const Settings& settings) {
  for (const TableSchema::ForeignKey& key : schema.foreign_keys) {
    tables_.emplace_back(request_for(key, reading), plain_reading(reading), settings);
    referred_[&key] = &tables_.back();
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
