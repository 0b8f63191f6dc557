// The `bike` task. One step reads a batch's times, rejects its bad rows and subtracts its
// coordinates. The rows are then rendered as lines, so that the sort by city and bike only copies.

#include <array>

#include "cmd/cli/syntax_options.h"
#include "cmd/session/command.h"
#include "cmd/tasks/bike_format.h"
#include "core/collect/collectors.h"
#include "core/engine/row_writer.h"
#include "formats/delimited/encoder.h"

namespace mrclean {
namespace bike {
namespace {

constexpr int64_t largest_longitude = 180;
constexpr int64_t largest_latitude = 90;

// Whether padded text has only ASCII letters, digits, - and _. Lanes are unsigned, so a subtraction
// and a comparison test a range.
bool is_id(std::string_view text) {
  return !holds_any(text, [](Lanes bytes) {
    constexpr char lower_case_bit = 0x20;
    const auto is_no_digit = bytes - '0' > '9' - '0';
    const auto is_no_letter = (bytes | lower_case_bit) - 'a' > 'z' - 'a';
    return is_no_digit & is_no_letter & (bytes != '-') & (bytes != '_');
  });
}

// Every row shows which way round its input's dates are, so this comes before any is dropped.
void read_times(Batch& batch, Slot slot, const std::optional<TimeReader>& reader,
                const Reading& dates) {
  const Field* texts = batch.column(slot);
  Time* times = batch.arena().array<Time>(batch.size()).data();
  batch.keep_values(slot, times);
  const FirstYear first_year = batch.type(slot).dialect().first_year;
  std::array<Fit, most_rows> each{};
  if (reader) {
    for (const Row row : batch.rows())
      times[row].null = !reader->read(texts[row].text(), times[row].value, first_year);
  } else {
    parse_times(texts, batch.rows(), {.needs_clock = true, .first_year = first_year}, times,
                each.data());
  }
  Fits fits;
  for (const Row row : batch.rows()) {
    fits.count(each[row], row);
    fits.count_doubt(times[row], row);
  }
  dates.count(fits, texts, slot, batch);
}

// Rejects a row for all that can be wrong with it but the values of its coordinates, in one pass.
void sift_trips(Batch& batch, const TimeWriter& writer) {
  const Type& type = batch.type(trip);
  std::array<const Field*, end_lat + 1> columns{};
  for (Slot slot = trip; slot <= end_lat; ++slot) columns[slot] = batch.column(slot);
  const auto is_null = [&](Slot slot, Row row) {
    return type.is_null(columns[slot][row]) && columns[slot][row].kind != FieldKind::absent;
  };
  // A coordinate that has been read as a number need not be compared with the null words.
  std::array<const Number*, end_lat + 1> degrees{};
  for (Slot slot = start_lon; slot <= end_lat; ++slot) degrees[slot] = batch.read<Number>(slot);
  const Time* starts = batch.values<Time>(start);
  const Time* ends = batch.values<Time>(end);
  const auto is_bad = [&](const Time& time) { return time.null || !writer.can_write(time.value); };
  batch.sift([&](Row row) -> Verdict {
#pragma GCC unroll 11
    for (Slot slot = trip; slot <= end_lat; ++slot) {
      if ((slot < start_lon || degrees[slot][row].null) && is_null(slot, row)) [[unlikely]] {
        return {Reason::null, slot};
      }
    }
    if (is_bad(starts[row])) return {Reason::bad_time, start};
    if (is_bad(ends[row])) return {Reason::bad_time, end};
    return is_id(columns[bike][row].text()) ? Verdict{} : Verdict{Reason::bad_number, bike};
  });
}

void write_times(Batch& batch, Slot source, const TimeWriter& writer, Slot target) {
  writer.write(batch.values<Time>(source), batch.rows(), batch.column(target), batch.arena());
}

// Puts `last` less `first` in `target`. Rejects a row unless both are numbers from -limit to limit.
void subtract_degrees(Batch& batch, Slot first, Slot last, const Threshold& limit, Slot target) {
  const Number* befores = batch.read<Number>(first);
  const Number* afters = batch.read<Number>(last);
  Number* changes = batch.arena().array<Number>(batch.size()).data();
  const auto is_good = [&](const Number& degrees) {
    return !degrees.null && limit.bounds(degrees.value);
  };
  batch.sift([&](Row row) -> Verdict {
    if (is_good(befores[row]) && is_good(afters[row]) &&
        subtract(afters[row].value, befores[row].value, changes[row].value)) [[likely]] {
      changes[row].null = false;
      return {};
    }
    changes[row].null = true;
    const Slot blamed = is_good(befores[row]) ? last : first;
    Decimal unused;
    const NumberStatus status = batch.type(blamed).read(batch.column(blamed)[row], unused);
    return {reason_for(status), blamed};
  });
  batch.set_values(target, changes);
}

class Bike final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("The job");
    options.add("city NAME", "the city of input that has no such column", format_.city);
    options.add("columns a,b,_,c", "the columns by position; _ is one to pass over",
                [this](const Argument& list) { format_.columns = parse_columns(list.text); });
    options.add("time-input PATTERN", "read times by a pattern, such as '%d/%m/%Y %H:%M'",
                [this](const Argument& pattern) { time_reader_.emplace(pattern.text); });
    options.add("time-format PATTERN", "write times by a strftime pattern, or zh",
                [this](const Argument& pattern) {
                  time_writer_ =
                      TimeWriter(pattern.text == "zh" ? "%Y年%-m月%-d日 %H:%M" : pattern.text);
                });
    add_syntax_options(options, format_.syntax);
    add_dialect_options(options, dialect_);
  }

  Plan plan(InputSet& /*inputs*/, const Settings& /*settings*/) override {
    if (!is_utf8(format_.city)) throw usage_error("--city: the name is not UTF-8");
    Plan plan;
    Job& job = plan.job;
    job.format = std::make_unique<BikeFormat>(format_, dialect_.text_kind());
    dialect_.groups_digits = false;
    job.name_slots(column_names, dialect_);
    const Reading dates = job.audit.add_reading("", ValueType::time);
    const Slot start_text = job.add_slot();
    const Slot end_text = job.add_slot();
    const Slot lon_change = job.add_slot({}, ValueType::number);
    const Slot lat_change = job.add_slot({}, ValueType::number);
    const Slot line = job.add_slot();
    job.add(make_step([=, this, most_lon = Threshold(Decimal(largest_longitude)),
                       most_lat = Threshold(Decimal(largest_latitude))](Batch& batch) {
      read_times(batch, start, time_reader_, dates);
      read_times(batch, end, time_reader_, dates);
      sift_trips(batch, time_writer_);
      write_times(batch, start, time_writer_, start_text);
      write_times(batch, end, time_writer_, end_text);

      subtract_degrees(batch, start_lon, end_lon, most_lon, lon_change);
      subtract_degrees(batch, start_lat, end_lat, most_lat, lat_change);
    }));
    job.add(make_render_step(
        make_table_encoder(TableStyle::tsv,
                           {start_text, end_text, bike, from, to, city, lon_change, lat_change}),
        line));
    job.collect(make_sort({{city, KeyOrder::text}, {bike, KeyOrder::identifier}},
                          std::make_shared<Slots>(1, line)));
    job.end_in(make_row_writer(make_line_encoder(line), city));
    plan.dialect = dialect_;
    job.part_extension = ".txt";

    plan.day_first_advice = "If the day comes first, give --time-input '{}'.";
    plan.advice[Reason::field_count] = fmt::format(
        "A row needs the columns {}. Name others with --columns, a missing city with --city, and "
        "the separator with --delimiter.",
        join(column_names, " "));
    plan.advice[Reason::bad_time] =
        "Say how times are written, such as --time-input '%m/%d/%y %H:%M', or where they stand, "
        "with --columns.";
    plan.advice[Reason::bad_number] =
        "An id is digits or a code such as W20784, and a coordinate is plain degrees such as "
        "-73.98. If the columns stand in another order, name them with --columns.";
    plan.advice[Reason::out_of_range] = plan.advice[Reason::bad_number];
    return plan;
  }

 private:
  FormatOptions format_;
  Dialect dialect_{Nulls::of_tasks()};
  std::optional<TimeReader> time_reader_;
  TimeWriter time_writer_{"%Y-%m-%d %H:%M"};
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
