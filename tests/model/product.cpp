#include "tests/model/product.h"

#include <algorithm>

#include "cmd/command_line.h"
#include "cmd/session/ledger.h"
#include "cmd/session/side_table.h"

namespace mrclean {
namespace {

struct MemoryOutput final : Output {
  void begin_part(std::string_view next) override {
    key = next;
    if (!parts.emplace(key, "").second) throw failure("the part {} came twice", key);
  }
  void write(std::string_view bytes) override { parts[key] += bytes; }
  void finish() override {}
  void publish() override {}

  std::string key;
  Parts parts;
};

std::string counts_of(const Tally& tally) {
  std::map<std::string_view, uint64_t> reasons;
  for (size_t i = 0; i < reason_count; ++i) {
    reasons[reason_names[i]] = tally.count(static_cast<Reason>(i));
  }
  std::string text =
      fmt::format("read {}, written {}, merged {}, dropped {}, rejected {}", tally.read,
                  tally.written(), tally.merged, tally.dropped(), tally.rejected());
  for (const auto& [reason, count] : reasons) {
    if (count > 0) text += fmt::format(", {} {}", reason, count);
  }
  return text;
}

}  // namespace

Outcome run_product(std::vector<std::string> words, const Conditions& conditions) {
  if (conditions.lists_discards) words.insert(words.end(), {"--rejects", "unused"});
  if (conditions.lists_changes) words.insert(words.end(), {"--changes", "unused"});
  CommandLine line(find_command(words.front()));
  line.parse(std::span(words).subspan(1));
  ThreadPool pool(conditions.threads);
  InputSet inputs(list_inputs(line.settings().inputs), {}, pool);
  inputs.settings().chunk_size = conditions.chunk_size;
  Plan plan = line.command().plan(inputs, line.settings());

  MemoryOutput output;
  MemoryOutput rejects;
  MemoryOutput changes;
  const ReadTable read = [&](SideTable& table) {
    read_table(table, conditions.memory / 2, nullptr);
  };
  plan.plan_stage(0, read);
  Ledger ledger(line.settings(), plan, inputs.list(),
                {conditions.lists_discards ? &rejects : nullptr,
                 conditions.lists_changes ? &changes : nullptr});
  Progress progress;
  Engine engine(plan.job, {pool, conditions.memory, conditions.spill_folder}, ledger, progress);
  ResultWriter writer(output, plan.job.header, plan.job.part_extension.has_value());
  engine.read(inputs, writer);
  size_t passes = 0;
  for (size_t stage = 1; stage < plan.job.stages.size(); ++stage) {
    if (plan.plan_stage(stage, read)) {
      engine.start_sinks(stage);
      writer = {output, plan.job.header, plan.job.part_extension.has_value()};
    }
    engine.drain(stage, writer);
    passes = std::max(passes, plan.job.collector(stage - 1).sorter().merge_passes());
  }
  writer.finish();
  ledger.lists().finish();
  return {output.parts, counts_of(engine.tally()), rejects.parts[""], changes.parts[""], passes};
}

}  // namespace mrclean
