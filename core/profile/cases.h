#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "core/data/origin.h"

namespace mrclean {

// Where a row stands among those that are profiled, and where it was read.
struct RowPlace {
  Position position{UINT64_MAX};
  Origin origin{};
};

// A value, and the rows that it stands for.
struct Sighting {
  Field field;
  uint64_t count;
  const RowPlace* place;  // of the first
};

// How many rows have something, and the first of them. They may come in any order.
struct Cases {
  static constexpr size_t longest_sample = 200;

  uint64_t count = 0;
  RowPlace first{};
  std::string sample{};

  void note(uint64_t rows, const RowPlace& place, std::string_view text) {
    count += rows;
    if (place.position >= first.position) return;
    first = place;
    sample = text.substr(0, longest_sample);
  }
  void note(const Sighting& seen) { note(seen.count, *seen.place, seen.field.text()); }
  Cases& operator+=(const Cases& other) {
    note(other.count, other.first, other.sample);
    return *this;
  }
  friend Cases operator+(Cases a, const Cases& b) { return a += b; }
};

// The cases of each of a few kinds. Where the kinds are too many, all are forgotten.
class Kinds {
 public:
  using All = std::map<std::string, Cases, std::less<>>;

  explicit Kinds(size_t limit) : limit_(limit) {}

  bool are_too_many() const { return limit_ == 0; }
  const All& all() const { return all_; }

  void note(std::string_view kind, const Sighting& seen) {
    if (Cases* cases = find(kind)) cases->note(seen);
  }
  void merge(const Kinds& other) {
    if (other.are_too_many()) *this = Kinds(0);
    for (const auto& [kind, others] : other.all_) {
      if (Cases* cases = find(kind)) *cases += others;
    }
  }

 private:
  Cases* find(std::string_view kind) {
    if (const auto known = all_.find(kind); known != all_.end()) return &known->second;
    if (all_.size() < limit_) return &all_[std::string(kind)];
    *this = Kinds(0);
    return nullptr;
  }

  size_t limit_;
  All all_;
};

}  // namespace mrclean
