#include "cmd/run/steps/foreign_keys.h"

#include "cmd/run/steps/join.h"
#include "core/expr/quoting.h"

namespace mrclean {

TableRequest request_for(const TableSchema::ForeignKey& key, const ReadingOptions& job) {
  TableRequest request{join(key.table_files, ", "), key.table_files, key.table_keys};
  const auto add_line = [&](const std::string& line) { request.lines.push_back({line, ""}); };
  for (const std::string& line : key.table_reading) add_line(line);
  if (key.is_to_itself && !job.sheet.empty()) add_line("sheet " + job.sheet);
  if (key.is_to_itself && !job.records.empty()) add_line("records " + job.records);
  for (const auto& [name, expression] : key.table_helpers) {
    add_line(fmt::format("set {}={}", expr::quoted_name(name), expression));
  }
  return request;
}

ReadingOptions plain_reading(const ReadingOptions& job) {
  ReadingOptions reading;
  reading.trim = job.trim;
  reading.dialect = plain_dialect();
  return reading;
}

std::string bind_foreign_key(const TableSchema::ForeignKey& key, HelperColumns& helpers,
                             Binder& binder) {
  Join marking;
  marking.kind = JoinKind::mark;
  const Slot matched = add_join(marking, binder.side_files().table_of(key), key.keys, binder);

  // A rule can read only a column that has a name.
  Schema& schema = binder.schema();
  const std::string name = helpers.new_name();
  const Slot named = schema.add(name);
  schema.use(matched);
  schema.use(named);
  const auto copy_marks = [matched, named](Batch& batch) {
    const Field* marks = batch.text(matched);
    Field* copies = batch.column(named);
    for (const Row row : batch.rows()) copies[row] = marks[row];
  };
  binder.add_step(make_step(copy_marks), /*needs_origins=*/false);
  return fmt::format("not is_null({})", expr::quoted_name(name));
}

}  // namespace mrclean
