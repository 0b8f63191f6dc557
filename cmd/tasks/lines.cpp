#include "formats/lines.h"

#include "cmd/command.h"
#include "core/base/vector/lanes.h"

namespace mrclean {
namespace {

class DropIndented final : public Step {
 public:
  void apply(Batch& batch) const override {
    batch.sift([&](Row row) {
      const std::string_view line = batch.record(row).raw();
      const bool blank = find_first(line, [](Lanes bytes) {
                           return (bytes != ' ') & (bytes != '\t');
                         }) >= line.size();
      // A table, not branches: which lines go is unpredictable.
      static constexpr std::array reasons{Reason::none, Reason::leading_space, Reason::blank,
                                          Reason::blank};
      return Verdict{reasons[2 * size_t{blank} + (*line.data() == ' ')]};
    });
  }
};

class Lines final : public Command {
 public:
  void add_options(Options& /*options*/) override {}

  Plan plan(InputSet& /*inputs*/, const Settings& /*settings*/) override {
    Plan plan;
    plan.job.format = std::make_unique<RawLinesFormat>();
    plan.job.steps.push_back(std::make_unique<DropIndented>());
    plan.job.encoder = std::make_unique<RawLinesEncoder>();
    return plan;
  }
};

}  // namespace

const CommandEntry lines_command{
    "lines", "drop blank lines and lines that begin with a space",
    "mrclean lines report.txt -o clean.txt\ntail -f app.log | mrclean lines",
    "The other lines keep their order and their bytes.", make_command<Lines>};

}  // namespace mrclean
