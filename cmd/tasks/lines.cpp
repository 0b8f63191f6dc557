#include <array>
#include <cassert>

#include "cmd/session/command.h"
#include "core/engine/row_writer.h"
#include "formats/lines.h"

namespace mrclean {
namespace {

constexpr Slot line_slot = 0;

void drop_indented(Batch& batch) {
  const Field* lines = batch.column(line_slot);
  // Most lines begin with a visible character, and need no search. The others are listed without a
  // branch: each row is written to the list, whose end moves past it only if it is in doubt.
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
    const bool is_indented = *line.data() == ' ';
    // Which lines go is unpredictable, so a table takes the place of branches.
    static constexpr Reason by_blank_and_indented[2][2]{{Reason::none, Reason::leading_space},
                                                        {Reason::blank, Reason::blank}};
    reasons[row] = by_blank_and_indented[blank][is_indented];
  }
  batch.sift([&](Row row) { return Verdict{reasons[row]}; });
}

class LinesTask final : public Command {
 public:
  void add_options(Options& /*options*/) override {}

  Plan plan(InputSet& /*inputs*/, const Settings& /*settings*/) override {
    Plan plan;
    const Slot line = plan.job.add_slot();
    assert(line == line_slot);
    plan.job.format = std::make_unique<RawLinesFormat>(line);
    plan.job.add(make_step(drop_indented));
    plan.job.end_in(make_row_writer(make_line_encoder(line)));
    return plan;
  }
};

}  // namespace

const CommandEntry lines_command{
    "lines", "drop blank lines and lines that begin with a space",
    "mrclean lines report.txt -o clean.txt\ntail -f app.log | mrclean lines",
    "The other lines keep their order and their bytes.", make_command<LinesTask>};

}  // namespace mrclean
