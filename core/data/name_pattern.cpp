#include "core/data/name_pattern.h"

#include <fmt/format.h>

#include <cassert>
#include <span>

#include "core/data/names.h"

namespace mrclean {

NamePattern::NamePattern(std::string_view spelling, bool is_loose) : is_loose_(is_loose) {
  for (const std::string_view piece : split_outside_backquotes(spelling, '*')) {
    // The dot of `a b`.* stands outside the backquotes.
    const size_t quoted = piece.starts_with('`') ? piece.rfind('`') + 1 : 0;
    pieces_.push_back(
        comparable(plain_name(piece.substr(0, quoted)) + std::string(piece.substr(quoted))));
  }
  assert(pieces_.size() > 1);
}

std::string NamePattern::comparable(std::string_view text) const {
  if (!is_loose_) return std::string(text);
  // The brackets keep a space at either end from being trimmed.
  const std::string loose = loose_name(fmt::format("[{}]", text));
  return loose.substr(1, loose.size() - 2);
}

bool NamePattern::matches(std::string_view name) const {
  const std::string whole = is_loose_ ? loose_name(name) : std::string(name);
  std::string_view rest = whole;
  if (!rest.starts_with(start())) return false;
  rest.remove_prefix(start().size());
  for (const std::string& piece : std::span(pieces_).subspan(1, pieces_.size() - 2)) {
    const size_t at = rest.find(piece);
    if (at == std::string_view::npos) return false;
    rest.remove_prefix(at + piece.size());
  }
  return rest.ends_with(pieces_.back());
}

}  // namespace mrclean
