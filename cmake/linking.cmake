# How programs link the libraries, in this build tree and once they are installed.

# A project that enables only C links with the C compiler, which does not add C++'s run-time library.
set(pmucat_cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(TRANSFORM pmucat_cxx_runtime REPLACE "^.*/lib(.*)\\.a$" "\\1")  # A static toolchain gives paths.
list(FILTER pmucat_cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|c\\+\\+abi|m)$")
list(REMOVE_DUPLICATES pmucat_cxx_runtime)
foreach(library IN LISTS pmucat_cxx_runtime)
  target_link_libraries(pmucat INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
  # Meson reads every LINK_LANGUAGE as false, and takes a library with no path only as an option.
  target_link_options(pmucat INTERFACE $<$<NOT:$<LINK_LANGUAGE:CXX>>:-l${library}>)
endforeach()
