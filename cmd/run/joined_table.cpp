#include "cmd/run/joined_table.h"

#include <algorithm>

#include "cmd/run/planner.h"
#include "cmd/run/recipe.h"
#include "core/data/names.h"

namespace mrclean {
namespace {

// A table's job is one stage that reads only the table.
bool may_prepare_table(const Operation& operation) {
  const OperationKind& kind = *operation.kind;
  const bool names_file = kind.side_inputs != nullptr && !kind.side_inputs(operation).empty();
  return !kind.gathers_rows && !names_file;
}

}  // namespace

Column find_join_key(const std::string& name, Schema& schema) {
  if (!schema.has(name) && !schema.is_one_name(name)) {
    throw usage_error(
        "{} would be a pattern of columns, but a join's keys are named one by one, as in FILE:id "
        "or FILE:shop,item=id",
        in_quotes(name));
  }
  return schema.find_column(name);
}

JoinedTable::JoinedTable(const TableRequest& request, const ReadingOptions& job_reading,
                         const Settings& job_settings) {
  name = request.name;
  settings = job_settings;
  settings.changes.clear();
  settings.min_rows.reset();
  reading_.trim = job_reading.trim;
  reading_.dialect = job_reading.dialect;
  apply_lines(request.lines);
  if (!reading_.header && reading_.columns.empty()) reading_.header = true;

  std::vector<Input> listed = settings.list_table(request.paths);
  resources.emplace(settings, listed);
  pool.emplace(resources->threads);
  inputs.emplace(std::move(listed), resources->reading, *pool);
  const auto bind_end = [&](Binder& binder, Plan& /*plan*/) { bind_rows(request.keys, binder); };
  try {
    plan = plan_job({steps_.operations(), bind_end}, reading_, *inputs, settings);
  } catch (const Error& error) {
    throw about_table(name, error);
  }
  plan.job.lists_drops = false;
}

void JoinedTable::apply_lines(std::span<const Argument> lines) {
  Options options;
  steps_.add_options(options);
  reading_.add_options(options);
  options.add("encoding NAME", "", [this](const Argument& encoding) {
    check_encoding(encoding.text);
    settings.encoding = encoding.text;
  });
  for (const auto& [text, origin] : lines)
    apply_recipe_line(trim(text), origin.empty() ? "--with" : origin + ": with", options);

  for (const Operation& operation : steps_.operations()) {
    if (may_prepare_table(operation)) continue;
    throw usage_error(
        "--with takes a reading option or a row step that names no file, which {} is not. Make the "
        "table with a job of its own first; it may come through a pipe, as <(mrclean run ...):KEYS",
        spelled(operation.options));
  }
}

void JoinedTable::bind_rows(std::span<const std::string> keys, Binder& binder) {
  if (binder.input_shape().columns.names.empty()) throw empty_table();
  Schema& schema = binder.schema();
  Slots key_slots;
  for (const std::string& key : keys) key_slots.push_back(find_join_key(key, schema).slot);
  other_columns_.clear();  // the job may be bound a second time
  const std::vector<Column> columns = schema.find_columns("*");
  const std::vector<std::string> names = distinct_names(columns);
  for (size_t i = 0; i < columns.size(); ++i) {
    const Slot slot = columns[i].slot;
    if (std::ranges::count(key_slots, slot) == 0)
      other_columns_.push_back({names[i], slot, schema.type_of(slot)});
  }
  is_json_ = schema.is_json();
  // Its numbers may be read later, so its decimal mark is worth a note.
  schema.audit().add_reading({}, ValueType::number);
  binder.writes_late_keys = false;
  auto sink = std::make_unique<JoinTable>(std::move(key_slots));
  rows = sink.get();
  binder.add({plan::Ending{std::move(sink)}});
}

}  // namespace mrclean
