add_executable(read_attrs read_attrs.c)
set_target_properties(read_attrs PROPERTIES C_EXTENSIONS OFF)
target_compile_options(read_attrs PRIVATE -pedantic-errors)
target_link_libraries(read_attrs PRIVATE pmucat::pmucat)
target_link_options(read_attrs PRIVATE LINKER:-Map=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/read_attrs.map)

pmucat_test(read c_api_test.cpp group_test.cpp open_test.cpp trapped_test.cpp)
target_compile_definitions(read_test PRIVATE READ_ATTRS_PROGRAM="$<TARGET_FILE:read_attrs>")
add_dependencies(read_test read_attrs)
