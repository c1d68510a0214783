// Values as bytes and back, for work that is kept between runs of one build, and for hashing.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

// Lists a struct's members. It stops compiling when the struct gains or loses one, so none can be left out of
// a hash.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PROBEKILN_FIELDS(Type, ...)  \
  inline auto fields(Type& object) { \
    auto& [__VA_ARGS__] = object;    \
    return std::tie(__VA_ARGS__);    \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace probekiln::archive {

template <typename T>
concept HasFields = requires(T& value) {
  fields(value);
};

template <typename T, template <typename...> typename Template>
inline constexpr bool is_a = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

// Numbers, and arrays, vectors and matrices of them, have no padding.
template <typename T>
concept Numbers =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_arithmetic_v<typename T::value_type>;

template <typename T>
concept Flat = std::is_trivially_copyable_v<T> && !HasFields<T> && !is_a<T, std::optional>;

// A stream has bytes(data, size), which reads or writes them, and says whether it `loads` and whether it
// `hashes`. A stream that does not load changes nothing.
template <typename Stream, typename T>
void transfer(Stream& stream, T& value) {
  if constexpr (HasFields<T>) {
    std::apply([&](auto&... members) { (transfer(stream, members), ...); }, fields(value));
  } else if constexpr (Flat<T>) {
    static_assert(Numbers<T> || !Stream::hashes, "list its fields, since its padding could be anything");
    stream.bytes(&value, sizeof value);
  } else if constexpr (is_a<T, std::pair>) {
    transfer(stream, value.first);
    transfer(stream, value.second);
  } else if constexpr (is_a<T, std::optional>) {
    bool is_there = value.has_value();
    transfer(stream, is_there);
    if (is_there && !value) value = typename T::value_type{};
    if (is_there) transfer(stream, *value);
  } else if constexpr (is_a<T, std::set>) {
    std::vector members(value.begin(), value.end());
    transfer(stream, members);
    if constexpr (Stream::loads) value = T(members.begin(), members.end());
  } else {
    using Item = std::iter_value_t<T>;
    std::uint64_t count = value.size();
    transfer(stream, count);
    if constexpr (Stream::loads) value.resize(count);
    if constexpr (Flat<Item> && (Numbers<Item> || !Stream::hashes)) {
      if (count > 0) stream.bytes(value.data(), count * sizeof(Item));
    } else {
      for (Item& item : value) transfer(stream, item);
    }
  }
}

struct Saver {
  static constexpr bool loads = false, hashes = false;
  std::vector<std::uint8_t> saved;

  void bytes(const void* data, std::size_t size) {
    std::copy_n(static_cast<const std::uint8_t*>(data), size, saved.insert(saved.end(), size, 0));
  }
};

// It trusts its bytes, so whoever keeps them checks them first.
struct Loader {
  static constexpr bool loads = true, hashes = false;
  std::span<const std::uint8_t> left;

  void bytes(void* data, std::size_t size) {
    if (size > left.size()) throw std::runtime_error("cached work ends early");
    std::memcpy(data, left.data(), size);
    left = left.subspan(size);
  }
};

template <typename T>
std::vector<std::uint8_t> save(const T& value) {
  Saver saver;
  transfer(saver, const_cast<T&>(value));
  return std::move(saver.saved);
}

template <typename T>
T load(std::span<const std::uint8_t> bytes) {
  Loader loader{bytes};
  T value{};
  transfer(loader, value);
  return value;
}

}  // namespace probekiln::archive
