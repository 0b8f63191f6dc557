#include "cmd/run/lookup_file.h"

#include "cmd/reading/user_input.h"
#include "core/data/names.h"
#include "core/engine/engine.h"
#include "core/profile/profile.h"

namespace mrclean {
namespace {

class TableFiller final : public Sink, public Observer {
 public:
  TableFiller(LookupTable& table, const std::string& file) : table_(table), file_(file) {}

  void add(size_t /*worker*/, Batch& batch) override { table_.add(batch); }

  bool wants_discards() const override { return true; }
  void on_discards(std::span<const Discard> all) override {
    for (const Discard& discard : all) {
      if (!is_rejection(discard.verdict.reason)) continue;
      throw usage_error("{}:{}: {} in the table; mend the line {}", file_, discard.origin.line + 1,
                        name_of(discard.verdict.reason), in_quotes(discard.raw));
    }
  }
  void on_input(size_t /*input*/, const Tally& /*tally*/,
                std::span<const std::string> /*notes*/) override {}

 private:
  LookupTable& table_;
  const std::string& file_;
};

}  // namespace

LookupArgument parse_lookup(const std::string& argument) {
  const size_t colon =
      argument.rfind(':', argument.ends_with('`') ? argument.find('`') : argument.npos);
  if (colon == std::string::npos || colon == 0 || colon + 1 == argument.size()) {
    throw usage_error("write it as FILE:KEY, such as goods.csv:id");
  }
  return {argument.substr(0, colon), plain_name(argument.substr(colon + 1))};
}

LookupTable load_lookup(const LookupArgument& argument, const std::string& encoding,
                        const ReadingOptions& job_reading) {
  ThreadPool pool(1);
  InputSet inputs(list_inputs({&argument.file, 1}), {encoding}, pool);
  ReadingOptions reading;
  reading.trim = job_reading.trim;
  reading.dialect = job_reading.dialect;
  auto input = std::make_unique<UserInput>(reading, inputs);
  Schema schema = input->make_schema();
  LookupTable table(argument.file, schema, argument.key);
  input->want(schema, true);

  Job job{std::move(input), schema.finish()};
  auto filler = std::make_unique<TableFiller>(table, argument.file);
  Observer& observer = *filler;
  job.end_in(std::move(filler));
  Progress progress;
  ResultWriter nowhere;
  Engine(job, {pool, 0, ""}, observer, progress).read(inputs, nowhere);
  return table;
}

}  // namespace mrclean
