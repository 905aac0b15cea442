add_library(pmucat_test_support STATIC process.cpp temp_dir.cpp)
target_compile_options(pmucat_test_support PRIVATE -O0)
target_link_libraries(pmucat_test_support PUBLIC pmucat GTest::gmock)
target_compile_definitions(pmucat_test_support PUBLIC PMUCAT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                      PMUCAT_BINARY_DIR="${PROJECT_BINARY_DIR}")
set_target_properties(pmucat_test_support PROPERTIES UNITY_BUILD ON)

# A program, since a precompiled header serves only targets with its own flags.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cpp CONTENT "")
add_executable(pmucat_test_headers ${PROJECT_BINARY_DIR}/generated/empty.cpp)
target_compile_options(pmucat_test_headers PRIVATE -O0)
target_link_libraries(pmucat_test_headers PRIVATE GTest::gmock GTest::gtest_main)
target_precompile_headers(pmucat_test_headers PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/precompiled.hpp>)
