#include "core/output/file_name.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "core/base/percent_escapes.h"

namespace mrclean {
namespace {

// Escapes whole characters of `key` for as long as they fit, and removes those from it.
std::string take_escaped(std::string_view& key, size_t room) {
  // Readers pass over a file whose name begins with one of these.
  const std::string reserved_first = std::string(reserved_in_names) + "._";
  std::string stem;
  while (!key.empty()) {
    std::string_view rest = key;
    const std::string piece =
        take_name_character(rest, stem.empty() ? reserved_first : reserved_in_names);
    if (stem.size() + piece.size() > room) break;
    stem += piece;
    key = rest;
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
