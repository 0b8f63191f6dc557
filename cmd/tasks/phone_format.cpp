#include "cmd/tasks/phone_format.h"

#include <algorithm>
#include <set>

#include "formats/delimited/task_table.h"

namespace mrclean::phone {
namespace {

using Record = Sample::Record;

std::string_view field_of(const Record& record, size_t column) {
  return column < record.fields.size() ? trim(record.fields[column]) : Field().text();
}

bool is_data(const Record& record) {
  return record.fields.size() > 1 &&
         (is_segment(field_of(record, 0)) || is_segment(field_of(record, 1)));
}

bool is_header(const Record& record) {
  static const std::set<std::string> known{
      "prefix",       "pref",       "phone",    "mobile",      "number",   "phonenumber",
      "mobilenumber", "segment",    "province", "mobilearea",  "area",     "region",
      "location",     "place",      "city",     "isp",         "carrier",  "operator",
      "corp",         "mobiletype", "postcode", "zip",         "zipcode",  "postalcode",
      "citycode",     "areacode",   "前缀",     "号码前缀",    "手机前缀", "手机号前缀",
      "号段",         "手机号段",   "号码段",   "手机段",      "号码",     "手机号",
      "手机号码",     "省",         "省份",     "市",          "城市",     "地市",
      "地区",         "归属地",     "运营商",   "服务商",      "卡类型",   "邮编",
      "邮政编码",     "区号",       "区划代码", "行政区划代码"};
  return std::ranges::count_if(record.fields,
                               [](auto name) { return known.contains(name_key(name)); }) >= 2;
}

// How many names follow the segment. Empty fields and nulls after the last do not count.
size_t names_after(const Record& record, size_t segment_column) {
  size_t count = 0;
  for (size_t i = segment_column + 1; i < record.fields.size(); ++i) {
    if (is_number(field_of(record, i))) break;
    if (is_further_name(field_of(record, i))) count = i - segment_column;
  }
  return count;
}

}  // namespace

std::unique_ptr<Decoder> PhoneFormat::open(const Head& head) const {
  const TaskTable table(head.text, syntax_, is_header, is_data);
  const auto votes = [&](auto holds) { return std::ranges::count_if(table.rows(), holds); };
  const auto segments_in = [&](size_t column) {
    return votes([&](const Record& row) { return is_segment(field_of(row, column)); });
  };
  const size_t first = segments_in(1) > 0 && segments_in(1) >= segments_in(0) ? 1 : 0;
  const auto rows_with = [&](size_t names) {
    return votes([&](const Record& row) { return names_after(row, first) == names; });
  };
  const size_t names = rows_with(3) > 0 && rows_with(3) >= rows_with(1) ? 3 : 1;

  // Rows of bare separators have no say.
  std::vector<Record> filled;
  std::ranges::copy_if(table.rows(), std::back_inserter(filled), &Record::filled_width);
  TableLayout layout;
  layout.width = std::max(commonest(filled, &Record::filled_width), first + 1 + names);
  layout.extra = TableLayout::Extra::ignored;
  for (Slot slot = segment; slot < input_slots; ++slot) {
    const size_t column = first + (slot == follower ? names + 1 : slot);
    if (column < layout.width && (slot <= names || slot == follower)) {
      layout.picks.push_back({column, slot});
    } else {
      layout.constants.push_back({slot, ""});
    }
  }
  return table.make_decoder(std::move(layout));
}

}  // namespace mrclean::phone
