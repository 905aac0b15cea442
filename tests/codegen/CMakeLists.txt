pmucat_test(codegen generate.cpp import.cpp)
add_dependencies(codegen_test pmucat-generate pmucat-import)
