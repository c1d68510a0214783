// Memory from the game's allocator, with failure as a return value.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "../include/probekiln.h"

// For what is not on a hot path, and would be a large part of the library if copied into each caller. What is
// cold runs once for each file, and is compiled for size.
#ifdef __GNUC__
#define PK_NOT_INLINE __attribute__((noinline))
#define PK_COLD __attribute__((cold))
#else
#define PK_NOT_INLINE
#define PK_COLD
#endif

namespace probekiln::runtime {

inline bool is_complete(const pk_allocator& allocator) {
  return (allocator.allocate == nullptr) == (allocator.release == nullptr);
}

void* allocate(const pk_allocator& allocator, std::size_t size);
void release(const pk_allocator& allocator, void* block);

// Owned memory. What does not depend on the type of the elements is here, so the library has it once.
class Block {
 public:
  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  void swap(Block& other);

  // Replaces the memory with room for `wanted` elements, and copies the bytes of the first `kept`. If it
  // fails, nothing changes.
  [[nodiscard]] bool replace(const pk_allocator& from, std::size_t wanted, std::size_t each,
                             std::size_t kept = 0);

  // The same, unless there is room already. It at least doubles.
  [[nodiscard]] bool grow(const pk_allocator& from, std::size_t wanted, std::size_t each);

  // Takes memory that outlasts it.
  void borrow(const void* elements, std::size_t size);

  void* data = nullptr;
  std::size_t count = 0;

 private:
  pk_allocator allocator_{};
};

// An owned array whose size is set once.
template <typename T>
class Array {
 public:
  Array() = default;
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  Array(Array&& other) noexcept { block_.swap(other.block_); }
  Array& operator=(Array&& other) noexcept {
    block_.swap(other.block_);
    return *this;
  }
  ~Array() {
    if constexpr (!std::is_trivially_destructible_v<T>) destroy();
  }

  // Elements of a trivial type are left unset. An array of any other type must be empty.
  [[nodiscard]] bool reset(const pk_allocator& allocator, std::size_t count) {
    if (!block_.replace(allocator, count, sizeof(T))) return false;
    if constexpr (!std::is_trivial_v<T>) construct();
    return true;
  }

  // Takes elements that outlast it, and that nothing will write to.
  void borrow(const T* data, std::size_t count) { block_.borrow(data, count); }

  [[nodiscard]] std::size_t size() const { return block_.count; }
  T* begin() { return static_cast<T*>(block_.data); }
  T* end() { return begin() + size(); }
  [[nodiscard]] const T* begin() const { return static_cast<const T*>(block_.data); }
  [[nodiscard]] const T* end() const { return begin() + size(); }
  T& operator[](std::size_t i) { return begin()[i]; }
  const T& operator[](std::size_t i) const { return begin()[i]; }

 private:
  PK_COLD void construct() {
    for (T& element : *this) new (&element) T();
  }
  PK_COLD void destroy() {
    for (T& element : *this) element.~T();
  }

  Block block_;
};

// An array that grows. Room is made beforehand, so that a change either fails whole or cannot fail. Elements
// are moved as bytes, so none may point into itself.
template <typename T>
class List {
 public:
  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;
  ~List() { clear(); }

  [[nodiscard]] bool reserve(const pk_allocator& allocator, std::size_t count) {
    return block_.grow(allocator, count, sizeof(T));
  }

  // For these three there must be room.
  T& add() { return *new (begin() + size_++) T(); }
  T& add(const T& value) { return *new (begin() + size_++) T(value); }
  void resize(std::size_t count) {
    while (size_ > count) begin()[--size_].~T();
    while (size_ < count) add();
  }

  template <typename Test>
  void remove_if(Test test) {
    T* kept = begin();
    for (T& element : *this) {
      if (test(element)) {
        element.~T();
      } else {
        std::memmove(static_cast<void*>(kept++), static_cast<const void*>(&element), sizeof(T));
      }
    }
    size_ = static_cast<std::size_t>(kept - begin());
  }

  void clear() {
    for (T& element : *this) element.~T();
    size_ = 0;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  T* begin() { return static_cast<T*>(block_.data); }
  T* end() { return begin() + size_; }
  [[nodiscard]] const T* begin() const { return static_cast<const T*>(block_.data); }
  [[nodiscard]] const T* end() const { return begin() + size_; }
  T& operator[](std::size_t i) { return begin()[i]; }
  const T& operator[](std::size_t i) const { return begin()[i]; }

 private:
  Block block_;
  std::size_t size_ = 0;
};

using Buffer = Array<std::uint8_t>;

// Frees an object from create_object. T keeps its allocator in a member of that name.
template <typename T>
PK_COLD void destroy_object(T* object) {
  if (!object) return;
  const pk_allocator allocator = object->allocator;
  object->~T();
  release(allocator, object);
}

// Makes a T and hands it out if fill(T&) returns PK_OK.
template <typename T, typename Fill>
pk_result create_object(const pk_allocator& allocator, T** result, Fill fill) {
  if (!is_complete(allocator)) return PK_ERROR_ARGUMENT;
  void* block = allocate(allocator, sizeof(T));
  if (!block) return PK_ERROR_MEMORY;
  T* object = new (block) T();
  object->allocator = allocator;
  const pk_result filled = fill(*object);
  if (filled == PK_OK) {
    *result = object;
  } else {
    destroy_object(object);
  }
  return filled;
}

}  // namespace probekiln::runtime
