find_path(PMUCAT_CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
find_path(PMUCAT_FMT_INCLUDE_DIR fmt/format.h REQUIRED)
include_directories(SYSTEM ${PMUCAT_CLI11_INCLUDE_DIR} ${PMUCAT_FMT_INCLUDE_DIR})

# The library does the work. Each unit here compiles all of fmt or CLI11, so there are few, and optimised lightly.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options($<$<CONFIG:Release>:-O1>)

add_subdirectory(cli)

# pmucat_tool(NAME SOURCE...) builds bin/NAME.
function(pmucat_tool name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pmucat_cli)
  set_target_properties(${name} PROPERTIES PMUCAT_IS_TOOL ON)
  if(NOT pmucat_shares)
    # A static libstdc++ nearly halves the time to start.
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  set_property(GLOBAL APPEND PROPERTY pmucat_tools ${name})
endfunction()

add_subdirectory(stat)
add_subdirectory(encode)
add_subdirectory(trace)
add_subdirectory(list)
add_subdirectory(decode)
add_subdirectory(fit)
add_subdirectory(metric)
add_subdirectory(report)
