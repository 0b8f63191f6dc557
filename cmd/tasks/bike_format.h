#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/delimited/sample.h"

namespace mrclean::bike {

enum : Slot { trip, start, end, bike, from, to, city, start_lon, start_lat, end_lon, end_lat };
inline const std::vector<std::string> column_names{"trip",      "start",   "end",    "bike",
                                                   "from",      "to",      "city",   "start_lon",
                                                   "start_lat", "end_lon", "end_lat"};

struct FormatOptions {
  SyntaxOptions syntax;
  std::vector<Slot> columns;  // by position, with no_slot for an unused one; empty to find them
  std::string city;           // for input that has no such column
};

// Reads the list of --columns, such as "trip,_,start". Throws a usage error.
std::vector<Slot> parse_columns(std::string_view list);

// Finds the columns of each input: by --columns, by a header's names, or by their usual places.
class BikeFormat final : public Format {
 public:
  BikeFormat(FormatOptions options, FieldKind text_kind)
      : options_(std::move(options)), text_kind_(text_kind) {}
  std::unique_ptr<Decoder> open(const Head& head) const override;

 private:
  FormatOptions options_;
  FieldKind text_kind_;
};

}  // namespace mrclean::bike
