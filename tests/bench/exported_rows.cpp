#include "tests/bench/exported_rows.h"

namespace mrclean {

void ExportedRows::portal() {
  constexpr std::array agencies = {"DOT", "NYPD", "HPD", "DSNY", "DEP", "DOB"};
  constexpr std::array agency_names = {"Department of Transportation",
                                       "Police Department",
                                       R"("Housing, Preservation and Development")",
                                       "Department of Sanitation",
                                       "Department of Environmental Protection",
                                       "Department of Buildings"};
  constexpr std::array complaints = {"Noise - Residential", "Illegal Parking",  "HEAT/HOT WATER",
                                     "Blocked Driveway",    "Street Condition", "Water System"};
  constexpr std::array boroughs = {"BROOKLYN", "QUEENS", "MANHATTAN", "BRONX", "STATEN ISLAND"};
  constexpr std::array statuses = {"Closed", "Closed", "Closed", "Open", "In Progress"};
  constexpr std::array resolutions = {
      R"("The department responded and, upon arrival, found no violation.")",
      "The condition was corrected.", R"("A ""notice of violation"" was issued.")", ""};
  constexpr std::array channels = {"ONLINE", "PHONE", "MOBILE"};
  if (rows_ == 0) {
    put("key,created,closed,agency,agency_name,complaint,descriptor,location_type,zip,address,"
        "street,cross_street,landmark,facility,status,due,resolution,board,parcel,borough,x,y,"
        "channel,park,vehicle,bridge,fine,latitude,longitude,location\n");
  }
  const auto put_rarely = [&](int percent, int words) {
    put(",");
    if (random_.percent(percent)) put("{}", word_for(random_.below(words)));
  };

  put("{},", 40'000'000 + rows_);
  put_time_with_half_day();
  put(",");
  if (random_.percent(85)) put_time_with_half_day();
  const int agency = random_.skewed(agencies.size());
  put(",{},{},{}", agencies[agency], agency_names[agency], random_.pick(complaints));
  put_rarely(90, 800);
  put_rarely(60, 40);
  put(",{}", 10'001 + random_.below(200));
  const std::string street = word_for(random_.skewed(6000));
  put(",{} {} STREET,{} STREET", 1 + random_.skewed(3000), street, street);
  put_rarely(50, 6000);
  put_rarely(10, 6000);
  put_rarely(5, 5);
  put(",{},", random_.pick(statuses));
  if (random_.percent(20)) put_time_with_half_day();
  put(",{}", random_.pick(resolutions));
  const std::string_view borough = random_.pick(boroughs);
  put(",{:02} {}", random_.between(1, 18), borough);
  put(",{},{},", 1'000'000'000 + random_.below(900'000'000), borough);
  put_grouped(random_.between(913'000, 1'067'000));
  put(",");
  put_grouped(random_.between(121'000, 272'000));
  put(",{}", random_.pick(channels));
  put_rarely(2, 500);
  put_rarely(1, 8);
  put_rarely(1, 60);
  put(",");
  if (random_.percent(40)) put_money();
  put(",");
  if (random_.percent(3)) return put(",,\n");

  const size_t latitude = text_.size();
  put_long_decimal(40);
  const size_t longitude = text_.size() + 1;
  put(",");
  put_long_decimal(-73);
  const std::string row = fmt::to_string(text_);
  put(",\"({}, {})\"\n", row.substr(latitude, longitude - 1 - latitude), row.substr(longitude));
}

void ExportedRows::ledger() {
  constexpr std::array months = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                 "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  if (rows_ == 0) put("id,day,account,amount,units,rate\n");
  put("{},{} ", rows_ + 1, random_.between(1, 28));
  put("{} ", random_.pick(months));
  put("{},", random_.between(2015, 2024));
  put("{},", word_for(400 + random_.below(300)));
  put_money();
  put(",");
  put_grouped(random_.skewed(5'000'000));
  put(",");
  put_long_decimal(random_.between(10, 99));
  put("\n");
}

void ExportedRows::aligned() {
  constexpr std::string_view form = "{:<10} {:>10} {:>6} {:>8} {:>8} {:>9} {:>6}\n";
  if (rows_ == 0) put(form, "station", "day", "time", "t", "wind", "pressure", "flag");
  const auto tenths = [&](int least, int most) {
    return fmt::format("{:.1f}", random_.between(least, most) / 10.0);
  };
  const std::string station = fmt::format("ST{}", 1 + random_.below(400) * 37);
  const std::string day = fmt::format("2024-{:02}-{:02}", 1 + rows_ / 28 % 12, 1 + rows_ % 28);
  const std::string time = fmt::format("{:02}:{:02}", rows_ / 6 % 24, rows_ % 6 * 10);
  const std::string temperature = tenths(-300, 450);
  const std::string wind = tenths(0, 300);
  const std::string pressure = tenths(9500, 10'500);
  put(form, station, day, time, temperature, wind, pressure, random_.percent(95) ? "ok" : "est");
}

void ExportedRows::notes() {
  constexpr std::array towns = {"Zürich", "Orléans", "Málaga", "Århus", "Porto", "Köln"};
  if (rows_ == 0) put("id\ttown\tstars\tnote\n");
  put("{}\t{}", rows_ + 1, random_.pick(towns));
  put("\t{}\tSaid", random_.between(1, 5));
  for (int words = random_.between(2, 12); words > 0; --words) {
    put(" {}", word_for(random_.skewed(20'000)));
    if (random_.percent(5)) put("é");
  }
  put("\n");
}

void ExportedRows::put_time_with_half_day() {
  put("{:02}", random_.between(1, 12));
  put("/{:02}", random_.between(1, 28));
  put("/{}", random_.between(2020, 2024));
  const int second = random_.below(86'400);
  const int hour = second / 3600;
  put(" {:02}:{:02}:{:02} {}", (hour + 11) % 12 + 1, second / 60 % 60, second % 60,
      hour < 12 ? "AM" : "PM");
}

void ExportedRows::put_grouped(int number) {
  if (number >= 1'000'000) {
    put("\"{},{:03},{:03}\"", number / 1'000'000, number / 1000 % 1000, number % 1000);
  } else if (number >= 1000) {
    put("\"{},{:03}\"", number / 1000, number % 1000);
  } else {
    put("{}", number);
  }
}

void ExportedRows::put_money() {
  const int dollars = random_.skewed(6000);
  const int cents = random_.below(100);
  if (dollars >= 1000) {
    put("\"${},{:03}.{:02}\"", dollars / 1000, dollars % 1000, cents);
  } else {
    put("${}.{:02}", dollars, cents);
  }
}

// With a whole part of two digits, that makes 17, as a double is often written.
void ExportedRows::put_long_decimal(int whole) {
  constexpr uint64_t fifteen_digits = 1'000'000'000'000'000;
  put("{}.{:015}", whole, random_.next() % fifteen_digits);
}

}  // namespace mrclean
