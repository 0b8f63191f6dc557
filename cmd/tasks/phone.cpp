#include "cmd/cli/reading_options.h"
#include "cmd/command.h"
#include "cmd/tasks/phone_format.h"
#include "core/collect/collectors.h"
#include "formats/delimited/encoder.h"

namespace mrclean {
namespace phone {
namespace {

// `place` is the start of `line`, up to the carrier.
enum : Slot { line = input_slots, place };

// Rows of two and of four fields may meet in one output, so the step renders them itself.
class RenderLine final : public Step {
 public:
  void apply(Batch& batch) const override {
    Arena& arena = batch.arena();
    const Field* segments = batch.column(segment);
    const Field* followers = batch.column(follower);
    const std::array columns{batch.column(province), batch.column(city), batch.column(carrier)};
    Field* lines = batch.column(line);
    Field* places = batch.column(place);
    batch.sift([&](Row row) -> Verdict {
      if (!is_segment(segments[row].text())) return {Reason::bad_number, segment};
      if (is_further_name(followers[row].text())) return {Reason::bad_layout};
      char* start = arena.room(2 * size_t{batch.record(row).size} + 16);
      char* out = copy_padded(start, {segments[row].data, 3});
      char* last_name = out;
      const size_t names = columns[1][row].kind == FieldKind::absent ? 1 : 3;
      for (size_t i = 0; i < names; ++i) {
        const std::string_view name = columns[i][row].text();
        if (is_number(name)) return {Reason::bad_layout, static_cast<Slot>(province + i)};
        last_name = out;
        out = write_delimited<'\t'>(store(out, '\t'), name);
      }
      places[row] = Field({start, names == 1 ? out : last_name});
      lines[row] = Field(arena.keep(out));
      return {};
    });
  }
};

class Phone final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("The job");
    options.add("first-carrier", "keep only the first carrier of each prefix and city",
                first_carrier_);
    add_syntax_options(options, syntax_);
  }

  Plan plan(InputSet& /*inputs*/, const Settings& /*settings*/) override {
    Plan plan;
    Job& job = plan.job;
    job.slot_names = {"segment", "province", "city", "carrier", "follower", "line", "place"};
    job.format = std::make_unique<PhoneFormat>(syntax_);
    job.steps.push_back(std::make_unique<RenderLine>());
    job.encoder = make_table_encoder(TableStyle::lines, {{"line", line}}, false);
    if (first_carrier_) job.collectors.push_back(make_dedupe({place}, {line}));
    job.collectors.push_back(make_distinct(job.encoder));
    for (const Reason reason : {Reason::field_count, Reason::bad_number, Reason::bad_layout}) {
      plan.advice[reason] =
          "A row needs a segment of seven digits or more in its first or second field, then "
          "province, city and carrier. If the separator is misread, give --delimiter.";
    }
    return plan;
  }

 private:
  SyntaxOptions syntax_;
  bool first_carrier_ = false;
};

}  // namespace
}  // namespace phone

const CommandEntry phone_command{
    "phone", "distinct prefix, province, city and carrier",
    "mrclean phone segments.txt --encoding gb18030 -o prefixes.tsv",
    "Reads mobile number segments, each followed by its province, city and carrier.",
    make_command<phone::Phone>};

}  // namespace mrclean
