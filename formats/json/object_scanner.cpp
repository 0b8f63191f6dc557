#include "formats/json/object_scanner.h"

#include <algorithm>
#include <cstring>

#include "core/base/vector/kernels.h"
#include "core/json/json_path.h"
#include "formats/json/boundaries.h"

namespace mrclean {
namespace {

// The words of ones that follow the bits of a chunk's string stops.
constexpr size_t sentinel_words = 2;

bool take(std::string_view& rest, std::string_view word) {
  if (rest.size() < word.size() || std::memcmp(rest.data(), word.data(), word.size()) != 0) {
    return false;
  }
  rest.remove_prefix(word.size());
  return true;
}

// Takes a run of digits, and returns whether it has from one to `most` of them.
bool take_digits(std::string_view& rest, size_t most) {
  const size_t first_other = find_first(rest, [](Lanes bytes) { return bytes - '0' > 9; });
  const size_t count = std::min(rest.size(), first_other);
  rest.remove_prefix(count);
  return count > 0 && count <= most;
}

bool take_number(std::string_view& rest) {
  // Longer numbers and exponents are left to RapidJSON, which has limits of its own.
  constexpr size_t most_digits = 64;
  constexpr size_t most_exponent_digits = 2;
  rest.remove_prefix(rest.starts_with('-') ? 1 : 0);
  const char* whole = rest.data();
  if (!take_digits(rest, most_digits)) return false;
  const bool has_leading_zero = *whole == '0' && rest.data() > whole + 1;
  if (has_leading_zero) return false;
  if (take(rest, ".") && !take_digits(rest, most_digits)) return false;
  if (!take(rest, "e") && !take(rest, "E")) return true;
  if (!take(rest, "+")) take(rest, "-");
  return take_digits(rest, most_exponent_digits);
}

// Takes null, true, false or a number off text that is not empty.
bool take_literal(std::string_view& rest, Field& value) {
  const char* start = rest.data();
  if (take(rest, "null")) {
    value = Field(FieldKind::null);
    return true;
  }
  const bool is_word = *start > '9';
  const bool is_taken = is_word ? take(rest, "true") || take(rest, "false") : take_number(rest);
  value = Field({start, rest.data()}, FieldKind::literal);
  return is_taken;
}

}  // namespace

ObjectScanner::ObjectScanner(std::string_view chunk)
    : chunk_(chunk.data()), string_stops_(mask_count(chunk.size()) + sentinel_words, UINT64_MAX) {
  kernels().match_with_controls(chunk, '"', '\\', string_stops_.data());
}

size_t ObjectScanner::plain_size(const char* from) const {
  // A word is loaded from the byte that has the first bit, and shifted by up to 7 bits to begin
  // there. So only its low 56 bits are sure to have come from memory.
  constexpr size_t sure_bits = 56;
  const auto start = static_cast<size_t>(from - chunk_);
  assert(start / mask_bytes + sentinel_words <= string_stops_.size());
  const auto* stops = reinterpret_cast<const char*>(string_stops_.data()) + start / 8;
  for (size_t size = 0;; size += sure_bits) {
    const uint64_t bits = load<uint64_t>(stops + size / 8) >> start % 8;
    if (bits != 0) return size + static_cast<size_t>(__builtin_ctzll(bits));
  }
}

void ObjectScanner::skip_spaces(std::string_view& rest) {
  while (!rest.empty() && is_json_space(rest.front())) {
    rest.remove_prefix(1);
    is_raw_ = true;
  }
}

// The functions that are not inlined are given a copy of `rest`. If its own address were taken, it
// could not stay in registers on the usual path.

bool ObjectScanner::take_string(std::string_view& rest, Member& member) {
  const size_t end = 1 + plain_size(rest.data() + 1);
  if (end >= rest.size()) return false;
  const char* start = rest.data() + 1;
  rest.remove_prefix(end);
  if (rest.front() != '"') [[unlikely]] {
    std::string_view copy = rest;
    const bool taken = take_escaped_string(copy, start, member);
    rest = copy;
    return taken;
  }
  member.value = Field({start, rest.data()});
  member.is_raw = false;
  rest.remove_prefix(1);
  return true;
}

[[gnu::noinline]] bool ObjectScanner::take_escaped_string(std::string_view& rest, const char* start,
                                                          Member& member) {
  while (rest.starts_with('\\')) {
    const char* escape = rest.data();
    if (take_json_escape(rest) == bad_json_escape) return false;
    // A field would spell these escapes in another way, or not escape the character at all.
    is_raw_ |= (escape[1] == 'u') | (escape[1] == '/');
    rest.remove_prefix(std::min(plain_size(rest.data()), rest.size()));
  }
  member.value = Field({start, rest.data()});
  member.is_raw = true;
  return take(rest, "\"");
}

bool ObjectScanner::take_value(std::string_view& rest, Member& member, Shape& inner) {
  if (rest.empty()) return false;
  if (rest.front() == '"') return take_string(rest, member);
  if (rest.front() != '{' && rest.front() != '[') {
    member.is_raw = false;
    return take_literal(rest, member.value);
  }
  std::string_view copy = rest;
  const bool taken = take_container(copy, member, inner);
  rest = copy;
  return taken;
}

[[gnu::noinline, gnu::flatten]] bool ObjectScanner::take_container(std::string_view& rest,
                                                                   Member& member, Shape& inner) {
  constexpr size_t deepest = 32;
  std::string_view left = rest;
  const bool is_outer_raw = std::exchange(is_raw_, false);
  ++depth_;
  if (depth_ > deepest) return false;
  const bool is_taken = left.front() == '{' ? take_object(left, inner) : take_array(left, inner);
  if (!is_taken) return false;
  --depth_;
  member.value = Field({rest.data(), left.data()}, FieldKind::literal);
  member.is_raw = is_raw_;
  is_raw_ |= is_outer_raw;
  rest = left;
  return true;
}

bool ObjectScanner::take_array(std::string_view& rest, Shape& inner) {
  rest.remove_prefix(1);
  skip_spaces(rest);
  if (take(rest, "]")) return true;
  Member element;
  do {
    skip_spaces(rest);
    if (!take_value(rest, element, inner)) return false;
    skip_spaces(rest);
  } while (take(rest, ","));
  return take(rest, "]");
}

bool ObjectScanner::take_object(std::string_view& rest, Shape& shape) {
  Member* member = shape.members.data();
  Shape* inner = shape.inner.data();
  for (const std::string_view lead : shape.leads) {
    if (!starts_with_padded(rest, lead)) break;
    rest.remove_prefix(lead.size());
    if (!take_value(rest, *member, *inner)) return false;
    ++member;
    ++inner;
  }
  const auto count = static_cast<size_t>(member - shape.members.data());
  const bool is_like_last = count == shape.leads.size() && count > 0 && take(rest, "}");
  if (!is_like_last) {
    std::string_view copy = rest;
    if (!take_other_members(copy, shape, count)) return false;
    rest = copy;
  }
  is_raw_ |= shape.has_raw_leads;
  return true;
}

bool ObjectScanner::learn_lead(std::string_view rest, Shape& shape, size_t index) {
  const char* start = rest.data();
  skip_spaces(rest);
  if (!take(rest, index == 0 ? "{" : ",")) return false;
  skip_spaces(rest);
  Member key;
  if (!rest.starts_with('"') || !take_string(rest, key)) return false;
  skip_spaces(rest);
  if (!take(rest, ":")) return false;
  skip_spaces(rest);

  if (index == shape.inner.size()) {
    // Objects that are keyed by data would otherwise take memory without bound.
    constexpr size_t most_shapes = 20'000;
    if (shape_count_ == most_shapes) return false;
    ++shape_count_;
    shape.inner.emplace_back();
  }
  assert(index == shape.leads.size());
  const std::string_view lead(start, rest.data());
  const std::string_view name = key.finished(unescaped_keys_).text();
  constexpr size_t punctuation_size = std::string_view(R"(,"":)").size();
  shape.leads.push_back(lead);
  shape.members.push_back({name, {}});
  shape.has_raw_leads |= lead.size() != name.size() + punctuation_size;
  shape.keys_changed = true;
  ++version_;
  return true;
}

void ObjectScanner::keep_first_members(Shape& shape, size_t count) {
  if (count == shape.leads.size()) return;
  shape.leads.resize(count);
  shape.members.resize(count);
  shape.keys_changed = true;
  ++version_;
}

[[gnu::noinline]] bool ObjectScanner::take_other_members(std::string_view& rest, Shape& shape,
                                                         size_t known_count) {
  keep_first_members(shape, known_count);
  size_t count = known_count;
  bool is_sound = true;
  for (; is_sound && learn_lead(rest, shape, count); ++count) {
    rest.remove_prefix(shape.leads[count].size());
    is_sound = take_value(rest, shape.members[count], shape.inner[count]);
  }
  if (!is_sound || (count > known_count && repeated_keys_.has_repeated_key(shape.members))) {
    // The next object must not get past the check for repeated keys by matching these leads.
    keep_first_members(shape, known_count);
    return false;
  }
  if (count == 0 && !take(rest, "{")) return false;
  skip_spaces(rest);
  return take(rest, "}");
}

const Member* ObjectScanner::find(size_t member, std::string_view path, PathCache& cache) const {
  static const Member nothing{{}, Field(FieldKind::absent)};
  const auto is_object = [](const Member* parent) { return is_json_object(parent->value); };
  if (cache.version == version_ && std::ranges::all_of(cache.parents, is_object)) {
    return cache.found;
  }
  cache.version = 0;
  cache.parents.clear();
  const Shape* shape = &top_;
  while (!path.empty()) {
    const Member* parent = &shape->members[member];
    if (!is_object(parent)) return is_json_container(parent->value) ? nullptr : &nothing;
    cache.parents.push_back(parent);
    shape = &shape->inner[member];
    MemberChoice choice(path);
    for (size_t i = 0; i < shape->members.size(); ++i) {
      if (choice.takes(shape->members[i].key)) member = i;
    }
    path = choice.below();
    cache.found = choice.has_any() ? &shape->members[member] : &nothing;
  }
  cache.version = version_;
  return cache.found;
}

[[gnu::flatten]] size_t ObjectScanner::scan(std::string_view text) {
  assert(text.empty() || text.data() >= chunk_);
  depth_ = 0;
  std::string_view rest = text;
  return take_object(rest, top_) ? text.size() - rest.size() : 0;
}

}  // namespace mrclean
