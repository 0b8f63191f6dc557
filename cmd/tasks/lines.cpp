#include <array>

#include "cmd/session/command.h"
#include "core/engine/row_writer.h"
#include "formats/lines.h"

namespace mrclean {
namespace {

void drop_indented(Batch& batch) {
  const Field* lines = batch.column(0);
  batch.sift([&](Row row) {
    const std::string_view line = lines[row].text();
    const bool blank = find_first(line, [](Lanes bytes) {
                         return (bytes != ' ') & (bytes != '\t');
                       }) >= line.size();
    // A table, not branches: which lines go is unpredictable.
    static constexpr std::array reasons{Reason::none, Reason::leading_space, Reason::blank,
                                        Reason::blank};
    return Verdict{reasons[2 * size_t{blank} + (*line.data() == ' ')]};
  });
}

class LinesTask final : public Command {
 public:
  void add_options(Options& /*options*/) override {}

  Plan plan(InputSet& /*inputs*/, const Settings& /*settings*/) override {
    Plan plan;
    plan.job.format = std::make_unique<RawLinesFormat>(plan.job.add_slot());
    plan.job.add(make_step(drop_indented));
    plan.job.end_in(make_row_writer(make_line_encoder(0)));
    return plan;
  }
};

}  // namespace

const CommandEntry lines_command{
    "lines", "drop blank lines and lines that begin with a space",
    "mrclean lines report.txt -o clean.txt\ntail -f app.log | mrclean lines",
    "The other lines keep their order and their bytes.", make_command<LinesTask>};

}  // namespace mrclean
