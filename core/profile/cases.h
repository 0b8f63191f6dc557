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

  bool operator==(const RowPlace&) const = default;
};

// How many rows have something, with the place and the text of the first. The order in which rows
// are noted does not matter.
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
  Cases& operator+=(const Cases& other) {
    note(other.count, other.first, other.sample);
    return *this;
  }
  friend Cases operator+(Cases a, const Cases& b) { return a += b; }
  bool operator==(const Cases&) const = default;
};

// The cases of each of a limited number of kinds. Past the limit all kinds are forgotten, since
// which ones came first would depend on how the rows were shared among threads.
class CasesByKind {
 public:
  using Map = std::map<std::string, Cases, std::less<>>;

  explicit CasesByKind(size_t limit) : limit_(limit) {}

  bool are_too_many() const { return limit_ == 0; }
  const Map& all() const { return all_; }

  void note(std::string_view kind, uint64_t rows, const RowPlace& place, std::string_view text) {
    if (Cases* cases = find_or_add(kind)) cases->note(rows, place, text);
  }
  void merge(const CasesByKind& other) {
    if (other.are_too_many()) forget_all();
    for (const auto& [kind, cases] : other.all_) note(kind, cases.count, cases.first, cases.sample);
  }
  bool operator==(const CasesByKind&) const = default;

 private:
  // Adds the kind if it is new. Returns null once the kinds are too many.
  Cases* find_or_add(std::string_view kind) {
    if (const auto known = all_.find(kind); known != all_.end()) return &known->second;
    if (all_.size() < limit_) return &all_[std::string(kind)];
    forget_all();
    return nullptr;
  }
  void forget_all() {
    limit_ = 0;
    all_.clear();
  }

  size_t limit_;
  Map all_;
};

}  // namespace mrclean
