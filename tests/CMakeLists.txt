if(CMAKE_CROSSCOMPILING)
  set(INSTALL_GTEST OFF)
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_subdirectory(support)

# pmucat_test(NAME SOURCE...) builds NAME_test and runs it as the one CTest test NAME. Its sources are compiled as one
# unit, since parsing GoogleTest takes most of the time; so their file-local names must differ.
function(pmucat_test name)
  add_executable(${name}_test ${ARGN})
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE pmucat_test_support GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_test)
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

# A cross build has only the tests that need the VM.
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(vm)
  add_subdirectory(benchmarks/read)
  return()
endif()

add_subdirectory(read)
add_subdirectory(tools/stat)
add_subdirectory(encode)
add_subdirectory(machine)
add_subdirectory(conformance)
add_subdirectory(docs)
add_subdirectory(tools/encode)
add_subdirectory(benchmarks/encode)
add_subdirectory(trace)
add_subdirectory(tools/trace)
add_subdirectory(benchmarks/trace)
