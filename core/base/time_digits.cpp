#include "core/base/time_digits.h"

#include <fmt/format.h>

namespace mrclean {
namespace {

void add_clocks(Stencils& stencils, const std::string& date, Lanes marks) {
  for (const char between : {'T', ' '}) {
    for (const char* clock : {"j:kl", "ij:kl", "j:kl:mn", "ij:kl:mn"}) {
      stencils.add(date + between + clock, marks);
    }
  }
  marks[TimeDigits::is_only_date_lane] = 1;
  stencils.add(date, marks);
}

// The commoner spellings come later, and so are tried first.
Stencils make_time_stencils() {
  Stencils stencils;
  Lanes year_last{};
  year_last[TimeDigits::year_is_last_lane] = 1;
  for (const char* month : {"f", "ef"}) {
    for (const char* day : {"h", "gh"}) {
      add_clocks(stencils, fmt::format("abcd年{}月{}日", month, day), Lanes{});
      for (const char separator : {'.', '/', '-'}) {
        add_clocks(stencils, fmt::format("abcd{0}{1}{0}{2}", separator, month, day), Lanes{});
      }
      add_clocks(stencils, fmt::format("{}/{}/abcd", month, day), year_last);
    }
  }
  return stencils;
}

}  // namespace

const Stencils& TimeDigits::stencils() {
  static const Stencils stencils = make_time_stencils();
  return stencils;
}

bool parse_time(std::string_view padded, CivilTime& out, DateOrder& order, TimeOfDay time_of_day) {
  const Field text(padded);
  const uint32_t row = 0;
  Lanes lanes;
  TimeDigits::stencils().read(&text, {&row, 1}, &lanes);
  const TimeDigits digits(lanes);
  if (!digits.is_time(time_of_day)) return general::parse_time(padded, out, order, time_of_day);
  out = digits.time();
  order = digits.order();
  return true;
}

}  // namespace mrclean
