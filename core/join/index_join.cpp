#include "core/join/join.h"
#include "core/steps/expander.h"

namespace mrclean {
namespace {

using Matches = JoinTable::Matches;

// Finds each live row's matches, and says in Join::matched whether it has any. The result is
// indexed by Row.
std::span<const Matches> probe(const Join& join, const JoinTable& table, Batch& batch) {
  const std::span<const Matches> found =
      table.find(batch.rows(), hash_columns(batch, join.keys), batch.arena());
  Field* matched = batch.column(join.matched);
  const Field mark = match_mark();
  for (const Row row : batch.rows())
    matched[row] = found[row].count > 0 ? mark : Field(FieldKind::null);
  return found;
}

// Moves `packed` past the fields of one match. If `packed` is null, the row gets nulls.
void put_match(const char*& packed, std::span<Field* const> columns, size_t row) {
  for (Field* column : columns)
    column[row] = packed == nullptr ? Field(FieldKind::null) : unpack_field(packed);
}

// Makes a row of each match, and one of a row without any that the verdict keeps.
class MultiplyingJoin final : public Step {
 public:
  MultiplyingJoin(Join join, const JoinTable& table, Carried carried)
      : join_(std::move(join)),
        table_(table),
        carried_(std::move(carried)),
        verdict_(make_join_verdict(join_)) {}

  void apply(Batch& /*batch*/) const override {}

  bool pass_on(Batch& batch, Downstream& next) const override {
    const std::span<const Matches> found = probe(join_, table_, batch);
    verdict_->apply(batch);
    Expander expander(batch, next, *carried_);
    std::vector<Field*> columns;
    for (const Slot slot : join_.added) columns.push_back(expander.column(slot));
    for (const Row row : batch.rows()) {
      expander.begin(row);
      const char* packed = found[row].fields;
      do {
        put_match(packed, columns, expander.next_row());
        expander.add();
      } while (expander.count() < found[row].count);
      expander.end();
    }
    expander.finish();
    return true;
  }

 private:
  Join join_;
  const JoinTable& table_;
  Carried carried_;
  std::unique_ptr<Step> verdict_;
};

}  // namespace

std::unique_ptr<Step> make_index_join(Join join, const JoinTable& table) {
  std::unique_ptr<Step> verdict = make_join_verdict(join);
  return make_step([join = std::move(join), &table, verdict = std::move(verdict)](Batch& batch) {
    const std::span<const Matches> found = probe(join, table, batch);
    const std::span<Field*> columns = batch.arena().array<Field*>(join.added.size());
    for (size_t i = 0; i < columns.size(); ++i) columns[i] = batch.column(join.added[i]);
    for (const Row row : batch.rows()) {
      const char* packed = found[row].fields;
      put_match(packed, columns, row);
    }
    verdict->apply(batch);
  });
}

std::unique_ptr<Step> make_multiplying_index_join(Join join, const JoinTable& table,
                                                  Carried carried) {
  return std::make_unique<MultiplyingJoin>(std::move(join), table, std::move(carried));
}

}  // namespace mrclean
