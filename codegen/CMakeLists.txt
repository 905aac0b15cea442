# The pipeline that the generator, the importer and the run-time loader share. Its files use the same few containers, so
# they compile several times faster as one unit.
add_library(pmucat_codegen OBJECT arm_tree.cpp corrections.cpp descriptions.cpp extra_events.cpp file.cpp
            intel_tree.cpp json.cpp layout.cpp linux_tree.cpp map_file.cpp model_builder.cpp pack.cpp raw_event.cpp
            record.cpp rules.cpp sources.cpp terms.cpp text.cpp traits.cpp unpack.cpp)
set_target_properties(pmucat_codegen PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# These programs only serve the build and the maintainers, and run for a moment: compiling them is what takes time.
function(pmucat_codegen_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE pmucat_codegen pmucat_catalog)
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                                           RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

pmucat_codegen_program(pmucat-generate counter_rules.cpp emit.cpp generate.cpp libpfm_names.cpp model_headers.cpp)
pmucat_codegen_program(pmucat-import import/changes.cpp import/lost_bits.cpp import/main.cpp import/tree_copy.cpp)
if(PMUCAT_LIBPFM_INCLUDE_DIR AND PMUCAT_LIBPFM_LIBRARY)
  pmucat_codegen_program(pmucat-import-libpfm import_libpfm/groups.cpp import_libpfm/main.cpp import_libpfm/probe.cpp)
  target_include_directories(pmucat-import-libpfm SYSTEM PRIVATE ${PMUCAT_LIBPFM_INCLUDE_DIR})
  target_link_libraries(pmucat-import-libpfm PRIVATE ${PMUCAT_LIBPFM_LIBRARY})
endif()
