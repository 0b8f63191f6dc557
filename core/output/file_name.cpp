#include "core/output/file_name.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "core/base/text.h"

namespace mrclean {
namespace {

constexpr size_t longest_name = 255;

// The size of the character that begins `text`, or 0 if its first byte must be escaped.
size_t plain_size(std::string_view text, bool leading) {
  constexpr std::string_view reserved = "/\\:*?\"<>|%\n";
  if (reserved.find(text[0]) != std::string_view::npos) return 0;
  if (leading && (text[0] == '.' || text[0] == '_')) return 0;
  const int size = std::max(std::countl_one(static_cast<unsigned char>(text[0])), 1);
  const std::string_view character = text.substr(0, static_cast<size_t>(size));
  return printable(character) == character ? character.size() : 0;
}

// Escapes whole characters of `key` for as long as they fit, and removes those from it.
std::string take_escaped(std::string_view& key, size_t room) {
  std::string stem;
  while (!key.empty()) {
    const size_t size = plain_size(key, stem.empty());
    const std::string piece = size > 0 ? std::string(key.substr(0, size))
                                       : fmt::format("%{:02X}", static_cast<unsigned char>(key[0]));
    if (stem.size() + piece.size() > room) break;
    stem += piece;
    key.remove_prefix(size > 0 ? size : 1);
  }
  return stem;
}

}  // namespace

std::string file_name_for(std::string_view key, std::string_view extension) {
  if (key.empty()) return fmt::format("%{}", extension);
  std::string_view rest = key;
  const std::string stem = take_escaped(rest, longest_name - extension.size());
  if (rest.empty()) return fmt::format("{}{}", stem, extension);

  // No escape is "%~", so a cut name is never another key's whole name.
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  const std::string ending = fmt::format("%~{:016x}{:016x}{}", hash.high64, hash.low64, extension);
  return take_escaped(key, longest_name - ending.size()) + ending;
}

}  // namespace mrclean
