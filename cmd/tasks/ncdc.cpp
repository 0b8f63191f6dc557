// The `ncdc` task. A record is a line of fixed width. Its station and its date stand in the same
// places in NOAA's Integrated Surface Data (ISD) and in the short layout, and its temperature does
// not. A temperature is a sign and four digits, and is followed by one character for its quality.

#include <array>

#include "cmd/session/command.h"
#include "core/collect/collectors.h"
#include "core/engine/row_writer.h"
#include "formats/delimited/encoder.h"
#include "formats/lines.h"

namespace mrclean {
namespace {

enum : Slot { year, month, day, station, temperature, quality };
const std::vector<std::string> key_names{"year", "month", "day", "station"};
const std::vector<std::string> stat_names{"max", "min", "mean", "count"};

// A stretch of a record. Offsets count from 0.
struct Place {
  size_t offset;
  size_t size;

  std::string_view in(const char* line) const { return {line + offset, size}; }
};

// A station is known by two numbers, the Air Force's and the Weather Bureau's.
constexpr Place usaf_place{4, 6};
constexpr Place wban_place{10, 5};
constexpr Place year_place{15, 4};
constexpr Place month_place{19, 2};
constexpr Place day_place{21, 2};

struct RecordLayout {
  size_t temperature_offset;
  size_t least_size;
};
constexpr RecordLayout short_layout{45, 51};
constexpr RecordLayout isd_layout{87, 105};
constexpr size_t temperature_size = 5;
constexpr std::string_view missing_temperature = "9999";

// Where the temperature begins, or 0 if the line is in neither layout.
size_t temperature_offset(std::string_view line) {
  const auto has_sign = [&](size_t at) { return at < line.size() && is_sign(line[at]); };
  if (has_sign(short_layout.temperature_offset)) {
    return line.size() >= short_layout.least_size ? short_layout.temperature_offset : 0;
  }
  const bool is_isd =
      has_sign(isd_layout.temperature_offset) && line.size() >= isd_layout.least_size;
  return is_isd ? isd_layout.temperature_offset : 0;
}

class ReadObservation final : public Step {
 public:
  ReadObservation(std::vector<Slot> keys, std::string_view good_codes) : keys_(std::move(keys)) {
    for (const char code : good_codes) is_good_[static_cast<unsigned char>(code)] = true;
  }

  void apply(Batch& batch) const override {
    batch.sift([&](Row row) -> Verdict {
      const std::string_view line = batch.record(row).raw();
      const size_t at = temperature_offset(line);
      if (at == 0) return {is_blank(line) ? Reason::blank : Reason::bad_layout};
      for (const Slot key : keys_) {
        const Field field = key_field(line.data(), key, batch.arena());
        batch.column(key)[row] = field;
        if (key != station && !is_digits(field.text())) return {Reason::bad_layout, key};
      }
      const char& code = line[at + temperature_size];
      batch.column(temperature)[row] = Field({&line[at], temperature_size});
      batch.column(quality)[row] = Field({&code, 1});
      const std::string_view digits(&line[at + 1], temperature_size - 1);
      if (!is_digits(digits)) return {Reason::bad_number, temperature};
      if (digits == missing_temperature) return {Reason::null, temperature};
      if (!is_good_[static_cast<unsigned char>(code)]) return {Reason::quality, quality};
      return {};
    });
  }

 private:
  static Field key_field(const char* line, Slot key, Arena& arena) {
    if (key == year) return Field(year_place.in(line));
    if (key != station) return Field(key == month ? month_place.in(line) : day_place.in(line));
    char* out = arena.room(usaf_place.size + 1 + wban_place.size);
    out = copy_padded(out, usaf_place.in(line));
    out = store(out, '-');
    out = copy_padded(out, wban_place.in(line));
    return Field(arena.keep(out));
  }

  std::vector<Slot> keys_;
  std::array<bool, 256> is_good_{};
};

// This task's mean has twelve places however small it is, which the aggregate mean() does not.
std::unique_ptr<Step> make_mean_step(Slot sum, Slot count, Slot mean) {
  return make_step([=](Batch& batch) {
    const Number* sums = batch.read<Number>(sum);
    const Number* counts = batch.read<Number>(count);
    Number* means = batch.arena().array<Number>(batch.size()).data();
    for (const Row row : batch.rows()) {
      means[row].null = !divide_at(Decimal::quotient_places, sums[row].value, counts[row].value,
                                   means[row].value);
    }
    batch.set_values(mean, means);
  });
}

std::vector<Slot> parse_choices(const Argument& list, const std::vector<std::string>& choices) {
  std::vector<Slot> chosen;
  for (const std::string& name : split(list.text, ',')) {
    chosen.push_back(static_cast<Slot>(parse_choice(trim(name), choices)));
  }
  return chosen;
}

class Ncdc final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("The job");
    options.add("by KEYS", "of year,month,day,station (default: year)",
                [this](const Argument& list) { keys_ = parse_choices(list, key_names); });
    options.add("stat FIGURES", "of max,min,mean,count (default: max)",
                [this](const Argument& list) { stats_ = parse_choices(list, stat_names); });
    options.add("quality CODES", "the quality codes to keep (default: 01459)", good_codes_);
  }

  Plan plan(InputSet& /*inputs*/, const Settings& /*settings*/) override {
    Plan plan;
    Job& job = plan.job;
    job.name_slots(key_names);
    job.name_slots(std::array<std::string, 2>{"temperature", "quality"});
    Grouping grouping{keys_, keys_, std::vector<Type>(keys_.size()), {}, KeyOrder::text};
    Slots written = keys_;
    const auto aggregate = [&](const std::string& name) {
      const Slot input = name == "count" ? no_slot : Slot{temperature};
      const Slot result = job.add_slot(name, ValueType::number);
      grouping.aggregations.push_back(
          {name, &aggregate_function(name), input, ValueType::number, result});
      return result;
    };
    std::vector<std::unique_ptr<Step>> means;
    for (const Slot stat : stats_) {
      if (stat_names[stat] != "mean") {
        written.push_back(aggregate(stat_names[stat]));
        continue;
      }
      written.push_back(job.add_slot("mean", ValueType::number));
      const Slot sum = aggregate("sum");
      const Slot count = aggregate("count");
      means.push_back(make_mean_step(sum, count, written.back()));
    }
    job.format = std::make_unique<RawLinesFormat>(job.add_slot());
    job.add(std::make_unique<ReadObservation>(keys_, good_codes_));
    job.collect(make_group(std::move(grouping)));
    for (std::unique_ptr<Step>& step : means) job.add(std::move(step));
    job.end_in(make_row_writer(make_table_encoder(TableStyle::tsv, std::move(written))));
    plan.advice[Reason::bad_layout] =
        "A line must be NOAA's ISD or the short layout. For NOAA's other forms, use "
        "`mrclean run -f isd-lite` or `mrclean run -f isd-csv`.";
    plan.advice[Reason::bad_number] = plan.advice[Reason::bad_layout];
    return plan;
  }

 private:
  std::vector<Slot> keys_{year};
  std::vector<Slot> stats_{0};  // places in stat_names
  std::string good_codes_ = "01459";
};

}  // namespace

const CommandEntry ncdc_command{
    "ncdc", "the highest temperature of each year",
    "mrclean ncdc noaa/\nmrclean ncdc noaa/ --by station,year --stat min,mean,max",
    "Reads NOAA's ISD records, or the short layout. Temperatures are in tenths of °C.",
    make_command<Ncdc>};

}  // namespace mrclean
