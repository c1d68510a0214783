// Compresses a block of 4 x 4 texels.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>

namespace probekiln {

// The texels are in rows, from 0 to the largest half.
std::array<std::uint64_t, 2> encode_bc6h(const std::array<glm::vec3, 16>& texels);

}  // namespace probekiln
