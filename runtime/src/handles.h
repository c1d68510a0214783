// What the C API's functions share: loading an object from bytes, and filling a struct that may have grown.
#pragma once

#include <algorithm>
#include <cstring>

#include "memory.h"

namespace probekiln::runtime {

// Copies the bytes into the new object's `file`, then calls parse(T&).
template <typename T, typename Parse>
pk_result load_copy(const void* data, std::size_t size, const pk_allocator* allocator, T** result,
                    Parse parse) {
  if (!result) return PK_ERROR_ARGUMENT;
  *result = nullptr;
  if (size == 0) return PK_ERROR_DAMAGED;
  if (!data) return PK_ERROR_ARGUMENT;
  return create_object(allocator ? *allocator : pk_allocator{}, result, [&](T& object) {
    if (!object.file.reset(object.allocator, size)) return PK_ERROR_MEMORY;
    std::memcpy(object.file.begin(), data, size);
    return parse(object);
  });
}

// False for a descriptor whose size was never set, which would read as all zeros.
template <typename T>
bool is_sized(const T* desc) {
  return !desc || desc->struct_size > sizeof desc->struct_size;
}

// A descriptor from any version of the header. What it lacks, or a null one, reads as zero.
template <typename T>
T take_in(const T* desc) {
  T value{};
  if (desc) std::memcpy(&value, desc, std::min(desc->struct_size, sizeof value));
  return value;
}

// Writes as much of `value` as the caller's version of the struct has room for.
template <typename T>
pk_result hand_out(T value, T* destination) {
  if (!destination || destination->struct_size <= sizeof value.struct_size) return PK_ERROR_ARGUMENT;
  value.struct_size = destination->struct_size;
  std::memcpy(destination, &value, std::min(value.struct_size, sizeof value));
  return PK_OK;
}

}  // namespace probekiln::runtime
