#include "core/input/workbook/xml_scanner.h"

#include <array>
#include <bit>
#include <charconv>
#include <utility>

#include "core/base/characters.h"
#include "core/base/vector/lanes.h"

// Every loop here stops at a control character, so the NUL after the text is the only bound needed.
namespace mrclean {
namespace {

constexpr size_t deepest = 16;

constexpr auto name_bytes = [] {
  std::array<bool, 256> table{};
  for (const char byte :
       std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")) {
    table[static_cast<unsigned char>(byte)] = true;
  }
  return table;
}();

const char* end_of_word(const char* at) {
  while (name_bytes[static_cast<unsigned char>(*at)]) ++at;
  return at;
}

// Takes a name, and sets `local` to where it goes on after its prefix.
const char* end_of_name(const char* at, const char*& local) {
  local = at;
  at = end_of_word(at);
  if (*at != ':') return at;
  local = at + 1;
  return end_of_word(local);
}

// Returns where the next `stop`, <, & or control character is.
const char* end_of_plain_text(const char* at, unsigned char stop) {
  for (;; at += lane_count) {
    const auto bytes = load<Lanes>(at);
    const uint32_t stops =
        lane_bits((bytes == stop) | (bytes == '<') | (bytes == '&') | (bytes < ' '));
    if (stops != 0) return at + std::countr_zero(stops);
  }
}

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const XmlAttribute& attribute : all_) {
    if (attribute.name == name) return attribute.value;
  }
  return {};
}

const char* XmlScanner::take_attribute(const char* at) {
  const char* local = nullptr;
  const char* equals = end_of_name(at, local);
  if (equals == local || equals[0] != '=' || equals[1] != '"') return nullptr;
  const char* value = equals + 2;
  const char* quote = end_of_plain_text(value, '"');
  if (*quote != '"') return nullptr;
  attributes_.push_back({{at, equals}, {value, quote}});
  return quote + 1;
}

const char* XmlScanner::take_start_tag(const char* at) {
  const char* first = at + 1;
  const char* local = nullptr;
  at = end_of_name(first, local);
  if (at == local || open_.size() == deepest) return nullptr;
  const Name name{{first, at}, {local, at}};

  uint32_t attribute_count = 0;
  while (*at == ' ') {
    ++at;
    if (*at == '/' || *at == '>') break;
    at = take_attribute(at);
    if (at == nullptr) return nullptr;
    ++attribute_count;
  }
  add(Event::Kind::start, name.local, attribute_count);
  if (at[0] == '>') {
    open_.push_back(name);
    return at + 1;
  }
  if (at[0] != '/' || at[1] != '>') return nullptr;
  add(Event::Kind::end, name.local);
  return at + 2;
}

const char* XmlScanner::take_end_tag(const char* at) {
  if (open_.empty()) return nullptr;
  const Name name = open_.back();
  at += 2;
  for (const char byte : name.whole) {
    if (*at != byte) return nullptr;
    ++at;
  }
  if (*at != '>') return nullptr;
  open_.pop_back();
  add(Event::Kind::end, name.local);
  return at + 1;
}

const char* XmlScanner::take_reference(const char* at) {
  static constexpr auto entities = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}});
  constexpr size_t longest_reference = 10;
  constexpr size_t longest_character = 4;
  constexpr uint32_t first_surrogate = 0xD800;

  const std::string_view reference(at, longest_reference);
  for (const auto& [name, meaning] : entities) {
    if (!reference.starts_with(name)) continue;
    add_text(meaning);
    return at + name.size();
  }
  if (!reference.starts_with("&#")) return nullptr;
  const bool is_hexadecimal = at[2] == 'x';
  uint32_t code = 0;
  const char* digits = at + std::string_view(is_hexadecimal ? "&#x" : "&#").size();
  const char* end =
      std::from_chars(digits, at + reference.size(), code, is_hexadecimal ? 16 : 10).ptr;
  const bool is_tab_or_line_end = code == '\t' || code == '\n' || code == '\r';
  const bool is_usual = is_tab_or_line_end || (code >= ' ' && code < first_surrogate);
  if (!is_usual || *end != ';') return nullptr;
  char* character_end = write_character(characters_.room(longest_character), code);
  add_text(characters_.keep(character_end));
  return end + 1;
}

const char* XmlScanner::take_text(const char* at) {
  const char* end = end_of_plain_text(at, '<');
  if (end > at) {
    add_text({at, end});
    return end;
  }
  if (*at == '&') return take_reference(at);
  if (*at == '\t' || *at == '\n') {
    add_text({at, 1});
    return at + 1;
  }
  if (*at != '\r') return nullptr;
  // XML reads CRLF, and a lone CR, as LF.
  if (at[1] != '\n') add_text("\n");
  return at + 1;
}

void XmlScanner::replay(XmlHandler& handler) const {
  const XmlAttribute* attributes = attributes_.data();
  for (const Event& event : events_) {
    switch (event.kind) {
      case Event::Kind::start:
        handler.start(event.text, XmlAttributes({attributes, event.attribute_count}));
        attributes += event.attribute_count;
        break;
      case Event::Kind::end: handler.end(event.text); break;
      case Event::Kind::text: handler.text(event.text); break;
    }
  }
}

size_t XmlScanner::scan_element(std::string_view text, XmlHandler& handler) {
  assert(*(text.data() + text.size()) == '\0');
  open_.clear();
  events_.clear();
  attributes_.clear();
  if (characters_.footprint() > 0) characters_.clear();

  const char* at = text.data();
  while (*at != '<') {
    at = take_text(at);
    if (at == nullptr) return 0;
  }
  do {
    if (at[0] != '<') {
      at = take_text(at);
    } else if (at[1] == '/') {
      at = take_end_tag(at);
    } else {
      at = take_start_tag(at);
    }
    if (at == nullptr) return 0;
  } while (!open_.empty());
  replay(handler);
  return static_cast<size_t>(at - text.data());
}

}  // namespace mrclean
