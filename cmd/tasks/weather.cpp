#include <algorithm>

#include "cmd/command.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/collect/collectors.h"
#include "core/data/names.h"
#include "formats/delimited/encoder.h"
#include "formats/json/decoder.h"

namespace mrclean {
namespace {

class RequireSomeKey final : public Step {
 public:
  explicit RequireSomeKey(size_t slots) : slots_(slots) {}

  void apply(Batch& batch) const override {
    batch.sift([&](Row row) {
      for (Slot slot = 0; slot < slots_; ++slot) {
        if (batch.column(slot)[row].kind != FieldKind::absent) return Verdict{};
      }
      return Verdict{Reason::bad_layout};
    });
  }

 private:
  size_t slots_;
};

void check_keys(const std::vector<std::string>& wanted, const Tally& tally) {
  const auto missing = std::ranges::find_if(
      wanted, [&](const std::string& key) { return !tally.keys_found.contains(key); });
  if (!tally.saw_object || missing == wanted.end()) return;
  const std::vector<std::string> seen(tally.keys_seen.begin(), tally.keys_seen.end());
  throw usage_error("no object has the key {}. Choose keys with --fields; those seen are: {}",
                    in_quotes(*missing), seen.empty() ? "none" : join(seen, ", "));
}

class Weather final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("The job");
    options.add("fields KEYS", "keys to join (default: city,date,weather,temp,wind)", fields_);
    options.add("trim", "remove the spaces around values", trim_);
  }

  Plan plan(InputSet& /*inputs*/, const Settings& /*settings*/) override {
    Plan plan;
    std::vector<std::string>& keys = plan.job.slot_names;
    JsonLayout layout;
    layout.trim = trim_;
    std::vector<Slot> written;
    for (const std::string_view field : split_list(fields_)) {
      const std::string key = plain_name(field);
      written.push_back(static_cast<Slot>(std::ranges::find(keys, key) - keys.begin()));
      if (written.back() < keys.size()) continue;
      keys.push_back(key);
      layout.columns.push_back({key, written.back()});
    }
    plan.job.format = std::make_unique<JsonFormat>(std::move(layout));
    plan.job.steps.push_back(std::make_unique<RequireSomeKey>(keys.size()));
    plan.job.encoder = make_table_encoder(TableStyle::csv, std::move(written));
    plan.job.collectors.push_back(make_distinct(plan.job.encoder));
    plan.advice[Reason::bad_layout] =
        "The objects have none of the keys; choose others with --fields.";
    plan.check = [keys](const Tally& tally) { check_keys(keys, tally); };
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
