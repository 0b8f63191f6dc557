#include "core/steps/lookup.h"

#include "core/base/error.h"
#include "core/data/packing.h"

namespace mrclean {

namespace {

bool is_empty(const HashedKey& key, size_t columns) { return key.key.size() == columns; }

}  // namespace

LookupTable::LookupTable(std::string file, Schema& columns, const std::string& key)
    : file_(std::move(file)), is_json_(columns.is_json()) {
  try {
    keys_ = {columns.find(key)};
  } catch (const Error& error) {
    throw usage_error("{}: {}", file_, error.what());
  }
  for (const Column& column : columns.find_columns("*")) {
    if (column.slot == keys_[0]) continue;
    names_.push_back(column.name);
    others_.push_back(column.slot);
  }
}

void LookupTable::add(Batch& batch) {
  const std::span<const HashedKey> keys = hash_columns(batch, keys_);
  const Packer packer(batch, others_);
  for (const Row row : batch.rows()) {
    if (is_empty(keys[row], keys_.size())) continue;
    const size_t known = rows_.size();
    char* packed = batch.arena().room(packer.longest(row));
    rows_.find_or_add(keys[row], {packed, packer.pack(packed, row)});
    if (rows_.size() > known) continue;
    throw usage_error("{} has the key {} more than once; keep one row for each, as --dedupe does",
                      file_, in_quotes(batch.text(keys_[0])[row].text()));
  }
}

std::unique_ptr<Step> LookupTable::join(Schema& schema, const std::string& key) && {
  const Slots keys{schema.find(key)};
  schema.match_by(keys[0]);
  Slots added;
  for (const std::string& name : names_) {
    if (schema.has(name)) {
      throw usage_error("{} would add a second column {}; rename the first with --select new={}",
                        file_, in_quotes(name), name);
    }
    added.push_back(schema.add(name));
    if (is_json_) schema.allow_nesting(added.back(), nullptr);
  }
  return make_step([rows = std::move(rows_), keys, added,
                    nothing = is_json_ ? Field(FieldKind::null) : Field()](Batch& batch) {
    const std::span<const HashedKey> wanted = hash_columns(batch, keys);
    for (const Row row : batch.rows()) rows.prefetch(wanted[row].hash);
    for (const Row row : batch.rows()) {
      const KeyTable::Handle match = rows.find(wanted[row]);
      const char* packed = rows.value(match);
      for (const Slot slot : added)
        batch.column(slot)[row] = match == KeyTable::absent ? nothing : unpack_field(packed);
    }
  });
}

}  // namespace mrclean
