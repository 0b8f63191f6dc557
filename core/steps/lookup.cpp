#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/expr/text_index.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

size_t key_column_of(const LookupTable& table) {
  Schema columns(table.names, false);
  try {
    return columns.find(table.key);
  } catch (const Error& error) {
    throw usage_error("{}: {}", table.file, error.what());
  }
}

class Lookup final : public Step {
 public:
  Lookup(const LookupTable& table, Schema& schema)
      : keys_(table.rows.size()), key_slot_(schema.find(table.key)) {
    const size_t key_column = key_column_of(table);
    for (const std::string& name : table.names) {
      if (name == table.key) continue;
      if (schema.has(name)) {
        throw usage_error("{} would add a second column {}; rename the first with --select new={}",
                          table.file, in_quotes(name), name);
      }
      slots_.push_back(schema.set(name));
    }
    for (const std::vector<std::string>& row : table.rows) {
      if (!keys_.add(row[key_column])) {
        throw usage_error(
            "{} has the key {} more than once; keep one row for each, as --dedupe does", table.file,
            in_quotes(row[key_column]));
      }
      for (size_t column = 0; column < row.size(); ++column) {
        if (column != key_column) fields_.emplace_back(texts_.copy(row[column]));
      }
    }
    fields_.resize(fields_.size() + slots_.size());
  }

  void apply(Batch& batch) const override {
    const Field* keys = batch.column(key_slot_);
    const size_t width = slots_.size();
    for (const Row row : batch.rows()) {
      const size_t first = std::min(keys_.find(keys[row].text()) * width, fields_.size() - width);
      for (size_t i = 0; i < width; ++i) batch.column(slots_[i])[row] = fields_[first + i];
    }
  }

 private:
  expr::TextIndex keys_;
  Slot key_slot_;
  std::vector<Slot> slots_;
  Arena texts_;
  std::vector<Field> fields_;  // row after row, and last an empty one for keys with no match
};

}  // namespace

std::unique_ptr<Step> make_lookup(const LookupTable& table, Schema& schema) {
  return std::make_unique<Lookup>(table, schema);
}

}  // namespace mrclean
