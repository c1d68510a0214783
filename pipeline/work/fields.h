// The members of the settings and results that are hashed or kept.
#pragma once

#include "baker/model/archive.h"
#include "baker/model/grid_parts.h"
#include "pipeline/placement.h"
#include "pipeline/request.h"

namespace probekiln {

PROBEKILN_FIELDS(Light, name, group, node, type, mode, color, intensity, position, rotation, range,
                 inner_angle, outer_angle, falloff, radius, angular_radius, size, double_sided, casts_shadows,
                 cookie, profile, half_spread, has_smoothstep_cone, bounce, has_shadowmask)
PROBEKILN_FIELDS(MaskedLamp, light, channel, low, high)
PROBEKILN_FIELDS(LiveLamp, light, mask)
PROBEKILN_FIELDS(Door, name, node)
PROBEKILN_FIELDS(Warning, code, message)

PROBEKILN_FIELDS(TraceSettings, method, target_error, seed)
PROBEKILN_FIELDS(Box, center, half_size, rotation)
PROBEKILN_FIELDS(Volume, box, is_sphere, margin, priority)
PROBEKILN_FIELDS(GridSpec, name, origin, spacing, counts, rotation, margin, priority, relocate, dering, keep,
                 largest_space)
PROBEKILN_FIELDS(CubeSettings, resolution, smallest_level, curve, flip, texels)
PROBEKILN_FIELDS(ReflectionSpec, name, position, volume, projection, cube, hidden_layers, shown_layers)
PROBEKILN_FIELDS(ReachHints, player_height, starts, included, excluded)
PROBEKILN_FIELDS(Plan, grids, reflections, reach)

PROBEKILN_FIELDS(SurfaceLabel, name, node, copy, uv_set, use_probes)
PROBEKILN_FIELDS(SurfacePlace, page, corner, unwrap)
PROBEKILN_FIELDS(SurfaceSpec, instances, size, scale, offset, vertex_count, has_irradiance,
                 occlusion_distance, texel_width, effort)
PROBEKILN_FIELDS(PartChange, door, light, shadows)
PROBEKILN_FIELDS(SurfacePart, texels, edges, neighbours, vertex_slots, paths, changes)
PROBEKILN_FIELDS(UnwrappedMesh, primitive, sources, uvs, triangles)
PROBEKILN_FIELDS(LightmapRequest, size, is_all_in_maps)
PROBEKILN_FIELDS(Audience, height, eyes)

PROBEKILN_FIELDS(ProbeSite, cell, position, is_buried, is_moved, is_in_hut)
PROBEKILN_FIELDS(Overhang, cells, is_closed, is_far)
PROBEKILN_FIELDS(Doorway, door, low, counts, probes, visibility_words)
PROBEKILN_FIELDS(GridLayout, sites, buried, visibility_words, fills, links, blocks, overhangs, doorways)
PROBEKILN_FIELDS(BlockChange, door, probes, points)
PROBEKILN_FIELDS(ShadowPoints, door, channel, points, changed)
PROBEKILN_FIELDS(BlockLight, probes, accuracies, comparisons, dim, points, sun, changes, shadows)
PROBEKILN_FIELDS(CubeImage, size, texels)
PROBEKILN_FIELDS(BakedCube, spec, levels, sh, deringed_sh, accuracy, sun)
PROBEKILN_FIELDS(CubeStates, shut, opened)

PROBEKILN_FIELDS(LevelFacts, triangles, context_triangles, lights, groups, default_sky, sun, sun_mode,
                 sky_nodes, moving_nodes, outline_nodes, player_height, grey_triangles, doors, masked_lamps)
PROBEKILN_FIELDS(GridReport, spec, accuracy, check, probes, moved, filled, reasons, seen_error)
PROBEKILN_FIELDS(ReflectionReport, spec, accuracy, reasons)
PROBEKILN_FIELDS(LightmapReport, mapped, by_vertices, pages, page_size, unwrapped, accuracy, reasons)
PROBEKILN_FIELDS(JobReport, status, settings, instruction_set, level, sky_resolution, sky_reasons, texels,
                 texel_error, grids, reflections, lightmaps, files, written, removed, inputs, missing_inputs,
                 searched_folders, bytes, parts, traced_parts, step_seconds, seconds, warnings)

}  // namespace probekiln
