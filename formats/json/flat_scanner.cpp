#include "formats/json/flat_scanner.h"

#include <algorithm>
#include <cstring>

#include "core/base/vector/kernels.h"

namespace mrclean {
namespace {

void skip_spaces(std::string_view& rest) {
  while (!rest.empty() && is_json_space(rest.front())) rest.remove_prefix(1);
}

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
  take(rest, "-");
  if (!take(rest, "0") && !take_digits(64)) return false;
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
  const bool taken = take(rest, "true") || take(rest, "false") || take_number(rest);
  value = Field({start, rest.data()}, FieldKind::literal);
  return taken;
}

bool is_object_end(std::string_view rest) {
  skip_spaces(rest);
  if (!take(rest, "}")) return false;
  skip_spaces(rest);
  return rest.empty();
}

}  // namespace

FlatScanner::FlatScanner(std::string_view chunk)
    : chunk_(chunk.data()), string_stops_(mask_count(chunk.size()) + 2, UINT64_MAX) {
  kernels().match_with_controls(chunk, '"', '\\', string_stops_.data());
}

bool FlatScanner::take_string(std::string_view& rest, std::string_view& inside) const {
  constexpr size_t sure_bits = 56;  // of a word that is loaded by bytes and shifted by bits
  if (!take(rest, "\"")) return false;
  const auto start = static_cast<size_t>(rest.data() - chunk_);
  const auto* stops = reinterpret_cast<const char*>(string_stops_.data()) + start / 8;
  size_t size = 0;
  uint64_t bits = 0;
  while ((bits = load<uint64_t>(stops + size / 8) >> start % 8) == 0) size += sure_bits;
  size += static_cast<size_t>(__builtin_ctzll(bits));
  if (size >= rest.size() || rest[size] != '"') return false;
  inside = {rest.data(), size};
  rest.remove_prefix(size + 1);
  return true;
}

bool FlatScanner::take_value(std::string_view& rest, Field& value) const {
  if (!rest.starts_with('"')) return take_literal(rest, value);
  std::string_view inside;
  const bool taken = take_string(rest, inside);
  value = Field(inside);
  return taken;
}

bool FlatScanner::learn_lead(std::string_view rest, size_t index) {
  const char* start = rest.data();
  std::string_view key;
  skip_spaces(rest);
  if (!take(rest, index == 0 ? "{" : ",")) return false;
  skip_spaces(rest);
  if (!take_string(rest, key)) return false;
  skip_spaces(rest);
  if (!take(rest, ":")) return false;
  skip_spaces(rest);
  leads_.resize(std::max(leads_.size(), index + 1));
  members_.resize(leads_.size());
  leads_[index] = {start, rest.data()};
  members_[index].key = key;
  keys_changed_ = true;
  return true;
}

[[gnu::flatten]] bool FlatScanner::scan(std::string_view text) {
  Member* member = members_.data();
  for (const std::string_view lead : leads_) {
    if (!starts_with_padded(text, lead)) break;
    text.remove_prefix(lead.size());
    if (!take_value(text, member++->value)) return false;
  }
  const auto count = static_cast<size_t>(member - members_.data());
  return (count == leads_.size() && count > 0 && text == "}") || scan_rest(text, count);
}

[[gnu::noinline]] bool FlatScanner::scan_rest(std::string_view text, size_t count) {
  for (; learn_lead(text, count); ++count) {
    text.remove_prefix(leads_[count].size());
    if (!take_value(text, members_[count].value)) return false;
  }
  if (count != leads_.size()) {
    leads_.resize(count);
    members_.resize(count);
    keys_changed_ = true;
  }
  return count > 0 && is_object_end(text);
}

}  // namespace mrclean
