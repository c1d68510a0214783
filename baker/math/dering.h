// Keeps SH irradiance from going negative.
#pragma once

#include "baker/model/sh9.h"

namespace probekiln {

// The blur that is just enough for no normal to get negative irradiance in any channel: 1 for light that does
// not ring. Blurring never changes the first coefficient, and so the total light.
float least_blur(const RadianceSh& light);

// `keep` is from 0 for the mean alone to 1 for no blur.
RadianceSh blurred(RadianceSh light, float keep);

inline RadianceSh dering(const RadianceSh& light) {
  return blurred(light, least_blur(light));
}

// For light that has a beam in it. That part becomes sh::blurred_beam, and the rest is deringed alone.
RadianceSh dering(RadianceSh light, glm::vec3 toward, glm::vec3 irradiance);

}  // namespace probekiln
