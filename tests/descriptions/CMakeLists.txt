# pmu-list with the tables that -DPMUCAT_DESCRIPTIONS=tree gives. Being objects, they win over those in the archive.
# tests/consumers checks the option itself, and that other programs link no descriptions.
set(folder ${PROJECT_BINARY_DIR}/generated/described)
set(tables ${folder}/builtin.cpp ${folder}/descriptions.cpp)
file(GLOB_RECURSE inputs tree/* ${PROJECT_SOURCE_DIR}/data/rules/*)
add_custom_command(
  OUTPUT ${tables}
  COMMAND pmucat-generate ${PROJECT_SOURCE_DIR}/data ${folder} --model=skylakex
          --descriptions=${CMAKE_CURRENT_SOURCE_DIR}/tree
  DEPENDS pmucat-generate ${inputs}
  VERBATIM)
set_source_files_properties(${tables} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(described_list $<TARGET_OBJECTS:pmu-list> ${tables})
target_link_libraries(described_list PRIVATE pmucat_cli)

add_test(NAME descriptions COMMAND described_list --cpu skylakex AARDVARK)
set_tests_properties(descriptions PROPERTIES
                     PASS_REGULAR_EXPRESSION "^l2_rqsts.miss\tcpu\tcache\tCounts made-up aardvarks\n")
