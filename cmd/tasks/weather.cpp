#include <algorithm>

#include "cmd/session/command.h"
#include "core/collect/collectors.h"
#include "core/data/names.h"
#include "core/engine/row_writer.h"
#include "formats/delimited/encoder.h"
#include "formats/json/decoder.h"

namespace mrclean {
namespace {

// The counter `objects` is followed by one for each key, which stays 0 until an object has the key.
Counter counter_of_key(Counter objects, Slot key) { return objects + 1 + key; }

// Rejects the objects that have none of the keys, which are in the first slots.
void require_some_key(Batch& batch, size_t keys, Counter objects) {
  const auto has = [&](Slot key, Row row) {
    return batch.column(key)[row].kind != FieldKind::absent;
  };
  batch.tally().add(objects, batch.rows().size());
  for (Slot key = 0; key < keys; ++key) {
    const bool is_seen = std::ranges::any_of(batch.rows(), [&](Row row) { return has(key, row); });
    batch.tally().add(counter_of_key(objects, key), is_seen);
  }
  batch.sift([&](Row row) {
    for (Slot key = 0; key < keys; ++key) {
      if (has(key, row)) return Verdict{};
    }
    return Verdict{Reason::bad_layout};
  });
}

// Throws a usage error for a wanted key that no object has. `seen` are the keys of the first rows.
void check_keys(const std::vector<std::string>& wanted, std::vector<std::string> seen,
                Counter objects, const Tally& tally) {
  constexpr size_t most_shown = 40;
  std::ranges::sort(seen);
  seen.resize(std::min(seen.size(), most_shown));
  for (Slot key = 0; key < wanted.size() && tally.count(objects) > 0; ++key) {
    if (tally.count(counter_of_key(objects, key)) > 0) continue;
    throw usage_error("no object has the key {}. Choose keys with --fields; those seen are: {}",
                      in_quotes(wanted[key]), seen.empty() ? "none" : join(seen, ", "));
  }
}

class Weather final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("The job");
    options.add("fields KEYS", "keys to join (default: city,date,weather,temp,wind)", fields_);
    options.add("trim", "remove the spaces around values", trim_);
  }

  Plan plan(InputSet& inputs, const Settings& /*settings*/) override {
    Plan plan;
    std::vector<std::string> keys;
    JsonLayout layout;
    if (trim_) layout.style.trim = Trim::white_space;
    std::vector<Slot> written;
    for (const std::string_view field : split_list(fields_)) {
      const std::string key = plain_name(field);
      written.push_back(static_cast<Slot>(std::ranges::find(keys, key) - keys.begin()));
      const bool is_repeat = written.back() < keys.size();
      if (is_repeat) continue;
      keys.push_back(key);
      layout.columns.push_back({key, written.back()});
    }
    Job& job = plan.job;
    job.name_slots(keys);
    const Slot line = job.add_slot();
    job.format = std::make_unique<JsonFormat>(std::move(layout));
    const auto count = static_cast<uint32_t>(keys.size());
    const Counter objects = job.audit.add_counters(1 + count);
    job.add(make_step([=](Batch& batch) { require_some_key(batch, count, objects); }));
    job.add(make_render_step(make_table_encoder(TableStyle::csv, std::move(written)), line));
    job.collect(make_distinct(line));
    job.end_in(make_row_writer(make_line_encoder(line)));
    plan.advice[Reason::bad_layout] =
        "The objects have none of the keys; choose others with --fields.";
    std::vector<std::string> seen;
    const auto has_first_rows = [&](std::string_view text) {
      return job.format->has_first_rows(text);
    };
    if (!inputs.list().empty())
      seen = JsonFirstRows(inputs.reader(0).head(has_first_rows).text, {}).columns().names;
    plan.check = [=](const Tally& tally) { check_keys(keys, seen, objects, tally); };
    return plan;
  }

 private:
  std::string fields_ = "city,date,weather,temp,wind";
  bool trim_ = false;
};

}  // namespace

const CommandEntry weather_command{
    "weather", "JSON lines to sorted, distinct comma text",
    "mrclean weather scraped.jsonl --trim -o weather.csv",
    "Reads one object a line, or one array of objects. A missing key is left empty.",
    make_command<Weather>};

}  // namespace mrclean
