add_library(probekiln_baker_model INTERFACE)
target_link_libraries(probekiln_baker_model INTERFACE probekiln_scene_model)

add_library(probekiln_baker STATIC
  baker.cpp
  cpu/instruction_set.cpp cpu/parallel.cpp
  math/dering.cpp
  scene/geometry/geometry.cpp scene/geometry/intersector.cpp scene/lights/emitters.cpp
  scene/lights/glow_map.cpp scene/lights/mounting.cpp scene/lights/lamp.cpp scene/lights/lobes.cpp
  scene/lights/lamps.cpp scene/lights/light_tree.cpp scene/lights/main_sun.cpp scene/lights/sky_light.cpp scene/materials/bsdf.cpp
  scene/materials/ggx.cpp scene/materials/mipmaps.cpp
  scene/materials/textures.cpp scene/outline_hulls.cpp scene/sky_mesh.cpp scene/solids.cpp scene/survey.cpp
  scene/traced_scene.cpp
  reach/outlook.cpp reach/player_height.cpp reach/reach.cpp reach/regions.cpp reach/walk.cpp reach/walls.cpp
  cache/cell_sizes.cpp cache/patch_keys.cpp cache/patch_map.cpp
  transport/caustic_guide.cpp transport/path_tracer.cpp
  solver/appearance.cpp solver/coupling.cpp solver/cover.cpp solver/direct_light.cpp solver/filter_patches.cpp solver/first_guess.cpp
  solver/gather.cpp solver/regions.cpp solver/slits.cpp solver/solve_level.cpp
  door/leaf_boxes.cpp door/open_door.cpp door/solve_change.cpp shadowmask/channels.cpp
  grid/doorways.cpp grid/fit_changes.cpp grid/shadow_points.cpp grid/trace_changes.cpp
  grid/bake_grid.cpp grid/check_grid.cpp grid/filter_dim.cpp grid/filter_probes.cpp grid/projection.cpp
  grid/noise_map.cpp grid/probe_estimate.cpp grid/fit/blends.cpp grid/fit/fit_light.cpp grid/fit/fit_sun.cpp
  grid/fit/seen_error.cpp grid/fit/seen_points.cpp
  grid/sites/detail_cells.cpp grid/sites/dilation.cpp grid/sites/huts.cpp grid/sites/links.cpp grid/sites/overhang.cpp
  grid/sites/probe_sites.cpp grid/sites/reached_cells.cpp
  grid/trace_grid.cpp grid/visibility/bake_visibility.cpp grid/visibility/fit_occluders.cpp
  grid/visibility/occluder.cpp grid/visibility/outer_skin.cpp grid/visibility/outlines.cpp
  grid/visibility/probe_view.cpp grid/visibility/rough_plane.cpp grid/visibility/soften.cpp
  grid/visibility/fit_errors.cpp grid/visibility/folded_sheet.cpp grid/visibility/gaps.cpp grid/visibility/surface_search.cpp
 grid/visibility/virtual_offset.cpp
  cube/capture.cpp cube/cluster_tree.cpp cube/denoise.cpp cube/ggx_kernel.cpp cube/prefilter.cpp cube/shade_texels.cpp
  cube/sight.cpp cube/site_sampler.cpp cube/sky_cube.cpp cube/small_lights.cpp cube/soft_light.cpp cube/trace_texels.cpp
  cube/opened_cubes.cpp cube/view_sites.cpp
  unwrap/charts.cpp unwrap/conformal_map.cpp unwrap/flatten.cpp unwrap/pack_charts.cpp unwrap/pack_pages.cpp
  unwrap/shape_packer.cpp unwrap/uv_triangle.cpp unwrap/welded_mesh.cpp
  lightmap/arrange.cpp lightmap/audience.cpp lightmap/families.cpp lightmap/fill.cpp lightmap/finish_surfaces.cpp
  lightmap/fit_uvs.cpp lightmap/light_sites.cpp lightmap/seams.cpp lightmap/sites.cpp lightmap/smooth.cpp
  lightmap/finish_changes.cpp lightmap/site_changes.cpp
  lightmap/surface_mesh.cpp lightmap/tile_sites.cpp lightmap/trace_surface.cpp lightmap/uv_mesh.cpp
  placement/automatic_grids.cpp placement/automatic_reflections.cpp placement/measures.cpp placement/nooks.cpp
  placement/outdoor_tiles.cpp placement/room_box.cpp placement/zone.cpp
  preview/denoise_view.cpp preview/shade_view.cpp preview/trace_section.cpp preview/trace_view.cpp)
target_link_libraries(probekiln_baker PUBLIC probekiln_baker_model hwy::hwy PRIVATE Eigen3::Eigen embree TBB::tbb)
target_compile_definitions(probekiln_baker PRIVATE PROBEKILN_EMBREE_MAJOR=${embree_VERSION_MAJOR})
# In a unity build GCC would otherwise stop inlining early, which slows tracing by about a tenth.
target_compile_options(probekiln_baker PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
# A few units rather than one, so that they compile side by side. What a ray touches stays together.
set_target_properties(probekiln_baker PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources probekiln_baker SOURCES)
foreach(source IN LISTS sources)
  if(source MATCHES "^(scene|cache|transport)/")
    set(unit tracing)
  elseif(source MATCHES "^(solver|grid/visibility|grid|cube|unwrap|lightmap)/")
    string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_1} unit)
  else()
    set(unit rest)
  endif()
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
endforeach()
# Eigen is slow to compile, and this seldom changes.
set_source_files_properties(unwrap/conformal_map.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Highway includes these files again for each instruction set.
set_source_files_properties(cache/patch_keys.cpp cube/ggx_kernel.cpp grid/projection.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
