add_library(pmucat_test_support STATIC process.cpp temp_dir.cpp)
target_compile_options(pmucat_test_support PRIVATE -O0)
target_link_libraries(pmucat_test_support PUBLIC pmucat::pmucat GTest::gmock)
target_compile_definitions(pmucat_test_support PUBLIC PMUCAT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                      PMUCAT_BINARY_DIR="${PROJECT_BINARY_DIR}")
