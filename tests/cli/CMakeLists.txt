# These tests run the built programs, and read their files with other people's readers.

# Debian's Python is the one that has Debian's NumPy and OpenImageIO modules.
find_program(PROBEKILN_PYTHON python3 HINTS /usr/bin REQUIRED)
set(programs PROBEKILN=$<TARGET_FILE:probekiln> PRINT_LIGHT=$<TARGET_FILE:print_light>
  PROBEKILN_BUILD=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_BINARY_DIR}/python)

add_executable(print_texels print_texels.cpp)
target_link_libraries(print_texels PRIVATE probekiln_scenes)
list(APPEND programs PRINT_TEXELS=$<TARGET_FILE:print_texels>)

find_path(FILAMENT_INCLUDE image/KtxBundle.h PATH_SUFFIXES filament-1.9)
find_library(FILAMENT_IMAGE filament_image)
if(FILAMENT_INCLUDE AND FILAMENT_IMAGE)
  add_executable(read_ktx1 read_ktx1.cpp)
  target_include_directories(read_ktx1 SYSTEM PRIVATE ${FILAMENT_INCLUDE})
  target_link_libraries(read_ktx1 PRIVATE ${FILAMENT_IMAGE})
  list(APPEND programs READ_KTX1=$<TARGET_FILE:read_ktx1>)
endif()

set(suites
  test_defaults.Defaults
  test_edits.Lights test_edits.Sun test_edits.Parts test_lamps.Lamps test_variants.Variants
  test_doors.Doors test_doors.Shadowmask
  test_commands.Usage test_commands.Baking test_commands.Reading test_commands.Stopping
  test_levels.Authoring test_levels.Packing test_placing.Placing test_scenery.Scenery
  test_files.Exr test_files.Ktx1 test_files.Ktx2
  test_incremental.Rebaking test_incremental.Histories test_incremental.Batches test_faults.Faults
  test_safety.Inputs test_safety.Caches test_safety.Index test_depfiles.Depfiles
  test_inputs.Skies test_inputs.Textures test_inputs.Levels test_inputs.Typing test_basis.Basis
  test_farm.Shards test_farm.Clusters test_farm.Slurm test_exports.Exports test_browser.Browser test_lightmaps.Lightmaps
  test_rendered_exports.RenderedExports test_lit_gltf.LitGltf test_web.Web
  test_blend_files.BlendFiles test_blender_addon.Addon test_blender_light.AgainstCycles test_blender_light.Contents)
if(PROBEKILN_HAS_VIEW)
  list(APPEND suites test_view.Serving test_view.Walking)
  list(APPEND programs HAS_VIEW=1)
endif()
if(PROBEKILN_VIEWER)
  list(APPEND suites test_viewer.Viewer)
  list(APPEND programs VIEWER=$<TARGET_FILE:viewer>)
endif()
if(PROBEKILN_PYTHON_MODULE)
  list(APPEND suites test_python.Python)
endif()
if(PROBEKILN_INSTALL AND NOT PROBEKILN_SANITIZERS)
  list(APPEND suites test_install.Installing)
endif()
find_program(PROBEKILN_SLURMD slurmd HINTS /usr/sbin)

foreach(suite IN LISTS suites)
  set(wrapper)
  if(suite STREQUAL test_farm.Slurm AND PROBEKILN_SLURMD)
    set(wrapper ${CMAKE_CURRENT_SOURCE_DIR}/slurm)
  endif()
  string(REGEX REPLACE ".*\\." "cli: " name ${suite})
  add_test(NAME ${name} COMMAND ${wrapper} ${PROBEKILN_PYTHON} -B -m unittest ${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${programs}" SKIP_REGULAR_EXPRESSION "OK .skipped=")
endforeach()
