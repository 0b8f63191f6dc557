#pragma once

#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

// Values as bytes, between two copies of one binary. A struct takes part by having a function
// `fields` that ties its members.
namespace mrclean::spark {

template <typename T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;
template <typename T>
concept Text = std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view>;
template <typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <typename First, typename Second>
auto fields(std::pair<First, Second>& it) {
  return std::tie(it.first, it.second);
}

template <typename T>
void put(std::string& out, const T& value) {
  if constexpr (Scalar<T>) {
    auto bits = static_cast<uint64_t>(value);
    for (; bits >= 0x80; bits >>= 7) out += static_cast<char>(bits | 0x80);
    out += static_cast<char>(bits);
  } else if constexpr (Text<T>) {
    put(out, value.size());
    out += value;
  } else if constexpr (Optional<T>) {
    put(out, value.has_value());
    if (value) put(out, *value);
  } else if constexpr (std::ranges::range<T>) {
    put(out, value.size());
    for (const auto& each : value) put(out, each);
  } else {
    std::apply([&](auto&... member) { (put(out, member), ...); }, fields(const_cast<T&>(value)));
  }
}

// Takes a value off `in`. A string_view points into it.
template <typename T>
T take(std::string_view& in) {
  T value{};
  if constexpr (Scalar<T>) {
    uint64_t bits = 0;
    for (unsigned shift = 0, byte = 0x80; byte >= 0x80; shift += 7, in.remove_prefix(1)) {
      byte = static_cast<unsigned char>(in.at(0));
      bits |= uint64_t{byte & 0x7F} << shift;
    }
    value = static_cast<T>(bits);
  } else if constexpr (Text<T>) {
    const auto size = take<size_t>(in);
    value = in.substr(0, size);
    in = in.substr(size);
  } else if constexpr (Optional<T>) {
    if (take<bool>(in)) value = take<typename T::value_type>(in);
  } else if constexpr (std::ranges::range<T>) {
    for (size_t i = 0, size = take<size_t>(in); i < size; ++i) {
      if constexpr (requires { typename T::mapped_type; }) {
        value.insert(take<std::pair<typename T::key_type, typename T::mapped_type>>(in));
      } else if constexpr (requires { value.clear(); }) {
        value.insert(value.end(), take<typename T::value_type>(in));
      } else {
        value.at(i) = take<typename T::value_type>(in);
      }
    }
  } else {
    std::apply([&]<typename... Member>(Member&... member) { ((member = take<Member>(in)), ...); },
               fields(value));
  }
  return value;
}

template <typename T>
std::string encode(const T& value) {
  std::string bytes;
  put(bytes, value);
  return bytes;
}

template <typename T>
T decode(std::string_view bytes) {
  return take<T>(bytes);
}

}  // namespace mrclean::spark
