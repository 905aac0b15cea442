pmucat_codegen_program(pmucat-import changes.cpp main.cpp tree_copy.cpp)
