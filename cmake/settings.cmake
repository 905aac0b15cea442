# Compiler settings. All are scoped to this directory, so a parent project's flags stay as they are.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
                    $<$<CONFIG:Release>:-O2> -ffunction-sections -fdata-sections
                    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<BOOL:${PMUCAT_WERROR}>:-Werror>)
# g++ 13 warns of any reference from a call with a temporary argument, even one that refers to something else.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()
# clang finds a deprecated call inside libstdc++ 12's std::stable_sort.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-Wno-deprecated-declarations)
endif()
# g++ would copy and clear an Encoding with x86's `rep` instructions, which take longer to start than a name to encode.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(pmucat_hot_flags $<$<CONFIG:Release>:-mstringop-strategy=libcall>)
endif()
# Splitting off a function's rare paths costs a second set of unwind tables.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND pmucat_hot_flags $<$<CONFIG:Release>:-fno-reorder-blocks-and-partition>)
endif()
add_link_options(LINKER:--gc-sections)

# Private headers are included by their path from the top of the tree.
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/catalog/include)

find_package(Threads REQUIRED)
find_path(PMUCAT_BOOST_INCLUDE_DIR boost/spirit/home/x3.hpp REQUIRED)
find_path(PMUCAT_RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
include_directories(SYSTEM ${PMUCAT_BOOST_INCLUDE_DIR} ${PMUCAT_RAPIDJSON_INCLUDE_DIR})

# Optional: the headers for our libpfm.so.4, and the library itself for comparisons.
find_path(PMUCAT_LIBPFM_INCLUDE_DIR perfmon/pfmlib_perf_event.h)
find_library(PMUCAT_LIBPFM_LIBRARY pfm)
# A compiler with a sysroot of its own, as conda's is, cannot use the headers that CMake finds in /usr/include.
if(PMUCAT_LIBPFM_INCLUDE_DIR)
  include(CheckIncludeFile)
  set(CMAKE_REQUIRED_INCLUDES ${PMUCAT_LIBPFM_INCLUDE_DIR})
  check_include_file(perfmon/pfmlib_perf_event.h PMUCAT_LIBPFM_HEADERS_WORK)
  unset(CMAKE_REQUIRED_INCLUDES)
endif()
