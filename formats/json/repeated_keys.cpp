#include "formats/json/repeated_keys.h"

#include <bit>
#include <string>

#include "core/data/key_table.h"

namespace mrclean {
namespace {

constexpr uint32_t free_bucket = UINT32_MAX;
constexpr size_t buckets_per_key = 4;

bool are_equal(const Field& a, const Field& b) { return a.kind == b.kind && a.text() == b.text(); }

}  // namespace

// A walk through one record, which keeps the path of where it is.
class RepeatedKeyFinder::ConflictSearch {
 public:
  ConflictSearch(RepeatedKeyFinder& finder, Arena& arena, const PathTest& matters)
      : finder_(finder), arena_(arena), matters_(matters) {}

  // `parent` is empty for the record itself, and otherwise a path with a dot at its end.
  bool in_object(const Members& members, const std::string& parent) {
    finder_.begin_object(members.size());
    for (size_t i = 0; i < members.size(); ++i) {
      const size_t first = finder_.add(members, i);
      if (first == i || are_equal(members[first].value, members[i].value)) continue;
      if (parent.empty()) top_key_ = members[i].key;
      if (matters_(top_key_, parent + std::string(members[i].key))) return true;
    }
    for (const Member& member : members) {
      if (!is_json_container(member.value)) continue;
      if (parent.empty()) top_key_ = member.key;
      if (in_container(member.value, path_within(parent, member.key))) return true;
    }
    return false;
  }

 private:
  // No job names a longer path, and to copy ever longer ones would take time by their square.
  static std::string path_within(const std::string& parent, std::string_view key) {
    constexpr size_t longest_path = 4096;
    if (parent.size() >= longest_path) return parent;
    return parent + std::string(key.substr(0, longest_path)) + '.';
  }

  bool in_container(const Field& container, const std::string& path) {
    if (is_json_object(container)) {
      Members members;
      for_each_json_item(container.text(), [&](std::string_view key, std::string_view value) {
        members.push_back({unescape_json(key, arena_), json_field(value, arena_)});
        return true;
      });
      return in_object(members, path);
    }
    bool is_found = false;
    size_t index = 0;
    for_each_json_item(container.text(), [&](std::string_view /*key*/, std::string_view item) {
      const Field element(item, FieldKind::literal);
      is_found = is_json_container(element) &&
                 in_container(element, path_within(path, std::to_string(index)));
      ++index;
      return !is_found;
    });
    return is_found;
  }

  RepeatedKeyFinder& finder_;
  Arena& arena_;
  const PathTest& matters_;
  std::string_view top_key_;  // of the record's member that the walk is in
};

void RepeatedKeyFinder::begin_object(size_t member_count) {
  buckets_.assign(std::bit_ceil(buckets_per_key * member_count), free_bucket);
}

size_t RepeatedKeyFinder::add(const Members& members, size_t index) {
  const std::string_view key = members[index].key;
  const size_t mask = buckets_.size() - 1;
  for (size_t at = hash_of(key) & mask;; at = (at + 1) & mask) {
    if (buckets_[at] == free_bucket) {
      buckets_[at] = static_cast<uint32_t>(index);
      return index;
    }
    if (members[buckets_[at]].key == key) return buckets_[at];
  }
}

bool RepeatedKeyFinder::has_repeated_key(const Members& members) {
  begin_object(members.size());
  for (size_t i = 0; i < members.size(); ++i) {
    if (add(members, i) != i) return true;
  }
  return false;
}

bool RepeatedKeyFinder::has_conflict(const Members& members, Arena& arena,
                                     const PathTest& matters) {
  return ConflictSearch(*this, arena, matters).in_object(members, "");
}

}  // namespace mrclean
