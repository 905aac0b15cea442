if(NOT TARGET pmucat_libpfm OR NOT PMUCAT_LIBPFM_LIBRARY)
  pmucat_test(libpfm models.cpp names.cpp)
  return()
endif()

# Linked with the system's library: LD_LIBRARY_PATH alone puts ours in its place.
add_executable(libpfm_client client.c)
target_include_directories(libpfm_client SYSTEM PRIVATE ${PMUCAT_LIBPFM_INCLUDE_DIR})
target_link_libraries(libpfm_client PRIVATE ${PMUCAT_LIBPFM_LIBRARY})
# Under the sanitizers, our library needs the C++ half of their runtime from the program.
set_target_properties(libpfm_client PROPERTIES SKIP_BUILD_RPATH ON LINKER_LANGUAGE CXX)

pmucat_test(libpfm calls.cpp full_names.cpp models.cpp names.cpp papi.cpp side_by_side.cpp this_host.cpp)
set(programs libpfm_test)

# The sanitizers have an allocator of their own, and do not run under qemu.
string(REGEX MATCH -fsanitize sanitized "${CMAKE_CXX_FLAGS}")
if(NOT sanitized)
  pmucat_test(libpfm_memory out_of_memory.cpp)
  add_executable(libpfm_fault_sweep fault_sweep.c)
  target_include_directories(libpfm_fault_sweep SYSTEM PRIVATE ${PMUCAT_LIBPFM_INCLUDE_DIR})
  target_link_libraries(libpfm_fault_sweep PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(libpfm_fault_sweep pmucat_libpfm)
  set(sweep libpfm_fault_sweep $<TARGET_FILE:pmucat_libpfm>)
  add_test(NAME libpfm_faults.host COMMAND ${sweep} " " task-clock msr/tsc/ sched:sched_switch ?51)
  # A regular expression tells this CPU's PMU from that of another CPU with the same table.
  add_test(NAME libpfm_faults.by_id COMMAND ${sweep} GenuineIntel-6-85-0 UNHALTED_CORE_CYCLES)
  add_test(NAME libpfm_faults.by_name COMMAND ${sweep} amdzen4 RETIRED_INSTRUCTIONS RETIRED_INSTRUCTIONS:nothing
           slm::UNHALTED_CORE_CYCLES ?367)
  # Its tests are skipped unless PMUCAT_NEWEST_LIBPFM is set.
  pmucat_test(libpfm_newest every_pmu.cpp machines.cpp side_by_side.cpp)
  set_tests_properties(libpfm_newest PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  . 0 tests")
  list(APPEND programs libpfm_memory_test libpfm_newest_test)
endif()

foreach(program IN LISTS programs)
  add_dependencies(${program} libpfm_client)
  target_include_directories(${program} SYSTEM PRIVATE ${PMUCAT_LIBPFM_INCLUDE_DIR})
  target_link_libraries(${program} PRIVATE pmucat_libpfm)
  target_compile_definitions(${program} PRIVATE __PERFMON_PERF_EVENT_H__ SANITIZED=$<BOOL:${sanitized}>
                             SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" LAYER_FOLDER="$<TARGET_FILE_DIR:pmucat_libpfm>"
                             CLIENT="$<TARGET_FILE:libpfm_client>")
endforeach()
