#include "cmd/run/lookup_file.h"

#include "cmd/run/user_format.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/names.h"
#include "core/engine/engine.h"

namespace mrclean {
namespace {

// Keeps rows in place of writing them, which is safe only with a crew of one.
class RowKeeper final : public Encoder, public ReadObserver {
 public:
  explicit RowKeeper(LookupTable& table) : table_(table) {}

  void encode(const Batch& batch, Bytes& /*out*/, size_t* /*ends*/) const override {
    for (const Row row : batch.rows()) {
      std::vector<std::string>& kept = table_.rows.emplace_back();
      for (Slot slot = 0; slot < table_.names.size(); ++slot)
        kept.emplace_back(batch.column(slot)[row].text());
    }
  }

  bool wants_discards() const override { return true; }
  void on_discards(size_t /*input*/, uint64_t first_line, std::span<const Discard> all) override {
    for (const Discard& discard : all) {
      if (!is_rejection(discard.verdict.reason)) continue;
      throw usage_error("{}:{}: {} in the table; mend the line {}", table_.file,
                        first_line + discard.line + 1, name_of(discard.verdict.reason),
                        in_quotes(discard.raw));
    }
  }
  void on_input(size_t /*input*/, const Tally& /*tally*/,
                std::span<const std::string> /*notes*/) override {}

 private:
  LookupTable& table_;
};

}  // namespace

LookupTable parse_lookup(const std::string& argument) {
  const size_t colon =
      argument.rfind(':', argument.ends_with('`') ? argument.find('`') : argument.npos);
  if (colon == std::string::npos || colon == 0 || colon + 1 == argument.size()) {
    throw usage_error("write it as FILE:KEY, such as goods.csv:id");
  }
  return {argument.substr(0, colon), plain_name(argument.substr(colon + 1)), {}, {}};
}

void load_lookup(LookupTable& table, const std::string& encoding, bool trim) {
  Crew crew(1);
  InputSet inputs(list_inputs({&table.file, 1}), {encoding}, crew);
  ReadingOptions reading;
  reading.trim = trim;
  auto format = std::make_unique<UserFormat>(reading, inputs);
  Schema schema = format->make_schema();
  for (const Column& column : schema.find_columns("*")) table.names.push_back(column.name);
  format->use(schema, LateColumns::refused);

  const auto keeper = std::make_shared<RowKeeper>(table);
  Job job{std::move(format), table.names, {}, {}, keeper, {}};
  Progress progress;
  NoOutput nowhere;
  ParcelWriter writer(nowhere, "", false);
  Engine(job, {crew, 0, ""}, progress).read(inputs, writer, *keeper);
}

}  // namespace mrclean
