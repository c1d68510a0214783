# Cached work is keyed by the code that made it.
set(folders scenes baker formats pipeline runtime/conventions)
list(TRANSFORM folders PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE source_patterns)
list(TRANSFORM folders APPEND /*.h OUTPUT_VARIABLE header_patterns)
file(GLOB_RECURSE hashed CONFIGURE_DEPENDS ${source_patterns} ${header_patterns})
list(FILTER hashed EXCLUDE REGEX "/pipeline/view/[^/]*$")
set(exporter ${PROJECT_SOURCE_DIR}/blender/probekiln/exporter)
file(GLOB_RECURSE exporter_scripts CONFIGURE_DEPENDS ${exporter}/*.py)
list(APPEND hashed ${exporter_scripts})
list(JOIN hashed "\n" hashed_lines)
file(GENERATE OUTPUT hashed.txt CONTENT "${hashed_lines}")
add_custom_command(OUTPUT build_id.cpp
  COMMAND ${CMAKE_COMMAND} -D LIST=hashed.txt -D OUTPUT=build_id.cpp
    "-DTOOLS=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_CXX_FLAGS} ${embree_VERSION}"
    -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake
  DEPENDS ${hashed} VERBATIM)

# The program carries the exporter, so that it is found wherever the program is put.
add_custom_command(OUTPUT exporter_scripts.cpp
  COMMAND ${CMAKE_COMMAND} -D FOLDER=${exporter} -D OUTPUT=exporter_scripts.cpp
    -P ${PROJECT_SOURCE_DIR}/cmake/embed_exporter.cmake
  DEPENDS ${exporter_scripts} ${PROJECT_SOURCE_DIR}/cmake/embed_exporter.cmake VERBATIM)

add_library(probekiln_disk STATIC disk/disk.cpp disk/os.cpp)
probekiln_optimise_lightly(probekiln_disk)
target_link_libraries(probekiln_disk PUBLIC probekiln_input)

add_library(probekiln_pipeline STATIC
  automatic_placement.cpp findings.cpp job.cpp level.cpp placement.cpp report_json.cpp request.cpp small_jobs.cpp
  steps.cpp disk/output_folder.cpp
  batch/depfile.cpp batch/find_levels.cpp batch/slurm.cpp batch/watcher.cpp
  blend/blend_level.cpp blend/exporter.cpp blend/find_blender.cpp blend/process.cpp
  review/baked_request.cpp review/diff.cpp review/export.cpp review/bake_state.cpp review/level_copy.cpp review/lit_gltf.cpp
  review/lit_pages.cpp review/occluded_gltf.cpp
  review/own_occlusion.cpp review/panorama.cpp review/preview.cpp review/report_page.cpp review/surface_samples.cpp
  review/textures.cpp
  work/assembly.cpp work/dealing.cpp work/key.cpp work/plan_lightmaps.cpp work/planning.cpp work/recipe.cpp work/scene_keys.cpp work/shards.cpp
  work/store.cpp work/tracing.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp ${CMAKE_CURRENT_BINARY_DIR}/exporter_scripts.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp ${CMAKE_CURRENT_BINARY_DIR}/exporter_scripts.cpp
  blend/process.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
probekiln_optimise_lightly(probekiln_pipeline)
target_link_libraries(probekiln_pipeline
  PUBLIC probekiln_disk probekiln_formats probekiln::runtime
  PRIVATE probekiln_baker probekiln_scenes TBB::tbb PkgConfig::xxHash PkgConfig::Zstd)

add_library(probekiln_view STATIC EXCLUDE_FROM_ALL
  view/baked_level.cpp view/geometry_file.cpp view/live_lamps.cpp view/looks.cpp view/places.cpp view/snapshot.cpp
  view/whole_bake.cpp)
probekiln_optimise_lightly(probekiln_view)
target_link_libraries(probekiln_view PUBLIC probekiln_pipeline PRIVATE probekiln_baker)
