#include "cmd/tasks/bike_format.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>

#include "cmd/cli/options.h"
#include "cmd/tasks/bike_names.h"
#include "core/base/error.h"
#include "formats/delimited/task_table.h"

namespace mrclean::bike {
namespace {

using Record = Sample::Record;

constexpr size_t coordinate_count = 4;

bool names_enough(const std::vector<Slot>& slots) {
  constexpr ptrdiff_t least_known_names = 3;
  return std::ssize(slots) - std::ranges::count(slots, no_slot) >= least_known_names;
}

bool is_header(const Record& record) { return names_enough(match_header(record.fields)); }

// A later header must put no column elsewhere than `columns` does, unless the user gave those.
HeaderMatch judge_later_header(std::span<const std::string_view> names,
                               const std::vector<Slot>& columns, bool given) {
  const std::vector<Slot> slots = match_header(names);
  if (!names_enough(slots)) return HeaderMatch::none;
  for (size_t i = 0; i < slots.size() && !given; ++i) {
    const bool is_read = slots[i] != no_slot && std::ranges::count(columns, slots[i]) > 0;
    if (is_read && (i >= columns.size() || columns[i] != slots[i])) return HeaderMatch::other_order;
  }
  return HeaderMatch::same;
}

// A row of data has at least two times and four coordinates. A coordinate may begin with a sign.
bool is_data(const Record& record) {
  const auto is_numeric = [](std::string_view field) {
    field = trim(field);
    return field.size() > 1 ? is_digit(field[0]) || is_digit(field[1]) : is_digits(field);
  };
  constexpr ptrdiff_t least_numeric_fields = 6;
  return std::ranges::count_if(record.fields, is_numeric) >= least_numeric_fields;
}

// A trip seldom spans a degree, which tells the order of its four coordinates. Returns 1 if it is
// that short only as lon, lon, lat, lat, and -1 if only in the usual order lon, lat, lon, lat.
int coordinate_vote(const Record& row, size_t first, char point) {
  std::array<Decimal, coordinate_count> numbers;
  if (row.fields.size() < first + numbers.size()) return 0;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (parse_decimal(row.fields[first + i], point, numbers[i]) != NumberStatus::ok) return 0;
  }
  const auto near = [&](size_t a, size_t b) {
    Decimal span;
    return subtract(numbers[a], numbers[b], span) && abs(span) < Decimal(1);
  };
  return int{near(0, 1) && near(2, 3)} - int{near(0, 2) && near(1, 3)};
}

// The columns of an input without a header.
std::vector<Slot> usual_columns(const TaskTable& table, bool city_is_given, char point,
                                std::vector<std::string>& notes) {
  std::vector<Slot> columns(column_names.size());
  std::iota(columns.begin(), columns.end(), Slot{0});
  if (city_is_given && commonest(table.rows(), &Record::filled) == columns.size() - 1) {
    std::erase(columns, city);
  }
  const size_t first = columns.size() - coordinate_count;
  int votes = 0;
  for (const Record& row : table.rows()) votes += coordinate_vote(row, first, point);
  if (votes > 0) {
    std::swap(columns[first + 1], columns[first + 2]);
    notes.emplace_back(
        "coordinates were read in the order start_lon end_lon start_lat end_lat, in which the "
        "first trips are short; --columns overrides that");
  }
  return columns;
}

[[noreturn]] void fail_missing(const Head& head, const Record* header,
                               const std::vector<std::string>& missing) {
  std::string advice = "Name the columns by position with --columns";
  if (std::ranges::count(missing, "city") > 0) {
    advice = missing.size() == 1 ? "Give the city with --city NAME"
                                 : advice + ", and the city with --city";
  }
  if (header == nullptr) throw usage_error("--columns lacks {}. {}.", join(missing, ", "), advice);
  std::vector<std::string> seen;
  std::ranges::transform(header->fields, std::back_inserter(seen), in_quotes);
  throw usage_error("{}:{}: the header has no column for {}. {}.\nIts names are {}", head.name,
                    header->line + 1, join(missing, ", "), advice, join(seen, ", "));
}

}  // namespace

std::vector<Slot> parse_columns(std::string_view list) {
  std::vector<Slot> columns;
  for (const std::string& name : split(list, ',')) {
    const Slot slot =
        trim(name) == "_" ? no_slot : static_cast<Slot>(parse_choice(trim(name), column_names));
    if (slot != no_slot && std::ranges::count(columns, slot) > 0) {
      throw usage_error("{} is named twice", in_quotes(name));
    }
    columns.push_back(slot);
  }
  return columns;
}

std::unique_ptr<Decoder> BikeFormat::open(const Head& head) const {
  const TaskTable table(head.text, options_.syntax, is_header, is_data);
  const Record* header = table.header();
  const bool by_name = options_.columns.empty() && header != nullptr;
  std::vector<std::string> notes;
  std::vector<Slot> columns = options_.columns;
  if (by_name) columns = match_header(std::span(header->fields).first(header->filled));
  if (columns.empty())
    columns = usual_columns(table, !options_.city.empty(), Field(text_kind_).decimal_mark(), notes);

  TableLayout layout;
  layout.style.kind = text_kind_;
  layout.width = std::max(columns.size(), header != nullptr ? header->filled : 0);
  layout.judge_names = [columns, given = !options_.columns.empty()](auto names) {
    return judge_later_header(names, columns, given);
  };
  const auto place_of = [&](Slot slot) {
    return static_cast<size_t>(std::ranges::find(columns, slot) - columns.begin());
  };
  std::vector<std::string> missing;
  for (Slot slot = 0; slot < column_names.size(); ++slot) {
    if (place_of(slot) < columns.size()) {
      layout.picks.push_back({place_of(slot), slot});
    } else if (slot == trip) {
      layout.constants.push_back({slot, ""});
    } else if (slot == city && !options_.city.empty()) {
      layout.constants.push_back({slot, options_.city});
    } else {
      missing.push_back(column_names[slot]);
    }
  }
  if (!missing.empty()) fail_missing(head, by_name ? header : nullptr, missing);
  if (place_of(city) < columns.size() && !options_.city.empty()) {
    notes.emplace_back("it has a city column, so --city was not used");
  }
  std::unique_ptr<Decoder> decoder = table.make_decoder(std::move(layout));
  decoder->notes = std::move(notes);
  return decoder;
}

}  // namespace mrclean::bike
