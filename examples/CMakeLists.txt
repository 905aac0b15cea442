set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

# pmucat_example(NAME SOURCE...) builds examples/NAME as a user would: against the public API only.
function(pmucat_example name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pmucat::pmucat)
endfunction()

pmucat_example(read_loop read_loop.cpp)
pmucat_example(read_loop_c read_loop.c)
pmucat_example(trace_loop trace_loop.c)
pmucat_example(trace_stages trace_stages.cpp)
