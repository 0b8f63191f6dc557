#include "cmd/tasks/bike_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cmd/tasks/bike_format.h"
#include "formats/delimited/task_table.h"

namespace mrclean::bike {
namespace {

struct Meaning {
  Slot slot;
  size_t rank;  // lower is better
};
using Vocabulary = std::map<std::string, Meaning, std::less<>>;

// Adds the `names` of a column, of which the most telling comes first. A * in a name stands for
// each of the `words`, which mean one end of a trip.
void add_names(Vocabulary& vocabulary, Slot slot, std::string_view names,
               std::string_view words = "") {
  size_t rank = 0;
  for (const std::string& name : split(names, ' ')) {
    const size_t star = name.find('*');
    for (const std::string& word : split(words, ' ')) {
      std::string spelling = name;
      if (star != name.npos) spelling.replace(star, 1, word);
      vocabulary.emplace(std::move(spelling), Meaning{slot, rank});
    }
    ++rank;
  }
}

Vocabulary make_vocabulary() {
  constexpr std::string_view starts =
      "start started starting begin from origin departure checkout "
      "开始 起始 出发 起点 借车 租车";
  constexpr std::string_view ends =
      "end ended ending stop stopped finish to destination dest arrival return checkin "
      "结束 终止 到达 终点 目的 还车";
  constexpr std::string_view times =
      "*time *at *datetime *dateandtime *timestamp *timelocal trip*time *时间 *date *日期";
  constexpr std::string_view places =
      "*stationname *kioskname *name *station *kiosk *location *place *地 *地点 *站点 *站 "
      "*stationid *stationnumber *stationcode *kioskid *站点id *站点编号";
  constexpr std::string_view longitudes =
      "*lon *lng *long *longitude *stationlongitude *stationlon *stationlng *stationlong "
      "*locationlongitude *locationx *经度 *地经度 *站经度 *站点经度 *位置经度";
  constexpr std::string_view latitudes =
      "*lat *latitude *stationlatitude *stationlat *locationlatitude *locationy "
      "*纬度 *地纬度 *站纬度 *站点纬度 *位置纬度";
  Vocabulary vocabulary;
  add_names(vocabulary, trip,
            "tripid trip rideid rentalid orderid 骑行id 行程id 订单id 订单号 订单编号 骑行编号");
  add_names(vocabulary, start, fmt::format("{} start started", times), starts);
  add_names(vocabulary, end, fmt::format("{} end ended stop", times), ends);
  add_names(vocabulary, bike,
            "bikeid bike bikenumber bikeno bikenr bicycleid vehicleid "
            "车辆id 单车id 自行车id 车辆编号 单车编号 自行车编号 车辆号 车号");
  add_names(vocabulary, from, fmt::format("from {} origin 起点", places), starts);
  add_names(vocabulary, to, fmt::format("to {} destination 终点", places), ends);
  add_names(vocabulary, city, "city cityname 所在城市 城市 城市名称");
  add_names(vocabulary, start_lon, longitudes, starts);
  add_names(vocabulary, start_lat, latitudes, starts);
  add_names(vocabulary, end_lon, longitudes, ends);
  add_names(vocabulary, end_lat, latitudes, ends);
  return vocabulary;
}

}  // namespace

std::vector<Slot> match_header(std::span<const std::string_view> names) {
  static const Vocabulary vocabulary = make_vocabulary();
  std::vector<Slot> slots(names.size(), no_slot);
  std::vector<size_t> best_rank(column_names.size(), SIZE_MAX);
  for (size_t i = 0; i < names.size(); ++i) {
    const auto known = vocabulary.find(name_key(names[i]));
    if (known == vocabulary.end()) continue;
    const auto [slot, rank] = known->second;
    if (rank >= best_rank[slot]) continue;
    best_rank[slot] = rank;
    std::ranges::replace(slots, slot, no_slot);
    slots[i] = slot;
  }
  return slots;
}

}  // namespace mrclean::bike
