// Between the baker's SH9 and the light of a probe's record.
#pragma once

#include "baker/model/sh9.h"
#include "runtime/conventions/probe_record.h"

namespace probekiln {

inline record::Light to_light(const RadianceSh& sh) {
  record::Light light;
  for (int i = 0; i < 3 * sh::count; ++i) light.at(i / 3, i % 3) = sh.coefficients[i / 3][i % 3];
  return light;
}

inline RadianceSh light_in(const record::Narrow& stored) {
  record::Light light;
  record::add_light(stored, {1, 1, 1}, light);
  RadianceSh sh;
  for (int i = 0; i < 3 * sh::count; ++i) sh.coefficients[i / 3][i % 3] = light.at(i / 3, i % 3);
  return sh;
}

}  // namespace probekiln
