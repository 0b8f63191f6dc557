#include <array>

#include "cmd/cli/syntax_options.h"
#include "cmd/session/command.h"
#include "cmd/tasks/phone_format.h"
#include "core/collect/collectors.h"
#include "core/engine/row_writer.h"
#include "formats/delimited/encoder.h"

namespace mrclean {
namespace phone {
namespace {

enum : Slot { prefix = input_slots };

constexpr size_t prefix_digits = 3;

// Rejects the rows that are not a segment and its names, and gives the others their prefix.
void check_segment(Batch& batch) {
  const Field* segments = batch.column(segment);
  const Field* followers = batch.column(follower);
  const std::array names{batch.column(province), batch.column(city), batch.column(carrier)};
  Field* prefixes = batch.column(prefix);
  batch.sift([&](Row row) -> Verdict {
    if (!is_segment(segments[row].text())) return {Reason::bad_number, segment};
    if (is_further_name(followers[row].text())) return {Reason::bad_layout};
    for (Slot i = 0; i < names.size(); ++i) {
      if (is_number(names[i][row].text())) return {Reason::bad_layout, province + i};
    }
    prefixes[row] = Field({segments[row].data, prefix_digits});
    return {};
  });
}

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
    job.name_slots(
        std::array<std::string, 6>{"segment", "province", "city", "carrier", "follower", "prefix"});
    const Slots written{prefix, province, city, carrier};
    const Slot line = job.add_slot();
    job.format = std::make_unique<PhoneFormat>(syntax_);
    job.add(make_step(check_segment));
    if (first_carrier_)
      job.collect(make_best_rows({{prefix, province, city}}, std::make_shared<Slots>(written)));
    job.add(make_render_step(make_table_encoder(TableStyle::ragged_tsv, written), line));
    job.collect(make_distinct(line));
    job.end_in(make_row_writer(make_line_encoder(line)));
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
