#include "formats/json/flat_scanner.h"

#include "core/base/lanes.h"
#include "core/base/text.h"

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

bool take_string(std::string_view& rest, std::string_view& inside) {
  if (!take(rest, "\"")) return false;
  const size_t size = find_first(
      rest, [](Lanes bytes) { return (bytes == '"') | (bytes == '\\') | (bytes < ' '); });
  if (size >= rest.size() || rest[size] != '"') return false;
  inside = {rest.data(), size};
  rest.remove_prefix(size + 1);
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

bool take_value(std::string_view& rest, Field& value) {
  if (rest.starts_with('"')) {
    std::string_view inside;
    const bool taken = take_string(rest, inside);
    value = Field(inside);
    return taken;
  }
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

[[gnu::noinline]] bool FlatScanner::learn_lead(std::string_view rest, size_t index) {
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
  size_t count = 0;
  for (; !text.starts_with('}'); ++count) {
    const bool repeats = count < leads_.size() && leads_[count].size() <= text.size() &&
                         equal_padded(leads_[count], {text.data(), leads_[count].size()});
    if (!repeats && !learn_lead(text, count)) break;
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
