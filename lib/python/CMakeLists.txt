# The Python package, in python/ of the build folder. `pip install` builds it through here too: see setup.py.
set(PMUCAT_BUILD_PYTHON AUTO CACHE STRING "Build the Python module: ON, OFF, or AUTO for where its needs are found")
if(NOT PMUCAT_BUILD_PYTHON)
  return()
elseif(NOT PMUCAT_BUILD_PYTHON STREQUAL AUTO)
  set(needed REQUIRED)
elseif(PROJECT_IS_TOP_LEVEL AND TARGET pmucat_shared AND NOT CMAKE_CROSSCOMPILING)
  set(needed QUIET)
else()
  return()
endif()

set(Python3_FIND_UNVERSIONED_NAMES FIRST)  # The python3 that the user runs
find_package(Python3 3.10 ${needed} COMPONENTS Interpreter Development.Module)
set(PYBIND11_NOPYTHON ON)  # Only its headers: its own CMake functions would add link-time optimisation
find_package(pybind11 2.10 CONFIG ${needed})
if(NOT Python3_FOUND OR NOT pybind11_FOUND)
  message(STATUS "No Python module: it needs Python 3.10 with its headers, and pybind11 2.10")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/pmucat)
set(package_files __init__.py _core.pyi _counting.py _encoding.py _errors.py _inputs.py _machine.py _metric_plan.py
                  _regions.py _results.py py.typed)
foreach(file IN LISTS package_files)
  configure_file(pmucat/${file} ${package}/${file} COPYONLY)
endforeach()

Python3_add_library(pmucat_python MODULE WITH_SOABI arguments.cpp counting.cpp encodings.cpp explore.cpp fit.cpp
                    metrics.cpp module.cpp regions.cpp results.cpp)
# pybind11 is slow to parse and to optimise, and a call's time is spent in Python and in the library.
set_target_properties(pmucat_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(pmucat_python PRIVATE $<$<CONFIG:Release>:-Og>)
target_compile_definitions(pmucat_python PRIVATE PMUCAT_VERSION="${PROJECT_VERSION}")
target_link_libraries(pmucat_python PRIVATE pmucat_tables pybind11::headers)
# Its copy of the library stays apart from any libpmucat.so in the process.
target_link_options(pmucat_python PRIVATE LINKER:--exclude-libs,ALL)

# A Python without a sanitizer's run-time library cannot load it.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set_target_properties(pmucat_python PROPERTIES EXCLUDE_FROM_ALL ON)
else()
  set_property(GLOBAL PROPERTY pmucat_python_interpreter ${Python3_EXECUTABLE})
endif()
