set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

# pmucat_example(NAME SOURCE...) builds examples/NAME as a user would: against the public API only.
function(pmucat_example name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pmucat::pmucat)
endfunction()

# pmucat_generated_header(HEADER EVENT...) has pmu-encode write a header into the calling folder's build folder.
function(pmucat_generated_header header)
  add_custom_command(
    OUTPUT ${header}
    COMMAND pmu-encode --format header ${ARGN} > ${header}.tmp 2> ${header}.notes
    COMMAND ${CMAKE_COMMAND} -E rename ${header}.tmp ${header}
    DEPENDS pmu-encode
    VERBATIM)
endfunction()

# pmucat_header_example(NAME HEADER EVENT...) builds examples/NAME.c with a generated header, and no library.
function(pmucat_header_example name header)
  pmucat_generated_header(${header} ${ARGN})
  add_executable(${name} ${name}.c ${CMAKE_CURRENT_BINARY_DIR}/${header})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

pmucat_example(read_loop read_loop.cpp)
pmucat_example(read_loop_c read_loop.c)
pmucat_example(count_threads count_threads.cpp)
pmucat_example(count_cpus count_cpus.c)
pmucat_example(regions regions.cpp)
pmucat_example(regions_c regions.c)
pmucat_example(region_metrics region_metrics.cpp)
pmucat_example(region_metrics_c region_metrics.c)
pmucat_example(trace_loop trace_loop.c)
pmucat_example(trace_stages trace_stages.cpp)
pmucat_example(encode encode.cpp)
pmucat_example(encode_c encode.c)
pmucat_example(kselftest kselftest.c)
pmucat_example(kselftest_memory kselftest_memory.c)
pmucat_example(explore explore.cpp)
pmucat_example(explore_c explore.c)

if(PMUCAT_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  find_package(GTest REQUIRED)
  pmucat_example(googletest googletest.cpp)
  target_link_libraries(googletest PRIVATE GTest::gtest_main)
endif()

if(NOT CMAKE_CROSSCOMPILING)
  find_package(benchmark QUIET)
  if(benchmark_FOUND)
    pmucat_example(google_benchmark google_benchmark.cpp)
    target_link_libraries(google_benchmark PRIVATE benchmark::benchmark)
  endif()
endif()

# These two name models and events that a limited catalogue may lack.
if(NOT PMUCAT_MODELS)
  pmucat_example(compile_time compile_time.cpp)
  # A cross build runs pmu-encode in the tests' VM.
  if(TARGET pmu-encode AND (PMUCAT_BUILD_TESTS OR NOT CMAKE_CROSSCOMPILING))
    pmucat_header_example(kselftest_header events.h page-faults:u l2_rqsts.all_demand_miss:u)
    pmucat_header_example(kselftest_memory_header memory_events.h portable::l2_demand_misses:u
                          "uncore_imc/cas_count_read*,name=reads/")
  endif()
endif()
pmucat_example(vendor_tables vendor_tables.cpp)
target_link_libraries(vendor_tables PRIVATE pmucat::tables)
