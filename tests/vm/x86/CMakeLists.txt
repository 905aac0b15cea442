# Tests on Linux's own x86 PMU drivers, over a simulated PMU. They need QEMU and a kernel, so they belong to the CTest
# configuration x86-vm, and only the presets x86-vm and x86-vm-all build and run them.
add_custom_target(x86_vm_tests)

add_test(NAME x86_kernel CONFIGURATIONS x86-vm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-kernel)
set_tests_properties(x86_kernel PROPERTIES FIXTURES_SETUP x86_kernel TIMEOUT 3600)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS models)
file(STRINGS models every_model REGEX "^model ")
list(TRANSFORM every_model REPLACE "^model ([^ ]+) .*" "\\1")

# pmucat_x86_vm_test(NAME [ANY_KERNEL] SOURCES FILE... MODELS MODEL... [PROGRAMS TARGET...] [ENVIRONMENT VARIABLE=VALUE...])
#
# Builds x86_NAME_test, and runs it as root in one VM for each model, as the CTest tests x86_NAME.MODEL. The test finds
# PROGRAMS in its working directory and PATH. ENVIRONMENT holds the settings that the script x86-vm lists. Without
# ANY_KERNEL, it skips on a kernel that is older than the model.
function(pmucat_x86_vm_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ANY_KERNEL "" "SOURCES;MODELS;PROGRAMS;ENVIRONMENT")
  set(program x86_${name}_test)
  if(NOT arg_ANY_KERNEL)
    list(APPEND arg_SOURCES ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/known_cpu.cpp)
  endif()
  pmucat_test_program(${program} EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_include_directories(${program} SYSTEM PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernel)
  add_dependencies(x86_vm_tests ${program})

  if(arg_PROGRAMS)
    add_dependencies(${program} ${arg_PROGRAMS})
    list(TRANSFORM arg_PROGRAMS REPLACE ".+" "$<TARGET_FILE:\\0>")
    list(JOIN arg_PROGRAMS ":" files)
    list(APPEND arg_ENVIRONMENT X86_VM_FILES=${files})
  endif()

  foreach(model IN LISTS arg_MODELS)
    add_test(NAME x86_${name}.${model} CONFIGURATIONS x86-vm
             COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/x86-vm ${model} $<TARGET_FILE:${program}>)
    set_tests_properties(x86_${name}.${model} PROPERTIES LABELS x86-vm FIXTURES_REQUIRED x86_kernel
                                                         SKIP_RETURN_CODE 77 ENVIRONMENT "${arg_ENVIRONMENT}")
  endforeach()
endfunction()

pmucat_x86_vm_test(events ANY_KERNEL SOURCES events_test.cpp sysfs_test.cpp MODELS ${every_model})

add_executable(work EXCLUDE_FROM_ALL work.c)
pmucat_generated_header(vm_events.h "cycles/name=generic/u" "portable::branches/name=portable/u"
                        "cpu_atom/mem-stores,name=padded/")
add_executable(count_by_header EXCLUDE_FROM_ALL count_by_header.c ${CMAKE_CURRENT_BINARY_DIR}/vm_events.h)
foreach(program work count_by_header)
  target_include_directories(${program} SYSTEM PRIVATE kernel ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
pmucat_x86_vm_test(counting SOURCES counting_test.cpp PROGRAMS pmu-stat work count_by_header
                   MODELS skylakex sapphirerapids alderlake arrowlake-h amdzen4)

pmucat_x86_vm_test(fit SOURCES fit_test.cpp MODELS ${every_model})
# Only up to Skylake does a core's one thread get the counters of both.
foreach(model haswell skylakex)
  add_test(NAME x86_fit.${model}-smt-off CONFIGURATIONS x86-vm
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/x86-vm ${model} $<TARGET_FILE:x86_fit_test>)
  set_tests_properties(x86_fit.${model}-smt-off PROPERTIES LABELS x86-vm FIXTURES_REQUIRED x86_kernel
                                                           ENVIRONMENT X86_VM_SMT=off)
endforeach()

pmucat_x86_vm_test(check SOURCES check_test.cpp PROGRAMS pmu-stat MODELS skylakex arrowlake-h amdzen4)
pmucat_x86_vm_test(guest SOURCES guest_test.cpp PROGRAMS pmu-stat MODELS kvm-guest)

# Its CPUs run in parallel, so that one can move a thread of the other at any instruction.
pmucat_x86_vm_test(reader SOURCES reader_test.cpp MODELS amdzen4 sapphirerapids alderlake lunarlake
                   ENVIRONMENT X86_VM_ICOUNT=)
set_property(TEST x86_reader.amdzen4 APPEND PROPERTY ENVIRONMENT GTEST_FILTER=Driver.*)
set_property(TEST x86_reader.sapphirerapids APPEND PROPERTY ENVIRONMENT GTEST_FILTER=-Hybrid.*)
