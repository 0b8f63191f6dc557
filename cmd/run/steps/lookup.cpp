#include "cmd/run/binder.h"
#include "cmd/run/lookup_file.h"
#include "cmd/run/steps/kinds.h"

namespace mrclean {
namespace {

void bind_lookup(const Operation& operation, Binder& binder) {
  operation.lead().blame([&](const std::string& text) {
    binder.add_step(make_lookup(parse_lookup(text), binder.settings(), binder.reading(),
                                binder.schema(), binder.notes));
  });
}

std::vector<std::string> table_file(const Operation& operation) {
  std::vector<std::string> files;
  operation.lead().blame(
      [&](const std::string& text) { files.push_back(parse_lookup(text).file); });
  return files;
}

}  // namespace

const OperationKind lookup_operation{
    .leads = {{.name = "lookup",
               .value = "FILE:KEYS",
               .help = "add a small table's other columns; a=b if its key is b",
               .names_file = true}},
    .bind = bind_lookup,
    .side_inputs = table_file};

}  // namespace mrclean
