# Language levels, warnings and sanitizers for every target.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(PROBEKILN_WARNINGS_AS_ERRORS)
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()

# Most of the compiler's time goes to headers, so a unity build reads them once for each target.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# For targets that do little of a bake's work. They compile in half the time.
function(probekiln_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU,Clang,AppleClang>,$<NOT:$<CONFIG:Debug>>>:-O1>)
endfunction()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

if(MSVC)
  add_compile_options(/W4 /utf-8 /permissive-)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
  # Neither changes a result. They let square roots be inlined and loops with comparisons be vectorised.
  add_compile_options(-fno-math-errno -fno-trapping-math)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  add_compile_options(-Wno-restrict)  # GCC bug 105329: a false alarm inside std::string.
endif()

if(PROBEKILN_SANITIZERS)
  add_compile_options(-fsanitize=${PROBEKILN_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # The sanitizers call dlopen for a program, and inherit only the older kind of search path from it.
  add_link_options(-fsanitize=${PROBEKILN_SANITIZERS} LINKER:--disable-new-dtags)
endif()

if(PROBEKILN_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
