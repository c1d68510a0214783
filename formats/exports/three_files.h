// The files of formats/exports/three, built into the program.
#pragma once

namespace probekiln {

extern const char* const three_adapter;
extern const char* const three_page;

}  // namespace probekiln
