#include "core/profile/value_counts.h"

#include <cmath>
#include <iterator>
#include <tuple>

namespace mrclean {

void ValueCounts::insert(uint16_t& cell, const Field& field, uint64_t hash, const RowPlace& place) {
  const std::string_view text = field.text().substr(0, kept_size);
  entries_.push_back({hash, place, 0, 0, static_cast<uint32_t>(texts_.size()),
                      static_cast<uint16_t>(text.size()), field.kind});
  texts_.append(text);
  marks_[mark_of(hash) / 64] |= uint64_t{1} << mark_of(hash) % 64;
  cell = static_cast<uint16_t>(entries_.size());
}

void ValueCounts::absorb(const Entry& entry, const Field& field) {
  uint16_t& cell = cell_of(entry.hash);
  if (cell == 0) insert(cell, field, entry.hash, entry.first);
  Entry& own = entries_[cell - 1];
  own.count += entry.count;
  if (entry.first.position < own.first.position) own.first = entry.first;
}

void ValueCounts::merge(const ValueCounts& other) {
  if (other.sketch_) sketch().merge(*other.sketch_);
  for (const Entry& entry : other.entries_) absorb(entry, other.field_of(entry));
  if (entries_.size() > limit_ + limit_ / 2) keep_earliest();
}

void ValueCounts::keep_earliest() {
  ValueCounts all = std::exchange(*this, ValueCounts(limit_));
  sketch_ = std::move(all.sketch_);
  std::ranges::sort(all.entries_, {}, [](const Entry& entry) { return entry.first.position; });
  for (const Entry& entry : all.entries_) {
    entries_.size() < limit_ ? absorb(entry, all.field_of(entry))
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
  for (const Entry& entry : sketch_ ? std::span<Entry>() : entries_) {
    if (entry.size < kept_size)
      profile.vocabulary.push_back({entry.count, entry.first, std::string(field_of(entry).text())});
  }
  std::ranges::sort(profile.vocabulary, {},
                    [](const Cases& each) { return std::pair(~each.count, each.first.position); });
  std::erase_if(entries_, [](const Entry& entry) { return entry.count == 0; });
  const auto shown = std::span(entries_).first(std::min(entries_.size(), commonest_count));
  std::ranges::partial_sort(entries_, entries_.begin() + std::ssize(shown), {}, [](auto& entry) {
    return std::tuple(~entry.count, entry.first.position);
  });
  for (const Entry& entry : shown) {
    profile.commonest.push_back({shown_text(field_of(entry).text()), entry.count});
  }
}

}  // namespace mrclean
