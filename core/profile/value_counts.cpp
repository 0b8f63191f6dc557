#include "core/profile/value_counts.h"

#include <cmath>
#include <iterator>
#include <tuple>

namespace mrclean {

void ValueCounts::insert(uint16_t& cell, std::string_view text, uint64_t hash, uint64_t position) {
  text = text.substr(0, kept_size);
  entries_.push_back({hash, position, 0, 0, static_cast<uint32_t>(texts_.size()),
                      static_cast<uint32_t>(text.size())});
  texts_ += text;
  cell = static_cast<uint16_t>(entries_.size());
}

void ValueCounts::absorb(const Entry& entry, std::string_view text) {
  uint16_t& cell = cell_of(entry.hash);
  if (cell == 0) insert(cell, text, entry.hash, entry.first_position);
  Entry& own = entries_[cell - 1];
  own.count += entry.count;
  own.first_position = std::min(own.first_position, entry.first_position);
}

void ValueCounts::merge(const ValueCounts& other) {
  if (other.sketch_) sketch().merge(*other.sketch_);
  for (const Entry& entry : other.entries_) absorb(entry, other.text_of(entry));
  if (entries_.size() > limit_ + limit_ / 2) keep_earliest();
}

void ValueCounts::keep_earliest() {
  ValueCounts all = std::exchange(*this, ValueCounts(limit_));
  sketch_ = std::move(all.sketch_);
  std::ranges::sort(all.entries_, {}, &Entry::first_position);
  for (const Entry& entry : all.entries_) {
    entries_.size() < limit_ ? absorb(entry, all.text_of(entry))
                             : sketch().add(entry.hash, entry.count);
  }
}

// An entry lacks what other workers gave to their sketches, so only the whole sketch can be asked.
void ValueCounts::estimate(ColumnProfile& profile) {
  std::vector<uint64_t> hashes;
  for (const Entry& entry : entries_) {
    sketch().add(entry.hash, entry.count);
    hashes.push_back(entry.hash);
  }
  const std::vector<uint64_t> counts = sketch().counts(hashes);
  for (size_t i = 0; i < counts.size(); ++i) entries_[i].count = counts[i];
  profile.estimated = true;
  profile.distinct =
      std::clamp<uint64_t>(std::llround(sketch().distinct()), limit_ + 1, profile.values);
}

void ValueCounts::finish(ColumnProfile& profile) {
  if (entries_.size() > limit_) keep_earliest();
  profile.distinct = entries_.size();
  if (sketch_) estimate(profile);
  std::erase_if(entries_, [](const Entry& entry) { return entry.count == 0; });
  const auto shown = std::span(entries_).first(std::min(entries_.size(), commonest_count));
  std::ranges::partial_sort(entries_, entries_.begin() + std::ssize(shown), {}, [](auto& entry) {
    return std::tuple(~entry.count, entry.first_position);
  });
  for (const Entry& entry : shown) {
    profile.commonest.push_back({shown_text(text_of(entry)), entry.count});
  }
}

}  // namespace mrclean
