#include "cmd/cli/reading_options.h"
#include "cmd/command.h"
#include "cmd/tasks/bike_degrees.h"
#include "cmd/tasks/bike_format.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/time_digits.h"
#include "core/collect/collectors.h"
#include "formats/delimited/encoder.h"

namespace mrclean {
namespace bike {
namespace {

enum : Slot { start_text = end_lat + 1, end_text, lon_change, lat_change };

bool is_id(std::string_view text) {
  return !holds_any(text, [](Lanes bytes) {
    return (bytes - '0' > 9) & ((bytes | 0x20) - 'a' > 25) & (bytes != '-') & (bytes != '_');
  });
}

struct Spelling {
  Dialect dialect;
  std::optional<TimeReader> time_reader;
  TimeWriter time_writer{"%Y-%m-%d %H:%M"};
};

class CleanTrip final : public Step {
 public:
  explicit CleanTrip(Spelling spelling) : spelling_(std::move(spelling)) {}

  void apply(Batch& batch) const override {
    drop_nulls(batch);
    rewrite_time(batch, start, start_text);
    rewrite_time(batch, end, end_text);
    const Field* ids = batch.column(bike);
    batch.sift([&](Row row) {
      return is_id(ids[row].text()) ? Verdict{} : Verdict{Reason::bad_number, bike};
    });
  }

 private:
  void drop_nulls(Batch& batch) const {
    const Nulls& nulls = spelling_.dialect.nulls;
    std::array<const Field*, end_lat + 1> columns{};
    for (Slot slot = trip; slot <= end_lat; ++slot) columns[slot] = batch.column(slot);
    batch.sift([&](Row row) -> Verdict {
#pragma GCC unroll 11
      for (Slot slot = trip; slot <= end_lat; ++slot) {
        const Field& field = columns[slot][row];
        if (nulls.contains(field.text()) && field.kind != FieldKind::absent) [[unlikely]] {
          note_date_orders(batch, row);
          return {Reason::null, slot};
        }
      }
      return {};
    });
  }

  // A row that is dropped still shows which way round its input's dates are.
  void note_date_orders(Batch& batch, Row row) const {
    CivilTime time;
    for (const Slot slot : {start, end}) read_time(batch, row, slot, time);
  }

  bool read_time(Batch& batch, Row row, Slot slot, CivilTime& time) const {
    const std::string_view text = batch.column(slot)[row].text();
    if (spelling_.time_reader) return spelling_.time_reader->read(text, time);
    DateOrder order = DateOrder::plain;
    const bool valid = parse_time(text, time, order);
    batch.tally().note_date(order, batch.record(row).line, text, slot);
    return valid;
  }

  [[gnu::flatten]] void rewrite_time(Batch& batch, Slot source, Slot target) const {
    if (spelling_.time_reader) {
      return batch.sift([&](Row row) { return rewrite_any_time(batch, row, source, target); });
    }
    const Lanes* read = batch.read_digits(source, TimeDigits::stencils());
    const TimeWriter& writer = spelling_.time_writer;
    Field* written = batch.column(target);
    Arena& arena = batch.arena();
    Tally& tally = batch.tally();
    batch.sift([&](Row row) {
      const TimeDigits digits(read[row]);
      if (!digits.is_time(TimeOfDay::required)) [[unlikely]] {
        return rewrite_any_time(batch, row, source, target);
      }
      tally.count_date(digits.order());
      written[row] = Field(arena.keep(digits.write(arena.room(writer.longest()), writer)));
      return Verdict{};
    });
  }

  [[gnu::noinline]] Verdict rewrite_any_time(Batch& batch, Row row, Slot source,
                                             Slot target) const {
    CivilTime time;
    if (!read_time(batch, row, source, time)) {
      // The end date has a say too, or a day-first row would count half as much as any other.
      if (source == start) read_time(batch, row, end, time);
      return {Reason::bad_time, source};
    }
    const TimeWriter& writer = spelling_.time_writer;
    Arena& arena = batch.arena();
    batch.column(target)[row] = Field(arena.keep(writer.write(arena.room(writer.longest()), time)));
    return {};
  }

  Spelling spelling_;
};

class Bike final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("The job");
    options.add("city NAME", "the city of input that has no such column", format_.city);
    options.add("columns a,b,_,c", "the columns by position; _ is one to pass over",
                [this](const Argument& list) { format_.columns = parse_columns(list.text); });
    options.add("time-input PATTERN", "read times by a pattern, such as '%d/%m/%Y %H:%M'",
                [this](const Argument& pattern) { spelling_.time_reader.emplace(pattern.text); });
    options.add("time-format PATTERN", "write times by a strftime pattern, or zh",
                [this](const Argument& pattern) {
                  spelling_.time_writer =
                      TimeWriter(pattern.text == "zh" ? "%Y年%-m月%-d日 %H:%M" : pattern.text);
                });
    add_syntax_options(options, format_.syntax);
    add_dialect_options(options, spelling_.dialect);
  }

  Plan plan(InputSet& /*inputs*/, const Settings& /*settings*/) override {
    if (!is_utf8(format_.city)) throw usage_error("--city: the name is not UTF-8");
    Plan plan;
    Job& job = plan.job;
    job.slot_names = column_names;
    job.slot_names.insert(job.slot_names.end(), {"start", "end", "lon_change", "lat_change"});
    job.format = std::make_unique<BikeFormat>(format_, spelling_.dialect.decimal_point);
    job.steps.push_back(std::make_unique<CleanTrip>(spelling_));
    const char point = plan.decimal_point = spelling_.dialect.decimal_point;
    job.steps.push_back(make_degree_change(start_lon, end_lon, 180, point, lon_change));
    job.steps.push_back(make_degree_change(start_lat, end_lat, 90, point, lat_change));
    job.encoder = make_table_encoder(
        TableStyle::tsv, {start_text, end_text, bike, from, to, city, lon_change, lat_change});
    job.collectors.push_back(
        make_sort({{city, KeyOrder::text}, {bike, KeyOrder::identifier}}, true, {}, job.encoder));
    job.part_extension = ".txt";

    plan.day_first_advice = "If the day comes first, give --time-input '%d/%m/%Y %H:%M'.";
    plan.advice[Reason::field_count] = fmt::format(
        "A row needs the columns {}. Name others with --columns, a missing city with --city, and "
        "the separator with --delimiter.",
        join(column_names, " "));
    plan.advice[Reason::bad_time] =
        "Say how times are written, such as --time-input '%m/%d/%y %H:%M', or where they stand, "
        "with --columns.";
    plan.advice[Reason::bad_number] = plan.advice[Reason::out_of_range] =
        "An id is digits or a code such as W20784, and a coordinate is plain degrees such as "
        "-73.98. "
        "If the columns stand in another order, name them with --columns.";
    return plan;
  }

 private:
  FormatOptions format_;
  Spelling spelling_;
};

}  // namespace
}  // namespace bike

const CommandEntry bike_command{
    "bike", "clean bike-share trips, one file per city",
    "mrclean bike trips.tsv -o by-city\nmrclean bike citibike.csv --city NYC -o by-city",
    "Drops rows with a null, rewrites times, turns coordinates into differences, and\n"
    "sorts by city and bike. Columns are found by a header's names, or else are:\n"
    "trip start end bike from to city start_lon start_lat end_lon end_lat",
    make_command<bike::Bike>};

}  // namespace mrclean
