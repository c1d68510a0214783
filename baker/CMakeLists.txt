add_library(probekiln_baker_model INTERFACE)
target_link_libraries(probekiln_baker_model INTERFACE probekiln_scene_model)

add_library(probekiln_baker STATIC
  baker.cpp traced_level.cpp
  cache/cell_sizes.cpp cache/patch_map.cpp
  cube/capture.cpp cube/ggx_kernel.cpp cube/prefilter.cpp cube/sky_cube.cpp cube/small_lights.cpp
  grid/bake_grid.cpp grid/check_grid.cpp grid/dering.cpp grid/fill_buried.cpp grid/noise_map.cpp
  grid/pool_dim.cpp grid/probe_estimate.cpp grid/refit.cpp grid/trace_grid.cpp
  lights/emitters.cpp lights/lamp.cpp lights/lamps.cpp lights/light_tree.cpp lights/sky_light.cpp
  paths/path_tracer.cpp paths/stage.cpp
  placement/automatic_grids.cpp placement/automatic_reflections.cpp placement/free_space.cpp
  placement/level_shape.cpp placement/measures.cpp placement/room_box.cpp
  shading/bsdf.cpp shading/ggx.cpp shading/textures.cpp
  solve/cover.cpp solve/gather.cpp solve/level_light.cpp solve/patch_sampler.cpp solve/pooling.cpp
  solve/smoothing.cpp solve/survey.cpp solve/view_light.cpp
  space/detail_cells.cpp space/probe_sites.cpp space/solids.cpp
  surface/finish_surface.cpp surface/fit_uvs.cpp surface/light_sites.cpp surface/sites.cpp surface/surface_mesh.cpp surface/trace_surface.cpp
  surface/uv_mesh.cpp
  trace/geometry.cpp trace/intersector.cpp
  view/denoise_view.cpp view/trace_section.cpp view/trace_view.cpp
  visibility/bake_sights.cpp visibility/fit_occluders.cpp visibility/inspection.cpp visibility/occluder.cpp
  visibility/outer_skin.cpp visibility/outlines.cpp visibility/probe_view.cpp visibility/rough_plane.cpp
  visibility/soften.cpp visibility/vantage.cpp
  work/instruction_set.cpp work/parallel.cpp)
target_link_libraries(probekiln_baker PUBLIC probekiln_baker_model hwy::hwy PRIVATE embree TBB::tbb)
target_compile_definitions(probekiln_baker PRIVATE PROBEKILN_EMBREE_MAJOR=${embree_VERSION_MAJOR})
# In a unity build GCC would otherwise stop inlining early, which slows tracing by about a tenth.
target_compile_options(probekiln_baker PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
# Highway includes this file again for each instruction set.
set_source_files_properties(cube/ggx_kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
