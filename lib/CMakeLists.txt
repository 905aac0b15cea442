# The static library is always built: libpfm.so.4, the Python module and the tests link it.
add_library(pmucat STATIC)
set(pmucat_libraries pmucat)
get_property(shared_libraries_work GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(shared_libraries_work AND NOT CMAKE_EXE_LINKER_FLAGS MATCHES "-static( |$)")
  add_library(pmucat_shared SHARED)
  add_library(pmucat::shared ALIAS pmucat_shared)
  set_target_properties(pmucat_shared PROPERTIES OUTPUT_NAME pmucat VERSION ${PROJECT_VERSION} SOVERSION 0)
  list(APPEND pmucat_libraries pmucat_shared)
endif()

# BUILD_SHARED_LIBS chooses what programs link. It changes no object file.
if(BUILD_SHARED_LIBS AND TARGET pmucat_shared)
  set(pmucat_shares ON)
  add_library(pmucat::pmucat ALIAS pmucat_shared)
else()
  set(pmucat_shares OFF)
  add_library(pmucat::pmucat ALIAS pmucat)
endif()
set(pmucat_shares ${pmucat_shares} PARENT_SCOPE)

foreach(library IN LISTS pmucat_libraries)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                               $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/catalog/include>
                                               $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated/include>)
  # A project that enables only C has no C++ compiler to ask for a standard.
  target_compile_features(${library} PUBLIC $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
  target_link_libraries(${library} PUBLIC Threads::Threads)
endforeach()
include_directories(include)

# pmucat_component(NAME SOURCE...) compiles a folder once, for both the static and the shared library.
function(pmucat_component name)
  add_library(pmucat_${name} OBJECT ${ARGN})
  foreach(library IN LISTS pmucat_libraries)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:pmucat_${name}>)
  endforeach()
endfunction()

# The same for sources that a program needs all or none of. One unit compiles faster, and to less code.
function(pmucat_unit name)
  pmucat_component(${name} ${ARGN})
  set_target_properties(pmucat_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# The same, compiled for size: for code that runs once for each machine, for rare forms, or on the way to an error.
function(pmucat_small_unit name)
  pmucat_unit(${name} ${ARGN})
  target_compile_options(pmucat_${name} PRIVATE $<$<CONFIG:Release>:-Os>)
endfunction()

include(${PROJECT_SOURCE_DIR}/cmake/catalog.cmake)

# Gives a shared library the exports of the exports.map in the calling folder.
function(pmucat_exports library)
  target_link_options(${library} PRIVATE LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_property(TARGET ${library} APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endfunction()
if(TARGET pmucat_shared)
  pmucat_exports(pmucat_shared)
endif()

add_subdirectory(c_api)
add_subdirectory(attr)
add_subdirectory(os)
add_subdirectory(read)
add_subdirectory(syntax)
add_subdirectory(machine)
add_subdirectory(encode)
add_subdirectory(tables)
add_subdirectory(trace)
add_subdirectory(explore)
add_subdirectory(fit)
add_subdirectory(metric)
add_subdirectory(count)
add_subdirectory(python)
if(shared_libraries_work AND PMUCAT_LIBPFM_INCLUDE_DIR AND PMUCAT_LIBPFM_HEADERS_WORK)
  add_subdirectory(libpfm)
endif()
