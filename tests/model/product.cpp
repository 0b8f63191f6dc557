#include "tests/model/product.h"

#include <algorithm>

#include "cmd/cli/command_line.h"
#include "cmd/session/ledger.h"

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

Outcome run_product(const std::vector<std::string>& words, const Conditions& conditions) {
  CommandLine line(find_command(words.front()));
  line.parse(std::span(words).subspan(1));
  Crew crew(conditions.threads);
  InputSet inputs(list_inputs(line.settings().inputs), {}, crew);
  inputs.settings().chunk_size = conditions.chunk_size;
  Plan plan = line.command().plan(inputs, line.settings());

  MemoryOutput output;
  MemoryOutput rejects;
  Ledger ledger(line.settings(), plan, inputs.list(), &rejects);
  Progress progress;
  Engine engine(plan.job, {crew, conditions.memory, conditions.spill_folder}, progress);
  ParcelWriter writer(output, plan.job.encoder->header(), plan.job.part_extension.has_value());
  engine.read(inputs, writer, ledger);
  size_t passes = 0;
  for (size_t i = 0; i < plan.job.collectors.size(); ++i) {
    engine.drain(i, writer);
    passes = std::max(passes, plan.job.collectors[i]->sorter().merge_passes());
  }
  writer.finish();
  return {output.parts, counts_of(engine.tally()), rejects.parts[""], passes};
}

}  // namespace mrclean
