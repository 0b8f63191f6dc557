#include "core/data/tally.h"

namespace mrclean {
namespace {

uint64_t sum_of(std::span<const Occurrence> reasons) {
  uint64_t total = 0;
  for (const Occurrence& reason : reasons) total += reason.count;
  return total;
}

constexpr size_t first_rejection = static_cast<size_t>(Reason::filter) + 1;

}  // namespace

void Occurrence::set_first(Origin origin, std::string_view text, Slot slot) {
  constexpr size_t longest_sample = 200;
  first = origin;
  blamed = slot;
  sample = text.substr(0, longest_sample);
}

void Occurrence::append(const Occurrence& later, uint64_t first_line) {
  count += later.count;
  if (!later.first) return;
  const Origin origin{later.first->input, first_line + later.first->line};
  if (!first || origin < *first) set_first(origin, later.sample, later.blamed);
}

const Occurrence& Tally::event(Event event) const {
  static const Occurrence never;
  const auto found = events.find(event);
  return found == events.end() ? never : found->second;
}

void Tally::add(Counter counter, uint64_t count) {
  const auto index = static_cast<size_t>(counter);
  if (index >= counters.size()) counters.resize(index + 1);
  counters[index] += count;
}

uint64_t Tally::count(Counter counter) const {
  const auto index = static_cast<size_t>(counter);
  return index < counters.size() ? counters[index] : 0;
}

uint64_t Tally::dropped() const { return sum_of(std::span(reasons).first(first_rejection)); }
uint64_t Tally::rejected() const { return sum_of(std::span(reasons).subspan(first_rejection)); }

Reason Tally::commonest_rejection() const {
  const auto rejections = std::span(reasons).subspan(first_rejection);
  const auto most = std::ranges::max_element(rejections, {}, &Occurrence::count);
  return static_cast<Reason>(&*most - reasons.data());
}

void Tally::append(const Tally& later, uint64_t first_line) {
  lines += later.lines;
  read += later.read;
  rows_added += later.rows_added;
  rows_out += later.rows_out;
  empty_totals += later.empty_totals;
  merged += later.merged;
  for (size_t i = 0; i < reason_count; ++i) reasons[i].append(later.reasons[i], first_line);
  for (const auto& [event, occurrence] : later.events) events[event].append(occurrence, first_line);
  counters.resize(std::max(counters.size(), later.counters.size()));
  for (size_t i = 0; i < later.counters.size(); ++i) counters[i] += later.counters[i];
  if (later.last_row.first) last_row = {};
  last_row.append(later.last_row, first_line);
  for (const auto& [input, count] : later.later_rejections) later_rejections[input] += count;
}

}  // namespace mrclean
