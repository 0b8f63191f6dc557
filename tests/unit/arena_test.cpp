#include "core/base/arena.h"

#include <doctest/doctest.h>

#include <string>

using namespace mrclean;

TEST_CASE("an arena's texts stay where they are while it grows") {
  Arena arena;
  std::vector<std::string_view> copies;
  for (size_t size = 0; size < 200'000; size += 1 + size / 4)
    copies.push_back(arena.copy(std::string(size, static_cast<char>('a' + size % 26))));
  for (const std::string_view copy : copies)
    CHECK(copy == std::string(copy.size(), static_cast<char>('a' + copy.size() % 26)));
}

#if MRCLEAN_HAS_ASAN
TEST_CASE("an arena lets ASan see what lies past the padding, and what was cleared") {
  Arena arena;
  const std::string_view text = arena.copy("sixteen letters.");
  CHECK(__asan_address_is_poisoned(text.end() + padding - 1) == 0);
  CHECK(__asan_address_is_poisoned(text.end() + padding) == 1);

  const std::span<uint64_t> numbers = arena.array<uint64_t>(100);
  CHECK(__asan_region_is_poisoned(numbers.data(), numbers.size_bytes() + padding) == nullptr);

  arena.clear();
  CHECK(__asan_address_is_poisoned(text.data()) == 1);
  CHECK(arena.copy("again").data() == text.data());
  CHECK(__asan_address_is_poisoned(text.data()) == 0);
}
#endif
