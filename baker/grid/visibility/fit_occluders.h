// The steps that fit one probe's occluders. Each has its own source file.
#pragma once

#include "baker/grid/sites/lattice.h"
#include "baker/grid/visibility/probe_view.h"

namespace probekiln {

// Chooses the few that best hide what the probe does not see.
std::vector<Occluder> fit_occluders(const ProbeView& view);

// A plane for folds, mouldings and clutter, whose own triangles face every way: through the surfaces around
// where `center` ends. `leaks` has a weight for each of the view's lines, and that of `center` is positive.
Plane rough_plane(const ProbeView& view, std::span<const float> leaks, const ProbeView::Line& center);

// The sheet that waves about a rough plane, as a curtain does, if there is one.
std::optional<Occluder> folded_sheet(const ProbeView& view, Plane plane);

// A plane that stands for foliage, folds or clutter has a sharp shadow in the open air. This lengthens its
// ramp, as far as that is worth the light that it lets through.
void soften(const ProbeView& view, std::vector<Occluder>& occluders);

// Where a surface meets a sheet at a sharp angle, it is looked up just beyond the sheet, and so is one that
// rounding or a seam has put there. Behind an outer wall that is daylight, which shows as a bright hairline.
// So if a sheet is open to the sky on only one side, its shadow moves a little that way.
void thicken_outer_skin(const ProbeView& view, std::vector<Occluder>& occluders);

// Where to judge a probe's visibility from: a virtual offset, as in Unity's probe volumes.
// A probe in a fold or among mouldings sees little of its own side of them, though its light suits that side
// better than any other's. This steps out to where it sees more. Beside flat walls it is `position`.
glm::vec3 virtual_offset(const TracedScene& scene, const Lattice& lattice, glm::ivec3 cell,
                         glm::vec3 position);

}  // namespace probekiln
