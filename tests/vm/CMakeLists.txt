# Tests that need a PMU. Each boots arm64-vm once, and runs there as root.

# GoogleTest itself takes a third of the time to compile this way.
target_compile_options(gtest PRIVATE -O0)
target_compile_options(gmock PRIVATE -O0)

pmucat_test(vm_read
  ../read/group_test.cpp
  ../read/trapped_test.cpp
  counting_test.cpp
  fit_test.cpp
  guarded_test.cpp
  metric_test.cpp
  regions_test.cpp
  settings_test.cpp
)
# At 64 cycles an instruction, a 32-bit cycle counter wraps within a second.
set_property(TEST vm_read PROPERTY ENVIRONMENT ARM64_VM_ICOUNT=shift=6,sleep=off)
# The same on a core whose counters all have 64 bits.
add_test(NAME vm_read_wide COMMAND vm_read_test --gtest_filter=Counting.*)
set_property(TEST vm_read_wide PROPERTY ENVIRONMENT ARM64_VM_ICOUNT=shift=6,sleep=off ARM64_VM_CPU=max,pauth=off)

if(PMUCAT_BUILD_TOOLS)
  # The folder that the VM copies for the test.
  set(stat_files ${CMAKE_CURRENT_BINARY_DIR}/stat_files)
  add_executable(spin spin.cpp)
  target_include_directories(spin PRIVATE ${PROJECT_SOURCE_DIR}/lib/include)
  target_link_options(spin PRIVATE -nostartfiles)
  set_target_properties(spin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${stat_files})
  file(MAKE_DIRECTORY ${stat_files})
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/bin/pmu-stat ${stat_files}/pmu-stat SYMBOLIC)

  pmucat_test(vm_stat stat_test.cpp)
  add_dependencies(vm_stat_test pmu-stat spin)
  set_property(TEST vm_stat PROPERTY ENVIRONMENT ARM64_VM_ICOUNT=shift=6,sleep=off ARM64_VM_FILES=${stat_files})
endif()

add_executable(trace_spin trace_spin.cpp)
target_link_libraries(trace_spin PRIVATE pmucat)
add_test(NAME vm_trace COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/trace_test.sh ${CMAKE_CROSSCOMPILING_EMULATOR}
                               $<TARGET_FILE:trace_spin>)

if(TARGET kselftest_memory_header)
  set(selftest_files ${CMAKE_CURRENT_BINARY_DIR}/selftest_files)
  file(MAKE_DIRECTORY ${selftest_files})
  foreach(program kselftest_memory kselftest_memory_header)
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/examples/${program} ${selftest_files}/${program} SYMBOLIC)
  endforeach()
  pmucat_test(vm_absent_event absent_event_test.cpp)
  add_dependencies(vm_absent_event_test kselftest_memory kselftest_memory_header)
  set_property(TEST vm_absent_event PROPERTY ENVIRONMENT ARM64_VM_FILES=${selftest_files})
endif()

if(TARGET pmucat_libpfm)
  add_test(NAME vm_papi COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/papi_test.sh ${CMAKE_CROSSCOMPILING_EMULATOR}
                                $<TARGET_FILE:pmucat_libpfm>)
  set_property(TEST vm_papi PROPERTY SKIP_RETURN_CODE 77)
endif()
