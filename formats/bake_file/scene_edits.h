// Reads the parts of a bake file that change the level.
#pragma once

#include "formats/bake_file/field.h"
#include "scenes/model/edits.h"

namespace probekiln {

// Nothing for `false`.
std::optional<DoorMark> read_door(const Field& field);

// Paths start from `folder`.
SkySource read_sky(const Field& field, const std::filesystem::path& folder);
SceneEdits read_scene_edits(const Field& root, const std::filesystem::path& folder);
std::vector<ContextLevel> read_context(const Field& list, const std::filesystem::path& folder);

// The object's "gltf_scene" as GltfOptions takes it.
std::string read_gltf_scene(const Field& object);

}  // namespace probekiln
