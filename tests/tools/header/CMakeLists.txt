pmucat_test(header agreement.cpp comment.cpp one_cpu.cpp style.cpp sysfs.cpp text.cpp)
target_compile_definitions(header_test PRIVATE C_COMPILER="${CMAKE_C_COMPILER}" CXX_COMPILER="${CMAKE_CXX_COMPILER}")
add_dependencies(header_test pmu-encode kselftest_memory kselftest_memory_header)
