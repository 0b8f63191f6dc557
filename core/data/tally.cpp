#include "core/data/tally.h"

#include <span>

namespace mrclean {
namespace {

constexpr size_t longest_sample = 200;
constexpr size_t most_keys_seen = 40;

void add(std::span<Occurrence> sums, std::span<const Occurrence> later, size_t input,
         uint64_t first_line) {
  for (size_t i = 0; i < sums.size(); ++i) {
    if (sums[i].count > 0) {
      sums[i].count += later[i].count;
    } else if (later[i].count > 0) {
      sums[i] = later[i];
      sums[i].input = input;
      sums[i].line += first_line;
    }
  }
}

void add(Tally& sum, const Tally& later, size_t input, uint64_t first_line) {
  add(sum.reasons, later.reasons, input, first_line);
  add(sum.signs, later.signs, input, first_line);
  for (const auto& [number, first] : later.firsts) {
    add({&sum.firsts[number], 1}, {&first, 1}, input, first_line);
  }
  sum.lines += later.lines;
  sum.read += later.read;
  sum.rows_out += later.rows_out;
  sum.rows_of_nothing += later.rows_of_nothing;
  sum.merged += later.merged;
  sum.cut_by_top += later.cut_by_top;
  sum.saw_object |= later.saw_object;
  sum.keys_found.insert(later.keys_found.begin(), later.keys_found.end());
  for (const std::string& key : later.keys_seen) sum.see_key(key);
}

uint64_t count_kind(const Tally& tally, bool rejections) {
  uint64_t total = 0;
  for (size_t i = 0; i < reason_count; ++i) {
    const auto reason = static_cast<Reason>(i);
    if (is_rejection(reason) == rejections) total += tally.count(reason);
  }
  return total;
}

}  // namespace

void Occurrence::set_first(uint64_t at_line, std::string_view text, Slot slot) {
  line = at_line;
  blamed = slot;
  sample = text.substr(0, longest_sample);
}

uint64_t Tally::count(Reason reason) const {
  return (*this)[reason].count + (reason == Reason::filter ? cut_by_top : 0);
}

uint64_t Tally::dropped() const { return count_kind(*this, false); }
uint64_t Tally::rejected() const { return count_kind(*this, true); }

// Keeping the least names makes the choice the same however the input is cut.
void Tally::see_key(std::string_view key) {
  if (keys_seen.contains(key)) return;
  keys_seen.emplace(key);
  if (keys_seen.size() > most_keys_seen) keys_seen.erase(std::prev(keys_seen.end()));
}

void Tally::append(const Tally& later) { add(*this, later, 0, lines); }
void Tally::add_input(const Tally& whole, size_t input) { add(*this, whole, input, 0); }

}  // namespace mrclean
