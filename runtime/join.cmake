# Joins the runtime's sources into OUTPUT/probekiln.cpp, and copies the header beside it.
#   cmake -D OUTPUT=folder -P runtime/join.cmake
cmake_minimum_required(VERSION 3.21)
if(NOT OUTPUT)
  message(FATAL_ERROR "usage: cmake -D OUTPUT=folder -P join.cmake")
endif()

# Appends a file once, after the files that it includes.
function(append_once path)
  get_filename_component(path "${path}" ABSOLUTE)
  get_property(is_done GLOBAL PROPERTY "done ${path}")
  if(is_done OR path MATCHES "/probekiln\\.h$")
    return()
  endif()
  set_property(GLOBAL PROPERTY "done ${path}" TRUE)
  file(READ "${path}" text)
  get_filename_component(folder "${path}" DIRECTORY)
  string(REGEX MATCHALL "#include \"[^\"]+\"" includes "${text}")
  foreach(line IN LISTS includes)
    string(REGEX REPLACE "#include \"([^\"]+)\"" "\\1" name "${line}")
    append_once("${folder}/${name}")
  endforeach()
  string(REGEX REPLACE "#include \"[^\"]+\"\n|#pragma once\n" "" text "${text}")
  file(APPEND "${OUTPUT}/probekiln.cpp" "\n${text}")
endfunction()

file(WRITE "${OUTPUT}/probekiln.cpp"
  "// The probekiln runtime, joined into one C++17 file by join.cmake.\n#include \"probekiln.h\"\n")
file(GLOB sources "${CMAKE_CURRENT_LIST_DIR}/src/*.cpp")
# The file that includes windows.h goes last, since its macros take ordinary words.
list(FILTER sources EXCLUDE REGEX "/folder\\.cpp$")
foreach(source IN LISTS sources ITEMS "${CMAKE_CURRENT_LIST_DIR}/src/folder.cpp")
  append_once("${source}")
endforeach()
file(COPY_FILE "${CMAKE_CURRENT_LIST_DIR}/include/probekiln.h" "${OUTPUT}/probekiln.h")
