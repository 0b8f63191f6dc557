#include "cmd/tasks/phone_format.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>

#include "formats/delimited/task_table.h"

namespace mrclean::phone {
namespace {

using Record = Sample::Record;

std::string_view field_of(const Record& record, size_t column) {
  return column < record.fields.size() ? trim(record.fields[column]) : Field().text();
}

bool is_data(const Record& record) {
  const auto holds_segment = [](std::string_view field) { return is_segment(trim(field)); };
  return record.fields.size() > 1 && std::ranges::any_of(record.fields, holds_segment);
}

// Which column a header's name means. Other names that such tables have give `follower`, and
// unknown names give no_slot.
Slot meaning_of(std::string_view name) {
  static const std::map<std::string, Slot> meanings = [] {
    constexpr std::array names{
        "phone mobile number phonenumber mobilenumber segment prefix "
        "号段 手机号段 号码段 手机段 号码 手机号 手机号码",
        "province 省 省份", "city 市 城市 地市",
        "isp carrier operator corp mobiletype 运营商 服务商 卡类型",
        "pref mobilearea area region location place postcode zip zipcode postalcode citycode "
        "areacode 前缀 号码前缀 手机前缀 手机号前缀 地区 归属地 邮编 邮政编码 区号 区划代码 "
        "行政区划代码"};
    std::map<std::string, Slot> all;
    for (Slot slot = segment; slot < input_slots; ++slot) {
      for (const std::string& each : split(names[slot], ' ')) all.emplace(each, slot);
    }
    return all;
  }();
  const auto known = meanings.find(name_key(name));
  return known == meanings.end() ? no_slot : known->second;
}

bool are_column_names(std::span<const std::string_view> names) {
  const auto is_known = [](std::string_view name) { return meaning_of(name) != no_slot; };
  return std::ranges::count_if(names, is_known) >= 2;
}

bool is_header(const Record& record) { return are_column_names(record.fields); }

// How many names follow the segment. Empty fields and nulls after the last do not count.
size_t names_after(const Record& record, size_t segment_column) {
  size_t count = 0;
  for (size_t i = segment_column + 1; i < record.fields.size(); ++i) {
    if (is_number(field_of(record, i))) break;
    if (is_further_name(field_of(record, i))) count = i - segment_column;
  }
  return count;
}

// The column that each slot is read from, if there is one.
using Places = std::array<std::optional<size_t>, input_slots>;

ptrdiff_t segments_in(const TaskTable& table, size_t column) {
  return std::ranges::count_if(
      table.rows(), [&](const Record& row) { return is_segment(field_of(row, column)); });
}

// The segment is the first or the second field. It is followed by three names, or by one in which
// the place and the carrier run together. Most rows decide each question.
Places places_by_vote(const TaskTable& table) {
  const ptrdiff_t in_second = segments_in(table, 1);
  const size_t first = in_second > 0 && in_second >= segments_in(table, 0) ? 1 : 0;
  const auto rows_with = [&](size_t names) {
    return std::ranges::count_if(
        table.rows(), [&](const Record& row) { return names_after(row, first) == names; });
  };
  if (rows_with(3) > 0 && rows_with(3) >= rows_with(1)) {
    return {first, first + 1, first + 2, first + 3, first + 4};
  }
  return {first, first + 1, std::nullopt, std::nullopt, first + 2};
}

// Only a header that names all four columns has a say.
std::optional<Places> places_by_name(const TaskTable& table) {
  if (table.header() == nullptr) return std::nullopt;
  Places places;
  ptrdiff_t most_segments = 0;
  for (size_t column = 0; column < table.header()->fields.size(); ++column) {
    const Slot slot = meaning_of(table.header()->fields[column]);
    if (slot == segment && segments_in(table, column) > most_segments) {
      most_segments = segments_in(table, column);
      places[segment] = column;
    }
    if (slot > segment && slot < follower && !places[slot]) places[slot] = column;
  }
  const bool complete = places[segment] && places[province] && places[city] && places[carrier];
  return complete ? std::optional(places) : std::nullopt;
}

HeaderMatch judge_later_header(std::span<const std::string_view> names, const Places& places) {
  if (!are_column_names(names)) return HeaderMatch::none;
  for (const Slot slot : {province, city, carrier}) {
    const bool is_moved = places[city] && *places[slot] < names.size() &&
                          meaning_of(names[*places[slot]]) != slot &&
                          std::ranges::count(names, slot, meaning_of) > 0;
    if (is_moved) return HeaderMatch::other_order;
  }
  return HeaderMatch::same;
}

}  // namespace

std::unique_ptr<Decoder> PhoneFormat::open(const Head& head) const {
  const TaskTable table(head.text, syntax_, is_header, is_data);
  const Places places = places_by_name(table).value_or(places_by_vote(table));
  // Rows of bare separators have no say.
  std::vector<Record> filled;
  std::ranges::copy_if(table.rows(), std::back_inserter(filled), &Record::filled);
  TableLayout layout;
  layout.width = commonest(filled, &Record::filled);
  layout.judge_names = [places](auto names) { return judge_later_header(names, places); };
  layout.extra = TableLayout::Extra::ignored;
  for (Slot slot = segment; slot < input_slots; ++slot) {
    const std::optional<size_t> column = places[slot];
    if (column && slot != follower) layout.width = std::max(layout.width, *column + 1);
    if (column && *column < layout.width) {
      layout.picks.push_back({*column, slot});
    } else {
      layout.constants.push_back({slot, ""});
    }
  }
  return table.make_decoder(std::move(layout));
}

}  // namespace mrclean::phone
