# The reader on RISC-V's SBI driver. The test links only the reader and what it calls, which saves compiling the rest.
target_compile_options(gtest PRIVATE -O0)
target_compile_options(gtest_main PRIVATE -O0)
target_compile_options(gmock PRIVATE -O0)

add_executable(riscv64_test reader_test.cpp ../guarded_test.cpp ${PROJECT_SOURCE_DIR}/tools/stat/known_loops.cpp
                            ${PROJECT_SOURCE_DIR}/tools/stat/verdict.cpp ${PROJECT_SOURCE_DIR}/lib/c_api/error.cpp)
set_target_properties(riscv64_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(riscv64_test PRIVATE -O0)
target_include_directories(riscv64_test PRIVATE ${PROJECT_SOURCE_DIR}/lib/include)
target_link_libraries(riscv64_test PRIVATE pmucat_read pmucat_attr pmucat_os pmucat_events pmucat_machine_basics
                      pmucat_event_text pmucat_syntax pmucat_messages pmucat_catalog pmucat_cpus pmucat_alias_parts
                      GTest::gmock GTest::gtest_main)

add_test(NAME riscv64 COMMAND riscv64_test --gtest_filter=-WithoutSscofpmf.*)
add_test(NAME riscv64_without_sscofpmf COMMAND riscv64_test --gtest_filter=WithoutSscofpmf.*)
set_property(TEST riscv64_without_sscofpmf PROPERTY ENVIRONMENT RISCV64_VM_CPU=rv64)
