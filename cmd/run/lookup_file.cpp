#include "cmd/run/lookup_file.h"

#include <algorithm>

#include "cmd/reading/user_input.h"
#include "cmd/session/resources.h"
#include "core/data/names.h"
#include "core/engine/engine.h"
#include "core/profile/profile.h"
#include "core/steps/lookup.h"

namespace mrclean {
namespace {

class TableWatcher final : public Observer {
 public:
  TableWatcher(const std::string& file, std::vector<std::string>& notes)
      : file_(file), notes_(notes) {}

  bool wants_discards() const override { return true; }
  PendingWrite on_result(const ChunkResult& result) override {
    for (const Discard& discard : result.discards) {
      if (!is_rejection(discard.verdict.reason)) continue;
      throw usage_error("{}:{}: {} in the table; mend the line {}", file_, discard.origin.line + 1,
                        name_of(discard.verdict.reason), in_quotes(discard.raw));
    }
    return [] {};
  }
  void on_input(size_t /*input*/, const Tally& /*tally*/,
                std::span<const std::string> notes) override {
    for (const std::string& note : notes) notes_.push_back(message("{}: {}", file_, note));
  }

 private:
  const std::string& file_;
  std::vector<std::string>& notes_;
};

}  // namespace

LookupArgument parse_lookup(const std::string& argument) {
  // The last colon that no name in backquotes holds.
  size_t colon = argument.size();
  do {
    colon = colon == 0 ? argument.npos : argument.rfind(':', colon - 1);
  } while (colon != argument.npos && std::ranges::count(argument.substr(colon), '`') % 2 == 1);
  if (colon == argument.npos || colon == 0 || colon + 1 == argument.size()) {
    throw usage_error("write it as FILE:KEYS, such as goods.csv:id or goods.csv:item=id");
  }
  LookupArgument parsed{argument.substr(0, colon), {}, {}};
  for (const std::string_view key : split_list(std::string_view(argument).substr(colon + 1))) {
    const size_t equals = find_outside_backquotes(key, '=');
    parsed.keys.push_back(plain_name(key.substr(0, equals)));
    parsed.table_keys.push_back(plain_name(key.substr(equals + 1)));
  }
  return parsed;
}

std::unique_ptr<Step> make_lookup(const LookupArgument& argument, const Settings& settings,
                                  const ReadingOptions& job_reading, Schema& job_schema,
                                  std::vector<std::string>& notes) {
  std::vector<Input> listed = list_inputs({&settings.side_path(argument.file), 1});
  Resources resources(settings, listed);
  ThreadPool pool(settings.side_copies.empty() ? resources.threads : 1);
  InputSet inputs(std::move(listed), resources.reading, pool);
  ReadingOptions reading;
  reading.header = true;
  reading.trim = job_reading.trim;
  reading.dialect = job_reading.dialect;
  auto input = std::make_unique<UserInput>(reading, inputs);
  Schema schema = input->make_schema();
  auto sink = std::make_unique<LookupTable>(argument.file, schema, argument.table_keys);
  LookupTable& table = *sink;
  // Its numbers may be read later, so its decimal mark is worth a note.
  schema.watch().add_reading({}, ValueType::number);
  input->want(schema, OtherColumns::would_be_lost);

  Job job{std::move(input), schema.slots()};
  job.end_in(std::move(sink));
  resources.fit_to(job, inputs, settings);
  pool.shrink_to(std::min(resources.threads, pool.size()));
  TableWatcher watcher(argument.file, notes);
  Progress progress;
  ResultWriter nowhere;
  Engine(job, {pool, 0, ""}, watcher, progress).read(inputs, nowhere);
  return std::move(table).join(job_schema, argument.keys);
}

}  // namespace mrclean
