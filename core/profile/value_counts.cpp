#include "core/profile/value_counts.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>

namespace mrclean {
namespace {

// A merge may hold two and a half times the limit of entries for a while.
constexpr size_t buckets_per_limit = 4;
static_assert(ValueCounts::most_limit * 5 / 2 <= UINT16_MAX);

constexpr uint64_t rows_handed_back = 2;

}  // namespace

ValueCounts::ValueCounts(size_t limit) : limit_(limit), buckets_(buckets_per_limit * limit) {
  assert(std::has_single_bit(limit) && limit <= most_limit);
}

inline ValueCounts::Bucket& ValueCounts::bucket_of(uint64_t hash) {
  const size_t mask = buckets_.size() - 1;
  for (size_t index = hash & mask;; index = (index + 1) & mask) {
    Bucket& bucket = buckets_[index];
    if (bucket == free_bucket || entries_[bucket - 1].hash == hash) return bucket;
  }
}

ValueCounts::Bucket ValueCounts::insert(const Field& field, uint64_t hash, const RowPlace& place) {
  const std::string_view text = field.text().substr(0, kept_size);
  entries_.push_back({hash, place, 0, 0, static_cast<uint32_t>(texts_.size()),
                      static_cast<uint16_t>(text.size()), static_cast<uint16_t>(field.kind)});
  texts_.append(text);
  assert(entries_.size() < buckets_.size());
  return static_cast<Bucket>(entries_.size());
}

Sketch& ValueCounts::sketch() {
  constexpr size_t least_width = 32;
  constexpr size_t limit_per_width = most_limit / Sketch::most_width;
  if (!sketch_) sketch_.emplace(std::max(limit_ / limit_per_width, least_width));
  return *sketch_;
}

void ValueCounts::take_no_entries() {
  sketch();
  batches_to_bypass_ = UINT64_MAX;
}

RowSelection ValueCounts::add(const WeightedValues& values, Rows rows, const uint64_t* hashes) {
  RowSelection handed_back;
  if (batches_to_bypass_ > 0) {
    --batches_to_bypass_;
    sketch_->add(rows, hashes);
    for (const Row row : rows) handed_back.add(row);
    return handed_back;
  }

  RowSelection without_entry;
  for (const Row row : rows) {
    const Field& field = values.fields[row];
    Bucket& bucket = bucket_of(hashes[row]);
    if (bucket == free_bucket) {
      if (entries_.size() == limit_) {
        without_entry.add(row);
        handed_back.add(row);
        continue;
      }
      bucket = insert(field, hashes[row], values.places[row]);
    }
    Entry& entry = entries_[bucket - 1];
    if (entry.handed_back >= rows_handed_back && entry.size == field.size &&
        entry.kind == static_cast<uint16_t>(field.kind)) {
      ++entry.deferred;
    } else {
      ++entry.handed_back;
      handed_back.add(row);
    }
  }
  if (without_entry.empty()) return handed_back;
  sketch().add(without_entry, hashes);

  // Once there is a sketch, all counts are taken from it, and entries only save measuring. Where
  // few rows have one, looking for it costs more than it saves. Without the bypass, a table of 30
  // columns from a data portal takes 11% longer.
  constexpr size_t rows_per_useful_entry = 4;
  constexpr uint64_t batches_between_trials = 32;
  if ((rows.size() - without_entry.size()) * rows_per_useful_entry < rows.size())
    batches_to_bypass_ = batches_between_trials;
  return handed_back;
}

void ValueCounts::absorb(const Entry& entry, const Field& field) {
  Bucket& bucket = bucket_of(entry.hash);
  if (bucket == free_bucket) {
    if (last_kept_ && *last_kept_ < entry.first.position)
      return sketch().add(entry.hash, entry.count());
    bucket = insert(field, entry.hash, entry.first);
  }
  Entry& own = entries_[bucket - 1];
  own.handed_back += entry.count();
  if (entry.first.position < own.first.position) own.first = entry.first;
}

void ValueCounts::merge(const ValueCounts& other) {
  assert(other.limit_ == limit_ && other.entries_.size() <= limit_);
  if (other.sketch_) sketch().merge(*other.sketch_);
  for (const Entry& entry : other.entries_) absorb(entry, other.field_of(entry));
  // Sorting the entries after each merge would take too long.
  const size_t most_entries = last_kept_ ? limit_ + limit_ / 2 : limit_ - 1;
  if (entries_.size() > most_entries) keep_earliest();
}

void ValueCounts::keep_earliest() {
  assert(entries_.size() >= limit_);
  ValueCounts all = std::exchange(*this, ValueCounts(limit_));
  sketch_ = std::move(all.sketch_);
  const auto first_position = [](const Entry& entry) { return entry.first.position; };
  const auto last = all.entries_.begin() + static_cast<ptrdiff_t>(limit_ - 1);
  std::ranges::nth_element(all.entries_, last, {}, first_position);
  last_kept_ = last->first.position;
  for (const Entry& entry : all.entries_) absorb(entry, all.field_of(entry));
}

// An entry lacks the rows that went to a sketch in its place, so only the sketch knows its count.
void ValueCounts::estimate(ColumnProfile& profile) {
  std::vector<uint64_t> hashes;
  for (const Entry& entry : entries_) {
    sketch_->add(entry.hash, entry.count());
    hashes.push_back(entry.hash);
  }
  const std::vector<uint64_t> counts = sketch_->counts(hashes);
  for (size_t i = 0; i < counts.size(); ++i) {
    entries_[i].handed_back = counts[i];
    entries_[i].deferred = 0;
  }
  std::erase_if(entries_, [](const Entry& entry) { return entry.count() == 0; });
  profile.estimated = true;
  profile.distinct =
      std::clamp<uint64_t>(std::llround(sketch_->distinct()), limit_ + 1, profile.values);
}

void ValueCounts::list_vocabulary(ColumnProfile& profile) const {
  profile.vocabulary.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    if (entry.size == kept_size) continue;
    profile.vocabulary.push_back({entry.count(), entry.first, std::string(field_of(entry).text())});
  }
}

void ValueCounts::finish(ColumnProfile& profile) && {
  if (entries_.size() > limit_) keep_earliest();
  profile.distinct = entries_.size();
  if (sketch_) estimate(profile);

  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return a.count() != b.count() ? a.count() > b.count() : a.first.position < b.first.position;
  });
  if (!profile.estimated) list_vocabulary(profile);
  for (const Entry& entry : std::span(entries_).first(std::min(entries_.size(), commonest_count)))
    profile.commonest.push_back({shown_text(field_of(entry).text()), entry.count()});
}

}  // namespace mrclean
