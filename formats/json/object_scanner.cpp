#include "formats/json/object_scanner.h"

#include <algorithm>
#include <cstring>

#include "core/base/vector/kernels.h"
#include "core/json/json_path.h"

namespace mrclean {
namespace {

bool take(std::string_view& rest, std::string_view word) {
  if (rest.size() < word.size() || std::memcmp(rest.data(), word.data(), word.size()) != 0) {
    return false;
  }
  rest.remove_prefix(word.size());
  return true;
}

// Longer numbers and exponents are left to RapidJSON, which has limits of its own.
bool take_number(std::string_view& rest) {
  const auto take_digits = [&](size_t most) {
    const size_t count =
        std::min(rest.size(), find_first(rest, [](Lanes bytes) { return bytes - '0' > 9; }));
    rest.remove_prefix(count);
    return count > 0 && count <= most;
  };
  rest.remove_prefix(rest.starts_with('-'));
  const char* whole = rest.data();
  if (!take_digits(64) || (*whole == '0' && rest.data() > whole + 1)) return false;
  if (take(rest, ".") && !take_digits(64)) return false;
  if (!take(rest, "e") && !take(rest, "E")) return true;
  if (!take(rest, "+")) take(rest, "-");
  return take_digits(2);
}

bool take_literal(std::string_view& rest, Field& value) {
  const char* start = rest.data();
  if (take(rest, "null")) {
    value = Field(FieldKind::null);
    return true;
  }
  const bool taken =
      *start > '9' ? take(rest, *start == 't' ? "true" : "false") : take_number(rest);
  value = Field({start, rest.data()}, FieldKind::literal);
  return taken;
}

}  // namespace

ObjectScanner::ObjectScanner(std::string_view chunk)
    : chunk_(chunk.data()), string_stops_(mask_count(chunk.size()) + 2, UINT64_MAX) {
  kernels().match_with_controls(chunk, '"', '\\', string_stops_.data());
}

size_t ObjectScanner::plain_size(const char* from) const {
  constexpr size_t sure_bits = 56;  // of a word that is loaded by bytes and shifted by bits
  const auto start = static_cast<size_t>(from - chunk_);
  const auto* stops = reinterpret_cast<const char*>(string_stops_.data()) + start / 8;
  size_t size = 0;
  uint64_t bits = 0;
  while ((bits = load<uint64_t>(stops + size / 8) >> start % 8) == 0) size += sure_bits;
  return size + static_cast<size_t>(__builtin_ctzll(bits));
}

void ObjectScanner::skip_spaces(std::string_view& rest) {
  for (; !rest.empty() && is_json_space(rest.front()); is_raw_ = true) rest.remove_prefix(1);
}

bool ObjectScanner::take_string(std::string_view& rest, Member& member) {
  const size_t end = 1 + plain_size(rest.data() + 1);
  if (end >= rest.size()) return false;
  const char* start = rest.data() + 1;
  rest.remove_prefix(end);
  if (rest.front() != '"') [[unlikely]] {
    std::string_view copy = rest;  // so that `rest` can stay in registers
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
  if (++depth_ > deepest ||
      !(left.front() == '{' ? take_object(left, inner) : take_array(left, inner)))
    return false;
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
    if (!take_value(rest, *member++, *inner++)) return false;
  }
  const auto count = static_cast<size_t>(member - shape.members.data());
  if (count < shape.leads.size() || count == 0 || !take(rest, "}")) {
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
  constexpr size_t most_shapes = 20'000;  // which bounds the memory
  if (index == shape.inner.size() && ++shape_count_ > most_shapes) return false;
  ++version_;
  shape.leads.resize(std::max(shape.leads.size(), index + 1));
  shape.members.resize(shape.leads.size());
  shape.inner.resize(std::max(shape.inner.size(), index + 1));
  shape.leads[index] = {start, rest.data()};
  shape.members[index].key = key.finished(keys_).text();
  shape.keys_changed = true;
  shape.has_raw_leads |= shape.leads[index].size() != shape.members[index].key.size() + 4;
  return true;
}

[[gnu::noinline]] bool ObjectScanner::take_other_members(std::string_view& rest, Shape& shape,
                                                         size_t count) {
  version_ += count < shape.leads.size();
  for (; learn_lead(rest, shape, count); ++count) {
    rest.remove_prefix(shape.leads[count].size());
    if (!take_value(rest, shape.members[count], shape.inner[count])) return false;
  }
  if (count != shape.leads.size()) {
    shape.leads.resize(count);
    shape.members.resize(count);
    shape.keys_changed = true;
  }
  if (count == 0 && !take(rest, "{")) return false;
  skip_spaces(rest);
  return take(rest, "}");
}

const Member* ObjectScanner::find(size_t member, std::string_view path, Trail& trail) const {
  static const Member nothing{{}, Field(FieldKind::absent)};
  const auto is_object = [](const Member* parent) { return is_json_object(parent->value); };
  if (trail.version == version_ && std::ranges::all_of(trail.parents, is_object))
    return trail.found;
  trail.version = 0;
  trail.parents.clear();
  for (const Shape* shape = &top_; !path.empty();) {
    const Member* parent = trail.parents.emplace_back(&shape->members[member]);
    if (!is_object(parent)) return is_json_container(parent->value) ? nullptr : &nothing;
    shape = &shape->inner[member];
    MemberChoice choice(path);
    for (size_t i = 0; i < shape->members.size(); ++i) {
      if (choice.takes(shape->members[i].key)) member = i;
    }
    path = choice.below();
    trail.found = choice.has_any() ? &shape->members[member] : &nothing;
  }
  trail.version = version_;
  return trail.found;
}

[[gnu::flatten]] bool ObjectScanner::scan(std::string_view text) {
  depth_ = 0;
  if (!take_object(text, top_)) return false;
  skip_spaces(text);
  return text.empty();
}

}  // namespace mrclean
