# `cmake --build --preset arm64 --target run_read_benchmark`
add_executable(read_benchmark EXCLUDE_FROM_ALL read_benchmark.cpp)
target_link_libraries(read_benchmark PRIVATE pmucat)
add_custom_target(run_read_benchmark COMMAND read_benchmark USES_TERMINAL)
