# The tests name models that a limited catalogue may lack.
if(NOT PMUCAT_MODELS)
  pmucat_test(compile_time agreement.cpp compiler.cpp)
  target_include_directories(compile_time_test SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/generated)
  target_compile_definitions(compile_time_test PRIVATE CXX_COMPILER="${CMAKE_CXX_COMPILER}")
endif()
