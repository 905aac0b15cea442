# Compiles the event tables into the libraries. Included by lib/.

set(PMUCAT_MODELS "" CACHE STRING "The architectures and CPU models to compile in; all if empty")
set(PMUCAT_TABLES "" CACHE STRING "Trees of event tables from Linux, Intel or Arm that replace or add to those in data/")
option(PMUCAT_LINUX_TABLES "Compile in the tables of data/linux. If OFF, only those of PMUCAT_TABLES are" ON)
set(PMUCAT_DESCRIPTIONS "" CACHE PATH "A Linux pmu-events/arch tree to take the descriptions of events and the metrics from")
set(PMUCAT_GENERATOR "" CACHE FILEPATH "The pmucat-generate of another build of the same source, to save compiling it")

if(PMUCAT_GENERATOR)
  set(generator ${PMUCAT_GENERATOR})
elseif(CMAKE_CROSSCOMPILING)
  # The generator runs during the build, so a second build tree makes it for this machine.
  find_program(PMUCAT_HOST_CC NAMES cc gcc clang NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  find_program(PMUCAT_HOST_CXX NAMES c++ g++ clang++ NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(generator ${PROJECT_BINARY_DIR}/host/codegen/pmucat-generate)
  include(ExternalProject)
  ExternalProject_Add(pmucat_host_generator
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${PROJECT_BINARY_DIR}/host
    CMAKE_ARGS -DCMAKE_TOOLCHAIN_FILE= -DCMAKE_C_COMPILER=${PMUCAT_HOST_CC} -DCMAKE_CXX_COMPILER=${PMUCAT_HOST_CXX}
               -DCMAKE_C_FLAGS= -DCMAKE_CXX_FLAGS= -DCMAKE_EXE_LINKER_FLAGS= -DCMAKE_BUILD_TYPE=None
               -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
               -DPMUCAT_BUILD_TOOLS=OFF -DPMUCAT_BUILD_EXAMPLES=OFF -DPMUCAT_BUILD_TESTS=OFF
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target pmucat-generate
    BUILD_ALWAYS ON
    BUILD_BYPRODUCTS ${generator}
    INSTALL_COMMAND "")
else()
  set(generator pmucat-generate)
endif()

set(generator_flags)
set(trees ${PROJECT_SOURCE_DIR}/data)
if(NOT PMUCAT_LINUX_TABLES)
  list(APPEND generator_flags --no-linux-tables)
endif()
foreach(model IN LISTS PMUCAT_MODELS)
  list(APPEND generator_flags --model=${model})
endforeach()
foreach(tree IN LISTS PMUCAT_TABLES)
  get_filename_component(tree ${tree} ABSOLUTE BASE_DIR ${CMAKE_SOURCE_DIR})
  list(APPEND generator_flags --tables=${tree})
  list(APPEND trees ${tree})
endforeach()
if(PMUCAT_DESCRIPTIONS)
  get_filename_component(tree ${PMUCAT_DESCRIPTIONS} ABSOLUTE BASE_DIR ${CMAKE_SOURCE_DIR})
  list(APPEND generator_flags --descriptions=${tree})
  list(APPEND trees ${tree})
endif()

set(table_files)
foreach(tree IN LISTS trees)
  if(EXISTS ${tree} AND NOT IS_DIRECTORY ${tree})
    list(APPEND table_files ${tree})
  elseif(IS_DIRECTORY ${tree}/tools/perf/pmu-events)
    string(APPEND tree /tools/perf/pmu-events)
  endif()
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${tree}/*.json ${tree}/*.csv)
  list(APPEND table_files ${found})
endforeach()

set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/builtin.cpp ${generated}/descriptions.cpp ${generated}/rule_files.cpp ${generated}/counter_rules.cpp
         ${generated}/portable.cpp ${generated}/libpfm_pmus.cpp
         ${generated}/metrics.cpp ${generated}/cpus.cpp ${generated}/alias_parts.cpp
  COMMAND ${generator} ${PROJECT_SOURCE_DIR}/data ${generated} ${generator_flags}
  DEPENDS ${generator} ${table_files}
  COMMENT "Compiling the event tables"
  VERBATIM)

# Each is an object file of its own, so that a static link takes only those that it uses.
pmucat_component(builtin ${generated}/builtin.cpp ${generated}/descriptions.cpp)
set_source_files_properties(${generated}/builtin.cpp ${generated}/descriptions.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
pmucat_component(libpfm_pmus ${generated}/libpfm_pmus.cpp)
add_dependencies(pmucat_libpfm_pmus pmucat_builtin)
pmucat_component(cpus ${generated}/cpus.cpp)
add_dependencies(pmucat_cpus pmucat_builtin)
pmucat_component(alias_parts ${generated}/alias_parts.cpp)
add_dependencies(pmucat_alias_parts pmucat_builtin)
pmucat_component(counter_rules ${generated}/counter_rules.cpp)
pmucat_component(portable ${generated}/portable.cpp)
pmucat_component(metric_tables ${generated}/metrics.cpp)
add_dependencies(pmucat_metric_tables pmucat_builtin)
foreach(library IN LISTS pmucat_libraries)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:pmucat_catalog>)
endforeach()

# For lib/tables, so that it needs no source tree at run time.
add_library(pmucat_rule_files OBJECT ${generated}/rule_files.cpp)
target_compile_options(pmucat_rule_files PRIVATE -O0)
add_dependencies(pmucat_rule_files pmucat_builtin)
