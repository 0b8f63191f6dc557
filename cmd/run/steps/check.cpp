// Neighbouring checks and schemas are one step, so that a row is rejected with all the rules that
// it breaks. Unique keys come last: a row takes its keys only if it meets every other rule.

#include <algorithm>
#include <map>

#include "cmd/run/steps/foreign_keys.h"
#include "cmd/run/steps/kinds.h"
#include "cmd/run/steps/schema_columns.h"
#include "cmd/run/steps/unique_keys.h"
#include "core/steps/checks.h"

namespace mrclean {
namespace {

class CheckBinder {
 public:
  CheckBinder(const Operation& operation, Binder& binder)
      : operation_(operation), binder_(binder), schema_(binder.schema()), helpers_(binder) {}

  void bind() {
    for (const WrittenOption& written : operation_.options) {
      if (written.name() == "schema") match(written);
    }
    for (auto& [written, table] : tables_) prepare(table);

    auto checks = std::make_unique<Checks>();
    for (const WrittenOption& written : operation_.options) {
      if (written.name() == "schema") {
        add_rules(tables_.at(&written), *checks);
      } else {
        written.blame([&](const std::string& rule) { checks->add(rule, schema_); });
      }
    }
    if (!keys_.empty()) checks = add_unique_keys(std::move(checks));
    binder_.add_step(std::move(checks));
    helpers_.drop_all();
  }

 private:
  struct ForeignRule {
    std::string blamed;  // the field that a rejected row is shown with
    std::string condition;
  };

  // One --schema of the step, matched with the columns that the rows have.
  struct MatchedSchema {
    const TableSchema& schema;
    std::vector<bool> has_field;
    std::vector<ForeignRule> foreign_rules{};

    bool has_all(std::span<const size_t> fields) const {
      return std::ranges::all_of(fields, [&](size_t field) { return has_field[field]; });
    }
    // A condition that holds where the given one does for any of the fields.
    std::string for_any(std::span<const size_t> fields, std::string SchemaField::*condition) const {
      std::vector<std::string> each;
      for (const size_t field : fields) each.push_back(schema.fields[field].*condition);
      return join(each, " or ");
    }
  };

  // Several rules may be about one key, as `unique` and `primaryKey` often are.
  struct KeyRule {
    std::string name;
    std::string blamed;
    size_t key;  // in keys_
  };

  void match(const WrittenOption& written) {
    const TableSchema& table = binder_.side_files().schema_of(written);
    written.blame([&](const std::string& file) {
      tables_.emplace(&written, MatchedSchema{table, match_columns(table, file, schema_)});
    });
    // A late key of JSON may pass if the schema allows more columns, and it cannot be a field that
    // the first rows lack, whose rules are not checked.
    const bool has_all_fields = std::ranges::count(tables_.at(&written).has_field, false) == 0;
    if (schema_.is_json() && table.allows_more_columns() && has_all_fields) return;
    // While the rows have the first input's columns, no input may have others.
    if (schema_.keeps_unknown()) binder_.requires_same_columns = true;
  }

  // Adds the steps that the table's rules depend on: helper columns, and joins for foreign keys.
  void prepare(MatchedSchema& table) {
    for (size_t field = 0; field < table.has_field.size(); ++field) {
      if (table.has_field[field]) helpers_.compute(table.schema.fields[field].helpers);
    }
    for (const TableSchema::UniqueKey& key : table.schema.unique_keys) {
      if (table.has_all(key.fields)) prepare_key(table, key);
    }
    for (const TableSchema::ForeignKey& key : table.schema.foreign_keys) {
      if (!table.has_all(key.fields)) continue;
      for (const size_t field : key.fields)
        helpers_.compute(table.schema.fields[field].key_helpers);
      const std::string has_match = bind_foreign_key(key, helpers_, binder_);
      table.foreign_rules.push_back(
          {table.schema.fields[key.fields.front()].name,
           has_match + " or " + table.for_any(key.fields, &SchemaField::lacks_value)});
    }
  }

  void prepare_key(const MatchedSchema& table, const TableSchema::UniqueKey& key) {
    std::vector<size_t> fields = key.fields;
    std::ranges::sort(fields);
    UniqueColumns columns{{}, table.for_any(fields, &SchemaField::lacks_value)};
    for (const size_t field : fields) {
      helpers_.compute(table.schema.fields[field].key_helpers);
      columns.names.push_back(table.schema.fields[field].key);
    }
    const auto index = static_cast<size_t>(std::ranges::find(keys_, columns) - keys_.begin());
    if (index == keys_.size()) keys_.push_back(std::move(columns));
    key_rules_.push_back({key.rule, table.schema.fields[key.fields.front()].name, index});
  }

  void add_rule(const std::string& name, const std::string& condition, const std::string& blamed,
                Checks& checks) {
    const PlainDialect plain(schema_);
    checks.add(name, condition, 0, schema_, schema_.find(blamed));
  }

  void add_rules(const MatchedSchema& table, Checks& checks) {
    const std::vector<SchemaField>& fields = table.schema.fields;
    for (size_t field = 0; field < fields.size(); ++field) {
      if (!table.has_field[field]) continue;
      for (const SchemaRule& rule : fields[field].rules) {
        add_rule(rule.name.text(), rule.condition, fields[field].name, checks);
      }
    }
    if (const std::vector<size_t>& primary = table.schema.primary_key; !primary.empty()) {
      add_rule("primaryKey",
               fmt::format("not ({})", table.for_any(primary, &SchemaField::is_missing)),
               fields[primary.front()].name, checks);
    }
    for (const auto& [blamed, condition] : table.foreign_rules) {
      add_rule("foreignKeys", condition, blamed, checks);
    }
  }

  // Unique keys need the rows gathered. The `early` checks run before that, but only note their
  // faults. The checks that are returned run after it, and reject a row with all of its faults.
  std::unique_ptr<Checks> add_unique_keys(std::unique_ptr<Checks> early) {
    // A fault is shown with the value that it is blamed on. So the columns that the early checks
    // read must still be there for the late ones, but for the helpers, which are never blamed.
    Slots blamable = schema_.take_uses();
    for (const Slot slot : blamable) schema_.use(slot);
    std::erase_if(blamable, [&](Slot slot) { return helpers_.has(schema_.name_of(slot)); });

    const std::string passes = helpers_.new_name();
    const Checks::Deferral deferral{schema_.add_slot(), schema_.add(passes, ValueType::number)};
    schema_.use(deferral.faults);
    schema_.use(deferral.passes);
    early->defer(deferral);
    binder_.add_step(std::move(early));

    const std::vector<std::string> conditions = bind_unique_keys(keys_, passes, helpers_, binder_);
    auto late = std::make_unique<Checks>();
    late->resume(deferral.faults);
    schema_.use(deferral.faults);
    for (const Slot slot : blamable) schema_.use(slot);
    for (const KeyRule& rule : key_rules_) {
      add_rule(rule.name, conditions[rule.key], rule.blamed, *late);
    }
    return late;
  }

  const Operation& operation_;
  Binder& binder_;
  Schema& schema_;
  HelperColumns helpers_;
  std::map<const WrittenOption*, MatchedSchema> tables_;  // in the order written
  std::vector<UniqueColumns> keys_;
  std::vector<KeyRule> key_rules_;
};

void bind_checks(const Operation& operation, Binder& binder) {
  CheckBinder(operation, binder).bind();
}

std::vector<std::string> schema_files(const Operation& operation) {
  std::vector<std::string> files;
  operation.each("schema", [&](const std::string& file) { files.push_back(file); });
  return files;
}

}  // namespace

const OperationKind check_operation{
    .leads = {{"check", "[NAME:]EXPR", "reject rows where it fails, and count them by rule"},
              {.name = "schema",
               .value = "FILE",
               .help = "check rows by a Table Schema or a datapackage.json",
               .names_file = true}},
    .bind = bind_checks,
    .joins_neighbours = true,
    .side_inputs = schema_files};

}  // namespace mrclean
