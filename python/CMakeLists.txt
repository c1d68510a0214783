# The package is put together in build/python, so that folder can go on PYTHONPATH.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
set(PROBEKILN_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package is installed")

Python_add_library(_native MODULE WITH_SOABI native.cpp)
target_link_libraries(_native PRIVATE probekiln_pipeline pybind11::headers)
probekiln_optimise_lightly(_native)
set_target_properties(_native PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/probekiln>
  INSTALL_RPATH ${PROBEKILN_ORIGIN} INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(_native PRIVATE PROBEKILN_VERSION="${PROJECT_VERSION}")
install(TARGETS _native probekiln_images DESTINATION ${PROBEKILN_PYTHON_DIR}/probekiln)

foreach(file __init__.py _baking.py _light.py _native.pyi py.typed)
  configure_file(probekiln/${file} probekiln/${file} COPYONLY)
  install(FILES probekiln/${file} DESTINATION ${PROBEKILN_PYTHON_DIR}/probekiln)
endforeach()
