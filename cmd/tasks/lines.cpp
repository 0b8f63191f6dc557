#include <array>

#include "cmd/session/command.h"
#include "core/engine/row_writer.h"
#include "formats/lines.h"

namespace mrclean {
namespace {

void drop_indented(Batch& batch) {
  const Field* lines = batch.column(0);
  // Most lines begin with a visible character, and need no search.
  std::array<Row, most_rows> doubtful;
  size_t count = 0;
  for (const Row row : batch.rows()) {
    doubtful[count] = row;
    count += (lines[row].size == 0) | (static_cast<unsigned char>(*lines[row].data) <= ' ');
  }
  std::array<Reason, most_rows> reasons;
  reasons.fill(Reason::none);
  for (const Row row : std::span(doubtful).first(count)) {
    const std::string_view line = lines[row].text();
    const bool blank = find_first(line, [](Lanes bytes) {
                         return (bytes != ' ') & (bytes != '\t');
                       }) >= line.size();
    // A table, not branches: which lines go is unpredictable.
    static constexpr std::array by_case{Reason::none, Reason::leading_space, Reason::blank,
                                        Reason::blank};
    reasons[row] = by_case[2 * size_t{blank} + (*line.data() == ' ')];
  }
  batch.sift([&](Row row) { return Verdict{reasons[row]}; });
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
