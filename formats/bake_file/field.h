// Reads typed values from JSON that a person wrote. A wrong one throws an InputError that names its place.
#pragma once

#include <filesystem>
#include <glm/gtc/quaternion.hpp>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "scenes/input/json_text.h"

namespace probekiln {

constexpr double least_size = 1e-6;  // Of anything that must have one.

class Field {
 public:
  // `value` must outlive this and every field taken from it.
  Field(const Json& value, std::string place) : value_(&value), place_(std::move(place)) {}

  [[nodiscard]] const std::string& place() const { return place_; }
  [[noreturn]] void must_be(std::string_view wanted) const;
  [[noreturn]] void reject(std::string_view reason) const;

  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_object() const;

  // Requires an object whose keys are among these and "extras".
  void allow_keys(std::span<const std::string_view> keys) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const { allow_keys(std::span(keys)); }
  [[nodiscard]] std::optional<Field> find(const char* key) const;  // A null member counts as absent.
  [[nodiscard]] Field operator[](const char* key) const;
  [[nodiscard]] std::vector<Field> items() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::filesystem::path path(const std::filesystem::path& folder) const;  // From that folder.
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number(double low, double high) const;
  [[nodiscard]] std::int64_t integer(std::int64_t low, std::int64_t high) const;
  [[nodiscard]] std::vector<double> numbers(std::size_t count, double low, double high) const;
  [[nodiscard]] glm::dvec3 vec3(double low, double high) const;
  [[nodiscard]] glm::dvec3 point() const;
  [[nodiscard]] glm::dquat rotation() const;  // Degrees about +Y, or a quaternion.
  [[nodiscard]] std::size_t choice(std::span<const char* const> names) const;

  [[nodiscard]] std::optional<bool> find_boolean(const char* key) const;
  [[nodiscard]] std::optional<float> find_float(const char* key, double low, double high) const;

 private:
  const Json* value_;
  std::string place_;
};

}  // namespace probekiln
