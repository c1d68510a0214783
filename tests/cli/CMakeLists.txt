# These tests run the built programs, and read their files with other people's readers.

# Debian's Python is the one that has Debian's NumPy and OpenImageIO modules.
find_program(PROBEKILN_PYTHON python3 HINTS /usr/bin REQUIRED)
set(programs PROBEKILN=$<TARGET_FILE:probekiln> PRINT_LIGHT=$<TARGET_FILE:print_light>)

find_path(FILAMENT_INCLUDE image/KtxBundle.h PATH_SUFFIXES filament-1.9)
find_library(FILAMENT_IMAGE filament_image)
if(FILAMENT_INCLUDE AND FILAMENT_IMAGE)
  add_executable(read_ktx1 read_ktx1.cpp)
  target_include_directories(read_ktx1 SYSTEM PRIVATE ${FILAMENT_INCLUDE})
  target_link_libraries(read_ktx1 PRIVATE ${FILAMENT_IMAGE})
  list(APPEND programs READ_KTX1=$<TARGET_FILE:read_ktx1>)
endif()

foreach(suite
    test_edits.Lights test_edits.Sun test_edits.Parts
    test_commands.Usage test_commands.Baking test_commands.Reading test_commands.Stopping
    test_levels.Authoring test_levels.Packing test_placing.Placing
    test_files.Exr test_files.Ktx1 test_files.Ktx2)
  string(REGEX REPLACE ".*\\." "cli: " name ${suite})
  add_test(NAME ${name} COMMAND ${PROBEKILN_PYTHON} -B -m unittest ${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${programs}" SKIP_REGULAR_EXPRESSION "OK .skipped=")
endforeach()
