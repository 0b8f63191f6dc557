#include "cmd/run/side_files.h"

#include <fmt/format.h>

namespace mrclean {

SideFiles::SideFiles(std::span<const Operation> operations, const Settings& settings) {
  for (const Operation& operation : operations) {
    for (const WrittenOption& option : operation.options) {
      if (option.name() != "schema") continue;
      option.blame([&](const std::string& file) {
        schemas_.try_emplace(&option, settings.side_path(file),
                             fmt::format("(schema {}) ", schemas_.size()));
      });
    }
  }
}

}  // namespace mrclean
