# The baker's libraries. scripts/packages installs them on Debian.

# Embree's version file accepts only one major version at a time.
find_package(embree 4 QUIET)
if(NOT embree_FOUND)
  find_package(embree 3.13 REQUIRED)
endif()

# Debian's CMake file for OpenImageIO names an OpenCV folder that need not be there.
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenImageIO REQUIRED IMPORTED_TARGET OpenImageIO)
pkg_check_modules(WebP REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET libxxhash)

find_package(PNG 1.6 REQUIRED)

foreach(package CLI11 draco fmt glm hwy meshoptimizer nlohmann_json OpenEXR TBB TinyGLTF)
  find_package(${package} CONFIG REQUIRED)
endforeach()
